import datetime

import numpy as np
import pytest

from models.coreference.mentions import MAX_SENTENCE, MAX_VALUES, selected_mentions
from models.coreference.rows import document_row
from models.lexicon.ontology import load_ontology
from models.lexicon.ontology.loader import parse_ontology
from models.records import Annotation, Article, Document, Entity, Mention, Sentence, Time
from models.selection import ClusterSettings
from transforms.schemas import DOCUMENTS


def document(text, entities, triggers, times=()):
    """Each "|" starts a paragraph of one sentence. All triggers are in one chain."""
    sentences, start = [], 0
    for number, part in enumerate(text.split("|"), 1):
        sentences.append(Sentence("text", start, start + len(part), number))
        start += len(part) + 1

    def at(words):
        return text[: text.index(words)].count("|"), text.index(words), text.index(words) + len(words)

    attributes = "occurrence", "positive", "asserted", "specific", "past"
    annotation = Annotation(
        sentences,
        [Entity(*at(name), kind) for name, kind in entities],
        [Time(*at(words), "DATE", value) for words, value in times],
        [Mention(*at(words), lemma, "v", *attributes, 0) for words, lemma in triggers],
        np.zeros((len(triggers), 1), np.int8),
    )
    return Document(Article("a", datetime.date(2024, 3, 5), text), annotation, "original")


def event_mentions(document, ontology):
    return [mention for _, mention in selected_mentions(document, ClusterSettings(ontology=ontology))]


STORY = document(
    "Lee said Ann\n Roe was arrested in Selwyn on Monday.|Borel protested.|Nobody fled.",
    [("Lee", "PER"), ("Ann\n Roe", "PER"), ("Selwyn", "LOC"), ("Borel", "ORG")],
    [("arrested", "arrest"), ("protested", "protest"), ("fled", "flee")],
    [("Monday", "2024-03-04")],
)


def test_attributes_come_from_the_paragraph_or_else_the_article():
    first, second, third = event_mentions(STORY, load_ontology(None))
    assert (first.trigger.text, first.attributes.event_type, first.origin.report_id) == (
        "arrested",
        "arrest-jail",
        "original",
    )
    assert (first.context.participants, first.context.places, first.context.event_time) == (
        ("Ann Roe", "Lee"),
        ("Selwyn",),
        "2024-03-04",
    )
    assert (second.context.entities, second.context.timestamps, second.context.event_time) == (
        ("Borel",),
        ("2024-03-04",),
        None,
    )
    assert (third.context.entities, third.context.participants) == (("Lee", "Ann Roe", "Selwyn", "Borel"), ())
    assert third.chain_id == first.mention_id != third.mention_id


def test_a_huge_sentence_gives_a_small_mention():
    names = [f"N{number}x" for number in range(1000)]
    text = " ".join([*names[:500], "met", *names[500:]])
    (mention,) = event_mentions(
        document(text, [(n, "PER") for n in names], [("met", "meet")]), load_ontology(None)
    )
    assert len(mention.context.sentence) == MAX_SENTENCE + len("met")
    assert text[mention.context.sentence_start :].startswith(mention.context.sentence)
    assert len(mention.context.entities) == len(mention.context.participants) == MAX_VALUES
    assert mention.context.participants[:2] == ("N499x", "N500x")


EXTENDS = 'format_version = 1\nextends = "default"\n'
BOMBING, NO_TYPE, NO_HEAD = ("attack", "bombing", 0.9), ("", "", 0.9), ("", "", 0.0)


@pytest.mark.parametrize(
    ("file", "answer", "expected"),
    [
        (None, ("attack", "airstrike", 0.9), ("attack", "airstrike")),
        (None, NO_TYPE, (None, None)),
        (None, NO_HEAD, ("attack", "bombing")),
        (EXTENDS + '[classes.vote]\nlemmas = ["vote"]', BOMBING, ("attack", "bombing")),
        (EXTENDS + '[classes.flop]\nlemmas = ["bomb"]', BOMBING, ("flop", None)),
        (EXTENDS + '[classes.attack]\nlemmas = ["bomb"]', NO_TYPE, ("attack", None)),
        (EXTENDS + '[classes.attack]\nexcept_lemmas = ["bomb"]', BOMBING, (None, None)),
        ('format_version = 1\n[classes.vote]\nlemmas = ["vote"]', BOMBING, (None, None)),
    ],
)
def test_the_users_rules_come_before_the_head_and_the_defaults_after_it(file, answer, expected):
    story = document("They bombed it.", [], [("bombed", "bomb")])
    mentions = story.annotation.mentions
    mentions[0] = mentions[0]._replace(
        **dict(zip(("event_type", "subtype", "type_score"), answer, strict=True))
    )
    (mention,) = event_mentions(story, parse_ontology(file, "mine.toml") if file else load_ontology(None))
    assert (mention.attributes.event_type, mention.attributes.subtype) == expected


def test_document_row():
    row = document_row(STORY)
    assert [*row, "places", "main_event_id"] == DOCUMENTS.names
    assert row["entities"][0] == {"field": "text", "start": 0, "end": 3, "text": "Lee", "type": "PER"}
    assert (row["times"][0]["text"], row["times"][0]["value"]) == ("Monday", "2024-03-04")
