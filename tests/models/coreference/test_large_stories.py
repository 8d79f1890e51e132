"""The limits are lowered, so that a hundred reports take as many blocks as thousands would."""

import datetime
import random

import pytest

from models.annotation.segment import tokenize
from models.coreference.linker import load_linker
from models.coreference.linking import story_linking
from models.coreference.stories import story_finder
from models.coreference.stories.profiles import profile_of
from models.records import Article, Document
from models.selection import ClusterSettings
from tests.models.coreference.reworded import earthquake_reports

QUAKES = {
    "peru": (90, "Arequipa", "Moquegua", "Peru", 7.1, "Tuesday"),
    "turkey": (30, "Antalya", "Burdur", "Turkey", 6.4, "Tuesday"),
}


@pytest.fixture(scope="module")
def documents(annotator):
    articles = [
        Article(f"{name} {n}", datetime.date(2024, 3, 5 + n % 4), text, title)
        for name, facts in QUAKES.items()
        for n, (title, text) in enumerate(earthquake_reports(*facts))
    ]
    return list(map(Document, articles, annotator.annotate(list(map(tokenize, articles)))))


def clusters_of(documents):
    by_id = {document.article.doc_id: document for document in documents}
    stories = story_finder.group_into_stories(list(map(profile_of, documents)), load_linker(), 14)
    named = [[by_id[name] for name in story] for story in stories]
    return [c for own in story_linking.link_stories(named, load_linker(), ClusterSettings()) for c in own]


def test_each_earthquake_of_a_week_is_one_cluster_in_any_order(documents, monkeypatch):
    monkeypatch.setattr(story_finder, "MAX_BLOCK", 40)
    monkeypatch.setattr(story_linking, "BLOCK", 50)
    clusters = clusters_of(documents)
    articles = [
        {link.mention.origin.doc_id for link in cluster if link.mention.trigger.lemma.endswith("quake")}
        for cluster in clusters
    ]
    assert sorted(filter(None, articles), key=min) == [
        {f"{name} {n}" for n in range(facts[0])} for name, facts in QUAKES.items()
    ]
    assert clusters_of(random.Random(0).sample(documents, len(documents))) == clusters
