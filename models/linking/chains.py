"""The within-document coreference model of Yao et al. 2023, section 4.1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_ANTECEDENTS = 64  # mentions further apart meet when events are linked


@dataclass(frozen=True)
class ChainSettings:
    """The switches are the paper's ablations (section 6)."""

    label_counts: tuple[int, ...]  # of type, polarity, modality, genericity and tense
    width: int = 64  # the paper's l, and its hidden size
    feature_width: int = 16
    attention: bool = True
    similarities: tuple[str, ...] = ("linear", "cosine", "elementwise")
    filtering: bool = True
    margin: float = 0.0  # by which an antecedent must beat having none


class AttentionPooling(nn.Module):
    """Section 4.1.1: a learnt weighted sum of each run of rows."""

    def __init__(self, hidden: int, learnt: bool) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(hidden), requires_grad=learnt)  # zeros give the plain mean

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        segments = torch.repeat_interleave(lengths)
        odds = (values @ self.weight).clamp(-20, 20).exp()[:, None]  # [rows, 1]
        sums = values.new_zeros(len(lengths), values.shape[1]).index_add_(0, segments, odds * values)
        return sums / odds.new_zeros(len(lengths), 1).index_add_(0, segments, odds)


class SimilarityFusion(nn.Module):
    """Section 4.1.2: two vectors and their similarities, through the fusion layer."""

    def __init__(self, size: int, settings: ChainSettings) -> None:
        super().__init__()
        self.similarities = settings.similarities
        self.linear = nn.Linear(2 * size, 1)
        widths = {"linear": 1, "cosine": 1, "elementwise": size}
        inputs = 2 * size + sum(widths[name] for name in self.similarities)
        self.fusion = nn.Sequential(nn.Linear(inputs, settings.width), nn.ReLU())

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        both = torch.cat([first, second], dim=1)  # [pairs, 2 * size]
        parts = [both]
        if "linear" in self.similarities:
            parts.append(self.linear(both))
        if "cosine" in self.similarities:
            # Scaled, or this one number would be lost among the hundreds beside it.
            parts.append(first.shape[1] ** 0.5 * functional.cosine_similarity(first, second)[:, None])
        if "elementwise" in self.similarities:
            parts.append(first * second)
        return self.fusion(torch.cat(parts, dim=1))


class FeaturePairs(nn.Module):
    """One linguistic feature: its embedding, similarity fusion and filtering layer."""

    def __init__(self, labels: int, settings: ChainSettings) -> None:
        super().__init__()
        self.embedding = nn.Embedding(labels, settings.feature_width)
        self.similarity = SimilarityFusion(settings.feature_width, settings)
        filtering = nn.Sequential(nn.Linear(settings.width, settings.width), nn.ReLU())
        self.filter = filtering if settings.filtering else nn.Identity()
        self._table: Tensor | None = None

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        labels = self.embedding.weight
        table = self._table
        if table is None or self.training:  # there are few pairs of labels, so each is computed once
            table = self.filter(
                self.similarity(labels.repeat_interleave(len(labels), 0), labels.repeat(len(labels), 1))
            )
            self._table = None if self.training else table
        return table[first * len(labels) + second]


class ChainModel(nn.Module):
    def __init__(self, hidden: int, settings: ChainSettings) -> None:
        super().__init__()
        self.settings = settings
        self.to_words = AttentionPooling(hidden, settings.attention)
        self.to_triggers = AttentionPooling(hidden, settings.attention)
        self.similarity = SimilarityFusion(hidden, settings)
        self.dropout = nn.Dropout(0.2)
        self.features = nn.ModuleList(FeaturePairs(labels, settings) for labels in settings.label_counts)
        inputs = (1 + len(self.features)) * settings.width
        self.scorer = nn.Sequential(
            nn.Linear(inputs, settings.width), nn.ReLU(), nn.Linear(settings.width, 1)
        )

    def events(self, pieces: Tensor, pieces_per_word: Tensor, words_per_trigger: Tensor) -> Tensor:
        """From the states of all triggers' subwords, one vector for each trigger [mentions, hidden]."""
        return self.to_triggers(self.to_words(pieces, pieces_per_word), words_per_trigger)

    def forward(self, events: Tensor, labels: Tensor) -> Tensor:
        """Section 4.1.3. Scores [mentions, reach], where column k is the antecedent k + 1 mentions back."""
        events = self.dropout(events)
        reach = min(MAX_ANTECEDENTS, len(events) - 1)
        distances = torch.arange(1, reach + 1, device=events.device)
        later, back = (torch.arange(len(events), device=events.device)[:, None] >= distances).nonzero().T
        scores = events.new_full((len(events), reach), -torch.inf)
        for rows, columns in zip(later.split(4096), back.split(4096), strict=True):
            earlier = rows - columns - 1
            first, second = labels[rows].T, labels[earlier].T  # [features, pairs]
            parts = [self.similarity(events[rows], events[earlier])]
            parts += [feature(a, b) for feature, a, b in zip(self.features, first, second, strict=True)]
            scores[rows, columns] = self.scorer(torch.cat(parts, dim=1))[:, 0]
        return scores


def antecedents_of(scores: Tensor, standings: Sequence[object]) -> list[tuple[int, float]]:
    """Each mention's best antecedent, with its score. It has none, -1, if their standing differs."""
    none = -1, -math.inf
    if len(scores) < 2:
        return [none] * len(scores)
    best, back = (column.tolist() for column in scores.max(dim=1))
    found = [(mention - back[mention] - 1, score) for mention, score in enumerate(best)]
    return [pair if standings[pair[0]] == standings[mention] else none for mention, pair in enumerate(found)]


def chains_of(scores: Tensor, margin: float, standings: Sequence[object]) -> list[int]:
    """For each mention, the first of its chain."""
    chains = list(range(len(scores)))
    for mention, (antecedent, score) in enumerate(antecedents_of(scores, standings)):
        if score > margin:
            chains[mention] = chains[antecedent]
    return chains
