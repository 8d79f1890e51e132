"""The two kinds of trained scorer of pairs. Both take features [features, pairs], and need NumPy alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Network:
    """A network with one hidden layer beside a linear term. The mean of several has the same form."""

    linear: NDArray[np.float32]  # [features]
    hidden: NDArray[np.float32]  # [units, features]
    hidden_bias: NDArray[np.float32]  # [units]
    output: NDArray[np.float32]  # [units]
    bias: NDArray[np.float32]  # [1]

    def logits(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """From [features, pairs] to [pairs]."""
        logits = self.linear @ features + self.bias
        for first in range(0, features.shape[1], 4096):  # the hidden layer stays in cache
            units = self.hidden @ features[:, first : first + 4096] + self.hidden_bias[:, None]
            logits[first : first + 4096] += self.output @ np.maximum(units, 0, out=units)
        return logits


@dataclass(frozen=True)
class Trees:
    """Boosted trees that ask one question at each level, so the answers are the bits of a leaf's number."""

    asked: NDArray[np.int32]  # [trees, depth], which feature
    cuts: NDArray[np.float32]  # [trees, depth]
    leaves: NDArray[np.float32]  # [trees, 2 ** depth]

    def logits(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        trees, depth = self.asked.shape
        starts = (np.arange(trees) << depth)[:, None]
        logits = np.zeros(features.shape[1], np.float32)
        for first in range(0, len(logits), 512):
            part = features[:, first : first + 512]
            leaf = np.zeros((trees, part.shape[1]), np.uint8)
            for level in reversed(range(depth)):
                leaf += leaf + (part[self.asked[:, level]] > self.cuts[:, level, None])
            values = self.leaves.take(starts + leaf)
            # NumPy would sum a single column in another order, and so round it otherwise.
            logits[first : first + 512] = values.sum(axis=0) if leaf.shape[1] > 1 else values.cumsum()[-1]
        return logits
