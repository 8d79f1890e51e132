"""The weights of articles' terms, and how alike the articles of one story are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.coreference.matrices import Matrix
from models.coreference.stories.profiles import (
    HEADLINE,
    LEAD,
    NAME,
    PERSON,
    PLACE,
    Outline,
    Profile,
    TermCounts,
)
from models.coreference.terms import Background, cosines

STORY_KINDS = ("all", "lead", "names", "persons", "places", "figures")

_PRIOR_ARTICLES = 40  # that the background counts for, so that a handful of articles still have rare terms
_KEPT_RARITY = 0.4  # of a term's usual rarity, so that the names of the week's biggest story still count
_PEERS = 3


class Entries(NamedTuple):
    """Some articles' terms, laid end to end."""

    owners: NDArray[np.int64]  # the article's place among those asked for
    columns: NDArray[np.int64]
    weights: NDArray[np.float32]
    kinds: dict[str, NDArray[np.bool_]]


class TermTable:
    """Articles' terms, weighted by their rarity among those same articles."""

    def __init__(self, profiles: Sequence[Profile | Outline | TermCounts], background: Background) -> None:
        ids, self.columns, self.frequency = np.unique(
            np.concatenate([profile.terms for profile in profiles]), return_inverse=True, return_counts=True
        )
        usual = background.share(ids)
        share = (self.frequency + _PRIOR_ARTICLES * usual) / (len(profiles) + _PRIOR_ARTICLES)
        counts = np.concatenate([profile.counts for profile in profiles]).astype(np.float32)
        self.rarity = np.maximum(0.1 - np.log(share, dtype=np.float32), -_KEPT_RARITY * np.log(usual))
        self.weights = (1 + np.log(counts)) * self.rarity[self.columns]
        self.starts = np.cumsum([0, *(len(profile.counts) for profile in profiles)])
        self.roles = np.concatenate([profile.roles for profile in profiles])
        self.is_figure = (ids % 2 == 1)[self.columns]

    def entries(self, rows: NDArray[np.int64]) -> Entries:
        lengths = self.starts[rows + 1] - self.starts[rows]
        places = np.arange(lengths.sum()) + np.repeat(
            self.starts[rows] - np.cumsum(lengths) + lengths, lengths
        )
        roles, is_figure = self.roles[places], self.is_figure[places]
        is_lead, is_name = roles & LEAD > 0, roles & NAME > 0
        kinds = {
            "all": np.ones(len(places), bool),
            "lead": is_lead,
            "names": is_name,
            "persons": roles & PERSON > 0,
            "places": roles & PLACE > 0,
            "figures": is_figure,
            "words": ~is_name & ~is_figure,
            "lead_names": is_lead & is_name,
            "subject": roles & (HEADLINE | NAME | PLACE) == HEADLINE | NAME,
            "lead_figures": is_lead & is_figure,
        }
        return Entries(
            np.repeat(np.arange(len(rows)), lengths), self.columns[places], self.weights[places], kinds
        )

    def similarities(self, rows: NDArray[np.int64]) -> dict[str, Matrix]:
        """Cosines [rows, rows] over each of `STORY_KINDS`."""
        owners, columns, weights, kinds = self.entries(rows)
        terms, columns = np.unique(columns, return_inverse=True)
        shape = len(rows), len(terms)
        return {kind: cosines(owners, columns, weights * kinds[kind], shape) for kind in STORY_KINDS}


def likeness(alike: dict[str, Matrix], weights: NDArray[np.float32]) -> Matrix:
    """From 0 to 1. Each cosine's root is taken, because the first shared name says more than the tenth."""
    return np.add.reduce([w * np.sqrt(alike[kind]) for kind, w in zip(STORY_KINDS, weights, strict=True)])


def relative_likeness(scores: Matrix) -> dict[str, Matrix]:
    """How far two articles of a story fall short of their own best matches, which parts look-alike events."""
    others = scores - 2 * np.eye(len(scores), dtype=scores.dtype)
    peers = np.argsort(-others, axis=1, kind="stable")[:, : min(_PEERS, len(scores) - 1)]
    usual = np.take_along_axis(others, peers, axis=1).mean(axis=1)
    peer_gap = (usual[:, None] - scores).clip(min=0)
    peer_group = np.eye(len(scores), dtype=scores.dtype)
    np.put_along_axis(peer_group, peers, 1, axis=1)
    capped = np.minimum(scores, np.maximum(usual[:, None], usual))
    between = peer_group @ capped @ peer_group.T / peer_group[0].sum() ** 2
    within = between.diagonal()
    # The story's main fault line: positive for two articles on one side of it, and negative across it.
    values, axes = np.linalg.eigh(capped - capped.mean(axis=0) - capped.mean(axis=1)[:, None] + capped.mean())
    return {
        "same_side": values[-1] * np.outer(axes[:, -1], axes[:, -1]),
        "least_peer_gap": np.minimum(peer_gap, peer_gap.T),
        "most_peer_gap": np.maximum(peer_gap, peer_gap.T),
        "peer_group_gap": (within[:, None] + within) / 2 - between,
    }
