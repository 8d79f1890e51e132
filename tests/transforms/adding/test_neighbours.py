import datetime

import pytest

from models.selection import ClusterSettings
from transforms.adding.kept_stories import SCHEMA, StoryRow
from transforms.adding.neighbours import Neighbours, days_near, relinking_of
from transforms.storage.parts import table_of, write_part


def day(number):
    return datetime.date(2024, 1, 1) + datetime.timedelta(number)


def stories(**articles):
    return {name: StoryRow(name, day(n), story, profile=[]) for name, (n, story) in articles.items()}


def test_an_article_reaches_two_windows_each_way():
    week = days_near(set(map(day, range(-30, 30))), [day(3)], window_days=7)
    assert week == set(map(day, range(-14, 21)))


@pytest.mark.parametrize(
    ("method", "replaced", "linked"), [("neural", "bcdn", "bcdn"), ("wordnet", "bcden", "abcden")]
)
def test_only_the_stories_that_gain_or_lose_an_article_are_replaced(method, replaced, linked, tmp_path):
    old = stories(z=(0, "z"), a=(1, "a"), b=(1, "b"), c=(3, "b"), d=(4, "d"), e=(5, "e"))
    # The new article draws c to the story of d. At the rim, a and b lacked neighbours and went astray.
    found = old | stories(a=(1, "z"), b=(1, "z"), c=(3, "d"), n=(5, "d"))
    part = write_part(str(tmp_path), table_of(found.values(), SCHEMA))
    neighbours = Neighbours({day(3), day(4), day(5)}, old)
    relinking = relinking_of(neighbours, [part.url], ClusterSettings(method, window_days=1))
    assert ("".join(sorted(relinking.replaced)), "".join(sorted(relinking.linked))) == (replaced, linked)
    assert [relinking.replaced[name].story for name in "bc"] == ["b", "d"]
