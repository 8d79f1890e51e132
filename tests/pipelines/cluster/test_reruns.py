"""A second run on the same folder: inference is paid for once, and a finished output is safe."""

import shutil

import pytest

from models.errors import UserError
from tests.pipelines.cluster.running import NEWS, manifest, rows, run, run_here, table, write_records


def test_a_finished_output_is_replaced_only_with_overwrite_and_only_when_complete(example_copy, tmp_path):
    before, old = rows(example_copy), manifest(example_copy)["files"]
    (example_copy / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="Pass --overwrite"):
        run_here(example_copy, "--workers=1")
    undated = write_records(tmp_path / "undated.jsonl", [NEWS[0] | {"date": None}])
    with pytest.raises(UserError, match="rejected"):
        run_here(example_copy, f"--input={undated}", "--overwrite", "--workers=1")
    assert rows(example_copy) == before

    few = write_records(tmp_path / "few.jsonl", NEWS[:3])
    new = run_here(example_copy, f"--input={few}", "--overwrite", "--workers=1")["files"]
    assert {str(path.relative_to(example_copy)) for path in example_copy.glob("*/*.parquet")} == set(new)
    assert len(list(example_copy.glob("state/*/*"))) == len(manifest(example_copy)["state"]["files"])
    assert set(old) & set(new) == {
        f"{name}/part-empty.parquet" for name in ("rejects", "totals", "doubtful_pairs")
    }
    assert {row["doc_id"] for row in table(example_copy, "mentions")} == {"news-01", "news-02", "news-03"}
    assert (example_copy / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("flag", "count", "rises"),
    [
        ("--window_days=1", "clusters", True),
        ("--threshold=0.99", "clusters", True),
        ("--event_classes=all", "mentions", True),
        ("--event_types=typed", "mentions", False),
    ],
)
def test_clustering_with_other_settings_runs_no_encoder(flag, count, rises, example_copy, no_encoder):
    old = manifest(example_copy)["counts"]
    new = run_here(example_copy, flag, "--overwrite", "--workers=1")["counts"]
    assert new["annotated"] == 0
    assert new[count] > old[count] if rises else 0 < new[count] < old[count]


def test_the_wordnet_method_clusters_the_same_mentions_with_no_encoder(
    example_copy, example_output, no_encoder
):
    run_here(example_copy, "--method=wordnet", "--overwrite", "--workers=1")
    ids = [
        {row["mention_id"] for row in table(output, "mentions")} for output in (example_copy, example_output)
    ]
    assert ids[0] == ids[1]
    clusters = table(example_copy, "clusters")
    assert any(row["kind"] == "popular" for row in clusters)
    assert all((row["last_date"] - row["window_start"]).days < 14 for row in clusters)


def test_new_articles_alone_are_annotated_and_unchanged_clusters_keep_their_ids(example_output, tmp_path):
    def ids_by_members():
        members = {}
        for row in table(output, "mentions"):
            members.setdefault(row["cluster_id"], set()).add((row["doc_id"], row["field"], row["start"]))
        return {frozenset(found): cluster_id for cluster_id, found in members.items()}

    output, flags = tmp_path / "out", [f"--input={tmp_path}", "--overwrite", "--workers=1"]
    write_records(tmp_path / "march.jsonl", NEWS[:35])
    run_here(output, *flags)
    old = ids_by_members()
    write_records(tmp_path / "april.jsonl", NEWS[35:])
    assert run_here(output, *flags)["counts"]["annotated"] == 5
    assert rows(output) == rows(example_output)
    new = ids_by_members()
    unchanged = old.keys() & new.keys()
    assert len(unchanged) > len(old) / 2 and all(old[members] == new[members] for members in unchanged)


@pytest.mark.parametrize("flag", ["--precision=fp32", "--attributes=markers"])
def test_annotations_by_another_model_are_not_used(flag, example_copy, capsys):
    def triggers():
        return {(row["doc_id"], row["field"], row["start"]) for row in table(example_copy, "mentions")}

    old, old_triggers = manifest(example_copy), triggers()
    new = run_here(example_copy, flag, "--overwrite", "--workers=1")
    assert new["counts"]["annotated"] == 40 and new["model"]["id"] != old["model"]["id"]
    assert f"which are not used: {old['model']['id']}" in capsys.readouterr().err
    assert len(triggers() & old_triggers) > 0.9 * len(old_triggers)

    kept = example_copy / "annotations"
    shutil.copytree(kept / old["model"]["id"], kept / new["model"]["id"], dirs_exist_ok=True)
    with pytest.raises(UserError, match=f"was made by model {old['model']['id']}"):
        run_here(example_copy, flag, "--overwrite", "--workers=1")


def test_a_damaged_annotation_file_is_named(example_copy):
    (file,) = example_copy.glob("annotations/*/*.parquet")
    whole = file.read_bytes()
    for damaged in (whole[:-100], whole[:2000] + bytes(len(whole) // 2) + whole[2000 + len(whole) // 2 :]):
        file.write_bytes(damaged)
        with pytest.raises(UserError, match=f"(?s){file.name} is damaged.*Delete it"):
            run_here(example_copy, "--overwrite", "--workers=1")


def test_torch_s_own_layers_print_nothing_as_the_command_ends(tmp_path):
    few = write_records(tmp_path / "few.jsonl", NEWS[:2])
    result = run(f"--input={few}", f"--output={tmp_path}/out", "--precision=fp32", "--workers=1")
    assert result.returncode == 0, result.stderr
    assert result.stderr.splitlines()[-1].startswith("Clustering")
