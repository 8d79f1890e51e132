"""The trained scorers that link articles into stories and mentions into events. They need NumPy alone."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from models.encoder.base import Tensors
from models.linking.terms import Background
from models.trained import TrainedModel


@dataclass(frozen=True)
class Scorer:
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

    def probabilities(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        return expit(self.logits(features))


@dataclass(frozen=True)
class Linker:
    background: Background
    story_weights: NDArray[np.float32]  # of each kind of term, in whether two articles report one story
    mentions: Scorer  # do two mentions of one story corefer?
    clusters: Scorer  # do two clusters of mentions?
    story_threshold: float
    first_threshold: float
    threshold: float

    def tensors(self) -> Tensors:
        scorers = {
            f"{name}.{part}": value for name in _SCORERS for part, value in vars(getattr(self, name)).items()
        }
        return scorers | {
            "story_weights": self.story_weights,
            "background.ids": self.background.ids,
            "background.shares": self.background.shares,
        }

    def settings(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in _THRESHOLDS} | {"floor": self.background.floor}


_SCORERS = ("mentions", "clusters")
_THRESHOLDS = ("story_threshold", "first_threshold", "threshold")


@cache
def load_linker(url: str | None = None) -> Linker:
    model = TrainedModel.open(url)
    tensors, settings = model.tensors("linker"), model.settings["linker"]
    scorers = {
        name: Scorer(*(tensors[f"{name}.{part}"] for part in Scorer.__annotations__)) for name in _SCORERS
    }
    background = Background(tensors["background.ids"], tensors["background.shares"], settings["floor"])
    return Linker(
        background, tensors["story_weights"], **scorers, **{name: settings[name] for name in _THRESHOLDS}
    )
