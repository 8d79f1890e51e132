"""How every run begins: it reads and checks its input, and annotates what has no kept annotation."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from models.errors import UserError
from pipelines.job import console
from pipelines.job.job_runs import DocumentFiles, Jobs
from pipelines.job.manifest import reject_reasons
from pipelines.job.options import Options
from transforms.adding.lookups import all_rows
from transforms.ingest import CorpusSize
from transforms.readers import TAKEN_DOWN, Split
from transforms.rejoin import read_failures
from transforms.storage.job_report import InputFile
from transforms.storage.parts import heaviest_first, list_folder
from transforms.storage.staged_articles import read_articles

_EXAMPLES = 3


class Intake(NamedTuple):
    files: list[InputFile]
    articles: list[str]  # parts
    rejects: list[str]  # parts
    size: CorpusSize  # of the articles
    records: int
    taken_down: int  # of the rejects


class Annotated(NamedTuple):
    files: DocumentFiles
    inferred: int  # articles that had no kept annotation
    failures: list[str]  # a reason for each article that failed in the model


def read_input(jobs: Jobs, splits: list[Split], options: Options) -> Intake:
    read, rejects = jobs.read(splits, options.reading), jobs.workspace.staged("rejects")
    size = CorpusSize.of(read.counts)
    records = size.documents + read.rows(rejects)
    if not records:
        raise UserError(f"There are no records in {', '.join(options.inputs)}.")
    articles, refused = read.urls(jobs.workspace.articles), read.urls(rejects)
    intake = Intake(read.inputs, articles, refused, size, records, reject_reasons(refused).get(TAKEN_DOWN, 0))
    check_rejects(options, intake)
    return intake


def annotate_missing(jobs: Jobs, articles: list[str], size: CorpusSize, options: Options) -> Annotated:
    store, workspace = jobs.store, jobs.workspace
    if others := [name for name in list_folder(store.root) if name != store.model_id and name[0] != "."]:
        console.note(
            f"{store.root} also holds annotations by other models, which are not used: {', '.join(others)}."
        )
    batches = jobs.sort(articles, size, options.inference.device)
    annotated = jobs.annotate(batches.urls(workspace.waiting), size, options.inference)
    annotations = heaviest_first([*batches.counts, *annotated.urls(store.folder)])
    files = DocumentFiles(articles, annotations, annotated.urls(workspace.failures))
    return Annotated(files, batches.rows(workspace.waiting), _reasons_of_failures(files))


def check_rejects(options: Options, intake: Intake, later: Sequence[str] = ()) -> None:
    """`later` has a reason for each article that was read, and then refused."""
    # Nobody can mend an article that was taken down, so it counts on neither side, unless there is no other.
    left_out = intake.taken_down if intake.taken_down < intake.records else 0
    records = intake.records - left_out
    rejects = records - intake.size.documents + len(later)
    if rejects / records <= options.max_reject_share:
        return
    rows = all_rows(intake.rejects, ["source", "position", "reason"])
    counted = (row for row in rows if not (left_out and row[2].startswith(TAKEN_DOWN)))
    examples = ["{}, position {}: {}".format(*row) for row in islice(counted, _EXAMPLES)]
    lines = "".join(f"\n  {example}" for example in [*later[:_EXAMPLES], *examples])
    aside = f" That leaves out {left_out:,} whose article was taken down." if left_out else ""
    raise UserError(
        f"{rejects:,} of {records:,} records were rejected, which is more than --max_reject_share "
        f"({options.max_reject_share:g}).{aside} For example:{lines}\n"
        "Mend the input, or pass --max_reject_share=1 to go on and find them all in rejects/."
    )


def _reasons_of_failures(files: DocumentFiles) -> list[str]:
    """Articles with the same content fail together."""
    reasons = dict(failure for url in files.failures for failure in read_failures(url))
    keys = (article.content_key for url in files.articles for article in read_articles(url))
    return [reasons[key] for key in keys if key in reasons] if reasons else []
