"""Which old event each new one is, by the mentions that they share, and the record of it in `changes/`."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from models.incidents.event import Event
from models.records import content_id
from transforms.schemas import schema_of

KINDS_OF_CHANGE = ("new", "changed", "split", "merged", "removed")

MentionsByEvent = Mapping[str, Collection[str]]


class Change(NamedTuple):
    """A row of `changes/`."""

    addition: int
    event_id: str
    change: str
    other_id: str | None = None
    columns: list[str] | None = None


SCHEMA = schema_of(Change)


class Lineage(NamedTuple):
    ids: dict[str, str]  # by each new event's own id, the id to publish
    origins: dict[str, str | None]  # by each id that is new, the old event that it split from, if any
    successors: dict[str, str | None]  # by each id that has gone, the event that it merged into, if any


def trace(old: MentionsByEvent, new: MentionsByEvent, taken: Container[str], addition: int) -> Lineage:
    """The pairs that share most mentions are matched first. `taken` has the ids that were ever published."""
    old_event = {mention: event for event, mentions in old.items() for mention in mentions}
    shared = Counter(
        (old_event[mention], event)
        for event, mentions in new.items()
        for mention in mentions
        if mention in old_event
    )
    # On a tie, an event's own id settles it: that comes from its first mention.
    pairs = sorted(shared, key=lambda pair: (-shared[pair], pair[0] != pair[1], pair))
    ids: dict[str, str] = {}
    gone = set(old)
    for before, after in pairs:
        if before in gone and after not in ids:
            ids[after] = before
            gone.remove(before)
    main_origin = {after: before for before, after in reversed(pairs)}
    origins = {}
    for event in new.keys() - ids.keys():
        ids[event] = content_id(event, addition) if event in taken else event
        origins[ids[event]] = main_origin.get(event)
    main_successor = {before: ids[after] for before, after in reversed(pairs)}
    return Lineage(ids, origins, {event: main_successor.get(event) for event in gone})


def changes_of(
    lineage: Lineage, old: Iterable[Event], new: Iterable[Event], addition: int
) -> Iterator[Change]:
    for name, origin in lineage.origins.items():
        yield Change(addition, name, "split" if origin else "new", origin)
    for name, successor in lineage.successors.items():
        yield Change(addition, name, "merged" if successor else "removed", successor)
    stored = {event.event_id: event for event in old}
    for event in new:
        if before := stored.get(lineage.ids[event.event_id]):
            columns = [name for name in Event._fields[1:] if getattr(event, name) != getattr(before, name)]
            if columns and columns != ["confidence"]:  # which shifts whenever its story gains any article
                yield Change(addition, before.event_id, "changed", columns=columns)
