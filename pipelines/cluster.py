"""`python -m pipelines.cluster`: dated news in, tables of events out.

    files -read-> articles -sort-> those not yet annotated -annotate-> annotations -cluster-> tables

Each arrow is a Beam job that hands on files, so the input is checked before the model loads, and annotations
outlive the run. Beam is imported late, so that --help answers at once.
"""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

from pipelines.command import run_command
from pipelines.job.options import Options, parse_options

if TYPE_CHECKING:
    from pipelines.job.job_runs import Annotating, Clustering, Outputs, Reading, Sorting, Start


def read(start: Start, job: Reading) -> Outputs:
    from transforms.ingest import ChecksumFiles, MeasureArticles, ReadArticles, StageArticles
    from transforms.tables import WriteRejects

    articles, rejects = start("Splits", job.splits) | ReadArticles(job.options, job.spill)
    return [
        articles | StageArticles(job.workspace.articles),
        articles | MeasureArticles(),
        rejects | WriteRejects(job.workspace),
        start("Files", job.files) | ChecksumFiles(),
    ]


def sort(start: Start, job: Sorting) -> Outputs:
    from transforms.waiting import MatchAnnotations, WriteBatches

    files = start("Articles", job.articles), start("Annotations", job.annotations)
    waiting, useful_files = files | MatchAnnotations(job.model_id, job.spill)
    return [waiting | WriteBatches(job.waiting, job.batch_characters, job.periods, job.spill), useful_files]


def annotate(start: Start, job: Annotating) -> Outputs:
    from transforms.annotate import AnnotateFiles

    return [start("Waiting", job.waiting) | AnnotateFiles(job.settings, job.store, job.failures, job.hints)]


def cluster(start: Start, job: Clustering) -> Outputs:
    from transforms.events import MakeTables
    from transforms.rejoin import ReadDocuments
    from transforms.tables import WriteRejects, WriteTables

    documents, rejects = job.files.started(start) | ReadDocuments(job.model_id, job.spill)
    tables = documents | MakeTables(job.settings, job.spill, job.periods)
    return [
        tables | WriteTables(job.workspace, job.columns, job.periods, job.spill),
        rejects | WriteRejects(job.workspace),
    ]


def run(options: Options) -> None:
    from pipelines.job.run import Graphs, run_jobs

    run_jobs(options, Graphs(read, sort, annotate, cluster))


def main(argv: list[str] | None = None) -> None:
    # Searching Beam, torch and our records for cycles takes seconds, and finds few.
    gc.set_threshold(200_000)
    run(parse_options(argv))


if __name__ == "__main__":
    run_command(main)
