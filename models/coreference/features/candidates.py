"""Finds the pairs of a block of mentions that could corefer, and only then computes their features."""

from collections.abc import Sequence

import numpy as np

from models.annotation.encoder.vector_parts import PARTS
from models.coreference.features.neighbourhoods import Neighbourhoods
from models.coreference.features.story_mentions import StoryMentions
from models.coreference.features.traits import kinship_of, trait_features
from models.coreference.matrices import (
    Candidates,
    Features,
    Indices,
    Matrix,
    Pairs,
    by_story,
    equal,
    extremes,
    membership,
    products,
    runs_of,
    unit_rows,
)
from models.coreference.stories.likeness import likeness, relative_likeness

_LEAST_PROMISE = 0.9  # on ECB+ a quarter of the pairs pass, with 97% of those that the scorers favour


def candidates_of(story: StoryMentions, rows: Indices, joined: Indices) -> Candidates:
    """`rows` are in order. Mentions with the same label in `joined` are candidates in any case."""
    vectors = story.vectors[rows].astype(np.float32)  # whole numbers, so sums are exact in any order
    neighbourhoods, traits = Neighbourhoods(story, rows), story.traits.take(rows)
    alike = {name: _cosines(vectors, name, name) for name in ("word", "usage", "sentence")}
    stories = runs_of(story.story[rows])
    alike["terms_near"] = neighbourhoods.cosines("near", stories)
    senses, sense = np.unique(story.sense[rows], return_inverse=True)
    kinship = kinship_of([story.senses[index] for index in senses])
    kindred = kinship["related"][sense][:, sense] | equal(traits.code("type")) & traits.flag("typed")
    pairs = Pairs.where(
        ((_promise(alike, kindred) > _LEAST_PROMISE) | equal(joined)) & equal(story.story[rows])
    )

    documents = story.document[rows]
    sentences = documents << 32 | story.sentence[rows]
    alike |= {
        f"distinct_{name}": _distinct(vectors[:, PARTS[name]], stories) for name in ("usage", "sentence")
    }
    crossed = _cosines(vectors, "left", "right")  # as in a passive
    features = {
        **{name: pairs.of(values) for name, values in alike.items()},
        **{name: pairs.of(_cosines(vectors, name, name)) for name in ("left", "right")},
        **{name: values[pairs.sides(sense)] for name, values in kinship.items()},
        "crossed": np.maximum(pairs.of(crossed), crossed[pairs.second, pairs.first]),
        "same_document": np.equal(*pairs.sides(documents)),
        "same_sentence": np.equal(*pairs.sides(sentences)),
        "story_size": (np.log(story.n_documents[rows]).clip(max=3) / 2)[pairs.first],
        **trait_features(traits, pairs),
        **neighbourhoods.features(pairs),
        **lemma_usage_features(story.lemma[rows], stories, documents, sentences, alike, pairs),
        **rival_features(stories, documents, sentences, alike, pairs),
        **_article_features(story, rows, pairs),
    }
    for name, values in story.amounts.items():
        features |= extremes(name, *pairs.sides(values[rows]))
    return Candidates(pairs, features)


def _promise(alike: dict[str, Matrix], kindred: Matrix) -> Matrix:
    """High for kindred triggers, for alike ones, and for those in alike contexts."""
    return alike["word"] + alike["usage"] + alike["terms_near"] + np.float32(0.3) * kindred


def _cosines(vectors: Matrix, ours: str, theirs: str) -> Matrix:
    cosines = vectors[:, PARTS[ours]] @ vectors[:, PARTS[theirs]].T
    cosines /= 127**2
    return cosines


def _distinct(vectors: Matrix, stories: Sequence[slice]) -> Matrix:
    """Cosines without what the whole story has in common."""
    starts, sizes = np.array([(own.start, own.stop - own.start) for own in stories]).T
    means = np.add.reduceat(vectors, starts) / sizes[:, None].astype(np.float32)
    units = unit_rows(vectors - np.float32(0.8) * means.repeat(sizes, axis=0), slack=1)
    return by_story(stories, lambda own: products(units[own]))


def _article_features(story: StoryMentions, rows: Indices, pairs: Pairs) -> Features:
    _, firsts, places = np.unique(story.document[rows], return_index=True, return_inverse=True)
    firsts, names = rows[firsts], ("same_side", "least_peer_gap", "most_peer_gap", "peer_group_gap")
    within_story = story.document[firsts] - story.first_document[firsts]
    tables = {name: np.zeros((len(firsts),) * 2, np.float32) for name in (*names, "article")}
    for own in runs_of(story.story[firsts]):
        if own.stop - own.start > 1:
            alike = story.articles[story.story[firsts[own.start]]].similarities(within_story[own])
            scores = likeness(alike, story.linker.story_weights)
            np.fill_diagonal(scores, 1)
            for name, values in (relative_likeness(scores) | {"article": scores}).items():
                tables[name][own, own] = values
    np.fill_diagonal(tables["article"], 1)
    cells = places[pairs.first] * len(firsts) + places[pairs.second]
    return {name: values.take(cells) for name, values in tables.items()}


def lemma_usage_features(
    lemmas: Indices,
    stories: Sequence[slice],
    documents: Indices,
    sentences: Indices,
    alike: dict[str, Matrix],
    pairs: Pairs,
) -> Features:
    """Two lemmas that keep sharing a sentence name two events, and two in like contexts may name one."""
    _, firsts, places, counts = np.unique(lemmas, return_index=True, return_inverse=True, return_counts=True)
    story_of_lemma = np.searchsorted([own.stop for own in stories], firsts, side="right")
    member = membership(places)
    ours, theirs = pairs.sides(places)
    our_count, their_count = counts[ours], counts[theirs]
    is_one = ours == theirs
    meetings = our_count * (their_count - is_one)

    def sharing(groups: Indices) -> Matrix:
        uses = member @ membership(np.cumsum(np.diff(groups, prepend=groups[0]) != 0)).T
        return (uses @ uses.T)[ours, theirs] - is_one * our_count

    features = {
        "lemmas_together": (sharing(sentences) / np.minimum(our_count, their_count)).clip(max=1),
        "lemmas_same_document": sharing(documents) / meetings,
    }
    for name in ("distinct_usage", "terms_near"):
        sums = np.zeros((len(member),) * 2, np.float32)
        for own, some in zip(stories, runs_of(story_of_lemma), strict=True):
            members, values = (
                np.ascontiguousarray(member[some, own]),
                np.ascontiguousarray(alike[name][own, own]),
            )
            sums[some, some] = members @ values @ members.T - np.diag(members @ values.diagonal())
        features[f"lemmas_{name}"] = sums[ours, theirs] / meetings
    return features | extremes("lemma_count", np.log(our_count), np.log(their_count))


def rival_features(
    stories: Sequence[slice], documents: Indices, sentences: Indices, alike: dict[str, Matrix], pairs: Pairs
) -> Features:
    """A mention is an unlikely match when a neighbour in its sentence or article is a better one."""
    trigger = alike["word"] + alike["usage"]
    features: Features = {}
    for name, values, groups in (
        ("word", alike["word"].copy(), sentences),
        ("usage", alike["usage"].copy(), sentences),
        ("article", (trigger + alike["sentence"]) / 3, documents),
    ):
        np.fill_diagonal(values, -1)
        is_first = np.diff(groups, prepend=-1) != 0
        best = np.maximum.reduceat(values, np.flatnonzero(is_first), axis=1)  # [mentions, groups]
        ours, theirs = pairs.sides(np.cumsum(is_first) - 1)
        own = pairs.of(values)
        features |= extremes(f"{name}_gap", best[pairs.first, theirs] - own, best[pairs.second, ours] - own)

    matches = np.maximum((trigger + alike["terms_near"]) / 3, 0)
    matches = by_story(stories, lambda own: matches[own, own])
    np.fill_diagonal(matches, 0)
    powers = np.square(np.square(matches.clip(min=1e-3)))  # smaller ones are slow to multiply
    shared = by_story(stories, lambda own: products(unit_rows(np.ascontiguousarray(powers[own, own]))))
    features |= extremes("best_match", *pairs.sides(matches.max(axis=1)))
    return features | {"shared_matches": pairs.of(shared)}
