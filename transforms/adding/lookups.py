"""Finds rows in a table's parts, with one part in memory at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from transforms.storage.parts import read_table


def tables_with(
    parts: Iterable[str], column: str, values: Collection[object], columns: list[str] | None = None
) -> Iterator[pa.Table]:
    """The rows that have one of the values. Of a part that has none, only that column is read."""
    wanted = pa.array(list(values))
    for url in parts if values else ():
        found = pc.is_in(read_table(url, [column])[column], wanted)
        if pc.any(found).as_py():
            yield read_table(url, columns).filter(found)


def rows_with(
    parts: Iterable[str], column: str, values: Collection[object], columns: Sequence[str]
) -> Iterator[tuple]:
    return chain.from_iterable(_cells(t, columns) for t in tables_with(parts, column, values, list(columns)))


def look_up(parts: Iterable[str], key: str, keys: Collection[object], column: str) -> dict[Any, Any]:
    """The value in `column` of each of the keys that the table holds."""
    return dict(rows_with(parts, key, keys, [key, column]))


def all_rows(parts: Iterable[str], columns: Sequence[str]) -> Iterator[tuple]:
    return chain.from_iterable(_cells(read_table(url, list(columns)), columns) for url in parts)


def _cells(table: pa.Table, columns: Sequence[str]) -> Iterator[tuple]:
    """A column that an earlier release lacked is null."""
    found = table.to_pydict()
    return zip(*(found.get(name, [None] * len(table)) for name in columns), strict=True)


def without(table: pa.Table, column: str, values: Collection[str]) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table[column], pa.array(list(values), pa.string()))))
