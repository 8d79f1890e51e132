"""From a value for each item to a value for their pairs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]
Indices = NDArray[np.int64]
Features = dict[str, NDArray[Any]]  # by name, a value for each of some pairs


class Pairs(NamedTuple):
    """Some pairs of items, each with its lower number first."""

    first: Indices
    second: Indices
    cells: Indices  # in a flattened matrix

    @classmethod
    def where(cls, holds: Matrix) -> "Pairs":
        cells = np.flatnonzero(holds)
        first, second = np.divmod(cells, len(holds))
        upper = first < second
        return cls(first[upper], second[upper], cells[upper])

    def of(self, matrix: Matrix) -> NDArray[Any]:
        return matrix.take(self.cells)

    def matrix(self, values: NDArray[Any], size: int) -> Matrix:
        """Symmetric, and zero for all other pairs."""
        matrix = np.zeros((size, size), np.float32)
        matrix[self.first, self.second] = matrix[self.second, self.first] = values
        return matrix

    def sides(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """From [..., items] to twice [..., pairs]."""
        return values.take(self.first, axis=-1), values.take(self.second, axis=-1)


class Candidates(NamedTuple):
    pairs: Pairs
    features: Features  # none depends on the order of a pair

    def table(self, names: tuple[str, ...]) -> NDArray[np.float32]:
        """[names, pairs]"""
        return np.array([self.features[name] for name in names], np.float32)


def extremes(name: str, ours: NDArray[Any], theirs: NDArray[Any]) -> Features:
    """Two features that do not depend on the order of a pair."""
    return {f"least_{name}": np.minimum(ours, theirs), f"most_{name}": np.maximum(ours, theirs)}


def equal(values: NDArray[Any]) -> Matrix:
    return values[:, None] == values


def codes_of(values: Iterable[Hashable]) -> list[int]:
    """Numbers the distinct values from 0."""
    codes: dict[Hashable, int] = {}
    return [codes.setdefault(value, len(codes)) for value in values]


def runs_of(groups: Indices) -> list[slice]:
    """Where each group lies, in an array that is in order."""
    cuts = np.flatnonzero(groups[1:] != groups[:-1]) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(groups)])]


def by_story(stories: Sequence[slice], square: Callable[[slice], Matrix]) -> Matrix:
    """Each story's own square, and zeros between stories.

    BLAS rounds a sum by its place in the matrix, so one product for all would let stories sway each other.
    """
    if len(stories) == 1:
        return square(stories[0])
    matrix = np.zeros((stories[-1].stop,) * 2, np.float32)
    for own in stories:
        matrix[own, own] = square(own)
    return matrix


def products(rows: Matrix) -> Matrix:
    return rows @ rows.T


def used_columns(rows: Matrix) -> Matrix:
    return rows.compress(rows.any(axis=0), axis=1)


def membership(groups: Indices) -> NDArray[np.float32]:
    """[groups, items], for groups that are numbered from 0."""
    return (np.arange(groups.max() + 1)[:, None] == groups).astype(np.float32)


def unit_rows(rows: NDArray[np.float32], slack: float = 1e-6) -> NDArray[np.float32]:
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + np.float32(slack))
