"""The trained scorers that link articles into stories and mentions into events. They need NumPy alone."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from models.encoder.base import Tensors
from models.linking.scorers import Scorer
from models.linking.terms import Background
from models.trained import TrainedModel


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
