"""A compact vector for each mention: what its trigger means, and what stands around it."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import normalize

from models.encoder.vector_parts import CONTEXTUAL_WIDTH, LEXICAL_WIDTH

_REACH = 4.0  # words, over which a neighbour's weight falls to 1/e


class Projection(nn.Module):
    """The principal axes of the two kinds of meaning."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.lexical = nn.Parameter(torch.zeros(hidden, LEXICAL_WIDTH), requires_grad=False)
        self.contextual = nn.Parameter(torch.zeros(hidden, CONTEXTUAL_WIDTH), requires_grad=False)
        self.centre = nn.Parameter(torch.zeros(hidden), requires_grad=False)

    def fit(self, lexical: Tensor, contextual: Tensor) -> None:
        self.centre.data = normalize(contextual).mean(0)
        for axes, sample in (
            (self.lexical, normalize(lexical)),
            (self.contextual, normalize(contextual) - self.centre),
        ):
            axes.data = (
                torch.linalg.eigh(sample.T @ sample).eigenvectors.flip(1)[:, : axes.shape[1]].contiguous()
            )

    def forward(self, lexical: Tensor, contextual: Tensor) -> tuple[Tensor, Tensor]:
        return normalize(lexical) @ self.lexical, (normalize(contextual) - self.centre) @ self.contextual


def mention_vectors(
    lexical: NDArray[np.float32],
    contextual: NDArray[np.float32],
    is_content: NDArray[np.bool_],
    spans: Sequence[tuple[int, int, int, int]],
) -> NDArray[np.int8]:
    """`spans` holds, as word indices, the start of each mention's sentence, its own range, and the sentence's end."""
    first, start, end, last = np.array(spans).T[:, :, None]  # each [mentions, 1]
    words = np.arange(len(lexical))
    trigger = ((start <= words) & (words < end)).astype(np.float32)  # [mentions, words]
    sentence = (first <= words) & (words < last)
    distance = np.maximum(start - words, words + 1 - end).clip(0, 60).astype(np.float32)
    near = np.exp(-distance / _REACH) * (sentence & is_content)
    narrow = lexical[:, : LEXICAL_WIDTH // 2]
    parts = [
        trigger @ lexical,
        trigger @ contextual,
        sentence.astype(np.float32) @ contextual,
        (near * (words < start)) @ narrow,
        (near * (words >= end)) @ narrow,
    ]
    units = [part / np.maximum(np.linalg.norm(part, axis=1, keepdims=True), 1e-9) for part in parts]
    return np.round(127 * np.concatenate(units, axis=1)).astype(np.int8)
