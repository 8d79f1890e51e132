"""The shipped type head, on sentences that it was not trained on."""

import json

import pytest
import torch

from models.annotation.annotator import Annotator
from models.annotation.event_types import Answer, revised, trigger_views
from models.annotation.segment import segment
from models.annotation.settings import InferenceSettings
from models.annotation.trained import TrainedModel, drop_event_heads
from models.coreference.mentions import selected_mentions
from models.lexicon.ontology import load_ontology
from models.records import Document, Mention
from models.selection import ClusterSettings
from models.training.types.type_labels import invented_labels

KINDS = {
    "Insurgents [attacked] a checkpoint outside the city on Friday.": "attack",
    "The mayor [attacked] the housing policy in a radio interview.": "",
    "Her father died of a heart [attack] in 2009.": "",
    "The hunter's rifle [fired] and the bullet wounded a friend.": "attack/shooting",
    "The ministry [fired] ten inspectors for taking bribes.": "end-position",
    "The director [shot] the film on a small island.": "",
    "Mining shares were [hit] by a fall in the price of copper.": "",
    "The call options carry a [strike] price of 55 dollars.": "",
    "The firm booked [charges] against earnings of 30 mln dlrs.": "",
    "The retailer [sold] 75 mln dlrs of ten-year bonds.": "",
    "The retailer [sold] its furniture division to a rival.": "transfer-ownership",
    "Bus drivers began a [strike] over overtime pay.": "demonstrate/strike",
    "A [bombing] at a bus depot left nine people dead.": "attack/bombing",
    "Students [marched] on the ministry to demand lower fees.": "demonstrate/protest",
    "Heavy rain caused [floods] in three provinces on Monday.": "disaster/flood",
    "A goods train [derailed] near the border overnight.": "accident/rail",
    "A dengue [outbreak] has filled the island's hospitals.": "outbreak",
}
STATUSES = {
    "[Kidnappings] are a constant danger for aid workers.": ("generic", False),
    "The [kidnapping] took place on Monday near the clinic.": ("specific", False),
    "The ministers will discuss it at a [meeting] next Thursday.": ("specific", True),
    "The ministers discussed it at a [meeting] last Thursday.": ("specific", False),
}


def unmarked(marked):
    return marked.replace("[", "").replace("]", "")


@pytest.fixture
def document(tokenized):
    def document(annotator, marked):
        article = tokenized(unmarked(marked), ((marked.index("["), marked.index("]") - 1),))
        return Document(article.article, annotator.annotate([article])[0])

    return document


@pytest.mark.parametrize(("marked", "expected"), KINDS.items())
def test_kinds(annotator, document, marked, expected):
    (mention,) = document(annotator, marked).annotation.mentions
    assert (mention.event_type, mention.subtype) == expected.partition("/")[::2]
    assert mention.type_score > 0.3


@pytest.mark.parametrize(("marked", "expected"), STATUSES.items())
def test_statuses(annotator, document, marked, expected):
    (mention,) = document(annotator, marked).annotation.mentions
    assert (mention.genericity, mention.tense == "future") == expected


def test_those_sentences_are_not_training_text():
    texts = map(unmarked, KINDS | STATUSES)
    words = {tuple(text[a:b] for a, b in segment(text)[0][1]) for text in texts}
    assert words.isdisjoint(invented_labels())


def test_the_head_and_the_rules_have_the_same_kinds():
    ontology = load_ontology(None)
    rules = [rule for rules in ontology.default_rules.by_lemma.values() for rule in rules]
    ruled = {"/".join(filter(None, rule.kind)) for rule in rules}
    assert set(TrainedModel.open().settings["types"]["kinds"]) == ruled | {"none"}


def test_a_model_without_heads_is_typed_by_the_rules(document, tmp_path):
    TrainedModel.open().copy_to(tmp_path)
    drop_event_heads(tmp_path)
    (tmp_path / "types.safetensors").unlink()
    assert "types" not in json.loads((tmp_path / "model.json").read_text())
    found = document(Annotator(InferenceSettings(str(tmp_path))), "Rebels [bombed] the bridge.")
    assert found.annotation.mentions[0].type_score == 0
    assert selected_mentions(found, ClusterSettings())[0].mention.attributes.subtype == "bombing"


def test_views_stay_inside_the_sentence():
    words = torch.arange(8.0)[:, None]
    views = trigger_views(words, -words, [(2, 2, 4, 7)])  # words 2 and 3, in a sentence of words 2 to 6
    assert views.flatten().tolist() == [2.5, 0, 5, 4, -2.5, 0, -5, -4]


@pytest.mark.parametrize(
    ("pos", "tense", "answer", "expected"),
    [
        ("n", "unspecified", Answer("meet", "", 0.9, False, True), "future"),
        ("n", "future", Answer("meet", "", 0.9, False, False), "unspecified"),
        ("v", "future", Answer("meet", "", 0.9, False, False), "future"),
        ("n", "future", Answer("", "", 0.9, False, False), "future"),
    ],
)
def test_only_a_typed_noun_takes_its_tense_from_the_head(pos, tense, answer, expected):
    mention = Mention(0, 0, 4, "meet", pos, "occurrence", "positive", "asserted", "specific", tense, 0)
    assert revised(mention, answer).tense == expected
