"""Turns lists of rows into Arrow batches, writes those as parts, and gives the files that were written.

Beam's cost for an element is more than that of making a row, so rows never travel alone. Its WriteToParquet
takes them one by one, takes no fsspec URL, and cannot file them by date (tests/benchmarks/plumbing.py).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.window import GlobalWindows
from apache_beam.utils.windowed_value import WindowedValue

from transforms.grouping import Group, Spill
from transforms.storage.parts import WrittenPart, date_column, table_of, write_part
from transforms.storage.periods import Partition, Periods

_BATCH_WEIGHT = 2_000_000  # held as Python objects, which are several times the size of Arrow's
_ROW_WEIGHT = 500
_LONG_COLUMNS = ("text", "record", "report")

# One collection of lists, or several. To flatten them, the local runner would encode all into its memory.
Rows: TypeAlias = beam.PCollection | tuple[beam.PCollection, ...]


@dataclass(eq=False)
class WriteParts(beam.PTransform):
    """Writes rows in the order in which they come."""

    folder: str
    schema: pa.Schema

    def expand(self, rows: beam.PCollection) -> beam.PCollection[WrittenPart]:
        folder = self.folder
        return (
            rows
            | beam.ParDo(_Tabulate(self.schema))
            | "Write" >> beam.Map(lambda table: write_part(folder, table))
        )


@dataclass(eq=False)
class WritePartsByDate(beam.PTransform):
    """Writes a part for each period, so that a reader who wants some days opens few files.

    A row's first column is its id. Rows cross the shuffle as compressed Arrow batches.
    """

    folder: str
    schema: pa.Schema
    periods: Periods
    spill: Spill | None = None

    def expand(self, rows: Rows) -> beam.PCollection[WrittenPart]:
        batches = tuple(
            some
            | f"Batch{side}" >> beam.ParDo(_Tabulate(self.schema))
            | f"Partition{side}" >> beam.FlatMap(_partitioned, self.periods)
            for side, some in enumerate(rows if isinstance(rows, tuple) else [rows])
        )
        return batches | "ByPeriod" >> Group(self.spill) | "Write" >> beam.Map(_write_partition, self.folder)


class _Tabulate(beam.DoFn):
    def __init__(self, schema: pa.Schema) -> None:
        self.schema, self.long = schema, [name for name in _LONG_COLUMNS if name in schema.names]

    def start_bundle(self) -> None:
        self.rows: list[Any] = []
        self.weight = 0

    def process(self, rows: Sequence[Any]) -> Iterator[pa.Table]:
        self.rows += rows
        self.weight += _ROW_WEIGHT * len(rows) + sum(len(row[name]) for name in self.long for row in rows)
        if self.weight >= _BATCH_WEIGHT:
            yield table_of(self.rows, self.schema)
            self.start_bundle()

    def finish_bundle(self) -> Iterator[WindowedValue]:
        if self.rows:
            yield GlobalWindows.windowed_value(table_of(self.rows, self.schema))


def _partitioned(table: pa.Table, periods: Periods) -> Iterator[tuple[Partition, bytes]]:
    days = table[date_column(table.schema)].to_numpy().tolist()
    partitions = defaultdict(list)
    for row, partition in enumerate(map(periods.partition, days, table[0].to_pylist())):
        partitions[partition].append(row)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    for partition, rows in partitions.items():
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
            stream.write_table(table.take(rows))
        yield partition, sink.getvalue().to_pybytes()


def _write_partition(group: tuple, folder: str) -> WrittenPart:
    _, *sides = group
    options = pa.ipc.IpcReadOptions(use_threads=False)
    tables = [pa.ipc.open_stream(batch, options=options).read_all() for side in sides for batch in side]
    return write_part(folder, pa.concat_tables(tables))
