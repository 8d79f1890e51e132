"""The records that cross stages. Offsets count code points into an article's title or text."""

import datetime
import hashlib
from collections.abc import Sequence
from itertools import repeat
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]

FIELDS = ("title", "text")
EVENT_CLASSES = ("occurrence", "i_action", "perception", "aspectual", "reporting", "state")
# Torabi Asr et al., section 4.3: reports and states are not what analysts count.
DEFAULT_EVENT_CLASSES = ("occurrence", "i_action", "perception", "aspectual")
MEASURES = ("killed", "injured", "missing", "abducted", "crowd")
ENTITY_TYPES = ("PER", "ORG", "LOC", "MISC")
# The five features of Yao et al., section 4.1.1. Their "type" is the event class here.
ATTRIBUTES = {
    "event_class": EVENT_CLASSES,
    "polarity": ("positive", "negative"),
    "modality": ("asserted", "other"),
    "genericity": ("specific", "generic"),
    "tense": ("unspecified", "past", "present", "future"),
}


def content_id(*parts: object) -> str:
    """A 96-bit id that depends on the given strings and numbers alone."""
    text = "".join([f"{len(part)}:{part}" for part in map(str, parts)])
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def window_of(date: datetime.date, window_days: int) -> int:
    """The date's window. Windows are fixed to the calendar, so new articles never move them."""
    return (date.toordinal() - 1) // window_days


def window_start(window: int, window_days: int) -> datetime.date:
    return datetime.date.fromordinal(window * window_days + 1)


class Article(NamedTuple):
    """An accepted input record."""

    doc_id: str
    date: datetime.date
    text: str
    title: str = ""
    source: str = ""  # the file it came from
    position: int = 0  # where in that file
    publisher: str = ""
    mentions: tuple[Span, ...] | None = None  # given triggers in `text`, sorted; None asks for detection
    other_fields: tuple[tuple[str, Any], ...] = ()

    def field(self, name: str) -> str:
        return self.title if name == "title" else self.text

    @property
    def content_key(self) -> str:
        """Names everything that inference depends on, so that stored annotations can be found again."""
        return content_id(self.date, self.title, self.text, self.mentions)


class Reject(NamedTuple):
    """A refused input record."""

    source: str
    position: Annotated[int, "int64"]
    reason: str
    record: str


class Sentence(NamedTuple):
    field: str
    start: int
    end: int
    paragraph: int  # counted through the article; the title is paragraph 0 and the text starts at 1


class TokenizedArticle(NamedTuple):
    article: Article
    sentences: list[Sentence]
    words: list[list[Span]]  # one list a sentence


class Entity(NamedTuple):
    sentence: int  # index into `Annotation.sentences`, which also gives the field
    start: int
    end: int
    type: str


class Time(NamedTuple):
    sentence: int
    start: int
    end: int
    type: str  # TIMEX3: DATE, TIME, DURATION or SET
    value: str


class Mention(NamedTuple):
    sentence: int
    start: int
    end: int
    lemma: str  # of the head word, with its particle where WordNet has the phrase: "check_in"
    pos: str  # "v", "n", or "a" for anything else
    event_class: str
    polarity: str
    modality: str
    genericity: str
    tense: str
    chain: int  # index of the first mention of its within-document chain
    # From the type head. A score of 0 says that the model has none.
    event_type: str = ""
    subtype: str = ""
    type_score: float = 0.0


class Role(NamedTuple):
    """Words of a mention's sentence that say who, to whom, where or when."""

    mention: int  # index into `Annotation.mentions`
    start: int
    end: int
    role: str  # "actor", "target", "place" or "time"
    score: float


class Reading(NamedTuple):
    """An incident as the reader finds it in one passage. docs/codebook.md gives the values."""

    passage: int  # 0 is the article's opening, whose first reading is what the article is about
    scope: str
    event_type: str
    subtype: str
    is_opening: bool  # a later passage goes on with that first incident
    confidence: float  # that it is a real incident of its type


class Filler(NamedTuple):
    """Words that give a reading its trigger, a figure, a side, a target, a place or a time."""

    reading: int  # index into `Annotation.readings`
    sentence: int
    start: int
    end: int
    role: str  # "trigger", a measure, or a role of `reader.labels.SPAN_LAYERS`
    kind: str  # a figure's relation to the others, or a side's kind
    basis: str  # a side's basis, or "civilian" for such dead
    score: float


class Annotation(NamedTuple):
    """All that inference finds in one article."""

    sentences: list[Sentence]
    entities: list[Entity]
    times: list[Time]
    mentions: list[Mention]
    vectors: NDArray[np.int8]  # [mentions, width]
    roles: Sequence[Role] = ()
    readings: Sequence[Reading] = ()
    fillers: Sequence[Filler] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """It crosses several shuffles, and plain tuples are pickled many times as fast as named ones."""
        return _annotation, (self.vectors, *(list(map(tuple, getattr(self, name))) for name in LISTS))


# An annotation's lists, with the record that each holds.
LISTS: dict[str, Any] = {
    "sentences": Sentence,
    "entities": Entity,
    "times": Time,
    "mentions": Mention,
    "roles": Role,
    "readings": Reading,
    "fillers": Filler,
}


def _annotation(vectors: NDArray[np.int8], *lists: list[tuple]) -> Annotation:
    named = (
        list(map(tuple.__new__, repeat(kind), rows)) for kind, rows in zip(LISTS.values(), lists, strict=True)
    )
    return Annotation(vectors=vectors, **dict(zip(LISTS, named, strict=True)))


class ArticleTerms(NamedTuple):
    """The hashed content words of the title and then of the text."""

    ids: NDArray[np.uint32]
    offsets: NDArray[np.int64]  # as if a line break joined the two fields
    roles: NDArray[np.uint8]
    in_title: int


class Document(NamedTuple):
    article: Article
    annotation: Annotation
    duplicate_of: str | None = None
    terms: ArticleTerms | None = None  # once they have been found, which two stages need


class Passage(NamedTuple):
    """Words of an article: `document[field][start:end]`."""

    doc_id: str
    field: str
    start: int
    end: int


class Origin(NamedTuple):
    """The article that a mention stands in."""

    doc_id: str
    date: datetime.date
    report_id: str  # the same for all copies of one wire story
    publisher: str


class TriggerWords(NamedTuple):
    field: str
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    synset: str | None  # the lemma's most frequent event sense


class Attributes(NamedTuple):
    event_class: str
    event_type: str | None  # its class in the ontology
    polarity: str
    modality: str
    genericity: str
    tense: str
    subtype: str | None = None


class Context(NamedTuple):
    """What stands round a trigger."""

    paragraph: int
    sentence: str  # exactly as in the field
    sentence_start: int
    entities: tuple[str, ...]  # from the paragraph, or else the article (Torabi Asr et al., section 4.3)
    timestamps: tuple[str, ...]  # TIMEX3 values, likewise
    places: tuple[str, ...]  # from the sentence, nearest first
    participants: tuple[str, ...]  # likewise
    event_time: str | None  # the TIMEX3 date nearest to the trigger in its sentence


class EventMention(NamedTuple):
    """A mention with its context, which no longer needs its document."""

    mention_id: str
    chain_id: str
    origin: Origin
    trigger: TriggerWords
    attributes: Attributes
    context: Context

    @property
    def order(self) -> tuple[datetime.date, str, bool, int, int]:
        """Reading order, which comes from content and never from the input's order."""
        origin, trigger = self.origin, self.trigger
        return origin.date, origin.doc_id, trigger.field != "title", trigger.start, trigger.end

    @property
    def span_in_sentence(self) -> Span:
        offset = self.context.sentence_start
        return self.trigger.start - offset, self.trigger.end - offset


class Link(NamedTuple):
    """A mention's place in its cluster. A cluster is a list of these."""

    mention: EventMention
    confidence: float  # that it belongs with the others or, for a singleton, that it stands alone
    linked_to: str | None = None  # the member that it matches best
    link_score: float | None = None
    link_reason: str | None = None  # the evidence for that match, in words
    near_miss: str | None = None  # the best match outside the cluster
    near_miss_score: float | None = None


def factuality(mention: Mention | Attributes) -> str:
    """Whether the mention says that a particular event is real. Only mentions that agree on this corefer."""
    if mention.polarity == "negative":
        return "denied"
    if mention.genericity == "generic":
        return "generic"
    return "possible" if mention.modality == "other" else "actual"
