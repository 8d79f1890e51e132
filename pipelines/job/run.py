"""The course of one run of `pipelines.cluster`: its jobs, the checks between them, and the commit."""

import time
from dataclasses import replace

from models.annotation.trained import TrainedModel
from pipelines.job import console, own_gazetteer
from pipelines.job.addition import Addition
from pipelines.job.closing_summary import most_reported, print_summary
from pipelines.job.intake import Intake, annotate_missing, check_rejects, read_input
from pipelines.job.job_runs import Annotating, Clustering, Graphs, Jobs, Reading, Sorting, spill_folder
from pipelines.job.manifest import Outcome, manifest_of
from pipelines.job.options import EXAMPLE, Options
from pipelines.job.provenance import check_same_method, provenance
from transforms.adding.archive import Archive
from transforms.doubtful_pairs import write_doubtful_pairs
from transforms.other_fields import OtherColumns
from transforms.readers import plan_splits
from transforms.storage.annotations import AnnotationStore
from transforms.storage.output_folder import REPORTS, OutputFolder
from transforms.storage.staged_articles import BATCH_CHARACTERS
from transforms.storage.workspace import Workspace


def run_jobs(options: Options, graphs: Graphs) -> None:
    started = time.monotonic()
    if options.runner.is_dry_run:
        _build_graphs(options, graphs)
        return
    if not options.inputs:
        console.note("No --input, so this runs the bundled example of invented news.")
    if options.runner.is_local:
        options = _with_local_model(options)
    if options.gazetteer_file:
        options = _with_gazetteer(options, str(own_gazetteer.indexed(options.gazetteer_file)))
    about = provenance(options)
    own_folders = [options.output, *filter(None, [options.annotations])]
    splits = plan_splits(options.inputs or [EXAMPLE], options.reading, exclude=own_folders)
    with OutputFolder(options.output, options.overwrite or options.add) as output:
        archive = _archive(output, about) if options.add else None
        workspace = Workspace(output.work)
        if (index := options.clustering.gazetteer) and not options.runner.is_local:
            options = _with_gazetteer(options, own_gazetteer.uploaded(index, output.work))
        with spill_folder(workspace) as spill:
            jobs = Jobs(options.runner, graphs, workspace, _annotation_store(options, output.url), spill)
            intake = read_input(jobs, splits, options)
            outcome = (
                Addition(archive, jobs, options).outcome(intake) if archive else _whole(jobs, intake, options)
            )
        if outcome is None:
            print(f"Nothing was added: {options.output} already holds all {intake.records:,} records.")
            return
        pairs = write_doubtful_pairs(outcome.parts[REPORTS], workspace.staged("doubtful_pairs"))
        outcome = outcome._replace(parts={**outcome.parts, "doubtful_pairs": pairs})
        run = manifest_of(about, intake.files, outcome, archive.run if archive else {})
        events = most_reported(outcome.parts["events"])
        run["timings"] = jobs.timings | {"total": round(time.monotonic() - started, 2)}
        parts = [url for urls in outcome.parts.values() for url in urls]
        output.commit(run, parts, outcome.schemas)
    print_summary(run, events, options.output)


def _whole(jobs: Jobs, intake: Intake, options: Options) -> Outcome:
    size = intake.size
    annotated = annotate_missing(jobs, intake.articles, size, options)
    check_rejects(options, intake, annotated.failures)
    columns = OtherColumns.of(size.fields)
    job = Clustering(options.clustering, jobs.store.model_id, jobs.workspace, annotated.files, columns)
    parts = jobs.cluster(jobs.graphs.cluster, "Clustering", job, size.characters_by_day)
    parts["rejects"] += intake.rejects
    return Outcome(parts, size.fields, intake.records, size.words, annotated.inferred)


def _archive(output: OutputFolder, about: dict[str, object]) -> Archive | None:
    stored = output.finished_run()
    if stored is None:
        console.note(f"{output.url} holds no run to add to, so this starts one.")
        return None
    archive = Archive.open(output.url, stored)
    check_same_method(archive, about)
    if not archive.is_outdated:
        return archive
    console.note(
        f"{output.url} was made by an earlier release, so its {stored['counts']['documents']:,} articles are "
        "read again, once. Events keep their ids, and corrections still apply."
    )
    return archive.migrated(f"{output.work}/migrated")


def _build_graphs(options: Options, graphs: Graphs) -> None:
    workspace, store = Workspace(f"{options.output}/.work"), _annotation_store(options, options.output)
    jobs, inference = Jobs(options.runner, graphs, workspace, store), options.inference
    hints = options.runner.inference_hints(inference.device)
    jobs.run(graphs.read, Reading(options.reading, workspace))
    jobs.run(graphs.sort, Sorting(store.model_id, workspace.waiting, BATCH_CHARACTERS[inference.device]))
    jobs.run(graphs.annotate, Annotating(inference, store, workspace.failures, hints))
    jobs.run(graphs.cluster, Clustering(options.clustering, store.model_id, workspace))
    console.note("Dry run: the four job graphs were built, and nothing was read or submitted.")


def _with_local_model(options: Options) -> Options:
    """A model at a URL is fetched here. A worker ends by being killed, and would leave its copy."""
    folder = str(TrainedModel.open(options.inference.model).folder)
    clustering = replace(options.clustering, model=folder)
    return replace(options, inference=replace(options.inference, model=folder), clustering=clustering)


def _with_gazetteer(options: Options, folder: str) -> Options:
    return replace(options, clustering=replace(options.clustering, gazetteer=folder))


def _annotation_store(options: Options, output: str) -> AnnotationStore:
    return AnnotationStore(options.annotations or f"{output}/annotations", options.inference.identity())
