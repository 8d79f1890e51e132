import datetime

import pytest

from models.annotation.annotator import Annotator
from models.annotation.segment import tokenize
from models.annotation.settings import InferenceSettings
from models.coreference.linker import load_linker
from models.coreference.linking.story_linking import link_stories
from models.incidents.story_rows import members_of, story_rows
from models.records import Article, Document
from tests.models.incidents.making import SETTINGS, events_of


@pytest.fixture(scope="session")
def annotator():
    return Annotator(InferenceSettings())


@pytest.fixture(scope="session")
def rows_in(annotator):
    def rows_in(name, date, text, settings=SETTINGS):
        article = Article(name, datetime.date.fromisoformat(date), text)
        story = [Document(article, annotator.annotate([tokenize(article)])[0])]
        [clusters] = link_stories([story], load_linker(settings.model), settings)
        return story_rows(name, story, [m for cluster in clusters for m in members_of(cluster)], settings)

    return rows_in


@pytest.fixture(scope="session")
def reports_in(rows_in):
    """From (date, text) pairs, numbered from 0. Each is a story of its own, so only the scorer joins them."""
    return lambda *articles, settings=SETTINGS: [
        report
        for number, article in enumerate(articles)
        for report in rows_in(str(number), *article, settings).reports
    ]


@pytest.fixture(scope="session")
def events_in(reports_in):
    return lambda *articles, settings=SETTINGS: events_of(reports_in(*articles, settings=settings), settings)
