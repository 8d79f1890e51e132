"""A finished run, as `--add` reads it: a part at a time, and only the columns that it needs."""

import datetime
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from models.errors import UserError
from transforms.adding import kept_reports
from transforms.other_fields import FieldKind, OtherColumns
from transforms.storage.output_folder import EMPTY_PART, REPORTS, STORIES, files_of
from transforms.storage.parts import list_folder, read_table, table_of, write_part

# Raise this when the columns of the tables or of `state/` change, or the fields of `Report`, or its blocks.
STATE_VERSION = 3
REBUILD = (
    "Run once with all of the input, old and new, and --overwrite in place of --add. "
    "After that, --add takes the new files alone."
)


@dataclass(frozen=True)
class Archive:
    url: str
    run: Mapping[str, Any]  # run.json
    reports: list[str] | None = None  # parts that stand in for those of an earlier release

    @classmethod
    def open(cls, url: str, run: Mapping[str, Any]) -> Self:
        if run.get("state", {}).get("format_version") not in range(1, STATE_VERSION + 1):
            raise UserError(f"{url} was written by another release, and lacks what --add needs. {REBUILD}")
        missing = set(files_of(run))
        for folder in set(map(posixpath.dirname, missing)):
            missing -= {f"{folder}/{name}" for name in list_folder(f"{url}/{folder}")}
        if missing:
            raise UserError(f"{url}/{min(missing)} is missing, and --add needs it. {REBUILD}")
        return cls(url, run)

    @property
    def is_outdated(self) -> bool:
        """Whether its articles were read in another way, and must all be read again."""
        return bool(self.run["state"]["format_version"] < STATE_VERSION)

    def migrated(self, folder: str) -> Self:
        """Version 1 kept accounts. As empty reports they all go, and hand on their events' ids."""
        if self.run["state"]["format_version"] > 1:
            return self
        parts = []
        for url in self.parts("state/accounts"):
            rows = read_table(
                url, ["doc_id", "event_id", "is_main", "mention_ids", "cluster_ids"]
            ).to_pylist()
            for row in rows:
                row.update(key=row["mention_ids"][0], root=row["event_id"], blocks=[""], names=[], report="")
            parts.append(write_part(folder, table_of(rows, kept_reports.SCHEMA)).url)
        return replace(self, reports=parts)

    @property
    def fields(self) -> frozenset[FieldKind]:
        """The other fields that its input had."""
        return frozenset(map(FieldKind._make, self.run["state"]["fields"]))

    @property
    def columns(self) -> OtherColumns:
        return OtherColumns.of(self.fields)

    def parts(self, table: str) -> list[str]:
        if table == REPORTS and self.reports is not None:
            return self.reports
        names = (name for name in files_of(self.run) if posixpath.dirname(name) == table)
        return [f"{self.url}/{name}" for name in names if posixpath.basename(name) != EMPTY_PART]

    def days(self) -> set[datetime.date]:
        """On which its articles were published."""
        dates = (read_table(url, ["date"])["date"] for url in self.parts(STORIES))
        return {day for column in dates for day in column.unique().to_pylist()}
