"""What holds of every output, on seeded records of arbitrary text and dates."""

import datetime
import random
import re
from collections import Counter, defaultdict

import pytest

from tests.pipelines.cluster.running import NEWS, run_here, table, write_records

SENTENCES = [sentence for article in NEWS[:14] for sentence in re.split(r"(?<=\.)\s+", article["text"])]
ODDITIES = [
    *"\x00\x07\x1b\x1c\x85\xa0\xad\u200b\u200f\u2028\u2029\ufeff\ud83d\udc00\t\r\n\"'.-",
    *[
        "\r\n",
        "\n\n",
        "...",
        "👩‍👩‍👧",
        "ﬁre",
        "e\u0301",
        "İ",
        "ß",
        "ǅ",
        "٣",
        "²",
        "½",
        "地震",
        "[SEP]",
        "Mr.",
        "U.S.",
    ],
    *["yesterday", "last Tuesday", "February 30", "9999 years ago", "in 99999999999 days", "25:61 p.m."],
]
EDGE_DATES = ["1000-01-01", "2999-12-31", "1969-12-31", "2024-02-29"]


def arbitrary_text(rng, sentences):
    text = " ".join(rng.choices(SENTENCES, k=rng.randrange(sentences + 1)))
    for _ in range(rng.randrange(12)):
        letters = "".join(chr(rng.randrange(rng.choice([0x100, 0x3000, 0x20000]))) for _ in range(4))
        insert, place = rng.choice([letters, rng.choice(ODDITIES)]), rng.randint(0, len(text))
        text = text[:place] + rng.choice([insert, f" {insert} "]) + text[place:]
    # In JSON, two surrogates side by side are one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def arbitrary_record(rng, number):
    near = datetime.date(2024, 3, 1) + datetime.timedelta(rng.randrange(40))
    far = datetime.date(1000, 1, 1) + datetime.timedelta(rng.randrange(730_000))
    date = rng.choice([near, near, near, far, rng.choice(EDGE_DATES)])
    zone = rng.choice(["", "T23:59:59-12:00", "T00:00:00+14:00"])
    text = arbitrary_text(rng, 5)
    record = {"id": f"r{number}", "date": f"{date}{zone}", "title": arbitrary_text(rng, 1), "text": text}
    if text and rng.random() < 0.3:
        starts = rng.choices(range(len(text)), k=rng.randrange(6))
        ends = [min(len(text), start + rng.choice([1, 6, 300])) for start in starts]
        record["mentions"] = [{"start": start, "end": end} for start, end in zip(starts, ends, strict=True)]
    return record


LONG_SENTENCE = "The army marched " + "and the very tall old man " * 500 + "and rebels attacked the town"
SPECIAL = {
    "empty": "",
    "blank": " \n\n ",
    "one word": "Explosion",
    "long word": "a" * 50_000,
    "surrogate": "Rebels \ud800 attacked the town on Monday.",
    "long sentence": LONG_SENTENCE,
}
UNUSABLE = [{"id": "no text", "date": "2024-03-01"}, {"date": "2023-02-29", "text": "No such day."}, [1, 2]]


@pytest.fixture(scope="module")
def records():
    rng = random.Random(7)
    special = [
        {"id": name, "date": "2024-03-05", "title": "", "text": text} for name, text in SPECIAL.items()
    ]
    return [arbitrary_record(rng, number) for number in range(300)] + special


@pytest.fixture(scope="module")
def folder(records, tmp_path_factory):
    return write_records(tmp_path_factory.mktemp("arbitrary") / "in.jsonl", records + UNUSABLE).parent


@pytest.fixture(scope="module", params=["neural", "wordnet"])
def output(request, folder):
    flags = [f"--input={folder}/in.jsonl", f"--annotations={folder}/kept", f"--method={request.param}"]
    summary = run_here(folder / request.param, *flags, "--workers=1")
    names = ("documents", "rejects", "mentions", "clusters")
    return {name: table(folder / request.param, name) for name in names} | {"counts": summary["counts"]}


def test_every_record_is_a_document_as_given_or_a_reject(records, output):
    def stored(text):
        return re.sub("[\ud800-\udfff]", "\ufffd", text)

    assert len(output["rejects"]) == len(UNUSABLE), [row["reason"] for row in output["rejects"]]
    assert sorted(
        (d["doc_id"], str(d["date"]), d["title"], d["text"]) for d in output["documents"]
    ) == sorted((r["id"], r["date"][:10], stored(r["title"]), stored(r["text"])) for r in records)
    assert output["counts"]["records"] == len(records) + len(UNUSABLE)
    for name in ("documents", "rejects", "mentions", "clusters"):
        assert output["counts"][name] == len(output[name])


def test_offsets_count_code_points_into_the_field(output):
    documents = {row["doc_id"]: row for row in output["documents"]}
    for mention in output["mentions"]:
        document = documents[mention["doc_id"]]
        field = document[mention["field"]]
        assert field[mention["start"] : mention["end"]] == mention["trigger"] != ""
        assert field.startswith(mention["sentence"], mention["sentence_start"])
        assert mention["trigger"] in mention["sentence"] and mention["date"] == document["date"]
    spans = [(d, span) for d in documents.values() for span in d["entities"] + d["times"]]
    assert len(spans) > 300 and {m["field"] for m in output["mentions"]} == {"title", "text"}
    assert all(d[span["field"]][span["start"] : span["end"]] == span["text"] != "" for d, span in spans)


def test_every_mention_is_in_one_cluster_whose_row_describes_it(output):
    mentions, clusters = output["mentions"], output["clusters"]
    assert len({m["mention_id"] for m in mentions}) == len(mentions)
    assert len({(m["doc_id"], m["field"], m["start"], m["end"]) for m in mentions}) == len(mentions)
    members = defaultdict(list)
    for mention in mentions:
        members[mention["cluster_id"]].append(mention)
    assert sorted(members) == sorted(cluster["cluster_id"] for cluster in clusters)
    for cluster in clusters:
        found = members[cluster["cluster_id"]]
        dates = [mention["date"] for mention in found]
        assert cluster["n_mentions"] == len(found)
        assert 1 <= cluster["n_reports"] <= cluster["n_documents"] == len({m["doc_id"] for m in found})
        assert (cluster["first_date"], cluster["last_date"]) == (min(dates), max(dates))
        assert 0 <= (cluster["first_date"] - cluster["window_start"]).days < 14
        assert (cluster["kind"] == "singleton") == (len(found) == 1)
        assert (cluster["kind"] == "popular") == (cluster["n_documents"] > 1)
        assert 0 <= cluster["confidence"] <= 1
        assert {m["linked_to"] for m in found} <= {None, *(m["mention_id"] for m in found)}
    assert Counter(cluster["kind"] for cluster in clusters)["popular"] > 10


def test_exactly_the_given_mentions_are_clustered(records, output):
    given = {r["id"]: r["mentions"] for r in records if "mentions" in r}
    expected = {(doc, "text", span["start"], span["end"]) for doc, spans in given.items() for span in spans}
    found = {
        (m["doc_id"], m["field"], m["start"], m["end"]) for m in output["mentions"] if m["doc_id"] in given
    }
    assert found == expected and [] in given.values()
    assert not {m["event_class"] for m in output["mentions"] if m["doc_id"] not in given} & {
        "reporting",
        "state",
    }


def test_nothing_is_cut_off_by_a_long_sentence_or_a_lone_surrogate(output):
    found = {(m["doc_id"], m["start"]) for m in output["mentions"]}
    for name in ("long sentence", "surrogate"):
        assert (name, SPECIAL[name].index("attacked")) in found
