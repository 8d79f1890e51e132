"""Text as hashed terms, and how rare a term is."""

import re
import zlib
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from models.lexicon.stopwords import STOPWORDS

_TOKEN = re.compile(r"([^\W\d_]+|\d+(?:[.,]\d+)*)")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ings?|ed|es|(?<!s)s|e)$")
_DENSE_CELLS = 150_000
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split(), start=2)}


class Terms(NamedTuple):
    ids: NDArray[np.uint32]  # odd for a figure, even for a word
    offsets: NDArray[np.int64]


@lru_cache(maxsize=16)  # each of an article's reports asks for them
def terms_of(text: str) -> Terms:
    """The content words and figures, in order."""
    pieces = _TOKEN.split(text)  # tokens, and what lies round them, in turn
    ids = np.fromiter(map(term_id, pieces[1::2]), np.uint32)
    offsets = np.fromiter(map(len, pieces), np.int64).cumsum()[:-1:2]
    kept = ids.nonzero()
    return Terms(ids[kept], offsets[kept])


@lru_cache(maxsize=1 << 16)
def term_id(token: str) -> int:
    """Zero for a function word."""
    word = token.lower()
    word = _NUMBERS.get(word, word)
    if word[0].isdigit():
        return zlib.crc32(word.replace(",", "").encode()) | 1
    return 0 if word in STOPWORDS or len(word) == 1 else zlib.crc32(_SUFFIX.sub("", word[:40]).encode()) & ~1


class Background(NamedTuple):
    """The share of the training articles that have each common term."""

    ids: NDArray[np.uint32]  # sorted
    shares: NDArray[np.float32]
    floor: float

    def share(self, ids: NDArray[np.uint32]) -> NDArray[np.float32]:
        places = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[places] == ids, self.shares[places], np.float32(self.floor))


def cosines(owners: Any, columns: Any, weights: Any, shape: tuple[int, int]) -> NDArray[np.float32]:
    """Between the rows of the matrix that has `weights` at (`owners`, `columns`)."""
    if shape[0] * shape[1] <= _DENSE_CELLS:  # most stories are small, and sparse matrices are slow to set up
        rows = (
            np.bincount(owners * shape[1] + columns, weights, shape[0] * shape[1])
            .reshape(shape)
            .astype(np.float32)
        )
        products = rows @ rows.T
    else:
        rows = sparse.csr_array((weights.astype(np.float32), (owners, columns)), shape)
        rows.eliminate_zeros()
        products = (rows @ rows.T).toarray()
    norms = np.sqrt(products.diagonal()) + np.float32(1e-6)
    return products / norms / norms[:, None]
