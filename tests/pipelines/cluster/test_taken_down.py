"""A row that stands for an article which was taken down is a reject, and no fault of the input."""

import json

import pytest

from models.errors import UserError
from tests.pipelines.cluster.running import NEWS, rows, run, run_here, table, write_records

REMOVED = {"title": "[Removed]", "text": "[Removed]", "date": "1970-01-01T00:00:00Z"}


def test_a_reply_with_many_removed_rows_needs_no_flag(tmp_path):
    articles = [
        {"title": record["title"], "content": record["text"], "publishedAt": record["date"]}
        for record in (*NEWS[:3], REMOVED, REMOVED | {"text": " [deleted] "})
    ]
    (tmp_path / "reply.json").write_text(json.dumps({"status": "ok", "articles": articles}))
    result = run(f"--input={tmp_path}/reply.json", f"--output={tmp_path}/out")
    assert result.returncode == 0, result.stderr
    titles = {row["title"] for row in table(tmp_path / "out", "documents")}
    assert titles == {article["title"] for article in NEWS[:3]}
    assert sorted(row["position"] for row in table(tmp_path / "out", "rejects")) == [4, 5]
    assert "3 documents and 2 rejects.\n  2: the article was taken down\n" in result.stdout


def test_a_day_of_removed_rows_can_be_added_beside_known_articles(example_copy, tmp_path):
    before = rows(example_copy)
    source = write_records(tmp_path / "day.jsonl", [NEWS[0], REMOVED, REMOVED])
    added = run_here(example_copy, f"--input={source}", "--add", "--workers=1")
    assert added["reject_reasons"] == {"the article was taken down": 2}
    assert rows(example_copy) | {"rejects": []} == before


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([REMOVED] * 3, r"(?s)^3 of 3 records were rejected.*taken down"),
        ([*NEWS[:3], *(a | {"text": "N/A"} for a in NEWS[3:5])], r"(?s)^2 of 5 records were rejected.*N/A"),
        (
            [*[REMOVED] * 30, *NEWS[:3], NEWS[3] | {"date": "soon"}],
            r"^1 of 4 records were rejected.* 30 .*For example:\n.*'soon'.*\nMend",
        ),
    ],
    ids=["nothing else", "a missing value", "faults among removed rows"],
)
def test_what_still_stops_the_run(records, message, tmp_path, no_encoder):
    source = write_records(tmp_path / "in.jsonl", records)
    with pytest.raises(UserError, match=message):
        run_here(tmp_path / "out", f"--input={source}", "--workers=1")
