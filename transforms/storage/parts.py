"""Parts: the Parquet files of a table, or of what one job hands to the next. Nothing here needs Beam.

A part is named part-FIRST-LAST-ID-WEIGHT.parquet, so a listing tells which days it covers and how much work
it is. The id is random: a bundle that runs again writes new files, and only those that the job reports count.
"""

import contextlib
import datetime
import errno
import os
import posixpath
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import fsspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem

from models.errors import UserError

SHARED_DISK = "Every worker must reach --output and --annotations under the same names as this command."
_DAYS = re.compile(r"part-(\d{8})-(\d{8})-")
_PART_BYTES = 16 << 20  # in memory
_CHECKING_THREADS = 16  # an object store answers slowly


class WrittenPart(NamedTuple):
    url: str
    rows: int


class Days(NamedTuple):
    first: datetime.date
    last: datetime.date


def date_column(schema: pa.Schema) -> str | None:
    """The day of publication by which a table's rows are filed, if it has one."""
    return next((name for name in ("date", "first_date") if name in schema.names), None)


def table_of(rows: Iterable[Mapping[str, object] | tuple], schema: pa.Schema) -> pa.Table:
    """A tuple has its cells in the schema's order. `from_pylist` would walk the rows for each column."""
    return pa.Table.from_struct_array(pa.array(list(rows), pa.struct(schema)))


def write_part(folder: str, table: pa.Table, weight: int | None = None) -> WrittenPart:
    """The weight is the number of rows, unless it is given."""
    days = ""
    if column := date_column(table.schema):
        days = "".join(f"{str(day).replace('-', '')}-" for day in pc.min_max(table[column]).as_py().values())
    url = f"{folder}/part-{days}{uuid.uuid4().hex[:20]}-{weight or len(table)}.parquet"
    write_table(url, table)
    return WrittenPart(url, len(table))


def write_joined(folder: str, tables: Iterable[pa.Table]) -> list[str]:
    """Small tables share a part, or each day's addition would leave more files."""
    held: list[pa.Table] = []
    urls, room = [], _PART_BYTES
    for table in filter(len, tables):
        if (size := table.nbytes) > room and held:
            urls.append(write_part(folder, pa.concat_tables(held)).url)
            held, room = [], _PART_BYTES
        held.append(table)
        room -= size
    return [*urls, write_part(folder, pa.concat_tables(held)).url] if held else urls


def days_of(url: str) -> Days:
    """A part whose name gives no days may hold any."""
    if match := _DAYS.match(posixpath.basename(url)):
        return Days(*map(datetime.date.fromisoformat, match.groups()))
    return Days(datetime.date.min, datetime.date.max)


def weight_of(url: str) -> int:
    weight = url.removesuffix(".parquet").rpartition("-")[2]
    return int(weight) if weight.isdigit() else 0


def heaviest_first(urls: Iterable[str]) -> list[str]:
    """So that dealing them out in turn is fair."""
    return sorted(urls, key=weight_of, reverse=True)


def write_atomically(url: str, data: bytes) -> None:
    """Readers see the whole file or none. Missing parent folders are made. Any failure is an OSError."""
    fs, path = fsspec.url_to_fs(url)
    try:
        if isinstance(fs, LocalFileSystem):
            _write_and_rename(path, data)
        else:
            fs.pipe_file(path, data)
    except Exception as error:  # each object store's client has errors of its own, and few name the file
        cause = getattr(error, "strerror", None) or str(error)
        raise OSError(getattr(error, "errno", None) or errno.EIO, cause, url) from error


def _write_and_rename(path: str, data: bytes) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = f"{folder}/.{uuid.uuid4().hex}.tmp"
    try:
        with open(temporary, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def write_table(url: str, table: pa.Table) -> None:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", compression_level=1, write_page_checksum=True)
    write_atomically(url, sink.getvalue().to_pybytes())


def read_table(url: str, columns: list[str] | None = None) -> pa.Table:
    with _opened(url) as file:
        return file.read(columns, use_threads=False)


def check_parts(parts: Iterable[WrittenPart]) -> None:
    """Raises UserError unless this machine sees each file, with the rows that its writer reported."""

    def check(part: WrittenPart) -> None:
        with _opened(part.url) as file:
            found = file.metadata.num_rows
        if found != part.rows:
            raise UserError(
                f"{part.url} has {found:,} rows, and {part.rows:,} were written. Run the command again."
            )

    with ThreadPoolExecutor(_CHECKING_THREADS) as threads:
        list(threads.map(check, parts))


@contextlib.contextmanager
def _opened(url: str) -> Iterator[pq.ParquetFile]:
    storage, path = fsspec.url_to_fs(url, use_listings_cache=False)
    try:
        with storage.open(path, "rb") as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except FileNotFoundError:
        raise UserError(f"{url} was written, and is not there. {SHARED_DISK}") from None
    except (pa.ArrowInvalid, OSError) as error:
        if isinstance(error, OSError) and (error.errno or type(error) is not OSError):
            raise  # Arrow reports a bad page as a bare OSError. Any other is the storage's.
        raise UserError(f"{url} is damaged ({error}). Delete it and run the command again.") from error


def list_folder(folder: str) -> list[str]:
    """The names in a folder, or none if it does not exist."""
    storage, path = fsspec.url_to_fs(folder, use_listings_cache=False)
    try:
        return sorted(posixpath.basename(entry.rstrip("/")) for entry in storage.ls(path, detail=False))
    except FileNotFoundError:
        return []


def list_parts(folder: str) -> list[str]:
    names = [name for name in list_folder(folder) if name.startswith("part-") and name.endswith(".parquet")]
    return heaviest_first(f"{folder}/{name}" for name in names)
