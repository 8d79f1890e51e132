import datetime
import os

import apache_beam as beam
import pyarrow as pa
import pytest

from models.errors import UserError
from runners import make_runner
from transforms.storage import parts, writers
from transforms.storage.annotations import AnnotationStore
from transforms.storage.job_report import JobReport, WriteReport
from transforms.storage.parts import Days, days_of, list_parts, read_table, weight_of, write_part, write_table
from transforms.storage.periods import Periods

SCHEMA = pa.schema([("id", pa.string()), ("date", pa.date32()), ("text", pa.string())])


def day(number):
    return datetime.date(2024, 3, number)


ROWS = [{"id": f"{n:02}", "date": day(1 + n % 6), "text": "x" * 500} for n in range(60)]


def written(writer, report, rows=ROWS):
    make_runner([], workers=1).run(
        "write",
        lambda pipeline: (
            (pipeline | beam.Create([[row] for row in rows]) | writer,) | WriteReport(str(report))
        ),
    )
    return JobReport.read(str(report))


def rows_of(report):
    rows = [row for part in report.parts for row in read_table(part.url).to_pylist()]
    return sorted(rows, key=lambda row: row["id"])


def test_parts_are_bounded_and_a_row_past_the_bound_gets_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_BATCH_WEIGHT", 25_000)
    writer = writers.WriteParts(str(tmp_path), SCHEMA)
    report = written(writer, tmp_path / "report")
    assert sorted(part.rows for part in report.parts) == [10, 25, 25] and rows_of(report) == ROWS
    huge = [ROWS[0] | {"text": "x" * 100_000}]
    assert [part.rows for part in written(writer, tmp_path / "report", huge).parts] == [1]


def test_each_period_gets_one_part_that_is_named_by_its_days(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_BATCH_WEIGHT", 7_000)
    periods = Periods.cut({day(number): 10 for number in range(1, 7)}, limit=40)
    report = written(writers.WritePartsByDate(str(tmp_path), SCHEMA, periods), tmp_path / "report")
    assert {days_of(part.url): part.rows for part in report.parts} == {
        Days(day(1), day(4)): 40,
        Days(day(5), day(6)): 20,
    }
    assert rows_of(report) == ROWS


def test_a_day_that_is_too_much_for_one_part_is_sharded():
    periods = Periods.cut({day(1): 5, day(2): 25, day(3): 5}, limit=10)
    partitions = [{periods.partition(day(number), row["id"]) for row in ROWS} for number in (1, 2, 9)]
    assert partitions == [{(0, 0)}, {(1, 0), (1, 1), (1, 2)}, {(2, 0)}]


def test_no_rows_give_a_report_without_parts(tmp_path):
    assert written(writers.WriteParts(str(tmp_path), SCHEMA), tmp_path / "report", []) == JobReport()


def test_a_report_is_refused_unless_its_parts_are_there_whole(tmp_path):
    with pytest.raises(UserError, match="Every worker must reach --output"):
        JobReport.read(f"{tmp_path}/report")
    (part,) = written(writers.WriteParts(str(tmp_path), SCHEMA), tmp_path / "report").parts
    write_table(part.url, read_table(part.url)[:59])
    with pytest.raises(UserError, match="has 59 rows, and 60 were written"):
        JobReport.read(f"{tmp_path}/report")
    os.remove(part.url)
    with pytest.raises(UserError, match=r"is not there. Every worker must reach --output"):
        JobReport.read(f"{tmp_path}/report")


def test_kept_annotations_are_chosen_by_the_days_in_their_names(tmp_path):
    store = AnnotationStore(str(tmp_path), {"id": "model"})
    early, late = (
        write_part(store.folder, pa.Table.from_pylist(rows, SCHEMA), weight).url
        for rows, weight in ((ROWS[:2], 7), (ROWS[3:6], 9))
    )
    write_table(undated := f"{store.folder}/part-2b5bfc4dbd95414a976a-8.parquet", SCHEMA.empty_table())
    assert list(map(weight_of, list_parts(store.folder))) == [9, 8, 7]
    assert store.files_for([day(3), day(7)]) == [undated]
    assert store.files_for([day(2), day(5)]) == [late, undated, early]


def test_small_tables_share_a_part_until_it_is_full(tmp_path, monkeypatch):
    tables = [pa.table({"n": range(rows)}) for rows in (30, 4, 0, 6, 1, 9, 1)]
    monkeypatch.setattr(parts, "_PART_BYTES", 10 * 8)
    assert [len(read_table(url)) for url in parts.write_joined(str(tmp_path), tables)] == [30, 10, 10, 1]
