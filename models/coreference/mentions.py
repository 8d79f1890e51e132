"""Gives each mention the attributes that its context offers (Torabi Asr et al., section 4.3)."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from models.lexicon.names import name_key
from models.lexicon.ontology import Kind, Occurrence
from models.lexicon.wordnet.senses import main_synset
from models.records import (
    EVENT_CLASSES,
    Article,
    Attributes,
    Context,
    Document,
    EventMention,
    Mention,
    Origin,
    Sentence,
    TriggerWords,
    content_id,
)
from models.selection import ClusterSettings

MAX_VALUES = 12  # of each attribute, so that a mention's size does not grow with its article
MAX_SENTENCE = 2000  # characters

_Value = tuple[int, int, str]  # start, end, a name or a TIMEX3 value


class Selected(NamedTuple):
    row: int  # in the annotation's mentions
    mention: EventMention


def ids_at(article: Article, spans: Iterable[tuple[str, int, int]]) -> list[str]:
    """Mentions' ids, from the article's content and their places in it."""
    article_id = content_id(article.doc_id, article.date, article.title, article.text)
    return [content_id(f"{article_id} {field} {start} {end}") for field, start, end in spans]


def selected_mentions(document: Document, settings: ClusterSettings) -> list[Selected]:
    """The mentions to cluster. Given ones count in any class."""
    article, (sentences, _, _, mentions, *_) = document[:2]
    classes = settings.event_classes if article.mentions is None else EVENT_CLASSES
    origin = Origin(article.doc_id, article.date, document.duplicate_of or article.doc_id, article.publisher)
    ids = ids_at(article, [(sentences[m.sentence].field, m.start, m.end) for m in mentions])
    surroundings, selected = _Surroundings(document), []
    for row, mention in enumerate(mentions):
        index, start, end, lemma, pos, event_class, *attributes, chain, event_type, subtype, score = mention
        if event_class not in classes:
            continue
        field, context = sentences[index].field, surroundings.of(mention)
        trigger = TriggerWords(
            field, start, end, article.field(field)[start:end], lemma, pos, main_synset(lemma, pos)
        )
        offset = context.sentence_start
        occurrence = Occurrence(lemma, pos, context.sentence, start - offset, end - offset)
        kind = settings.ontology.kind_of(occurrence, Kind(event_type, subtype) if score else None)
        if settings.event_types is None or kind.event_type in settings.event_types:
            settled = Attributes._make((event_class, kind[0] or None, *attributes, kind[1] or None))
            selected.append(
                Selected(row, EventMention(ids[row], ids[chain], origin, trigger, settled, context))
            )
    return selected


class _Surroundings:
    """An article's names and times, by sentence and by paragraph."""

    def __init__(self, document: Document) -> None:
        self.article, self.sentences = document.article, document.annotation.sentences
        names: dict[int, list[_Value]] = defaultdict(list)
        self.places: dict[int, list[_Value]] = defaultdict(list)
        self.participants: dict[int, list[_Value]] = defaultdict(list)
        self.times: dict[int, list[_Value]] = defaultdict(list)
        for index, start, end, kind in sorted(document.annotation.entities):
            value = start, end, " ".join(self.article.field(self.sentences[index].field)[start:end].split())
            names[index].append(value)
            if kind != "MISC":
                (self.places if kind == "LOC" else self.participants)[index].append(value)
        for time in sorted(document.annotation.times):
            if time.type in ("DATE", "TIME") and time.value[:3].isdigit():  # on the calendar, unlike PAST_REF
                self.times[time.sentence].append((time.start, time.end, time.value))
        self.paragraph_names, self.article_names = _by_paragraph(names, self.sentences, are_names=True)
        self.paragraph_times, self.article_times = _by_paragraph(self.times, self.sentences, are_names=False)

    def of(self, mention: Mention) -> Context:
        index, start, end = mention[:3]
        field, first, last, paragraph = self.sentences[index]
        if last - first > MAX_SENTENCE:
            first, last = max(first, start - MAX_SENTENCE // 2), min(last, end + MAX_SENTENCE // 2)
        first, last = min(first, start), max(last, end)  # a given mention may cross a sentence's end
        return Context(
            paragraph=paragraph,
            sentence=self.article.field(field)[first:last],
            sentence_start=first,
            entities=self.paragraph_names.get(paragraph, self.article_names),
            timestamps=self.paragraph_times.get(paragraph, self.article_times),
            places=_nearest(self.places[index], start, end) if index in self.places else (),
            participants=_nearest(self.participants[index], start, end) if index in self.participants else (),
            event_time=_nearest(self.times[index], start, end)[0] if index in self.times else None,
        )


def _by_paragraph(
    values: dict[int, list[_Value]], sentences: list[Sentence], are_names: bool
) -> tuple[dict[int, tuple[str, ...]], tuple[str, ...]]:
    """The values of each paragraph that has any, and those of the article to back off to."""
    paragraphs: dict[int, list[str]] = defaultdict(list)
    for index, found in values.items():
        paragraphs[sentences[index].paragraph] += [value for _, _, value in found]
    everything = [value for found in paragraphs.values() for value in found]
    ranked = {paragraph: _most_frequent(found, are_names) for paragraph, found in paragraphs.items()}
    return ranked, _most_frequent(everything, are_names)


def _most_frequent(values: list[str], are_names: bool) -> tuple[str, ...]:
    if len(values) < 2:
        return tuple(values)
    keys = list(map(name_key, values)) if are_names else values
    first_spellings = dict(zip(reversed(keys), reversed(values), strict=True))
    if len(first_spellings) == len(values):
        return tuple(values[:MAX_VALUES])
    return tuple(first_spellings[key] for key, _ in Counter(keys).most_common(MAX_VALUES))


def _nearest(values: list[_Value], start: int, end: int) -> tuple[str, ...]:
    if len(values) == 1:
        return (values[0][2],)
    if len(values) > MAX_VALUES:
        middle = bisect.bisect_left(values, (start,))
        values = values[max(0, middle - MAX_VALUES) : middle + MAX_VALUES]
    ranked = sorted(values, key=lambda value: start - value[1] if value[0] < start else value[0] - end)
    return tuple({value[2]: None for value in ranked})[:MAX_VALUES]
