"""What is known of kinds of event: which can be one incident, and which go on for days."""

from functools import lru_cache

from models.annotation.reader.labels import TYPES
from models.lexicon.ontology.classes import EventType, Ontology

HARM = "harm"  # the family of the reader's types
CONSEQUENCES = frozenset({"die", "injure"})
JUSTICE = frozenset(
    {"arrest-jail", "charge-indict", "trial-hearing", "convict", "sentence", "acquit", "appeal", "sue"}
)
_DEALS = frozenset({"transfer-ownership", "merge-org"})
_LASTING = _DEALS | {"demonstrate", "outbreak", "trial-hearing", "elect", "declare-bankruptcy"}
_LASTING_DISASTERS = frozenset({"flood", "storm", "wildfire", "eruption", "drought"})
_BY_FAMILY = dict.fromkeys(TYPES, HARM) | dict.fromkeys(_DEALS, "deal")
# The words for these may name one event, as "jailed" does, but a person would count two.
_APART = frozenset(
    "arrest-jail sentence execute extradite nominate elect start-position transport".split()  # noqa: SIM905
)


def families_of(ontology: Ontology) -> dict[str, str]:
    """Each type's family. A user's types join those that they corefer with."""
    return _families(tuple(ontology.classes.values()))


@lru_cache(maxsize=4)
def _families(types: tuple[EventType, ...]) -> dict[str, str]:
    families = {kind.name: _BY_FAMILY.get(kind.name, kind.name) for kind in types}
    for name, _, corefers_with, _ in types:
        for other in sorted(corefers_with):
            if _APART.isdisjoint((name, other)):
                joined = {families[name], families[other]}
                kept = HARM if HARM in joined else min(joined)
                families = {n: kept if family in joined else family for n, family in families.items()}
    return families


def lasts(event_type: str, subtype: str | None) -> bool:
    """Whether reports of one such event may name different days."""
    return event_type in _LASTING or (event_type == "disaster" and subtype in _LASTING_DISASTERS)
