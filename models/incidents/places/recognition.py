"""Finds the words that may name places. The tagger's entities are evidence, but don't set the bounds."""

import functools
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from models.annotation.mending import readable
from models.incidents.places import place_words as words
from models.incidents.places.qualifiers import qualify
from models.incidents.places.unresolved import UNSUPPORTED, Ambiguity, Referents, Unresolved
from models.lexicon.gazetteer.place_index import (
    Level,
    Usage,
    has_key_from,
    lies_in,
    loose_key,
    place_key,
    referents_of,
)
from models.lexicon.stopwords import STOPWORDS
from models.lexicon.wordnet.table import look_up
from models.records import Document, Entity, Sentence, Span

_Guess = tuple[str, Ambiguity]  # a toponym's kind and ambiguity

_NO_PLACE: _Guess = UNSUPPORTED, Ambiguity.LITTLE
_READ_ROLES = ("place", "near", "district")
_DATELINE_PARAGRAPHS = 12  # saved web pages start with bylines and captions
_WELL_KNOWN = 500_000  # people; "U.N." is not the town of Un
_STREET_NAMES = (" street", " avenue", " road")
_EXPANSE_STARTS = {f"{name.split()[0]} " for name in words.EXPANSES}
_COMMON_WORD = 3  # uses in WordNet's tagged texts

_LETTERS = r"[\w\u0300-\u036f]*+(?>(?:['’](?![sS]\b)\w++)*)"
_CAPITALISED = re.compile(rf"\b(?:(?>(?:[A-Z]\.){{2,}})|[A-ZÀ-ÖØ-ÞĀ-ŽḀ-Ỹ]{_LETTERS})")
_PARTICLES = rf"(?:(?:{'|'.join(sorted(words.PARTICLES))})[ -]){{0,2}}"
_NEXT_IN_NAME = re.compile(rf"(?:\.?\s{{0,3}}|-|['’][sS] ){_PARTICLES}{_CAPITALISED.pattern}")
_LONGEST_NAME = 4  # capitalised words
_WORD_AFTER = re.compile(r"(?:\s+|-)(\w+)")
_CROSSING = re.compile(rf" and (?:[A-Z\d]\w*\.? ){{1,2}}(?i:{'|'.join(sorted(words.STREETS))})\b")
_DATELINE = re.compile(
    r"\W{0,3}(?P<place>[^\W\d_][^\d,:()—–]{1,30}?)(?:,[^,:()—–]{1,25}?){0,3}"
    r"\s*(?:\([^()]{1,30}\)\s*[-—–―:]|[—–―]|--|\s-|-\s|(?P<colon>:)|\([A-Z]{2,}[^()]{0,20}\))"
)


class _Known(NamedTuple):
    """What the gazetteer has under a name."""

    key: str
    referents: Referents
    bare: Referents  # those that need no word such as "County"
    is_adjective: bool
    is_common_word: bool


class _Word(NamedTuple):
    start: int
    end: int
    plain: str  # in lower case
    is_capitalised: bool


_NO_WORD = _Word(-1, -1, "", False)


def recognize_toponyms(document: Document) -> list[Unresolved]:
    """In reading order."""
    article, annotation = document.article, document.annotation
    entities = defaultdict(list)
    surnames = set()
    for entity in annotation.entities:
        entities[entity.sentence].append(entity)
        if entity.type == "PER":
            name = article.field(annotation.sentences[entity.sentence].field)[entity.start : entity.end]
            surnames.update(name.lower().split()[1:])
    read = defaultdict[int, dict[Span, str]](dict)
    for filler in annotation.fillers:
        if filler.role in _READ_ROLES:
            read[filler.sentence][filler.start, filler.end] = filler.role
    toponyms: list[Unresolved] = []
    texts = {field: _with_capitals(document, field) for field in ("title", "text")}
    for at, sentence in enumerate(annotation.sentences):
        own = _Sentence(texts[sentence.field], at, sentence, entities[at], surnames, read[at])
        toponyms += own.with_other_spellings(list(own.toponyms()))
    return qualify(toponyms, document)


def _with_capitals(document: Document, field: str) -> str:
    """A field that is all in lower case gets capitals where the tagger found names. Offsets stay."""
    text, annotation = readable(document.article.field(field)), document.annotation
    if not text.islower():
        return text
    letters = list(text)
    places = (filler[1:4] for filler in annotation.fillers if filler.role in _READ_ROLES)
    for sentence, start, end in (*(entity[:3] for entity in annotation.entities), *places):
        name = text[start:end].title()
        if annotation.sentences[sentence].field == field and len(name) == end - start:
            letters[start:end] = name
    return "".join(letters)


@functools.lru_cache(maxsize=1 << 15)
def _known(name: str) -> _Known | None:
    key = place_key(name)
    if key in words.EXPANSES:
        return _Known(key, (), (), False, False)
    if key in words.PARTS or name[:4].lower() == "the ":
        return None
    referents = referents_of(key)
    if key.endswith("s") and not any(b.level == Level.COUNTRY for b in referents):  # not the Philippines
        referents = tuple(b for b in referents_of(key[:-1]) if b.usage == Usage.ADJECTIVE) or referents
    if name.isupper() and len(key) <= 3:
        referents = tuple(b for b in referents if b.population > _WELL_KNOWN or b.usage == Usage.ABBREVIATION)
    if not referents:
        return None
    first, _, rest = key.partition(" ")
    if first in words.PARTS and referents[0].level == Level.TOWN:
        # There is a North Baltimore in Ohio, but the north of Baltimore is more often meant.
        wholes = [b for b in referents_of(rest)[:3] if b.usage == Usage.MAIN and b.level == Level.TOWN]
        referents += tuple(whole._replace(usage=Usage.VARIANT) for whole in wholes)
    bare = tuple(b for b in referents if b.usage != Usage.STEM)
    is_adjective = any(b.usage == Usage.ADJECTIVE for b in referents)
    uses = sum(int(entry[0]) for pos in "nva" if (entry := look_up(f"L {pos} {key}")))
    is_common = uses >= _COMMON_WORD or key in words.INHABITANTS or key.endswith(_STREET_NAMES)
    is_famous = referents[0].population > _WELL_KNOWN and referents[0].level != Level.REGION
    return _Known(key, referents, bare, is_adjective, is_common and not is_famous and not is_adjective)


@functools.lru_cache(maxsize=1 << 14)
def _opens_a_name(word: str) -> bool:
    """Most capitalised words open no place's name, which spares the lookups with the words after them."""
    start = place_key(f"{word} x")[:-1]
    return has_key_from(start) or start in _EXPANSE_STARTS


class _Sentence(NamedTuple):
    text: str  # the whole field
    number: int
    sentence: Sentence
    entities: Sequence[Entity]
    surnames: Collection[str]
    read: Mapping[Span, str]  # the incident reader's places, with their roles

    def toponyms(self) -> Iterator[Unresolved]:
        taken = 0
        for word in _CAPITALISED.finditer(self.text, self.sentence.start, self.sentence.end):
            if word.start() < taken:
                continue
            is_single = self.text[word.end() : word.end() + 1] in " \n" and not _opens_a_name(word[0])
            for end in [word.end()] if is_single else self._possible_ends(word.end()):
                if known := _known(self.text[word.start() : end]):
                    taken = end
                    if known.referents and (toponym := self._toponym(word.start(), end, known)):
                        yield toponym
                    break

    def with_other_spellings(self, toponyms: list[Unresolved]) -> list[Unresolved]:
        """Adds the reader's places that the gazetteer has only in another transliteration."""
        for (start, end), role in self.read.items():
            key = place_key(self.text[start:end])
            overlapping = [toponym for toponym in toponyms if toponym.start < end and start < toponym.end]
            is_open = all(toponym.end - toponym.start < end - start for toponym in overlapping)
            if is_open and key not in words.EXPANSES and (referents := referents_of(loose_key(key))):
                toponyms = [toponym for toponym in toponyms if toponym not in overlapping]
                named = Unresolved(self.number, start, end, key, referents, role == "district")
                toponyms.append(named._replace(kind="name", ambiguity=Ambiguity.SOME))
        return sorted(toponyms)

    def _possible_ends(self, end: int) -> list[int]:
        """Where a name may end whose first word ends here, the longest first."""
        ends = [end]
        while len(ends) < _LONGEST_NAME and (more := _NEXT_IN_NAME.match(self.text, end, self.sentence.end)):
            ends.append(end := more.end())
        return ends[::-1]

    def _after(self, end: int) -> _Word:
        match = _WORD_AFTER.match(self.text, end, self.sentence.end)
        return _Word(*match.span(1), match[1].lower(), match[1][0].isupper()) if match else _NO_WORD

    def _before(self, start: int) -> _Word:
        head = self.text[max(self.sentence.start, start - 30) : max(start, 0)].rstrip()
        word = head.rpartition(" ")[2].rpartition("\n")[2].lstrip('"“(').removesuffix(".")
        if not word[-1:].isalnum():
            return _NO_WORD
        begins = self.text.rfind(word, self.sentence.start, start)
        return _Word(begins, begins + len(word), word.lower(), word[0].isupper())

    def _entity(self, offset: int) -> Entity | None:
        at = bisect_right(self.entities, offset, key=lambda entity: entity.start)
        return self.entities[at - 1] if at and offset < self.entities[at - 1].end else None

    def _toponym(self, start: int, end: int, known: _Known) -> Unresolved | None:
        before, after, role = self._before(start), self._after(end), self.read.get((start, end))
        owner = self._before(before.start) if before.plain == "of" else _NO_WORD
        if is_unit := _is_unit(after):
            end = after.end if after.is_capitalised else end
            after = self._after(after.end)
        is_unit = is_unit or _is_unit(owner) or role == "district"
        if not (referents := known.referents if is_unit else known.bare):
            return None
        if before.plain in words.PARTS and before.plain.endswith("ern"):
            referents = _with_parts(referents)
        toponym = Unresolved(self.number, start, end, known.key, referents, is_unit)
        if self._is_dateline(start, end) and not known.is_adjective:
            ambiguity = Ambiguity.NONE if self.text[start:end].isupper() else Ambiguity.SOME
            return toponym._replace(kind="dateline", ambiguity=ambiguity, referents=_filed_from(referents))
        is_read = bool(role) and not known.is_adjective and known.key not in words.NEVER_ALONE
        if self._is_inside_other_name(toponym, before, after, owner):
            return toponym._replace(kind="name", ambiguity=Ambiguity.SOME) if is_read else None
        kind, ambiguity = self._guess(toponym, known, before, after, owner)
        if is_read and (kind == UNSUPPORTED or ambiguity == Ambiguity.MUCH):
            kind, ambiguity = "name", Ambiguity.SOME
        # An everyday word must be used as only a name could be: "in Reading", "Mobile police".
        is_vouched_for = is_unit or before.plain in words.LOCATING or after.plain in words.SURE_AUTHORITIES
        if known.is_common_word and not is_vouched_for:
            is_likely = before.plain and (is_read or ambiguity == Ambiguity.LITTLE)
            kind, ambiguity = (kind, Ambiguity.MUCH) if is_likely else _NO_PLACE
        return toponym._replace(kind=kind, ambiguity=ambiguity)

    def _is_dateline(self, start: int, end: int) -> bool:
        sentence = self.sentence
        if start > sentence.start + 3 or not 0 < sentence.paragraph <= _DATELINE_PARAGRAPHS:
            return False
        match = _DATELINE.match(self.text, sentence.start, sentence.start + 100)
        if not match or (match["colon"] and not match["place"].isupper()):
            return False
        return match["place"].rstrip(". ") == self.text[start:end].rstrip(".")

    def _is_inside_other_name(self, toponym: Unresolved, before: _Word, after: _Word, owner: _Word) -> bool:
        """As in "Main Street", "Lake Victoria" and "Mary Austin", but not "a Dayton street"."""
        is_street = after.is_capitalised or after.plain in ("streets", "avenues", "roads", "river")
        return (
            (after.plain in words.FEATURES and is_street and not toponym.is_unit)
            or (before.plain in words.FEATURE_OPENERS and before.is_capitalised)
            or owner.plain in words.ADDRESSES
            or (before.plain == "and" and self._before(before.start).plain in words.STREETS)
            or _CROSSING.match(self.text, toponym.end, self.sentence.end) is not None
            or self.text[toponym.end : toponym.end + 1] == "$"
            or (before.plain not in words.BEFORE_TOWNS and self._is_joined(before, toponym))
        )

    def _is_joined(self, neighbour: _Word, toponym: Unresolved) -> bool:
        """Whether the tagger takes the word next to a toponym for part of the same name."""
        if not neighbour.is_capitalised or neighbour.plain in STOPWORDS or neighbour.plain in words.CALENDAR:
            return False
        own, other = self._entity(toponym.start), self._entity(neighbour.start)
        return own is not None and other is not None and own.type == other.type and own.type != "MISC"

    def _guess(self, toponym: Unresolved, known: _Known, before: _Word, after: _Word, owner: _Word) -> _Guess:
        entity = self._entity(toponym.start)
        tag = entity.type if entity else None
        if toponym.key in words.NEVER_ALONE:
            return _NO_PLACE
        if known.is_adjective:
            return _NO_PLACE if tag == "PER" else ("adjective", Ambiguity.LITTLE)
        if after.plain in words.NEIGHBOURHOODS:  # "the Austin neighborhood", or "a Chicago neighborhood"
            return "name", Ambiguity.LITTLE if before.plain in words.BEFORE_TOWNS else Ambiguity.LOCAL
        if after.plain in words.AUTHORITIES or owner.plain in words.OWNERS:
            kind = "name" if owner.plain in words.SETTLEMENTS else "institution"
            is_sure = tag == "LOC" or toponym.is_unit or after.plain in words.SURE_AUTHORITIES
            return kind, Ambiguity.LITTLE if is_sure else Ambiguity.SOME if tag else Ambiguity.MUCH
        if toponym.is_unit:
            return "name", Ambiguity.LITTLE if tag else Ambiguity.SOME
        if after.plain in words.ESTABLISHMENTS and after.is_capitalised:
            return "institution", Ambiguity.MUCH
        if self._is_joined(after, toponym):
            return ("institution", Ambiguity.MUCH) if tag != "PER" else _NO_PLACE
        if after.plain in words.INHABITANTS and tag != "LOC":
            return "name", Ambiguity.SOME if tag or before.plain in ("a", "an") else Ambiguity.MUCH
        return self._plain_guess(toponym, tag, before)

    def _plain_guess(self, toponym: Unresolved, tag: str | None, before: _Word) -> _Guess:
        """For a name that stands alone."""
        is_located = before.plain in words.LOCATING or before.plain in words.PARTS
        if toponym.key in self.surnames and not is_located:
            return _NO_PLACE
        if tag == "LOC":
            return "name", Ambiguity.SOME if before.plain in ("on", "the") else Ambiguity.LITTLE
        if is_located:
            is_in = before.plain == "in" and (tag or not before.is_capitalised)
            return "name", Ambiguity.SOME if is_in else Ambiguity.MUCH
        if tag == "PER":
            return ("name", Ambiguity.MUCH) if before.plain in words.RELATING else _NO_PLACE
        is_pronoun = self.text[toponym.start : toponym.end] == "Us"
        is_area = toponym.referents[0].level >= Level.REGION and not is_pronoun
        return ("name", Ambiguity.MUCH) if tag or is_area else _NO_PLACE


def _with_parts(referents: Referents) -> Referents:
    """A region that outnumbers a namesake town elsewhere is meant by "eastern Washington"."""
    first = referents[0]
    has_seat = any(lies_in(b.row, first.row) and b.population > first.population / 100 for b in referents)
    is_large = first.level == Level.REGION and first.population > 10 * _WELL_KNOWN
    return referents[:1] if is_large and not has_seat else referents


def _filed_from(referents: Referents) -> Referents:
    """A dateline names a city where a large one has the name: "WASHINGTON" is not the state."""
    towns = tuple(referent for referent in referents if referent.level == Level.TOWN)
    return towns if any(t.usage == Usage.MAIN and t.population > _WELL_KNOWN for t in towns) else referents


def _is_unit(word: _Word) -> bool:
    return word.plain in words.UNITS or (word.plain in words.LOWER_CASE_UNITS and not word.is_capitalised)
