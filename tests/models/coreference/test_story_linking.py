import datetime
import random

import numpy as np
import pytest

from models.coreference.agglomerate import FORBIDDEN
from models.coreference.linker import load_linker
from models.coreference.linking.constraints import barrier_of
from models.coreference.linking.story_linking import across_keys, group_key, link_stories, within_keys
from models.coreference.matrices import Pairs
from models.coreference.stories.profiles import profile_of
from models.coreference.stories.story_finder import group_into_stories
from models.lexicon.ontology import load_ontology
from models.selection import ClusterSettings
from tests.models.mentions import DAY, mention_with

FIRST = "An [earthquake] struck Port Averil on Monday and [killed] 12 people."
SECOND = "Twelve people were [killed] in Monday's [quake] in Port Averil. Police [arrested] two looters."
SCORES = np.array([[0, 0.9, 0.8], [0.9, 0, 0.2], [0.8, 0.2, 0]])


def links_of(documents, **settings):
    return link_stories([documents], load_linker(), ClusterSettings(**settings))[0]


def clusters_of(documents, **settings):
    return sorted(
        sorted(f"{link.mention.origin.doc_id}:{link.mention.trigger.text}" for link in cluster)
        for cluster in links_of(documents, **settings)
    )


def test_two_reports_share_their_events_in_either_order(report):
    documents = [report("a", FIRST), report("b", SECOND)]
    assert clusters_of(documents) == [["a:earthquake", "b:quake"], ["a:killed", "b:killed"], ["b:arrested"]]
    assert links_of(documents[::-1]) == links_of(documents)


def test_stories_that_are_linked_together_do_not_sway_each_other(report):
    texts = [
        FIRST,
        SECOND,
        "Nothing here.",
        "It [rained].",
        "Looters [robbed] a shop. The [robbery] [ended].",
    ]
    rng = random.Random(0)
    stories = [
        [report(f"{story} {n}", text) for n, text in enumerate(rng.choices(texts, k=rng.randint(1, 4)))]
        for story in range(60)
    ]
    for threshold in (None, 0.01):
        together = link_stories(stories, load_linker(), ClusterSettings(threshold=threshold))
        assert together == [links_of(story, threshold=threshold) for story in stories]
    assert sum(len(cluster) for story in together for cluster in story) > 200  # so there are several blocks


def test_a_story_of_one_mention_or_none(report):
    assert clusters_of([report("a", "Nothing here.")]) == []
    [[link]] = links_of([report("a", "It [rained]."), report("b", "Nothing here.")])
    assert (link.confidence, link.linked_to, link.near_miss) == (1.0, None, None)


def test_a_denied_event_is_not_the_real_one_at_any_threshold(report):
    documents = [report("a", "Rebels [attacked] Eskar."), report("b", "Rebels did not [attack] Eskar.")]
    assert clusters_of(documents, threshold=0.01) == [["a:attacked"], ["b:attack"]]


def test_reports_further_apart_than_the_window_do_not_meet(report):
    text = "An [earthquake] struck Port Averil and its harbour."
    documents = [report("a", text, day=1), report("b", text, day=6)]
    assert len(clusters_of(documents, window_days=5)) == 1
    assert len(clusters_of(documents, window_days=4)) == 2


def test_copies_of_a_report_are_joined_at_any_threshold(report):
    documents = [report("a", FIRST), report("b", FIRST)._replace(duplicate_of="a")]
    assert clusters_of(documents, threshold=1.0) == [
        ["a:earthquake", "b:earthquake"],
        ["a:killed", "b:killed"],
    ]


def test_a_link_names_its_partner_and_what_they_share(report):
    found = links_of([report("a", FIRST), report("b", SECOND)])
    links = {link.mention.trigger.text: link for cluster in found for link in cluster}
    quake, alone = links["quake"], links["arrested"]
    assert quake.linked_to == links["earthquake"].mention.mention_id
    assert quake.confidence == quake.link_score > 0.5
    assert quake.link_reason.startswith("related in WordNet, same story, shared names")
    assert (alone.linked_to, alone.link_score, alone.link_reason) == (None, None, None)


def test_a_match_below_the_threshold_is_a_near_miss(report):
    [first], [second] = links_of(
        [report("a", "A [fire] gutted the Eskar mill."), report("b", "Crews fought a [blaze] at the mill.")],
        threshold=1.0,
    )
    assert (first.near_miss, second.near_miss) == (second.mention.mention_id, first.mention.mention_id)
    assert round(first.confidence + first.near_miss_score, 2) == 1


def test_synonyms_share_a_key_within_a_window():
    def key(synset, days=0):
        return group_key(mention_with("m", synset=synset, date=DAY + datetime.timedelta(days)), 14)

    assert key("earthquake.n.01") == key("earthquake.n.01", days=1)
    assert len({key("earthquake.n.01"), key("earthquake.n.01", days=14), key("flood.n.01")}) == 3


def test_the_first_step_joins_only_mentions_that_share_a_key():
    assert within_keys(SCORES, 0 * SCORES, np.array([0, 1, 0]), 0.5, np.arange(3)).tolist() == [0, 1, 0]


def test_the_second_step_joins_whole_clusters_by_their_mean():
    labels = np.array([0, 1, 0])
    assert across_keys(SCORES, 0 * SCORES, 0.54, labels).tolist() == [0, 0, 0]
    assert across_keys(SCORES, 0 * SCORES, 0.56, labels).tolist() == [0, 1, 0]


def test_classes_that_may_not_corefer_are_barred():
    mentions = [mention_with(str(n), event_type=kind) for n, kind in enumerate(("attack", "marry", None))]
    pairs = Pairs.where(SCORES)
    barrier = barrier_of(mentions, pairs, pairs.of(SCORES), load_ontology(None))
    assert barrier[0, 1] <= FORBIDDEN and barrier[0, 2] == 0


@pytest.mark.parametrize(
    ("sequel", "count"),
    [
        ("A second bomb [exploded] on March 3.", 2),
        ("Another bomb [exploded] an hour later.", 2),
        ("A bomb [exploded] in Kabul on March 3.", 2),
        ("The bomb [exploded] in Kabul near a second-hand shop.", 1),
        ("The bomb [exploded] in Kabul, police [said] on March 3.", 2),  # the blast, and the saying
    ],
)
def test_a_second_bomb_is_not_the_first(report, sequel, count):
    clusters = links_of([report("a", f"A bomb [exploded] in Kabul on March 1. {sequel}")])
    assert len(clusters) == count
    chains = [{link.mention.chain_id for link in cluster} for cluster in clusters]
    assert len(set.union(*chains)) == sum(map(len, chains))


@pytest.mark.parametrize(("day", "joins"), [("March 2", True), ("March 12", False)])
def test_a_late_report_joins_the_event_whose_day_and_place_it_names(report, day, joins):
    first = "A car bomb [exploded] at the Almond Square market in Kessarine on Saturday, killing nine people."
    late = f"The Almond Square market in Kessarine has reopened. A car bomb [exploded] there on {day}."
    documents = [report("a", first, day=2), report("b", late, day=28)]
    stories = group_into_stories(list(map(profile_of, documents)), load_linker(), 14)
    assert (stories == [["a", "b"]]) == joins
    assert (clusters_of(documents) == [["a:exploded", "b:exploded"]]) == joins


def test_articles_without_a_content_word_keep_their_mentions(report):
    documents = [report("a", "[It] was."), report("b", "And [that]."), report("c", "?")]
    assert group_into_stories(list(map(profile_of, documents)), load_linker(), 14) == [["a"], ["b"], ["c"]]
    assert sum(map(len, clusters_of(documents))) == 2
