"""The settings of clustering, and which mentions they select."""

from dataclasses import dataclass, field

from models.events.context import event_mentions
from models.ontology import Ontology, load_ontology
from models.records import DEFAULT_EVENT_CLASSES, Document, EventMention


@dataclass(frozen=True)
class ClusterSettings:
    method: str = "neural"
    window_days: int = 14
    threshold: float | None = None  # None is the method's own
    same_synset_weight: float | None = None
    event_classes: tuple[str, ...] = DEFAULT_EVENT_CLASSES
    event_types: tuple[str, ...] | None = None  # None keeps mentions of any type, or of none
    ontology: Ontology = field(default_factory=lambda: load_ontology(None))
    model: str | None = None


def selected_mentions(document: Document, settings: ClusterSettings) -> list[tuple[int, EventMention]]:
    """The mentions to cluster, with their indices in the annotation. Given ones count in any class."""
    given = document.article.mentions is not None
    return [
        (index, mention)
        for index, mention in enumerate(event_mentions(document, settings.ontology))
        if (given or mention.event_class in settings.event_classes)
        and (settings.event_types is None or mention.event_type in settings.event_types)
    ]
