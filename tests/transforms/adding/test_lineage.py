from models.incidents.event import Event
from transforms.adding.lineage import changes_of, trace


def changes(old, new, taken=()):
    """Events are given as strings, with a letter for each mention."""
    lineage = trace(old, new, {*old, *taken}, addition=3)
    before = [Event(name, n_mentions=len(mentions), confidence=0.8) for name, mentions in old.items()]
    after = [Event(name, n_mentions=len(mentions), confidence=0.9) for name, mentions in new.items()]
    return lineage.ids, {row[1:4] for row in changes_of(lineage, before, after, 3)}


def test_an_event_keeps_its_id_when_an_earlier_report_joins_it():
    ids, rows = changes({"B": "bc", "X": "x"}, {"A": "abc", "X": "x", "N": "n"})
    assert ids == {"A": "B", "X": "X", "N": "N"}
    assert rows == {("B", "changed", None), ("N", "new", None)}


def test_the_larger_of_two_merged_events_gives_its_id():
    ids, rows = changes({"A": "a", "B": "bc", "X": "x"}, {"A": "abc"})
    assert ids == {"A": "B"}
    assert rows == {("B", "changed", None), ("A", "merged", "B"), ("X", "removed", None)}


def test_the_larger_part_of_a_split_event_keeps_its_id_and_the_other_gets_an_unused_one():
    ids, rows = changes({"A": "abc"}, {"A": "a", "B": "bc"})
    assert ids["B"] == "A" != ids["A"]
    assert rows == {("A", "changed", None), (ids["A"], "split", "A")}


def test_an_id_that_was_merged_away_is_not_used_again():
    ids, _ = changes({"B": "abc"}, {"A": "a", "B": "bc"}, taken=["A"])
    assert ids["B"] == "B" and ids["A"] not in ("A", "B")
