"""The inference stage: tokenize, then one encoder pass in `RunInference`."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import apache_beam as beam
from apache_beam.ml.inference.base import ModelHandler, RunInference

from models.annotation.settings import InferenceSettings
from models.errors import UserError
from models.records import Annotation, Article, Document, Reject, TokenizedArticle
from transforms.ingest import Sifted, split_rejects
from transforms.rejoin import Failure, document_or_reject
from transforms.schemas import schema_of
from transforms.storage.annotations import AnnotationStore, write_annotations
from transforms.storage.parts import WrittenPart, table_of, write_part
from transforms.storage.staged_articles import BATCH_CHARACTERS, characters, read_articles

if TYPE_CHECKING:
    from models.annotation.annotator import Annotator
    from models.annotation.network import Network

# Torch and ONNX Runtime report most faults of the machine as general errors, which only the text tells apart.
_MACHINE_FAULT = re.compile(r"\b(cuda|cublas|cudnn|nccl)|out of memory|allocat(e|ion|or)|bad_alloc", re.I)
_Result = TypeVar("_Result")


class Batch(NamedTuple):
    """Articles that go through the model together. A string in place of a result is why there is none."""

    name: str
    articles: list[Article]
    tokenized: Sequence[TokenizedArticle | str] = ()
    annotations: Sequence[Annotation | str] = ()


class Tokenize(beam.DoFn):
    def process(self, batch: Batch) -> Iterator[Batch]:
        # NLTK takes a second to import, which other jobs are spared.
        from models.annotation.segment import tokenize

        yield batch._replace(tokenized=[_attempt(article, tokenize, article) for article in batch.articles])


class EventModelHandler(ModelHandler):
    def __init__(self, settings: InferenceSettings) -> None:
        super().__init__()
        self.settings = settings

    def load_model(self) -> "Annotator | Network":
        annotator = _load_annotator(self.settings)
        return annotator.network if self.share_model_across_processes() else annotator

    def run_inference(
        self, batch: Sequence[Batch], model: Any, inference_args: object = None
    ) -> Iterable[Batch]:
        annotator = _around(self.settings, model) if self.share_model_across_processes() else model
        return [
            item._replace(tokenized=(), annotations=annotate_outcomes(annotator, item.tokenized))
            for item in batch
        ]

    def batch_elements_kwargs(self) -> Mapping[str, int]:
        return {"min_batch_size": 1, "max_batch_size": 1}  # an element is already a batch

    def get_num_bytes(self, batch: Sequence[Batch]) -> int:
        return sum(len(article.text) for item in batch for article in item.articles)

    def share_model_across_processes(self) -> bool:
        """The network sits on the GPU. Each of the machine's workers turns its own words into records."""
        return self.settings.device == "cuda"


def _load_annotator(settings: InferenceSettings, network: "Network | None" = None) -> "Annotator":
    import torch

    from models.annotation.annotator import Annotator

    torch.set_num_threads(1)  # there is a worker for each core
    return Annotator(settings, network=network)


_around = lru_cache(maxsize=1)(_load_annotator)  # a worker's own annotator, around the shared network


def annotate_outcomes(
    model: "Annotator", tokenized: Sequence[TokenizedArticle | str]
) -> list[Annotation | str]:
    usable = [article for article in tokenized if not isinstance(article, str)]
    results = iter(_annotate_or_halve(model, usable))
    return [article if isinstance(article, str) else next(results) for article in tokenized]


def _annotate_or_halve(model: "Annotator", articles: list[TokenizedArticle]) -> Sequence[Annotation | str]:
    """A batch that fails is tried in halves, which need less memory, and at last single out a bad article."""
    if len(articles) < 2:
        results = _attempt(articles[0].article, model.annotate, articles) if articles else []
        return [results] if isinstance(results, str) else results
    try:
        return model.annotate(articles)
    except UserError:
        raise
    except Exception:
        pass  # the halves run outside the handler, whose traceback holds on to the batch's tensors
    middle = len(articles) // 2
    return [*_annotate_or_halve(model, articles[:middle]), *_annotate_or_halve(model, articles[middle:])]


def _attempt(article: Article, step: Callable[..., _Result], argument: object) -> _Result | str:
    """The step's result for one article, or the reason to reject it. A fault of the machine ends the job."""
    try:
        return step(argument)
    except UserError:
        raise
    except Exception as error:
        if not is_machine_fault(error):
            return f"failed in the model: {error!r:.300}"
        raise UserError(
            f"The machine failed while annotating {article.doc_id!r}: {error!r:.300}. Free some memory, "
            "lower --workers or choose another --device, then run the same command again to resume."
        ) from None


def is_machine_fault(error: Exception) -> bool:
    if isinstance(error, ValueError | LookupError):  # their messages may quote the article
        return False
    return isinstance(error, MemoryError | OSError) or bool(_MACHINE_FAULT.search(str(error)))


@dataclass(eq=False)
class _Infer(beam.PTransform):
    settings: InferenceSettings
    hints: Mapping[str, str]

    def expand(self, batches: beam.PCollection[Batch]) -> beam.PCollection[Batch]:
        inference = RunInference(EventModelHandler(self.settings)).with_resource_hints(**self.hints)
        return batches | beam.ParDo(Tokenize()) | inference


@dataclass(eq=False)
class AnnotateFiles(beam.PTransform):
    """Annotates files of waiting articles. Each result is kept at once, so a killed run loses little."""

    settings: InferenceSettings
    store: AnnotationStore
    failures: str  # a folder
    hints: Mapping[str, str] = field(default_factory=dict)

    def expand(self, files: beam.PCollection[str]) -> beam.PCollection[WrittenPart]:
        return (
            files
            | "Read" >> beam.Map(_read_batch)
            | "Infer" >> _Infer(self.settings, self.hints)
            | "Keep" >> beam.FlatMap(_keep, self.store, self.failures)
        )


def _read_batch(url: str) -> Batch:
    return Batch(posixpath.basename(url), list(read_articles(url)))


def _keep(batch: Batch, store: AnnotationStore, failures: str) -> Iterator[WrittenPart]:
    """The annotations take their batch's name, so a bundle that runs again replaces its own file."""
    keys = [article.content_key for article in batch.articles]
    outcomes = list(zip(keys, batch.annotations, strict=True))
    if failed := [Failure(key, reason) for key, reason in outcomes if isinstance(reason, str)]:
        yield write_part(failures, table_of(failed, schema_of(Failure)))
    if annotations := [(key, outcome) for key, outcome in outcomes if not isinstance(outcome, str)]:
        url = f"{store.folder}/{batch.name}"
        write_annotations(url, annotations, store.identity)
        yield WrittenPart(url, len(annotations))


@dataclass(eq=False)
class Annotate(beam.PTransform):
    """From `Article`s to a pair of collections: `Document`s, and `Reject`s that failed in the model."""

    settings: InferenceSettings = field(default_factory=InferenceSettings)

    def expand(self, articles: beam.PCollection) -> Sifted:
        settings = self.settings.on_this_machine() if self.settings.device == "auto" else self.settings
        size = BATCH_CHARACTERS[settings.device]
        records = (
            articles
            | beam.BatchElements(size, size, element_size_fn=characters)
            | "Name" >> beam.Map(lambda batch: Batch("", batch)).with_output_types(Batch)
            | "Infer" >> _Infer(settings, {})
            | "Unbatch" >> beam.FlatMap(_records)
        )
        return split_rejects(records, Document)


def _records(batch: Batch) -> Iterator[Document | Reject]:
    return map(document_or_reject, batch.articles, batch.annotations)
