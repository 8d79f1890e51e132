"""Streams: look-alike articles of one country and time, each labelled with its main incident."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from models.annotation.annotator import Annotator
from models.annotation.segment import tokenize
from models.coreference.linker import load_linker
from models.coreference.linking.story_linking import link_stories
from models.coreference.stories.profiles import profile_of
from models.coreference.stories.story_finder import group_into_stories
from models.evaluation.corpora.jsonl import parse_lines
from models.incidents.report import Report
from models.incidents.story_rows import members_of, story_rows
from models.records import Article, Document
from models.selection import ClusterSettings
from models.training.texts import Source

LABELS = Path(__file__).with_name("labels.jsonl.gz")
_UCDP_STREAMS = 250


class Stream(NamedTuple):
    sources: list[Source]
    incidents: list[str]  # a name for each source's
    origin: str  # "real", "written" or "ucdp"


def labelled_streams(sources: Iterable[Source]) -> Iterator[Stream]:
    """The written streams, and what the sources hold of the others."""
    known = {source.key: source for source in sources}
    for row in parse_lines(LABELS, dict):
        stream = Stream([], [], row["origin"])
        for item in row["items"]:
            if "written" in item:
                title, text = item["written"]
                stream.sources.append(Source(title, text, datetime.date.fromisoformat(item["date"])))
            elif item["text"] in known:
                stream.sources.append(known[item["text"]])
            else:
                continue
            stream.incidents.append(item["incident"])
        if stream.sources:
            yield stream


def ucdp_streams(path: str) -> list[Stream]:
    """UCDP's events of one region and fortnight, by the headlines that are cited for one event alone."""
    events = parse_lines(path, dict)
    uses = Counter(report["title"] for event in events for report in event["reports"])
    streams: dict[tuple[str, str, int], Stream] = defaultdict(lambda: Stream([], [], "ucdp"))
    for event in events:
        day = datetime.date.fromisoformat(event["date"])
        for report in event["reports"]:
            source = Source("", report["title"], datetime.date.fromisoformat(report["date"]))
            if uses[report["title"]] == 1 and 0 <= (source.date - day).days <= 7:
                stream = streams[event["country"], event["admin1"], day.toordinal() // 14]
                stream.sources.append(source)
                stream.incidents.append(str(event["id"]))
    return sorted(streams.values(), key=lambda stream: -len(set(stream.incidents)))[:_UCDP_STREAMS]


def documents_of(stream: Stream, number: int, annotator: Annotator) -> list[Document]:
    articles = [Article(f"{number} {row}", s.date, s.text, s.title) for row, s in enumerate(stream.sources)]
    return list(map(Document, articles, annotator.annotate(list(map(tokenize, articles)))))


def main_reports(documents: Sequence[Document], settings: ClusterSettings) -> Iterator[tuple[int, Report]]:
    """Each article's main report, made as a run makes it, with the article's row."""
    linker, rows = load_linker(settings.model), {d.article.doc_id: row for row, d in enumerate(documents)}
    for ids in group_into_stories(list(map(profile_of, documents)), linker, settings.window_days):
        story, own = ids[0], [documents[rows[doc_id]] for doc_id in ids]
        members = [
            member for cluster in link_stories([own], linker, settings)[0] for member in members_of(cluster)
        ]
        for report in story_rows(story, own, members, settings).reports:
            if report.is_main:
                yield rows[report.origin.doc_id], report
