"""The annotations that are kept between runs: a folder of Parquet files for each model."""

import bisect
import datetime
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa

from models.annotation.encoder.vector_parts import WIDTH
from models.errors import UserError
from models.records import LISTS, Annotation
from transforms.storage.parts import days_of, list_parts, read_table, table_of, write_table

FORMAT_VERSION = 3  # version 2 has no readings, and version 1 no roles or types either


def _list_type(record: Any) -> pa.DataType:
    types = {int: pa.int32(), str: pa.string(), float: pa.float64(), bool: pa.bool_()}
    return pa.list_(pa.struct([(name, types[kind]) for name, kind in record.__annotations__.items()]))


SCHEMA = pa.schema(
    [
        ("content_key", pa.string()),
        *((name, _list_type(record)) for name, record in LISTS.items()),
        ("vectors", pa.binary()),
    ]
)


@dataclass(frozen=True)
class AnnotationStore:
    """One model's kept annotations, which outlive the run."""

    root: str  # which has a folder for each model
    identity: Mapping[str, str | int]

    @property
    def model_id(self) -> str:
        return str(self.identity["id"])

    @property
    def folder(self) -> str:
        return f"{self.root}/{self.model_id}"

    def files_for(self, days: Iterable[datetime.date]) -> list[str]:
        """The files that may hold an article of one of these days."""
        ordered = sorted(days)

        def covers_one(url: str) -> bool:
            first, last = days_of(url)
            return bisect.bisect_left(ordered, first) < bisect.bisect_right(ordered, last)

        return list(filter(covers_one, list_parts(self.folder)))


def write_annotations(
    url: str, annotations: Iterable[tuple[str, Annotation]], identity: Mapping[str, Any]
) -> None:
    rows = [
        annotation._asdict() | {"content_key": key, "vectors": annotation.vectors.tobytes()}
        for key, annotation in annotations
    ]
    metadata = {"sameevent": json.dumps({"format_version": FORMAT_VERSION, "model": identity})}
    write_table(url, table_of(rows, SCHEMA).replace_schema_metadata(metadata))


def read_keys(url: str, model_id: str) -> list[str]:
    return _checked(url, model_id, ["content_key"])["content_key"].to_pylist()


def read_annotations(url: str, model_id: str) -> Iterator[tuple[str, Annotation]]:
    table = _checked(url, model_id)
    lists = {
        name: _records(table[name].combine_chunks(), record)
        for name, record in LISTS.items()
        if name in table.column_names
    }
    keys, vectors = table["content_key"].to_pylist(), table["vectors"].to_pylist()
    for row, key in enumerate(keys):
        found = {name: records[row] for name, records in lists.items()}
        yield key, Annotation(vectors=np.frombuffer(vectors[row], np.int8).reshape(-1, WIDTH), **found)


def _records(column: pa.ListArray, record: Any) -> list[list[Any]]:
    """Column by column, which is several times as fast as a dict for each struct."""
    fields = zip(*map(_values, column.flatten().flatten()), strict=True)
    flat = list(map(tuple.__new__, repeat(record), fields))
    offsets = column.offsets.to_pylist()
    return [flat[offsets[row] : offsets[row + 1]] for row in range(len(column))]


def _values(column: pa.Array) -> list[Any]:
    """Equal labels become one string, which is then pickled once for an article, and hashed once."""
    if column.type != pa.string():
        return column.to_numpy(zero_copy_only=False).tolist()
    encoded = column.dictionary_encode()
    return np.array(encoded.dictionary.to_pylist(), object)[encoded.indices.to_numpy()].tolist()


def _checked(url: str, model_id: str, columns: list[str] | None = None) -> pa.Table:
    table = read_table(url, columns)
    about = json.loads((table.schema.metadata or {}).get(b"sameevent", b"{}"))
    if about.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise UserError(
            f"{url} is not an annotation file of format 1 to {FORMAT_VERSION}. Move it away, or upgrade."
        )
    if about["model"]["id"] != model_id:
        raise UserError(f"{url} was made by model {about['model']['id']}, not {model_id}. Move it away.")
    return table
