"""Makes the rows of the clusters, mentions and documents tables."""

import datetime
import functools
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from models.coreference.tables import ClusterRow, DocumentRow, EntityCell
from models.lexicon.names import fold_names
from models.lexicon.stopwords import STOPWORDS
from models.records import Attributes, Document, Link, content_id, factuality, window_of, window_start

MAX_VALUES = 20  # in each ranked list of a cluster's row

_T = TypeVar("_T")
_Ranked = Mapping[str, int]  # names with their counts, the commonest first
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WORD = re.compile(r"\w+")
_MENTIONS_A_DATE = 10  # a day must be named for one mention in so many, or it is a stray one

MentionCells = tuple  # those of a `MentionRow`, in order. There are so many that dicts would be slow.


def cluster_id_of(mention_ids: Iterable[str]) -> str:
    return content_id("cluster", *sorted(mention_ids))


def cluster_rows(cluster: list[Link], window_days: int) -> tuple[ClusterRow, list[MentionCells]]:
    """The cluster's row and its mentions' rows, whatever the order of the list."""
    if len(cluster) > 1:
        cluster = sorted(cluster, key=lambda link: (link.mention.order, link.mention.mention_id))
    mentions, confidences, *_ = zip(*cluster, strict=True)
    ids, _, origins, triggers, attributes, contexts = zip(*mentions, strict=True)
    doc_ids, dates, report_ids, publishers = zip(*origins, strict=True)
    *_, lemmas, _, synsets = zip(*triggers, strict=True)
    paragraphs, sentences, _, *lists, times = zip(*contexts, strict=True)
    entity_names, timestamps, place_names, participant_names = map(_joined, lists)
    cluster_id, lemma, n_documents = cluster_id_of(ids), _commonest(lemmas), len(set(doc_ids))
    types = [own.event_type for own in attributes if own.event_type]
    places, participants = _folded(place_names, place_names), _folded(participant_names, ())
    entities, named_day = _folded(entity_names, place_names), _named_day(times)
    event_date = named_day or dates[0]
    row: ClusterRow = {
        "cluster_id": cluster_id,
        "label": _label(lemma, places, participants, entities, event_date),
        "event_type": _commonest(types) if types else None,
        "lemma": lemma,
        "synset": _commonest([own for at, own in enumerate(synsets) if lemmas[at] == lemma]),
        "kind": _kind(paragraphs, n_documents),
        "status": _commonest(list(map(status_of, attributes))),
        "n_mentions": len(mentions),
        "n_documents": n_documents,
        "n_reports": len(set(report_ids)),
        "event_date": event_date,
        "event_date_basis": "text" if named_day else "publication",
        "first_date": dates[0],
        "last_date": dates[-1],
        "window_start": window_start(window_of(dates[0], window_days), window_days),
        "places": list(places),
        "participants": list(participants),
        "entities": list(entities),
        "timestamps": list(_ranked(timestamps)[:MAX_VALUES]),
        "sources": [name for name in _ranked(publishers) if name],
        "example": _one_line(_central_sentence(sentences)),
        "confidence": sum(confidences) / len(cluster),
        "event_id": None,
    }
    return row, [_mention_cells(link, cluster_id) for link in cluster]


def document_row(document: Document) -> DocumentRow:
    """The declared columns. The input's other fields are not among them."""
    article, annotation = document.article, document.annotation

    def span(sentence: int, start: int, end: int, kind: str) -> EntityCell:
        field = annotation.sentences[sentence].field
        text = article.field(field)[start:end]
        return {"field": field, "start": start, "end": end, "text": text, "type": kind}

    return {
        "doc_id": article.doc_id,
        "date": article.date,
        "title": article.title,
        "text": article.text,
        "source": article.source,
        "publisher": article.publisher,
        "duplicate_of": document.duplicate_of,
        "entities": [span(*entity) for entity in annotation.entities],
        "times": [{**span(t.sentence, t.start, t.end, t.type), "value": t.value} for t in annotation.times],
    }


def _mention_cells(link: Link, cluster_id: str) -> MentionCells:
    mention_id, chain_id, origin, trigger, attributes, context = link.mention
    ids = mention_id, cluster_id, chain_id
    return ids + origin[:2] + trigger + attributes[:-1] + context + link[1:] + attributes[-1:]


def _joined(lists: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return lists[0] if len(lists) == 1 else tuple(chain.from_iterable(lists))


def _ranked(values: Sequence[_T]) -> Sequence[_T]:
    """The distinct values, the most frequent first and then the earliest."""
    if len(values) < 2 or len(distinct := set(values)) == len(values):
        return values
    return values[:1] if len(distinct) == 1 else [value for value, _ in Counter(values).most_common()]


def _commonest(values: Sequence[_T]) -> _T:
    return values[0] if len(values) < 3 else _ranked(values)[0]


def _folded(names: tuple[str, ...], places: tuple[str, ...]) -> _Ranked:
    if len(names) < 2:
        return dict.fromkeys(names, 1)
    return (_fold if len(names) > MAX_VALUES else _fold_few)(names, places)


def _fold(names: tuple[str, ...], places: tuple[str, ...]) -> _Ranked:
    return dict(fold_names(names, places)[:MAX_VALUES])


# The mentions of a paragraph have the same names, and most of them are singletons.
_fold_few = functools.lru_cache(maxsize=1 << 12)(_fold)


def _kind(paragraphs: Sequence[int], n_documents: int) -> str:
    """Torabi Asr et al., Table 1."""
    if len(paragraphs) == 1:
        return "singleton"
    if n_documents > 1:
        return "popular"
    return "paragraph" if len(set(paragraphs)) == 1 else "article"


def status_of(attributes: Attributes) -> str:
    status = factuality(attributes)
    if status in ("actual", "possible") and attributes.tense == "future":
        return "planned"
    return "happened" if status == "actual" else status


def _named_day(times: Sequence[str | None]) -> datetime.date | None:
    days = [time[:10] for time in times if time and _DAY.match(time)]
    if not days or days.count(day := _commonest(days)) * _MENTIONS_A_DATE < len(times):
        return None
    try:
        return datetime.date.fromisoformat(day)
    except ValueError:  # the text named a day such as 30 February
        return None


def _label(lemma: str, places: _Ranked, participants: _Ranked, entities: _Ranked, date: datetime.date) -> str:
    """Who, if the mentions agree on that at least as well as on where. Otherwise where and when."""
    where, who = max(places.values(), default=0), max(participants.values(), default=0)
    if len(participants) > 1 and who >= where:
        details = list(participants)[:2]
    else:
        details = [*list(participants if who > where else places or entities)[:1], date.isoformat()]
    return f"{lemma.replace('_', ' ')}: {', '.join(details)}"


def _central_sentence(sentences: Sequence[str]) -> str:
    """The sentence nearest to the centroid of them all, as bags of words."""
    if len(distinct := dict.fromkeys(sentences)) == 1:
        return sentences[0]
    bags = {sentence: _bag(sentence) for sentence in distinct}
    count = Counter(chain.from_iterable(bags.values())).__getitem__
    return max(bags, key=lambda own: sum(map(count, bags[own])) / math.sqrt(len(bags[own]) or 1))


# A sentence has several mentions, each in a cluster of its own.
@functools.lru_cache(maxsize=1 << 10)
def _bag(sentence: str) -> set[str]:
    return set(_WORD.findall(sentence.lower())) - STOPWORDS


@functools.lru_cache(maxsize=1 << 10)
def _one_line(sentence: str) -> str:
    return " ".join(sentence.split())
