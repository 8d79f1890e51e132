"""Features from the terms round two triggers: their words, names, figures and the fillers of their roles."""

from collections.abc import Sequence

import numpy as np

from models.coreference.features.story_mentions import StoryMentions
from models.coreference.matrices import (
    Features,
    Indices,
    Matrix,
    Pairs,
    by_story,
    extremes,
    products,
    used_columns,
)
from models.coreference.stories.profiles import NAME, PERSON, PLACE

_REACH = 20  # terms either side of a trigger
_NEAR = 3.0  # terms, over which a neighbour's weight falls to 1/e
_STEPS = np.arange(_REACH)
_CLOSENESS = np.tile(np.exp(-_STEPS / _NEAR), 2).astype(np.float32)


class Neighbourhoods:
    """For each kind of term, a sparse unit vector for each mention. An entry is a mention's distinct term."""

    def __init__(self, story: StoryMentions, rows: Indices) -> None:
        first, start, end, last = story.bounds[rows, :4].T[:, :, None]  # each [mentions, 1]
        places = np.concatenate([start - 1 - _STEPS, end + _STEPS], axis=1)  # [mentions, 2 * reach]
        owners, slots = np.nonzero((first <= places) & (places < last))
        places = places[owners, slots]
        terms, columns = np.unique(story.terms[places], return_inverse=True)
        width = len(terms) + 1  # the last column is for a trigger that stands near no other
        cells, entries = np.unique(owners * width + columns, return_inverse=True)
        self._owners, self._columns = np.divmod(cells, width)
        self._starts = np.searchsorted(self._owners, np.arange(len(rows) + 1))
        self._entry = np.full((len(rows), width), -1, np.int32)
        self._entry[self._owners, self._columns] = np.arange(len(cells))

        kinds = _weights(story, places, slots, story.bounds[rows[owners], 4:].T)
        self._kinds = list(kinds)
        weights = _sums(entries, np.array([*kinds.values()]), len(cells))
        norms = np.sqrt(_sums(self._owners, weights**2, len(rows)))
        self._has = norms > 0
        self._weights = weights / (norms[:, self._owners] + np.float32(1e-6))  # [kinds, entries]

        self._closeness = np.zeros(len(cells) + 1, np.float32)
        self._closeness[entries] = _CLOSENESS[slots]
        heads = np.searchsorted(terms, story.head[rows])
        self._heads = np.where(np.append(terms, 0)[heads] == story.head[rows], heads, len(terms))

    def cosines(self, kind: str, stories: Sequence[slice]) -> Matrix:
        """For all pairs."""
        is_shared = np.bincount(self._columns, minlength=1) > 1
        kept = is_shared[self._columns]
        rows = np.zeros((len(self._entry), is_shared.sum()), np.float32)
        columns = (np.cumsum(is_shared) - 1)[self._columns[kept]]
        rows[self._owners[kept], columns] = self._weights[self._kinds.index(kind), kept]
        return by_story(stories, lambda own: products(used_columns(rows[own])))

    def features(self, pairs: Pairs) -> Features:
        """Each term of a pair's first mention is looked up among those of its second."""
        lengths = np.diff(self._starts)[pairs.first]
        pair = np.repeat(np.arange(len(lengths)), lengths)
        ours = np.arange(len(pair)) + (self._starts[pairs.first] - np.cumsum(lengths) + lengths)[pair]
        theirs = self._entry[pairs.second[pair], self._columns[ours]]
        shared = np.flatnonzero(theirs >= 0)
        products = self._weights.take(ours[shared], axis=1) * self._weights.take(theirs[shared], axis=1)
        cosines, both = _sums(pair[shared], products, len(lengths)), np.logical_and(*pairs.sides(self._has))
        features = {}
        for kind, cosine, holds in zip(self._kinds, cosines, both, strict=True):
            features[f"terms_{kind}"], features[f"both_{kind}"] = cosine, holds
        # Whether one's trigger stands near the other as a word of its own, as "quake" does in "quake damage".
        beside = (
            self._closeness[self._entry[one, self._heads[other]]]
            for one, other in ((pairs.first, pairs.second), (pairs.second, pairs.first))
        )
        return features | extremes("beside", *beside)


def _weights(story: StoryMentions, places: Indices, slots: Indices, spans: Indices) -> Features:
    """Of the terms at `places`, which lie at `slots` in their mentions' reach."""
    rarity, roles = story.rarity[places], story.term_roles[places]
    near = rarity * _CLOSENESS[slots]
    softly = np.sqrt(near)
    actor, target, site = (spans[::2] <= places) & (places < spans[1::2])
    return {
        "context": rarity,
        "near": near,
        "before": near * (slots < _REACH),
        "after": near * (slots >= _REACH),
        "names": softly * (roles & NAME > 0),
        "figures": near * (story.terms[places] % 2 == 1),
        "persons": softly * (roles & PERSON > 0),
        "places": softly * (roles & PLACE > 0),
        "actor": rarity * actor,
        "target": rarity * target,
        "parties": rarity * (actor | target),
        "site": rarity * site,
    }


def _sums(groups: Indices, values: Matrix, count: int) -> Matrix:
    """From [kinds, items] to [kinds, groups]."""
    return np.array([np.bincount(groups, row, count) for row in values], np.float32)
