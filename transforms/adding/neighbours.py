"""The stored articles that new ones can affect, and the stories that must then be linked again."""

import datetime
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from models.coreference.stories.story_finder import REACH
from models.records import Article, window_of
from models.selection import ClusterSettings
from transforms.adding.archive import Archive
from transforms.adding.kept_stories import StoryRow, read_stories
from transforms.adding.lookups import rows_with, tables_with
from transforms.schemas import DOCUMENTS
from transforms.storage.output_folder import STORIES
from transforms.storage.staged_articles import given_mentions, write_articles

Days = Collection[datetime.date]


class Neighbours(NamedTuple):
    regrouped: Days  # on which an article may get another story
    stories: dict[str, StoryRow]  # by doc_id, the stored row of each article within reach of those days
    stale: Collection[str] = ()  # of those, the ones with corrected fields, or that must be read again


class Relinking(NamedTuple):
    replaced: dict[
        str, StoryRow
    ]  # by doc_id, the new row of `state/stories/` for each article of a changed story
    linked: dict[str, StoryRow]  # likewise for all that it takes to link those


def neighbours_of(archive: Archive, new: Days, window_days: int, corrected: Collection[str]) -> Neighbours:
    days = archive.days().union(new)
    regrouped = days if archive.is_outdated else days_near(days, new, window_days)
    rows = rows_with(
        archive.parts(STORIES), "date", days_near(days, regrouped, window_days), StoryRow._fields
    )
    stories = {row.doc_id: row for row in map(StoryRow._make, rows)}
    return Neighbours(regrouped, stories, stories.keys() if archive.is_outdated else corrected)


def days_near(days: Days, others: Days, window_days: int) -> set[datetime.date]:
    windows = {window_of(day, window_days) + step for day in others for step in range(-REACH, REACH + 1)}
    return {day for day in days if window_of(day, window_days) in windows}


def stage_stored(archive: Archive, stories: Mapping[str, StoryRow], folder: str) -> list[str]:
    """Turns their rows of `documents/` back into articles."""
    columns, shared = archive.columns, set(Article._fields).intersection(DOCUMENTS.names)

    def article(row: Mapping[str, Any]) -> Article:
        mentions = given_mentions(stories[row["doc_id"]].mentions)
        values = {name: row[name] for name in shared}
        return Article(**values, mentions=mentions, other_fields=columns.fields_of(row))

    tables = tables_with(archive.parts("documents"), "doc_id", stories, [*shared, *columns.names])
    return [write_articles(folder, list(map(article, table.to_pylist()))).url for table in tables]


def relinking_of(neighbours: Neighbours, found: Iterable[str], settings: ClusterSettings) -> Relinking:
    """`found` has the stories that the new articles and their neighbours gave, which are wrong at the rim."""
    old = neighbours.stories
    new = old | {r.doc_id: r for url in found for r in read_stories(url) if r.date in neighbours.regrouped}
    changed = {name: row for name, row in new.items() if row != old.get(name) or name in neighbours.stale}
    if settings.method == "wordnet":  # whose clusters are made a window at a time, whatever the story
        changed = _whole_windows(new, changed, settings.window_days)
    stories = {rows[name].story for rows in (old, new) for name in changed if name in rows}
    replaced = {name: row for name, row in new.items() if row.story in stories}
    if settings.method == "wordnet":
        return Relinking(replaced, _whole_windows(new, replaced, settings.window_days))
    return Relinking(replaced, replaced)


def _whole_windows(
    rows: dict[str, StoryRow], some: dict[str, StoryRow], window_days: int
) -> dict[str, StoryRow]:
    windows = {window_of(row.date, window_days) for row in some.values()}
    return {name: row for name, row in rows.items() if window_of(row.date, window_days) in windows}
