"""The stage that groups articles into stories, within which mentions are linked."""

import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import apache_beam as beam

from models.coreference.linker import load_linker
from models.coreference.stories.profiles import Outline, Profile, outline_of
from models.coreference.stories.story_finder import (
    Claim,
    find_shards,
    find_stories,
    settle_claims,
    views_of,
)
from models.records import Document
from models.selection import ClusterSettings
from transforms.adding.kept_stories import StoryRow
from transforms.grouping import Group, Spill
from transforms.storage.periods import Periods

Shard = tuple[int, int]  # a view, and a part of it
Stories = dict[str, list[Document]]  # by the id of each one's first article
_BATCHES = 61  # of stories for each part: enough to share out evenly


@dataclass(eq=False)
class FindStories(beam.PTransform):
    """Fills in the `story` and `duplicate_of` of `StoryRow`s."""

    settings: ClusterSettings
    spill: Spill | None = None

    def expand(self, rows: beam.PCollection) -> beam.PCollection:
        settings, spill = self.settings, self.spill
        by_id = rows | "KeyById" >> beam.Map(lambda row: (row.doc_id, row))
        # Only outlines meet under the key of a whole view. Profiles are compared under that of a shard.
        views = (rows | "Outline" >> beam.FlatMap(_outlines, settings),) | "ByView" >> Group(spill)
        shards = views | "Shards" >> beam.FlatMap(_shards, settings)
        placed = (by_id, shards) | "WithShards" >> Group(spill) | "Place" >> beam.FlatMapTuple(_place)
        by_shard = (placed,) | "ByShard" >> Group(spill)
        claims = by_shard | "Stories" >> beam.FlatMap(lambda shard: _claims(shard[1], settings))
        return (by_id, claims) | "ById" >> Group(spill) | "Settle" >> beam.MapTuple(_settle)


@dataclass(eq=False)
class GatherStories(beam.PTransform):
    """From documents and their `StoryRow`s to batches of whole stories, with `duplicate_of` filled in."""

    spill: Spill | None = None
    periods: Periods | None = None

    def expand(self, inputs: tuple[beam.PCollection, ...]) -> beam.PCollection[Stories]:
        documents, rows = inputs
        keyed = (
            # Pickled once, and not again for the second shuffle.
            documents | "Documents" >> beam.Map(lambda own: (own.article.doc_id, pickle.dumps(own, -1))),
            rows | "Stories" >> beam.Map(lambda row: (row.doc_id, (row.began, row.story, row.duplicate_of))),
        )
        batched = keyed | "ById" >> Group(self.spill) | "Batch" >> beam.Map(_by_batch, self.periods)
        return (batched,) | "ByStory" >> Group(self.spill) | "Gather" >> beam.MapTuple(_gather)


def _profile(row: StoryRow) -> Profile:
    return Profile.unpacked(row.date, row.doc_id, row.profile)


def _outlines(row: StoryRow, settings: ClusterSettings) -> Iterator[tuple[int, Outline]]:
    outline = outline_of(_profile(row), load_linker(settings.model).background)
    return ((view, outline) for view in views_of(row.date, settings.window_days))


def _shards(view: tuple[int, list[Outline]], settings: ClusterSettings) -> Iterator[tuple[str, Shard]]:
    return find_shards(*view, load_linker(settings.model), settings.window_days)


def _place(_: str, rows: list[StoryRow], shards: list[Shard]) -> Iterator[tuple[Shard, StoryRow]]:
    return ((shard, rows[0]) for shard in shards)


def _claims(rows: list[StoryRow], settings: ClusterSettings) -> Iterator[tuple[str, Claim]]:
    return find_stories(map(_profile, rows), load_linker(settings.model), settings.window_days)


def _settle(doc_id: str, rows: list[StoryRow], claims: list[Claim]) -> StoryRow:
    (began, story), (_, original) = settle_claims(claims)
    return rows[0]._replace(story=story, began=began, duplicate_of=None if original == doc_id else original)


def _by_batch(joined: tuple[str, list[bytes], list[tuple]], periods: Periods | None) -> tuple[object, tuple]:
    """Stories of the same days are linked together, so that their rows go to few parts in any archive."""
    _, (document, *_), ((began, story, original), *_) = joined
    batch = (*periods.partition(began, story), zlib.crc32(story.encode()) % _BATCHES) if periods else story
    return batch, (story, original, document)


def _gather(_: object, members: list[tuple[str, str | None, bytes]]) -> Stories:
    stories: Stories = {}
    for story, original, document in members:
        stories.setdefault(story, []).append(pickle.loads(document)._replace(duplicate_of=original))
    return stories
