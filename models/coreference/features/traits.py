"""Features from the two mentions alone: their triggers' forms and WordNet senses, attributes and times."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.coreference.matrices import (
    Features,
    Indices,
    Matrix,
    Pairs,
    by_story,
    products,
    runs_of,
    used_columns,
)
from models.coreference.occasions import days_of
from models.lexicon.wordnet.senses import linked_synsets, synsets_of
from models.records import Attributes, EventMention, factuality

_TOKEN = re.compile(r"\w+|\S")
_LAST_TOKENS = re.compile(r"\s*(\w+|\S?)\s*(\w+|\S?)")  # of text that is turned round
_DEFINITE = frozenset({"the", "this", "that", "his", "her", "its", "their", "s"})  # the last is of "Acme's"
_INDEFINITE = ("a", "an", "another")
_MARGIN = 30  # characters, which hold a trigger's two nearest words
# In the order of `_of_trigger`, `_of_attributes`, `_neighbours` and the rest.
_CODES = tuple("lemma trigger stem class factuality tense before after type subtype time".split())  # noqa: SIM905
_FLAGS = (
    *("phrase", "verb", "plural", "reporting", "state", "future", "past"),
    *("definite", "indefinite", "typed", "subtyped", "timed"),
)

Sense = tuple[int, str, str]  # a story, a lemma and its part of speech


class Traits(NamedTuple):
    """The last axis is the mentions."""

    codes: NDArray[np.int64]  # hashes, so equal where the mentions agree
    flags: NDArray[np.bool_]
    days: NDArray[np.int32]  # the first and the last of the time nearest to the trigger

    def code(self, name: str) -> Matrix:
        return self.codes[_CODES.index(name)]

    def flag(self, name: str) -> NDArray[np.bool_]:
        return self.flags[_FLAGS.index(name)]

    def take(self, rows: Indices) -> "Traits":
        return Traits(self.codes.take(rows, 1), self.flags.take(rows, 1), self.days.take(rows, 1))


def traits_of(mentions: Sequence[EventMention], kinds: Sequence[tuple[str, str]]) -> Traits:
    values: list[object] = []
    flags: list[object] = []
    days: list[int] = []
    for (_, _, _, trigger, attributes, context), kind in zip(mentions, kinds, strict=True):
        _, start, end, text, lemma, pos, _ = trigger
        (forms, is_form), (labels, is_labelled) = _of_trigger(text, lemma, pos), _of_attributes(attributes)
        offset, time = context.sentence_start, context.event_time
        second_before, before, after = _neighbours(context.sentence, start - offset, end - offset)
        is_definite = pos == "n" and (before in _DEFINITE or second_before in _DEFINITE)
        days += days_of(time)
        values += *forms, *labels, before, after, *kind, time and time[:10]
        flags += *is_form, *is_labelled, is_definite, before in _INDEFINITE, *kind, days[-1]
    return Traits(
        np.fromiter(map(hash, values), np.int64).reshape(-1, len(_CODES)).T,
        np.frombuffer(bytes(map(bool, flags)), bool).reshape(-1, len(_FLAGS)).T,
        np.array(days, np.int32).reshape(-1, 2).T,
    )


def trait_features(traits: Traits, pairs: Pairs) -> Features:
    ours, theirs = pairs.sides(traits.flags)
    features: Features = {}
    for prefix, names, values in (
        ("same", _CODES, np.equal(*pairs.sides(traits.codes))),
        ("both", _FLAGS, ours & theirs),
        ("either", _FLAGS, ours | theirs),
    ):
        features |= {f"{prefix}_{name}": row for name, row in zip(names, values, strict=True)}
    (our_first, our_last), (their_first, their_last) = pairs.sides(traits.days)
    are_disjoint = (our_last < their_first) | (their_last < our_first)
    # An earthquake and a landslide are both disasters, and no synonyms.
    kinds_differ = ~features["same_type"] | features["both_subtyped"] & ~features["same_subtype"]
    return features | {
        "same_type": features["both_typed"] & ~kinds_differ,
        "other_type": features["both_typed"] & kinds_differ,
        "one_plural": features["either_plural"] & ~features["both_plural"],
        "same_time": features["both_timed"] & features["same_time"],
        "other_time": features["both_timed"] & are_disjoint,
    }


@lru_cache(maxsize=1 << 14)
def _of_trigger(text: str, lemma: str, pos: str) -> tuple[tuple[str, ...], tuple[bool, ...]]:
    is_plural = pos == "n" and text[-1] in "sS" and lemma[-1:] != "s"
    return (lemma, text.lower(), lemma[:4]), (" " in text, pos == "v", is_plural)


@lru_cache(maxsize=1 << 12)
def _of_attributes(attributes: Attributes) -> tuple[tuple[str, ...], tuple[bool, ...]]:
    kind, tense = attributes.event_class, attributes.tense
    flags = kind == "reporting", kind == "state", tense == "future", tense == "past"
    return (kind, factuality(attributes), tense), flags


def _neighbours(sentence: str, start: int, end: int) -> list[str]:
    """The two words before the trigger and the one after it. A missing one is empty."""
    before = _LAST_TOKENS.match(sentence[max(0, start - _MARGIN) : start].lower()[::-1])
    after = _TOKEN.search(sentence, end)
    assert before
    return [before[2][::-1], before[1][::-1], after[0].lower() if after else ""]


def kinship_of(senses: Sequence[Sense]) -> dict[str, Matrix]:
    """Three features [senses, senses]."""
    stories, lemmas, parts = zip(*senses, strict=True)
    keys, story = list(map(_weighted_synsets, lemmas, parts)), np.array(stories)
    owners = np.repeat(np.arange(len(keys)), [len(ids) for ids, _ in keys])
    synsets = story[owners] << 32 | np.concatenate([ids for ids, _ in keys])
    columns = np.unique(synsets, return_inverse=True)[1]
    is_shared = np.bincount(columns) > 1
    kept = is_shared[columns]
    weights = np.zeros((len(keys), is_shared.sum()), np.float32)
    ranks = np.concatenate([rank for _, rank in keys])
    weights[owners[kept], (np.cumsum(is_shared) - 1)[columns[kept]]] = ranks[kept]
    own, reached = (weights > 0).astype(np.float32), np.abs(weights)
    itself = np.eye(len(keys), dtype=bool)
    linked = reached @ own.T > 0
    kinship = by_story(runs_of(story), lambda some: products(used_columns(reached[some])))
    return {
        "same_synset": itself | (own @ own.T > 0),
        "related": itself | linked | linked.T,
        "kinship": np.maximum(np.sqrt(kinship).clip(max=1), itself),
    }


@lru_cache(maxsize=1 << 14)
def _weighted_synsets(lemma: str, pos: str) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Hashes of a lemma's synsets, with weights: by rank for its own, negative for linked ones."""
    own = synsets_of(lemma, pos) or (lemma,)
    linked = linked_synsets(lemma, pos).difference(own)
    weights = {name: (1 + rank) ** -0.7 for rank, name in enumerate(own)}
    weights |= dict.fromkeys(sorted(linked), -((1 + len(linked)) ** -0.5))
    hashes = [zlib.crc32(name.encode()) for name in weights]
    return np.array(hashes), np.array([*weights.values()], np.float32)
