"""The input's other fields become columns of `documents/`, each with one type for the whole corpus."""

import datetime
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from transforms.schemas import DOCUMENTS
from transforms.storage.parts import table_of

Fields = tuple[tuple[str, Any], ...]  # each value is None, a bool, number, string, date or datetime

_MAX_COLUMNS = 200
_OVERFLOW = "other_fields"
_TYPES = {
    "bool": pa.bool_(),
    "int": pa.int64(),
    "float": pa.float64(),
    "date": pa.date32(),
    "datetime": pa.timestamp("us"),
    "str": pa.string(),
}


class FieldKind(NamedTuple):
    field: str
    kind: str


class Column(NamedTuple):
    name: str
    kind: str


def kind_of(value: object) -> str:
    """Whatever a typed column would alter is text: an id of 30 digits, a time with its zone."""
    if isinstance(value, datetime.datetime):
        return "str" if value.tzinfo else "datetime"
    if type(value) is int and abs(value) > 2**53:
        return "long" if abs(value) < 2**63 else "str"
    return "null" if value is None else type(value).__name__


def to_json(fields: Fields) -> str:
    return json.dumps(
        [(name, kind_of(value), value) for name, value in fields], default=lambda v: v.isoformat()
    )


def from_json(text: str) -> Fields:
    parsers = {"date": datetime.date.fromisoformat, "datetime": datetime.datetime.fromisoformat}
    return tuple(
        (name, parsers[kind](value) if kind in parsers else value) for name, kind, value in json.loads(text)
    )


@dataclass(frozen=True)
class OtherColumns:
    columns: Mapping[str, Column]  # by field
    overflows: bool = False

    @classmethod
    def of(cls, seen: Iterable[FieldKind]) -> "OtherColumns":
        """From every (field, kind) in the corpus. A name taken in any letter case gets `input_` before it."""
        kinds: dict[str, set[str]] = {}
        for field, kind in sorted(seen):
            kinds.setdefault(field, set()).update({kind} - {"null"})
        taken = {*DOCUMENTS.names, _OVERFLOW, ""}
        columns = {}
        for field, found in list(kinds.items())[:_MAX_COLUMNS]:
            name = field
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
            columns[field] = Column(name, _common_kind(found))
        return cls(columns, len(kinds) > _MAX_COLUMNS)

    @property
    def schema(self) -> pa.Schema:
        extra = [pa.field(name, _TYPES[kind]) for name, kind in self.columns.values()]
        return pa.schema(
            [*DOCUMENTS, *extra, *([pa.field(_OVERFLOW, pa.string())] if self.overflows else [])]
        )

    @property
    def names(self) -> list[str]:
        return self.schema.names[len(DOCUMENTS) :]

    def fields_of(self, row: Mapping[str, Any]) -> Fields:
        """The reverse of `row`."""
        rest = json.loads(row.get(_OVERFLOW) or "{}")
        return *((field, row[column.name]) for field, column in self.columns.items()), *rest.items()

    def convert(self, documents: pa.Table, old: "OtherColumns") -> pa.Table:
        """Gives these columns to a table that has the `old` ones."""
        if old == self:
            return documents
        rows = [self.row(old.fields_of(row)) for row in documents.select(["doc_id", *old.names]).to_pylist()]
        others = table_of(rows, self.schema).select(self.names)
        return pa.table([*documents.select(DOCUMENTS.names).columns, *others.columns], schema=self.schema)

    def row(self, fields: Fields) -> dict[str, object]:
        row: dict[str, object] = {}
        rest = {}
        for field, value in fields:
            if field not in self.columns:
                rest[field] = value
            elif value is not None:
                name, kind = self.columns[field]
                row[name] = str(value) if kind == "str" else value
        return row | ({_OVERFLOW: json.dumps(rest, default=str)} if rest else {})


def _common_kind(kinds: set[str]) -> str:
    if kinds and kinds <= {"int", "long"}:
        return "int"
    if kinds == {"int", "float"}:
        return "float"
    return min(kinds) if len(kinds) == 1 and kinds <= _TYPES.keys() else "str"
