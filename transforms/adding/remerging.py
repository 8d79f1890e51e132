"""The reports that must be grouped again, and what became of their events."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Self

from models.incidents.event import Event
from models.incidents.spellings import commonest_spellings
from transforms.adding.archive import Archive
from transforms.adding.lineage import Change, Lineage, changes_of, trace
from transforms.adding.lookups import all_rows, rows_with, tables_with, without
from transforms.storage.output_folder import CHANGES, REPORTS
from transforms.storage.parts import WrittenPart, write_part

PartsByTable = Mapping[str, Sequence[str]]

_MEMBERSHIP = ["event_id", "key", "doc_id", "is_main", "mention_ids", "cluster_ids"]


class Regrouping(NamedTuple):
    blocks: frozenset[str]  # that have gained or lost a report, and must decide again
    roots: set[str]  # of the stored groups that those blocks see
    parts: list[WrittenPart]  # all the reports that those groups and blocks now have
    spellings: dict[str, str]  # of the whole run


def regrouping_of(
    archive: Archive, linked: Sequence[str], replaced: Collection[str], folder: str, settles_all: bool
) -> Regrouping:
    """`linked` has the reports of the `replaced` articles. Another list of actors `settles_all` again."""
    stored = archive.parts(REPORTS)
    old, new = (
        dict(rows_with(parts, "doc_id", replaced, ["report", "blocks"])) for parts in (stored, linked)
    )
    gone, come = old.keys() - new.keys(), new.keys() - old.keys()
    blocks = frozenset(
        block for report, own in (old | new).items() if report in gone or report in come for block in own
    )
    rows = list(all_rows(stored, ["doc_id", "root", "blocks", "names"]))
    before = commonest_spellings(name for *_, names in rows for name in names)
    kept = (names for doc_id, *_, names in rows if doc_id not in replaced)
    found = (names for (names,) in rows_with(linked, "doc_id", replaced, ["names"]))
    spellings = commonest_spellings(chain(*kept, *found))
    respelt = {name for name, _ in before.items() ^ spellings.items()}
    roots = {
        root
        for _, root, own_blocks, names in rows
        if settles_all or not blocks.isdisjoint(own_blocks) or not respelt.isdisjoint(names)
    }
    staying = (without(table, "report", gone) for table in tables_with(stored, "root", roots))
    tables = chain(staying, tables_with(linked, "report", come))
    return Regrouping(blocks, roots, [write_part(folder, table) for table in tables if len(table)], spellings)


class _Members(NamedTuple):
    mentions: dict[str, list[str]]  # by event
    cluster_events: dict[str, str]
    main_events: dict[str, str]

    @classmethod
    def of(cls, reports: Iterable[tuple]) -> Self:
        members = cls(defaultdict(list), {}, {})
        for event_id, key, doc_id, is_main, mention_ids, cluster_ids in (row for row in reports if row[0]):
            members.mentions[event_id] += {key, *mention_ids}
            members.cluster_events.update(dict.fromkeys(cluster_ids, event_id))
            if is_main:
                members.mentions[event_id].append(f"main event of {doc_id}")
                members.main_events[doc_id] = event_id
        return members


class Remerged(NamedTuple):
    old_events: Collection[str]  # whose rows go
    old_roots: Collection[str]  # whose reports go
    lineage: Lineage
    changes: list[Change]
    moved_clusters: dict[str, str | None]  # by cluster_id, an `event_id` that differs from the stored one
    moved_documents: dict[str, str | None]  # likewise for `main_event_id`


def remerged(archive: Archive, roots: Collection[str], merged: PartsByTable, addition: int) -> Remerged:
    """Compares the groups' stored events with those that merging them again gave."""
    old = _Members.of(rows_with(archive.parts(REPORTS), "root", roots, _MEMBERSHIP))
    new = _Members.of(all_rows(merged[REPORTS], _MEMBERSHIP))
    published = [*archive.parts("events"), *archive.parts(CHANGES)]
    taken = {name for (name,) in rows_with(published, "event_id", new.mentions, ["event_id"])}
    lineage = trace(old.mentions, new.mentions, taken, addition)
    before = rows_with(archive.parts("events"), "event_id", old.mentions, Event._fields)
    after = all_rows(merged["events"], Event._fields)
    changes = list(changes_of(lineage, map(Event._make, before), map(Event._make, after), addition))

    def moved(stored: Mapping[str, str], found: Mapping[str, str]) -> dict[str, str | None]:
        now = dict.fromkeys(stored) | {name: lineage.ids[event] for name, event in found.items()}
        return {name: event for name, event in now.items() if event != stored.get(name)}

    clusters, documents = (
        moved(old.cluster_events, new.cluster_events),
        moved(old.main_events, new.main_events),
    )
    return Remerged(set(old.mentions), roots, lineage, changes, clusters, documents)
