"""Trains the linker on documents with gold mentions, and chooses its threshold on dev."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from models.coreference.features.candidates import candidates_of
from models.coreference.features.story_mentions import Selection, StoryMentions
from models.coreference.linker import FEATURES, Linker, load_linker
from models.coreference.linking.story_linking import given_clusters, link_stories
from models.coreference.matrices import codes_of
from models.coreference.mentions import selected_mentions
from models.coreference.stories.profiles import profile_of
from models.coreference.stories.story_finder import group_into_stories
from models.coreference.terms import Background, terms_of
from models.errors import UserError
from models.evaluation.scoring.coreference import coreference_scores, partition
from models.records import Document
from models.selection import ClusterSettings
from models.training.linking.labelled_pairs import LabelledPairs, joined_pairs, labelled_pairs
from models.training.linking.pair_network import fit_network
from models.training.linking.story_training import likeness_weights, train_story_scorer, true_stories
from models.training.linking.trees import fit_trees

_FIRST_THRESHOLD = 0.55
_THRESHOLDS = (0.3, 0.33, 0.36, 0.4, 0.45, 0.5)
_THINNED_SHARES = (0.5, 0.3, 0.2, 0.15, 0.1)  # most real stories have a few reports, and ECB+'s have ten
_MOST_MENTIONS = 600  # of a story, to learn from
_MOST_ARTICLES = 2000  # to learn stories from
_WINDOW_DAYS = 14


class Labelled(NamedTuple):
    document: Document  # its mentions are given, so all of them are selected
    clusters: list[str | None]  # one for each mention


def background_of(texts: Sequence[str]) -> Background:
    ids, counts = np.unique(
        np.concatenate([np.unique(terms_of(text).ids[:400]) for text in texts]), return_counts=True
    )
    common = counts >= min(3, counts.max())
    articles = max(len(texts), 300)  # a small sample must not make every term look common
    return Background(ids[common], (counts[common] / articles).astype(np.float32), 1 / articles)


def train_linker(corpus: Sequence[Labelled], background: Background, rng: random.Random) -> Linker:
    documents = [item.document for item in corpus[:_MOST_ARTICLES]]
    stories = true_stories([item.clusters for item in corpus[:_MOST_ARTICLES]])
    scorer = train_story_scorer(documents, stories, background, rng)
    if scorer is None:  # a small corpus keeps the shipped one
        scorer = load_linker().story_scorer
    weights = likeness_weights(documents, stories, background)
    untrained: Any = None  # stories and features need neither scorer of pairs
    linker = Linker(background, scorer, weights, FEATURES, untrained, untrained, _FIRST_THRESHOLD, 0.4)

    samples = [corpus, *(rng.sample(corpus, max(1, round(share * len(corpus)))) for share in _THINNED_SHARES)]
    found = (_pairs_of(story, linker) for sample in samples for story in _stories(sample, linker))
    parts = [part for part in found if part and len(part.labels)]
    if not parts:
        raise UserError(
            "The training corpus has too few coreferring mentions to train the linker. Add labelled articles."
        )
    pairs = joined_pairs(parts)
    trees = fit_trees(*pairs, count=200, depth=6, rate=0.08, seed=rng.getrandbits(32))
    return replace(linker, network=fit_network(*pairs), trees=trees)


def choose_threshold(linker: Linker, dev: Sequence[Labelled]) -> tuple[Linker, dict[float, float]]:
    """The linker with its best threshold, and CoNLL F1 at each one that was tried."""
    stories = [[item.document for item in story] for story in _stories(dev, linker)]
    gold = partition(
        (selected.mention.mention_id, cluster)
        for document, clusters in dev
        for selected, cluster in zip(selected_mentions(document, ClusterSettings()), clusters, strict=True)
    )

    def conll_f1(trial: Linker) -> float:
        clusters = (links for own in link_stories(stories, trial, ClusterSettings()) for links in own)
        predicted = [[link.mention.mention_id for link in links] for links in clusters]
        return coreference_scores(gold, predicted)["conll"].f1

    scores = {threshold: conll_f1(replace(linker, threshold=threshold)) for threshold in _THRESHOLDS}
    return replace(linker, threshold=max(scores, key=scores.__getitem__)), scores


def _stories(corpus: Sequence[Labelled], linker: Linker) -> list[list[Labelled]]:
    """As the pipeline would find them."""
    by_id = {item.document.article.doc_id: item for item in corpus}
    stories = group_into_stories([profile_of(item.document) for item in corpus], linker, _WINDOW_DAYS)
    return [[by_id[doc_id] for doc_id in story] for story in stories]


def _pairs_of(story: Sequence[Labelled], linker: Linker) -> LabelledPairs | None:
    names = [name for item in story for name in item.clusters][:_MOST_MENTIONS]
    if len(names) < 2:
        return None
    selections = [
        Selection(document, selected_mentions(document, ClusterSettings())) for document, _ in story
    ]
    mentions, rows = StoryMentions([selections], linker), np.arange(len(names))
    candidates = candidates_of(mentions, rows, given_clusters(mentions).labels(rows))
    return labelled_pairs(candidates, FEATURES, np.array(codes_of(names)))
