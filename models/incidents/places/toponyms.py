"""Resolves the names of places in the articles of one story."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from models.incidents.places.namesakes import Choice, Name, choose
from models.incidents.places.recognition import recognize_toponyms
from models.incidents.places.unresolved import Ambiguity, Unresolved
from models.lexicon.gazetteer import Place
from models.lexicon.gazetteer.place_index import Level, gazetteer, place_at
from models.lexicon.gazetteer.place_names import country_row
from models.records import Document

_LEAST_CONFIDENCE = 0.45
_SURE = 0.9  # only what a report is this sure of helps the others
_STORY_PLACES = 8


class Toponym(NamedTuple):
    sentence: int
    field: str
    start: int
    end: int
    text: str
    place: Place
    # "name"; "dateline"; "qualifier", the state in "Springfield, Ill."; "adjective", a demonym; or
    # "institution", the town in "Dayton Police Department".
    kind: str
    confidence: float


def locate(documents: Sequence[Document], country: str | None = None) -> list[list[Toponym]]:
    """The toponyms of each article, in reading order. The articles' order makes no difference."""
    home = country_row(country) if country else None
    toponyms = [recognize_toponyms(document) for document in documents]
    names = [_names_of(found) for found in toponyms]
    choices = [_resolve(named, {}, home) for named in names]
    settings = [_setting(own) for own in choices]
    votes = Counter(row for setting in settings for row in setting)
    leading = sorted(votes, key=lambda row: (-votes[row], row))[:_STORY_PLACES]
    for at, setting in enumerate(settings):
        others = {row: votes[row] - (row in setting) for row in leading}
        story = {row: count / (len(documents) - 1) for row, count in others.items() if count}
        if story and any(choice.probability < 0.99 for choice in choices[at]):
            choices[at] = _resolve(names[at], story, home)
    return [list(_toponyms(*article)) for article in zip(documents, toponyms, choices, strict=True)]


def _names_of(toponyms: Sequence[Unresolved]) -> list[Name]:
    """What each toponym is to be resolved as. In one article a name has one sense, unless it is given two."""
    keys = [(toponym.key, toponym.is_unit, toponym.kind == "qualifier") for toponym in toponyms]
    alike = defaultdict(list)
    for key, toponym in zip(keys, toponyms, strict=True):
        alike[key].append(toponym)
    shared = {key: _surest(group) for key, group in alike.items()}
    senses = (
        shared[key] if shared[key].referents[0] in toponym.referents else toponym
        for key, toponym in zip(keys, toponyms, strict=True)
    )
    return [Name(sense.referents, sense.ambiguity, sense.is_unit) for sense in senses]


def _surest(uses: Sequence[Unresolved]) -> Unresolved:
    best = min(uses, key=lambda use: (use.ambiguity, len(use.referents)))
    is_neighbourhood = any(use.ambiguity == Ambiguity.LOCAL and use.kind == "name" for use in uses)
    is_local = is_neighbourhood and best.ambiguity > Ambiguity.NONE
    return best._replace(ambiguity=Ambiguity.LOCAL) if is_local else best


def _resolve(names: Sequence[Name], story: Mapping[int, float], home: int | None) -> list[Choice]:
    distinct = tuple(dict.fromkeys(names))
    chosen = dict(zip(distinct, choose(distinct, tuple(story.items()), home), strict=True))
    return [chosen[name] for name in names]


def _setting(choices: Sequence[Choice]) -> set[int]:
    """The rows of the two places that an article is sure of and names most, towns before regions."""
    counts = Counter(choice.row for choice in choices if choice.probability >= _SURE)
    level = gazetteer().level
    return set(sorted(counts, key=lambda row: (level.item(row) > Level.DISTRICT, -counts[row]))[:2])


def _toponyms(
    document: Document, found: Sequence[Unresolved], choices: Sequence[Choice]
) -> Iterator[Toponym]:
    for toponym, (row, probability) in zip(found, choices, strict=True):
        if probability >= _LEAST_CONFIDENCE:
            sentence, start, end = toponym[:3]
            field = document.annotation.sentences[sentence].field
            text = document.article.field(field)[start:end]
            yield Toponym(sentence, field, start, end, text, place_at(row), toponym.kind, probability)
