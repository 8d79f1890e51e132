"""The little that is needed of an article to tell which others report the same story, or copy it."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.coreference.matrices import Matrix
from models.coreference.occasions import days_of
from models.coreference.terms import Background, terms_of
from models.records import ArticleTerms, Document, content_id

PERSON, PLACE, NAME, LEAD, HEADLINE = 1, 2, 4, 8, 16  # a term's roles, as bits
SKETCH_SIZE = 32
_ENTITY_ROLES = {"PER": PERSON | NAME, "LOC": PLACE | NAME, "ORG": NAME, "MISC": NAME}
_MAX_TERMS = 400  # from the start of the article, where news says what it is about
_LEAD_TERMS = 30
_LEAD_SENTENCES = 4
_SHORT_TERMS = 16  # shorter bodies are often a filled-in form, which only the title tells apart
_OUTLINE_TERMS = 40
_COPY_COSINE, _COPY_OVERLAP = 0.6, 0.8


class Profile(NamedTuple):
    date: datetime.date
    doc_id: str
    terms: NDArray[np.uint32]  # distinct
    counts: NDArray[np.uint8]
    roles: NDArray[np.uint8]
    lead_day: int  # the ordinal of the first day that the article names, or 0
    days: frozenset[int]
    sketch: frozenset[int]  # the smallest hashes of the body's runs of three terms
    particulars: frozenset[int]  # the body's first names and figures
    short_key: str | None  # in place of a sketch, for a body too short to have one

    def packed(self) -> list[bytes]:
        """All but its date and id."""
        sets = {self.lead_day}, self.days, self.sketch, self.particulars
        arrays = (np.array(sorted(own), np.uint32) for own in sets)
        parts: list[NDArray] = [self.counts, self.roles, self.terms, *arrays]
        return [(self.short_key or "").encode(), *(part.tobytes() for part in parts)]

    @classmethod
    def unpacked(cls, date: datetime.date, doc_id: str, packed: Sequence[bytes]) -> "Profile":
        counts, roles = (np.frombuffer(part, np.uint8) for part in packed[1:3])
        terms, lead_day, *sets = (np.frombuffer(part, np.uint32) for part in packed[3:])
        days, sketch, particulars = (frozenset(own.tolist()) for own in sets)
        return cls(
            date,
            doc_id,
            terms,
            counts,
            roles,
            lead_day.item(),
            days,
            sketch,
            particulars,
            packed[0].decode() or None,
        )


class Outline(NamedTuple):
    """An article's most telling terms, in 200 bytes. That is enough to know which others it might match."""

    date: datetime.date
    doc_id: str
    packed: bytes  # the terms, and then their counts

    @property
    def terms(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.packed, np.uint32, len(self.packed) // 5)

    @property
    def counts(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.packed, np.uint8, offset=4 * len(self.packed) // 5)

    @property
    def roles(self) -> NDArray[np.uint8]:
        return np.zeros(len(self.packed) // 5, np.uint8)


class TermCounts(NamedTuple):
    terms: NDArray[np.uint32]  # distinct
    counts: NDArray[np.uint8]
    roles: NDArray[np.uint8]


def with_terms(document: Document) -> Document:
    return document._replace(terms=article_terms(document))


def article_terms(document: Document) -> ArticleTerms:
    if document.terms:
        return document.terms
    article, sentences, entities = document.article, *document.annotation[:2]
    ids, offsets = terms_of(f"{article.title}\n{article.text}")
    shifts = {"title": 0, "text": len(article.title) + 1}
    bounds = [shifts[sentences[index].field] + at for index, *span, _ in entities for at in span]
    in_title, *places = offsets.searchsorted([shifts["text"], *bounds]).tolist()
    roles = bytearray(len(ids))
    for entity, first, last in zip(entities, places[::2], places[1::2], strict=True):
        roles[first:last] = [_ENTITY_ROLES[entity.type]] * (last - first)
    return ArticleTerms(ids, offsets, np.frombuffer(roles, np.uint8), in_title)


def counted(found: ArticleTerms) -> TermCounts:
    ids, roles = found.ids[:_MAX_TERMS], found.roles[:_MAX_TERMS].copy()
    roles[: found.in_title + _LEAD_TERMS] |= LEAD
    roles[: found.in_title] |= HEADLINE
    terms = np.array(sorted(set(ids.tolist())), np.uint32)  # faster than np.unique at this size
    places, joined = terms.searchsorted(ids), np.zeros(len(terms), np.uint8)
    np.bitwise_or.at(joined, places, roles)
    return TermCounts(terms, np.minimum(np.bincount(places), 255).astype(np.uint8), joined)


def profile_of(document: Document) -> Profile:
    article, annotation, found = document.article, document.annotation, article_terms(document)
    body, body_roles = found.ids[found.in_title :], found.roles[found.in_title :]
    periods = [(time.sentence, *days_of(time.value)) for time in annotation.times[:50]]
    days = [(sentence, first) for sentence, first, last in periods if 0 < first == last]
    with_mentions = {mention.sentence for mention in annotation.mentions}  # and so not a date line
    lead_day = next((day for index, day in days if index <= _LEAD_SENTENCES and index in with_mentions), 0)
    is_short = np.count_nonzero(body % 2 == 0) < _SHORT_TERMS
    return Profile(
        article.date,
        article.doc_id,
        *counted(found),
        lead_day,
        frozenset(day for _, day in days),
        frozenset() if is_short else _sketch(body),
        frozenset(body[(body_roles & NAME > 0) | (body % 2 == 1)][:SKETCH_SIZE].tolist()),
        _short_key(document, body_roles) if is_short else None,
    )


def outline_of(profile: Profile, background: Background) -> Outline:
    prominence = (
        1 + np.log(profile.counts, dtype=np.float32) + (profile.roles & NAME > 0) + (profile.roles & LEAD > 0)
    )
    kept = np.argsort(prominence * np.log(background.share(profile.terms)), kind="stable")[:_OUTLINE_TERMS]
    return Outline(
        profile.date, profile.doc_id, profile.terms[kept].tobytes() + profile.counts[kept].tobytes()
    )


def _sketch(ids: NDArray[np.uint32]) -> frozenset[int]:
    runs = (ids[:-2] * np.uint32(2654435761) + ids[1:-1]) * np.uint32(2246822519) + ids[2:]
    return frozenset(sorted(set(runs.tolist()))[:SKETCH_SIZE])


def _short_key(document: Document, roles: NDArray[np.uint8]) -> str | None:
    """A short body stands for itself if it opens with a name. Otherwise the title must match too."""
    if not len(roles):
        return None
    title = "" if roles[: (len(roles) + 1) // 2].any() else document.article.title
    return content_id(*document.article.text.lower().split(), title.lower())


def find_originals(block: Sequence[Profile], cosines: Matrix) -> NDArray[np.int64]:
    """For each article, the first with nearly the same body: the same phrases, names and figures."""
    candidates = np.tril(cosines > _COPY_COSINE, -1)
    originals = np.arange(len(block))
    for row in np.flatnonzero(candidates.any(axis=1)).tolist():
        earlier = np.flatnonzero(candidates[row] & (originals == np.arange(len(block))))
        best = earlier[np.argsort(-cosines[row, earlier], kind="stable")[:5]]
        originals[row] = next((other for other in sorted(best) if is_copy(block[row], block[other])), row)
    return originals


def is_copy(first: Profile, second: Profile) -> bool:
    if not first.sketch or not second.sketch:
        return first.short_key is not None and first.short_key == second.short_key
    sample = sorted(first.sketch | second.sketch)[:SKETCH_SIZE]
    phrases = len(first.sketch.intersection(second.sketch, sample)) / len(sample)
    # A form that is filled in anew each day has the same phrases, and other names or figures.
    particulars = len(first.particulars & second.particulars) + 1
    return phrases >= _COPY_OVERLAP and particulars > _COPY_OVERLAP * (
        len(first.particulars | second.particulars) + 1
    )
