"""The course of `--add`, from the records that were read to the new tables. docs/adding.md has the method."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import apache_beam as beam

from pipelines.job import console
from pipelines.job.actor_sheet import actor_rows
from pipelines.job.intake import Annotated, Intake, annotate_missing, check_rejects
from pipelines.job.job_runs import Clustering, DocumentFiles, Jobs, Outputs, Start
from pipelines.job.manifest import Outcome
from pipelines.job.options import Options
from transforms.adding import kept_stories
from transforms.adding.archive import Archive
from transforms.adding.arrivals import Arrivals, new_articles, new_rejects, size_of
from transforms.adding.kept_reports import read_reports, report_row
from transforms.adding.kept_stories import StoryRow, read_stories
from transforms.adding.lineage import KINDS_OF_CHANGE
from transforms.adding.lookups import look_up, tables_with
from transforms.adding.neighbours import Relinking, neighbours_of, relinking_of, stage_stored
from transforms.adding.remerging import PartsByTable, Regrouping, regrouping_of, remerged
from transforms.adding.splicing import Splicer
from transforms.events import ReadStories
from transforms.incidents import MergeReports
from transforms.ingest import CorpusSize
from transforms.other_fields import OtherColumns
from transforms.rejoin import ReadDocuments
from transforms.storage.output_folder import FOLDERS, REPORTS, STORIES
from transforms.storage.parts import table_of, write_joined
from transforms.stories import FindStories, GatherStories
from transforms.tables import WriteRejects, WriteTables

# Merging a report, or finding an article's story, costs about as much as clustering so much text.
_CHARACTERS_A_ROW = 300


class _Regrouped(NamedTuple):
    relinking: Relinking
    annotated: Annotated
    rejects: list[str]  # parts, of the articles that failed in the model


@dataclass
class Addition:
    archive: Archive
    jobs: Jobs
    options: Options

    def outcome(self, intake: Intake) -> Outcome | None:
        """None if the archive already holds every record."""
        archive, workspace = self.archive, self.jobs.workspace
        arrivals = new_articles(archive, intake.articles, workspace.articles)
        clashes = [reject.reason for reject in arrivals.clashes]
        check_rejects(self.options, intake, clashes)
        size = size_of(arrivals.parts)
        relinking, annotated, failed = self._regroup(arrivals, size)
        check_rejects(self.options, intake, [*clashes, *annotated.failures])
        corrected, words = len(arrivals.corrected), size.words - sum(arrivals.corrected.values())
        documents = size.documents - corrected - len(annotated.failures)
        rejects = new_rejects(archive, [*intake.rejects, *failed], arrivals.clashes)
        has_other_actors = archive.run.get("actors", []) != actor_rows(self.options.clustering.actors)
        if not (documents or corrected or len(rejects) or archive.is_outdated or has_other_actors):
            return None
        fields = archive.fields | size.fields
        columns = OtherColumns.of(fields)
        linked, inferred = self._link(relinking.linked, annotated, columns)
        regrouping = regrouping_of(
            archive, linked[REPORTS], relinking.replaced, workspace.staged(REPORTS), has_other_actors
        )
        merged = self._merge(regrouping)
        with console.working("Updating the tables"):
            events = remerged(archive, regrouping.roots, merged, len(archive.run["additions"]) + 1)
            splicer = Splicer(archive, workspace)
            parts = splicer.articles(relinking.replaced, linked, events, columns)
            parts |= splicer.events(merged, events) | {"rejects": splicer.append("rejects", rejects)}
        changes = Counter(row.change for row in events.changes)
        added = {
            "documents": documents,
            "rejects": len(rejects),
            "corrected": corrected,
            "already_there": intake.records - documents - corrected - len(rejects),
            "words": words,
            "linked": len(relinking.linked),
            **{kind: changes[kind] for kind in KINDS_OF_CHANGE},
        }
        before = archive.run["counts"]
        records = before["records"] + documents + len(rejects)
        return Outcome(parts, fields, records, before["words"] + words, annotated.inferred + inferred, added)

    def _regroup(self, arrivals: Arrivals, size: CorpusSize) -> _Regrouped:
        """Finds the stories of the new articles and their neighbours."""
        if not (arrivals.parts or self.archive.is_outdated):
            return _Regrouped(Relinking({}, {}), Annotated(DocumentFiles(), 0, []), [])
        jobs, settings, workspace = self.jobs, self.options.clustering, self.jobs.workspace
        neighbours = neighbours_of(
            self.archive, size.characters_by_day, settings.window_days, arrivals.corrected
        )
        stories, stale = neighbours.stories, neighbours.stale
        outdated = {name: stories[name] for name in stale if name not in arrivals.corrected}
        articles = [*arrivals.parts, *stage_stored(self.archive, outdated, workspace.articles)]
        size = size_of(articles)
        annotated = annotate_missing(jobs, articles, size, self.options)
        kept = [row for name, row in stories.items() if name not in stale]
        job = self._job(files=annotated.files, state=self._staged(kept))
        work = size.characters_by_day + Counter({datetime.date.min: _CHARACTERS_A_ROW * len(kept)})
        found = jobs.cluster(regroup, "Finding stories", job, work)
        return _Regrouped(relinking_of(neighbours, found[STORIES], settings), annotated, found["rejects"])

    def _link(
        self, stories: Mapping[str, StoryRow], read: Annotated, columns: OtherColumns
    ) -> tuple[PartsByTable, int]:
        """The stories' tables, and the articles that needed inference because their annotations were gone."""
        if not stories:
            return dict.fromkeys(FOLDERS, ()), 0
        folder, fresh = self.jobs.workspace.articles, look_up(read.files.articles, "doc_id", stories, "date")
        articles = write_joined(folder, tables_with(read.files.articles, "doc_id", stories))
        articles += stage_stored(
            self.archive, {n: row for n, row in stories.items() if n not in fresh}, folder
        )
        size = size_of(articles)
        annotated = annotate_missing(self.jobs, articles, size, self.options)
        keys = {row.content_key for row in stories.values()}
        annotations = write_joined(folder, tables_with(annotated.files.annotations, "content_key", keys))
        job = self._job(
            files=DocumentFiles(articles, annotations), columns=columns, state=self._staged(stories.values())
        )
        label = f"Linking {len(stories):,} articles"
        return self.jobs.cluster(link, label, job, size.characters_by_day), annotated.inferred

    def _staged(self, rows: Iterable[StoryRow]) -> list[str]:
        return write_joined(self.jobs.workspace.staged(STORIES), [table_of(rows, kept_stories.SCHEMA)])

    def _merge(self, regrouping: Regrouping) -> PartsByTable:
        if not (parts := regrouping.parts):
            return dict.fromkeys(FOLDERS, ())
        work = Counter({datetime.date.min: _CHARACTERS_A_ROW * sum(part.rows for part in parts)})
        job = self._job(
            state=[part.url for part in parts], blocks=regrouping.blocks, spellings=regrouping.spellings
        )
        return self.jobs.cluster(merge, "Merging events", job, work)

    def _job(self, **inputs: Any) -> Clustering:
        return Clustering(self.options.clustering, self.jobs.store.model_id, self.jobs.workspace, **inputs)


# These three jobs take the place of `cluster`. Each is a stretch of that job's graph.


def regroup(start: Start, job: Clustering) -> Outputs:
    documents, rejects = job.files.started(start) | ReadDocuments(job.model_id, job.spill)
    kept = start("Stories", job.state) | beam.FlatMap(read_stories)
    rows = (documents | beam.Map(StoryRow.of), kept) | beam.Flatten()
    stories = rows | FindStories(job.settings, job.spill) | beam.Map(lambda row: [row])
    return [{STORIES: stories} | _writer(job), rejects | WriteRejects(job.workspace)]


def link(start: Start, job: Clustering) -> Outputs:
    documents, _ = job.files.started(start) | ReadDocuments(job.model_id, job.spill)
    rows = start("Stories", job.state) | beam.FlatMap(read_stories)
    found = (documents, rows) | GatherStories(job.spill, job.periods) | ReadStories(job.settings, job.spill)
    tables = {
        "documents": (found["documents"], found["reporting_documents"]),
        "clusters": (found["clusters"], found["typed_clusters"]),
        "mentions": found["mentions"],
        "totals": found["totals"],
        REPORTS: found["reports"] | beam.Map(lambda placed: [report_row(placed)]),
    }
    return [tables | _writer(job)]


def merge(start: Start, job: Clustering) -> Outputs:
    reports = start("Reports", job.state) | beam.FlatMap(read_reports)
    merged = reports | MergeReports(job.settings, job.spill, job.blocks, job.spellings)
    return [{"events": merged.events, "evidence": merged.evidence, REPORTS: merged.reports} | _writer(job)]


def _writer(job: Clustering) -> WriteTables:
    return WriteTables(job.workspace, job.columns, job.periods, job.spill)
