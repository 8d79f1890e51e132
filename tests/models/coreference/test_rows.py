import pyarrow as pa
import pytest

from models.coreference.rows import cluster_rows
from models.records import Link
from tests.models.mentions import DAY, mention_with
from transforms.schemas import CLUSTERS, MENTIONS
from transforms.storage.parts import table_of


def link(doc_id, start=0, **fields):
    fields = {"lemma": "earthquake", "sentence": "It shook.", "report_id": doc_id} | fields
    return Link(mention_with(f"{doc_id}{start}", doc_id=doc_id, start=start, **fields), 0.5)


def test_a_row_stands_alone_whatever_the_order():
    cluster = [
        link("a", sentence="A quake hit.", places=("PORT SELWYN",), publisher="Gazette"),
        link("b", sentence="A quake\n hit Port Selwyn.", places=("Port Selwyn",), event_time="2024-03-04TMO"),
        link("c", sentence="Port Selwyn mourns.", lemma="quake", report_id="b", participants=("Lee",)),
    ]
    row, mentions = cluster_rows(cluster, 14)
    assert (row, mentions) == cluster_rows(cluster[::-1], 14)
    assert row["label"] == "earthquake: Port Selwyn, 2024-03-04"
    assert (row["event_date_basis"], row["places"], row["sources"]) == ("text", ["Port Selwyn"], ["Gazette"])
    assert (row["kind"], row["n_documents"], row["n_reports"]) == ("popular", 3, 2)
    assert row["example"] == "A quake hit Port Selwyn."
    assert pa.Table.from_pylist([row], CLUSTERS).to_pylist() == [row]
    stored = table_of(mentions, MENTIONS).to_pylist()
    for cells, (mention, confidence, *_) in zip(stored, cluster, strict=True):
        parts = mention.origin, mention.trigger, mention.attributes, mention.context, mention
        known = {name: value for part in parts for name, value in part._asdict().items()}
        known |= {"cluster_id": row["cluster_id"], "trigger": known["text"], "confidence": confidence}
        assert {n: tuple(v) if isinstance(v, list) else v for n, v in cells.items()} == {
            name: known.get(name) for name in MENTIONS.names
        }


def test_a_deal_is_labelled_by_its_parties_and_dated_by_publication():
    row, _ = cluster_rows(
        [link("a", lemma="acquire", participants=("Acme", "Borel"), event_time="2024-02-30")], 14
    )
    assert (row["label"], row["kind"]) == ("acquire: Acme, Borel", "singleton")
    assert (row["event_date"], row["event_date_basis"]) == (DAY, "publication")


@pytest.mark.parametrize(("paragraph", "kind"), [(1, "paragraph"), (2, "article")])
def test_kinds_within_an_article(paragraph, kind):
    assert cluster_rows([link("a"), link("a", 9, paragraph=paragraph)], 14)[0]["kind"] == kind


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"tense": "past"}, "happened"),
        ({"tense": "future", "modality": "other"}, "planned"),
        ({"modality": "other"}, "possible"),
        ({"tense": "future", "polarity": "negative"}, "denied"),
        ({"genericity": "generic"}, "generic"),
    ],
)
def test_status(fields, status):
    assert cluster_rows([link("a", **fields)], 14)[0]["status"] == status
