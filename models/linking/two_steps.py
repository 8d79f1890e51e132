"""Links one block of mentions: first within synset keys, then the resulting clusters across keys."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.linking.agglomerate import average_link, mean_scores, reduce_blocks
from models.linking.linker import Linker
from models.linking.matrices import Matrix

_HOPELESS = 0.04  # clusters whose best pair of mentions is below this are not scored again
# Features of mention pairs whose mean and maximum describe a pair of clusters.
_CARRIED = (
    *(
        "same_document",
        "same_sentence",
        "same_lemma",
        "related",
        "word",
        "usage",
        "distinct_usage",
        "sentence",
    ),
    *("least_word_gap", "least_article_gap", "least_beside", "terms_context", "terms_near", "terms_names"),
    *("same_time", "other_time", "article", "same_side", "circle_shortfall", "least_shortfall"),
    *("same_type", "kinship", "least_spread", "most_spread", "either_reporting", "least_repeats"),
)


class Constraints(NamedTuple):
    """What is known about pairs [mentions, mentions] besides the trained scores."""

    allowed: Matrix  # from 0 to 1, multiplies a score
    barrier: Matrix  # added to a score: 0, or negative

    def applied(self, scores: Matrix) -> Matrix:
        return scores * self.allowed + self.barrier


def pair_table(features: dict[str, Matrix], first: Any, second: Any) -> NDArray[np.float32]:
    """[features, pairs]"""
    flat = first * len(features["word"]) + second
    table = np.empty((len(features), len(flat)), np.float32)
    for row, matrix in zip(table, features.values(), strict=True):
        row[:] = matrix.take(flat)
    return table


def worth_scoring(features: dict[str, Matrix]) -> tuple[Any, Any]:
    """Pairs with kindred triggers, or with alike ones, or in alike contexts."""
    alike = (
        features["related"]
        | features["same_type"]
        | (features["word"] > 0.15)
        | (features["usage"] > 0.4)
        | (features["terms_near"] > 0.3)
    )
    return np.nonzero(np.triu(alike, 1))


def pair_scores(features: dict[str, Matrix], linker: Linker) -> Matrix:
    first, second = worth_scoring(features)
    scores = np.zeros(features["word"].shape, np.float32)
    scores[first, second] = scores[second, first] = linker.mentions.probabilities(
        pair_table(features, first, second)
    )
    return scores


def first_step(
    features: dict[str, Matrix], scores: Matrix, constraints: Constraints, threshold: float, labels: Any
) -> Any:
    """Only mentions that share a synset key attract each other."""
    return average_link(constraints.applied(scores * features["related"]), threshold, labels)


def cluster_table(
    features: dict[str, Matrix], scores: Matrix, members: Any
) -> tuple[Any, Any, NDArray[np.float32]]:
    """The pairs of clusters that are worth scoring, and their features [features, pairs]."""
    best = reduce_blocks(np.maximum, scores, members)
    first, second = np.nonzero(np.triu(best > _HOPELESS, 1))
    pair_of = np.full(best.shape, -1)
    pair_of[first, second] = np.arange(len(first))
    pairs = pair_of[members][:, members]  # for each pair of mentions, its pair of clusters
    rows, columns = np.nonzero(pairs >= 0)
    order = np.argsort(pairs[rows, columns], kind="stable")
    if not len(order):
        return first, second, np.zeros((0, 0), np.float32)
    # How well the other mentions of the two sentences match each other.
    mates = (features["same_sentence"] & ~np.eye(len(scores), dtype=bool)).astype(np.float32)
    mates /= np.sqrt(mates.sum(axis=1, keepdims=True).clip(min=1))
    support = mates @ scores @ mates.T
    values = pair_table(
        {"scores": scores, "support": support} | {name: features[name] for name in _CARRIED},
        rows[order],
        columns[order],
    )
    sizes = np.bincount(members)
    counts = sizes[first] * sizes[second]
    starts = np.cumsum(counts) - counts
    means, peaks = (
        np.add.reduceat(values, starts, axis=1) / counts,
        np.maximum.reduceat(values, starts, axis=1),
    )
    shape = np.log(np.sort([sizes[first], sizes[second]], axis=0).clip(max=20))
    return first, second, np.concatenate([means, peaks, np.log(means[:1] + 0.01), shape], dtype=np.float32)


def second_step(features: dict[str, Matrix], scores: Matrix, labels: Any, linker: Linker) -> Matrix:
    """Scores for pairs of mentions, which between two clusters are those of the clusters as wholes."""
    members = np.unique(labels, return_inverse=True)[1]
    first, second, table = cluster_table(features, scores, members)
    if not len(first):
        return scores
    between = mean_scores(scores, members)
    between[first, second] = between[second, first] = linker.clusters.probabilities(table)
    return np.where(members[:, None] == members, scores, between[members][:, members]).astype(np.float32)
