"""Parts the records that an archive lacks from those that it already holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa

from models.records import Article, Reject
from transforms.adding.archive import Archive
from transforms.adding.lookups import all_rows, look_up, rows_with, tables_with
from transforms.ingest import CorpusSize, article_counts, reject_repeated_id
from transforms.readers.articles import host_of
from transforms.schemas import REJECTS
from transforms.storage.output_folder import STORIES
from transforms.storage.parts import table_of
from transforms.storage.staged_articles import read_articles, write_articles


class Arrivals(NamedTuple):
    parts: list[str]  # of the new articles, and of the corrected ones
    corrected: dict[str, int]  # by the id of each stored article that came with other fields, its words
    clashes: list[Reject]  # those whose id names another article in the archive


def new_articles(archive: Archive, parts: Sequence[str], folder: str) -> Arrivals:
    """A stored article keeps its date, title and text. Coming again, it can correct its other fields."""
    ids = [doc_id for (doc_id,) in all_rows(parts, ["doc_id"])]
    stored = look_up(archive.parts(STORIES), "doc_id", ids, "content_key")
    columns = archive.columns
    tables = tables_with(
        archive.parts("documents"), "doc_id", stored, ["doc_id", "publisher", *columns.names]
    )
    rows = (row for table in tables for row in table.to_pylist())
    details = {row["doc_id"]: (row["publisher"], dict(columns.fields_of(row))) for row in rows}
    arrivals = Arrivals([], {}, [])
    for url in parts:
        new = []
        for article in read_articles(url):
            if article.doc_id not in stored:
                new.append(article)
            elif stored[article.doc_id] != article.content_key:
                arrivals.clashes.append(reject_repeated_id(article, is_same=False))
            elif corrected := _corrected(article, *details[article.doc_id]):
                new.append(corrected)
                arrivals.corrected[article.doc_id] = dict(article_counts(article))["words"]
        if new:
            arrivals.parts.append(write_articles(folder, new).url)
    return arrivals


def _corrected(article: Article, publisher: str, fields: dict[str, object]) -> Article | None:
    """The article with the stored values that it leaves empty, or None if it changes none."""
    changed = {
        name: value
        for name, value in article.other_fields
        # A column may hold 3 as "3" or as 3.0.
        if value not in (None, "", fields.get(name)) and str(value) != str(fields.get(name))
    }
    # The host of a URL stands in for a publisher's name, and so replaces none.
    is_name = article.publisher != host_of(dict(article.other_fields))
    was_name = publisher not in ("", host_of(fields))
    name = article.publisher if article.publisher and (is_name or not was_name) else publisher
    if not changed and name == publisher:
        return None
    return article._replace(publisher=name, other_fields=tuple((fields | changed).items()))


def new_rejects(archive: Archive, parts: Iterable[str], clashes: Iterable[Reject]) -> pa.Table:
    """The same record at the same position is a stored one, even if its file has been renamed."""
    rejects = [*map(Reject._make, all_rows(parts, Reject._fields)), *clashes]
    records = [reject.record for reject in rejects]
    stored = set(rows_with(archive.parts("rejects"), "record", records, ["position", "record"]))
    return table_of((own for own in rejects if (own.position, own.record) not in stored), REJECTS)


def size_of(parts: Iterable[str]) -> CorpusSize:
    counts = Counter[str]()
    for url in parts:
        for article in read_articles(url):
            for name, number in article_counts(article):
                counts[name] += number
    return CorpusSize.of(counts)
