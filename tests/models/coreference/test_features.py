import numpy as np
import pytest

from models.coreference.features.candidates import candidates_of
from models.coreference.features.story_mentions import Selection, StoryMentions
from models.coreference.linker import FEATURES, load_linker
from models.coreference.mentions import selected_mentions
from models.selection import ClusterSettings


def candidates(documents, joined=None):
    """With no `joined`, every pair is a candidate."""
    selections = [Selection(d, selected_mentions(d, ClusterSettings())) for d in documents]
    story = StoryMentions([selections], load_linker())
    rows = np.arange(len(story.mentions))
    return candidates_of(story, rows, 0 * rows if joined is None else joined)


def by_pair(documents):
    pairs, features = candidates(documents)
    return {name: pairs.matrix(features[name], pairs.second.max() + 1) for name in FEATURES}


@pytest.fixture(scope="module")
def documents(report):
    return [
        report("a", "An [earthquake] struck Port Averil on Monday and [killed] 12 people."),
        report("b", "The [quake] in Port Averil [killed] twelve on Sunday."),
    ]


@pytest.fixture(scope="module")
def features(documents):
    return by_pair(documents)


def test_the_order_of_a_pair_does_not_matter(documents, features):
    for name, values in by_pair(documents[::-1]).items():
        assert np.isfinite(values).all(), name
        assert np.allclose(np.roll(values, 2, axis=(0, 1)), features[name], atol=1e-5), name


def test_unlike_mentions_are_pruned_before_their_features_are_made(report):
    documents = [
        report("a", "A [quake] hit Eskar. The choir [sang] hymns."),
        report("b", "The [earthquake] was strong."),
    ]
    pairs, features = candidates(documents, joined=np.arange(3))
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([0], [2])
    assert {len(values) for values in features.values()} == {1}


def test_a_day_agrees_with_its_month_and_not_with_another(report):
    times = ("on March 2", "in March", "in January")
    other_time = by_pair([report(str(n), f"The mill [closed] {time}.") for n, time in enumerate(times)])[
        "other_time"
    ]
    assert other_time[0].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("name", "holds", "fails"),
    [
        ("same_sentence", (0, 1), (0, 2)),
        ("same_lemma", (1, 3), (0, 2)),
        ("same_synset", (0, 2), (0, 3)),
        ("both_verb", (1, 3), (0, 1)),
        ("other_time", (1, 3), (0, 1)),
        ("either_indefinite", (0, 2), (2, 3)),
    ],
)
def test_values(features, name, holds, fails):
    assert features[name][holds] and not features[name][fails]
