"""`doubtful_pairs/`, from the kept reports: it needs the final ids of events that different workers made."""

from collections.abc import Sequence

from transforms.adding.lookups import all_rows, look_up
from transforms.schemas import DOUBTFUL_PAIRS
from transforms.storage.parts import table_of, write_part


def write_doubtful_pairs(reports: Sequence[str], folder: str) -> list[str]:
    """Gives the parts that it wrote."""
    rows = [row for row in all_rows(reports, ["chance", "event_id", "rival"]) if row[2]]
    events = look_up(reports, "key", {rival for *_, rival in rows}, "event_id")
    chances: dict[tuple[str, ...], float] = {}
    for chance, event_id, rival in sorted(rows, key=lambda row: row[0]):
        if len(pair := {event_id, events[rival]} - {None}) == 2:
            chances[tuple(sorted(pair))] = chance
    pairs = [(*pair, chance) for pair, chance in sorted(chances.items())]
    return [write_part(folder, table_of(pairs, DOUBTFUL_PAIRS)).url] if pairs else []
