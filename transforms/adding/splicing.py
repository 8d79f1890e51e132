"""Makes the new tables from the stored ones and an addition's rows. A part with no change is left alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from transforms.adding import kept_stories, lineage
from transforms.adding.archive import Archive
from transforms.adding.kept_stories import StoryRow
from transforms.adding.lookups import look_up, rows_with, tables_with, without
from transforms.adding.remerging import PartsByTable, Remerged
from transforms.other_fields import OtherColumns
from transforms.storage.output_folder import CHANGES, REPORTS, STORIES
from transforms.storage.parts import read_table, table_of, write_joined
from transforms.storage.workspace import Workspace


@dataclass(frozen=True)
class Splicer:
    """Each method gives tables' parts: stored ones that stay, and new ones in the workspace."""

    archive: Archive
    workspace: Workspace

    def articles(
        self, replaced: Mapping[str, StoryRow], linked: PartsByTable, events: Remerged, columns: OtherColumns
    ) -> dict[str, list[str]]:
        """The tables that go by story. `replaced` has the new row of `state/stories/` for each article."""
        old_clusters, new_clusters = (
            _clusters_of(parts, replaced) for parts in (self.archive.parts("mentions"), linked["mentions"])
        )
        by_article = {name: tables_with(linked[name], "doc_id", replaced) for name in ("mentions", "totals")}
        return {
            "documents": self._documents(replaced, linked["documents"], events.moved_documents, columns),
            "clusters": self._clusters(old_clusters, new_clusters, linked["clusters"], events.moved_clusters),
            **{name: self._replace(name, "doc_id", replaced, rows) for name, rows in by_article.items()},
            STORIES: self._replace(
                STORIES, "doc_id", replaced, [table_of(replaced.values(), kept_stories.SCHEMA)]
            ),
        }

    def events(self, merged: PartsByTable, events: Remerged) -> dict[str, list[str]]:
        """The tables that go by event."""
        parts = {}
        for name in ("events", "evidence", REPORTS):
            renamed = (
                _set(read_table(url), "event_id", "event_id", events.lineage.ids) for url in merged[name]
            )
            key, gone = ("root", events.old_roots) if name == REPORTS else ("event_id", events.old_events)
            parts[name] = self._replace(name, key, gone, renamed)
        return parts | {CHANGES: self.append(CHANGES, table_of(events.changes, lineage.SCHEMA))}

    def append(self, name: str, rows: pa.Table) -> list[str]:
        return [*self.archive.parts(name), *self._write(name, [rows])]

    def _replace(self, name: str, key: str, gone: Collection[str], new: Iterable[pa.Table]) -> list[str]:
        kept, opened = _parted(self.archive.parts(name), key, gone)
        rest = (without(read_table(url), key, gone) for url in opened)
        return [*kept, *self._write(name, chain(rest, new))]

    def _clusters(
        self,
        old: Collection[str],
        new: Collection[str],
        linked: Sequence[str],
        moved: Mapping[str, str | None],
    ) -> list[str]:
        stored = self.archive.parts("clusters")
        kept, opened = _parted(stored, "cluster_id", {*old, *moved})
        event_ids = look_up(opened, "cluster_id", old, "event_id") | dict(moved)  # linking leaves them null
        rest = (without(read_table(url), "cluster_id", old) for url in opened)
        tables = chain(rest, tables_with(linked, "cluster_id", new))
        return [
            *kept,
            *self._write("clusters", (_set(t, "cluster_id", "event_id", event_ids) for t in tables)),
        ]

    def _documents(
        self,
        replaced: Collection[str],
        linked: Sequence[str],
        moved: Mapping[str, str | None],
        columns: OtherColumns,
    ) -> list[str]:
        stored, old_columns = self.archive.parts("documents"), self.archive.columns
        # Readers take a table's columns from one of its parts, so a new field must reach them all.
        kept, opened = (
            _parted(stored, "doc_id", {*replaced, *moved}) if columns == old_columns else ([], stored)
        )
        event_ids = look_up(opened, "doc_id", replaced, "main_event_id") | dict(moved)
        rest = (columns.convert(without(read_table(url), "doc_id", replaced), old_columns) for url in opened)
        tables = chain(rest, tables_with(linked, "doc_id", replaced))
        return [
            *kept,
            *self._write("documents", (_set(t, "doc_id", "main_event_id", event_ids) for t in tables)),
        ]

    def _write(self, name: str, tables: Iterable[pa.Table]) -> list[str]:
        return write_joined(self.workspace.staged(name), tables)


def _clusters_of(mention_parts: Iterable[str], doc_ids: Collection[str]) -> set[str]:
    return {name for (name,) in rows_with(mention_parts, "doc_id", doc_ids, ["cluster_id"])}


def _parted(parts: Iterable[str], key: str, values: Collection[str]) -> tuple[list[str], list[str]]:
    """The parts that have none of the values, and the others."""
    wanted = pa.array(list(values), pa.string())
    has_one = {url: pc.any(pc.is_in(read_table(url, [key])[key], wanted)).as_py() for url in parts}
    return [url for url in has_one if not has_one[url]], [url for url in has_one if has_one[url]]


def _set(table: pa.Table, key: str, column: str, values: Mapping[str, str | None]) -> pa.Table:
    """The table with new values in `column`, for the rows whose `key` has one."""
    pairs = zip(table[key].to_pylist(), table[column].to_pylist(), strict=True)
    cells = pa.array([values.get(name, value) for name, value in pairs], pa.string())
    return table.set_column(table.schema.get_field_index(column), column, cells)
