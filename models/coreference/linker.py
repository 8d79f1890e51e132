"""The trained scorers that link articles into stories and mentions into events. They need NumPy alone."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from models.annotation.encoder.pretrained import Tensors
from models.annotation.trained import TrainedModel
from models.coreference.scorers import Network, Trees
from models.coreference.stories.resemblance import STORY_FEATURES
from models.coreference.terms import Background
from models.errors import UserError

# What a new linker is trained on. `candidates_of` computes them, and a linker stores their names.
FEATURES = tuple(
    """
    same_document same_sentence same_lemma same_trigger same_stem same_synset related kinship same_type
    other_type either_typed one_plural same_class same_factuality same_tense same_before same_after
    both_phrase either_phrase both_definite either_definite both_indefinite either_indefinite both_verb
    either_verb both_reporting either_reporting both_state either_state both_future either_future both_past
    either_past same_time other_time word usage sentence left right crossed distinct_usage distinct_sentence
    least_word_gap most_word_gap least_usage_gap most_usage_gap least_article_gap most_article_gap
    terms_context terms_near terms_before terms_after terms_names terms_figures least_beside most_beside
    both_names both_figures lemmas_together lemmas_same_document lemmas_distinct_usage lemmas_terms_near
    least_lemma_count most_lemma_count least_best_match most_best_match shared_matches least_rarity
    most_rarity least_repeats most_repeats least_spread most_spread least_depth most_depth story_size
    same_side least_peer_gap most_peer_gap peer_group_gap article both_typed same_subtype terms_persons
    both_persons terms_places both_places terms_actor both_actor terms_target both_target terms_parties
    both_parties terms_site both_site
    """.split()  # noqa: SIM905
)
_HOPELESS = -2.5


@dataclass(frozen=True)
class Linker:
    background: Background
    story_scorer: NDArray[np.float32]  # a weight for each of `STORY_FEATURES`, and a bias
    story_weights: NDArray[np.float32]  # of each kind of term, in the likeness of two articles of one story
    features: tuple[str, ...]  # the scorers' inputs, in order
    network: Network
    trees: Trees
    first_threshold: float
    threshold: float

    def probabilities(self, features: NDArray[np.float32], stories: Sequence[slice]) -> NDArray[np.float32]:
        """That two mentions of one story corefer, from [features, pairs]. The two scorers count equally."""
        logits = np.concatenate(
            [self.network.logits(np.ascontiguousarray(features[:, own])) for own in stories]
        )
        hopeful = np.flatnonzero(logits > _HOPELESS)  # the trees are slower, and most pairs are clear
        logits[hopeful] = (logits[hopeful] + self.trees.logits(features[:, hopeful])) / 2
        return expit(logits)

    def tensors(self) -> Tensors:
        return {
            **{f"network.{part}": value for part, value in vars(self.network).items()},
            **{f"trees.{part}": value for part, value in vars(self.trees).items()},
            "story_weights": self.story_weights,
            "background.ids": self.background.ids,
            "background.shares": self.background.shares,
        }

    def settings(self) -> dict[str, object]:
        thresholds = {name: getattr(self, name) for name in _THRESHOLDS}
        weights = [round(weight, 3) for weight in self.story_scorer.tolist()]
        return thresholds | {
            "floor": self.background.floor,
            "features": self.features,
            "story_scorer": dict(zip(_STORY_INPUTS, weights, strict=True)),
        }


_THRESHOLDS = ("first_threshold", "threshold")
_STORY_INPUTS = (*STORY_FEATURES, "bias")


@cache
def load_linker(url: str | None = None) -> Linker:
    model = TrainedModel.open(url)
    tensors, settings = model.tensors("linker"), _migrated(model.settings["linker"])
    network = Network(*(tensors[f"network.{part}"] for part in Network.__annotations__))
    trees = Trees(*(tensors[f"trees.{part}"] for part in Trees.__annotations__))
    background = Background(tensors["background.ids"], tensors["background.shares"], settings["floor"])
    features = tuple(settings["features"])
    if unknown := [name for name in features if name not in FEATURES]:
        raise UserError(
            f"The linker in {model.folder} needs features that this release lacks: {', '.join(unknown)}. "
            "Upgrade, or train it again with pipelines.train --from_stage linker."
        )
    if len(features) != len(network.linear):
        raise UserError(
            f"The files in {model.folder} do not fit together: model.json names {len(features)} features, "
            f"and the linker has weights for {len(network.linear)}."
        )
    thresholds = (settings[name] for name in _THRESHOLDS)
    story_scorer = _story_scorer(settings["story_scorer"])
    return Linker(background, story_scorer, tensors["story_weights"], features, network, trees, *thresholds)


def _migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """Release 6b14560 stored no features and no story scorer, which weighs terms and so fits any encoder."""
    return json.loads(Path(__file__).with_name("unnamed_linker.json").read_bytes()) | settings


def _story_scorer(weights: dict[str, float]) -> NDArray[np.float32]:
    if set(weights) != set(_STORY_INPUTS):
        raise UserError(
            f"The model's story_scorer must have a weight for each of: {', '.join(_STORY_INPUTS)}. "
            "Train it again with pipelines.train --from_stage linker."
        )
    return np.array([weights[name] for name in _STORY_INPUTS], np.float32)
