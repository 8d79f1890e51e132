"""The clustering stage: from annotated documents to clusters of mentions, and to events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import apache_beam as beam
from apache_beam.pvalue import TaggedOutput

from models.coreference.linker import load_linker
from models.coreference.linking.story_linking import link_stories
from models.coreference.rows import MentionCells, cluster_rows
from models.coreference.stories.profiles import with_terms
from models.coreference.tables import ClusterRow, MentionRow
from models.incidents.reports.drafts import Member
from models.incidents.sameness.blocks import Placed
from models.incidents.story_rows import members_of, story_rows
from models.records import Document, Link
from models.selection import ClusterSettings
from transforms.adding.kept_stories import StoryRow
from transforms.grouping import Group, Spill
from transforms.incidents import Merged, MergeReports, WithEventIds
from transforms.storage.output_folder import REPORTS, STORIES
from transforms.storage.periods import Periods
from transforms.storage.staged_articles import characters
from transforms.storage.writers import Rows
from transforms.stories import FindStories, GatherStories, Stories
from transforms.wordnet_clusters import ClusterByWordnet

# A row that may belong to an event waits for its id. The others, which are most, skip that shuffle.
_CLUSTER_TAGS = ("mentions", "clusters", "typed_clusters")
_STORY_TAGS = ("reports", "totals", "documents", "reporting_documents")
_LINKED_AT_ONCE = 200_000  # characters


class EventTables(NamedTuple):
    """Collections with a dict for each row."""

    events: beam.PCollection
    evidence: beam.PCollection
    totals: beam.PCollection


@dataclass(eq=False)
class _Stage(beam.PTransform):
    settings: ClusterSettings = field(default_factory=ClusterSettings)
    spill: Spill | None = None
    periods: Periods | None = None

    def read(self, documents: beam.PCollection) -> tuple[dict[str, beam.PCollection], Merged]:
        documents |= "Terms" >> beam.Map(with_terms)
        stories = documents | "Profile" >> beam.Map(StoryRow.of) | FindStories(self.settings, self.spill)
        batches = (documents, stories) | GatherStories(self.spill, self.periods)
        found = batches | ReadStories(self.settings, self.spill)
        merged = found["reports"] | MergeReports(self.settings, self.spill)
        return found | {"stories": stories, "batches": batches}, merged


class FindEvents(_Stage):
    """From `Document`s to the rows of `events/`, `evidence/` and `totals/`."""

    def expand(self, documents: beam.PCollection[Document]) -> EventTables:
        found, merged = self.read(documents)
        return EventTables(
            merged.events | "Events" >> beam.FlatMap(),
            merged.evidence | "Evidence" >> beam.FlatMap(),
            found["totals"] | "Totals" >> beam.FlatMap(),
        )


class ClusterEvents(_Stage):
    """From `Document`s to three collections: documents with copies marked, cluster rows, mention rows."""

    def expand(self, documents: beam.PCollection[Document]) -> tuple[beam.PCollection, ...]:
        found, merged = self.read(documents)
        typed = (found["typed_clusters"], merged.cluster_event_ids) | WithEventIds(
            "cluster_id", "event_id", self.spill
        )
        clusters = (found["clusters"], typed) | beam.Flatten() | "Clusters" >> beam.FlatMap()
        mentions = found["mentions"] | "Mentions" >> beam.FlatMap(_with_lists)
        return found["batches"] | "Documents" >> beam.FlatMap(_documents), clusters, mentions


class MakeTables(_Stage):
    """From `Document`s to all that a run writes: lists of rows, by the folders of their tables."""

    def expand(self, documents: beam.PCollection[Document]) -> dict[str, Rows]:
        found, merged = self.read(documents)
        typed = found["typed_clusters"], merged.cluster_event_ids
        reporting = found["reporting_documents"], merged.main_event_ids
        clusters = typed | "ClusterEvents" >> WithEventIds("cluster_id", "event_id", self.spill)
        documents = reporting | "MainEvents" >> WithEventIds("doc_id", "main_event_id", self.spill)
        return {
            "events": merged.events,
            "evidence": merged.evidence,
            "totals": found["totals"],
            "clusters": (found["clusters"], clusters),
            "mentions": found["mentions"],
            "documents": (found["documents"], documents),
            STORIES: found["stories"] | "StoryRows" >> beam.Map(lambda row: [row]),
            REPORTS: merged.reports,
        }


class ReadStories(_Stage):
    """From batches of stories to all that needs no other story: reports, and lists of rows, by tag."""

    def expand(self, batches: beam.PCollection[Stories]) -> dict[str, beam.PCollection]:
        settings = self.settings
        if settings.method == "neural":
            stories = batches | beam.BatchElements(
                _LINKED_AT_ONCE, _LINKED_AT_ONCE, element_size_fn=_characters
            )
            link = beam.FlatMap(_link_and_read, settings)
            rows = told = stories | "Link" >> link.with_outputs(*_CLUSTER_TAGS, *_STORY_TAGS)
        else:  # these clusters know nothing of stories, so their mentions must find their way back
            clusters = batches | beam.FlatMap(_documents) | ClusterByWordnet(settings, self.spill)
            tabulate = beam.FlatMap(lambda cluster: _tagged([cluster_rows(cluster, settings.window_days)]))
            rows = clusters | "Rows" >> tabulate.with_outputs(*_CLUSTER_TAGS)
            by_story = batches | "Stories" >> beam.FlatMap(lambda batch: batch.items())
            by_article = (
                by_story
                | "StoryOf" >> beam.FlatMapTuple(lambda s, own: [(d.article.doc_id, s) for d in own]),
                clusters | "Members" >> beam.FlatMap(_members_by_article),
            ) | "ByArticle" >> Group(self.spill)
            members = by_article | "ToStory" >> beam.FlatMapTuple(lambda _, s, ms: [(s[0], m) for m in ms])
            stories = (by_story, members) | "ByStory" >> Group(self.spill)
            read = beam.FlatMapTuple(lambda story, documents, own: _read(story, documents[0], own, settings))
            told = stories | "Read" >> read.with_outputs(*_STORY_TAGS)
        return {tag: rows[tag] for tag in _CLUSTER_TAGS} | {tag: told[tag] for tag in _STORY_TAGS}


def _with_lists(rows: list[MentionCells]) -> Iterator[dict[str, object]]:
    """As the table gives them."""
    for row in rows:
        cells = (list(cell) if isinstance(cell, tuple) else cell for cell in row)
        yield dict(zip(MentionRow.__annotations__, cells, strict=True))


def _documents(batch: Stories) -> Iterator[Document]:
    return chain.from_iterable(batch.values())


def _characters(batch: Stories) -> int:
    return sum(characters(document.article) for document in _documents(batch))


def _link_and_read(batches: list[Stories], settings: ClusterSettings) -> Iterator:
    """A step at a time for all the stories, which keeps its code in the processor's cache."""
    stories = {story: documents for batch in batches for story, documents in batch.items()}
    linked = link_stories(stories.values(), load_linker(settings.model), settings)
    rows = [[cluster_rows(cluster, settings.window_days) for cluster in own] for own in linked]
    yield from _tagged(list(chain.from_iterable(rows)))
    for (story, documents), clusters, own in zip(stories.items(), linked, rows, strict=True):
        members = map(members_of, clusters, (row["cluster_id"] for row, _ in own))
        yield from _read(story, documents, chain.from_iterable(members), settings)


def _tagged(rows: list[tuple[ClusterRow, list[MentionCells]]]) -> Iterator:
    yield TaggedOutput("clusters", [row for row, _ in rows if not row["event_type"]])
    yield TaggedOutput("typed_clusters", [row for row, _ in rows if row["event_type"]])
    yield TaggedOutput("mentions", [mention for _, mentions in rows for mention in mentions])


def _members_by_article(cluster: list[Link]) -> Iterator[tuple[str, Member]]:
    return ((member.mention.origin.doc_id, member) for member in members_of(cluster))


def _read(
    story: str, documents: list[Document], members: Iterable[Member], settings: ClusterSettings
) -> Iterator:
    rows, reports, totals = story_rows(story, documents, members, settings)
    reporting = {report.origin.doc_id for report in reports if report.is_main}
    yield from (TaggedOutput("reports", Placed(report)) for report in reports)
    yield TaggedOutput("totals", [total._asdict() for total in totals])
    yield TaggedOutput("reporting_documents", [row for row in rows if row["doc_id"] in reporting])
    yield TaggedOutput("documents", [row for row in rows if row["doc_id"] not in reporting])
