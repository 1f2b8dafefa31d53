"""Comparisons of given codes: their tables, sentences and files."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from narratives.cli import main
from narratives.comparison.outcome import Comparison
from narratives.comparison.transitions import compare_again
from narratives.study import Study, fit
from tests.narratives.comparison.trials import World, trial
from tests.released.runs import STORED

REQUESTS = {
    "two": {"by": "last"},
    "several": {"by": "level"},
    "trend": {"by": "label", "trend": True},
}


@pytest.fixture(scope="module")
def frame():
    """The group "high" moves from A to B more often than the other two."""
    rng = np.random.default_rng(0)
    made = trial(World("three", odds=8.0, n_patterns=4, n_cases=8, length=20), rng)
    frame = made.frame(made.walk(rng))
    return frame.assign(
        level=frame["label"].map({0: "low", 1: "medium", 2: "high"}),
        last=(frame["label"] == 2).astype(int),
        noise=frame["id"].map(dict(enumerate(rng.integers(2, size=len(made.lengths))))),
        text=[f"row{k}" * (k % 3 > 0) for k in range(len(frame))],
    )


@pytest.fixture(scope="module")
def study(frame):
    study = fit(frame, states="code")
    for request in REQUESTS.values():
        study.compare(**request, permutations=199, seed=3)
    return study


def test_use_is_each_groups_share_of_the_rows(study, frame):
    use = study.comparisons["last"].use.set_index("name").sort_index()
    shares = pd.crosstab(frame["code"], frame["last"], normalize="columns")
    np.testing.assert_allclose(use[["low", "high"]], shares)
    assert use.loc["B", "ci_lower_adjusted"] > 0


def test_several_groups_say_which_differ(study, frame):
    comparison = study.comparisons["level"]
    assert comparison.groups.names == ("high", "low", "medium")
    top = comparison.significant.iloc[0]
    assert (top["from_name"], top["to_name"], top["high_group"]) == ("A", "B", "high")
    after = frame.groupby("id")["code"].shift(-1)[frame["code"] == "A"].dropna()
    shares = (after == "B").groupby(frame["level"]).mean()
    np.testing.assert_allclose(top["share_" + shares.index].astype(float), shares)
    np.testing.assert_allclose(comparison.counts().sum(axis=0), study.counts())
    assert comparison.sentences["pairs"].endswith("are high and low; high and medium.")
    assert set(comparison.examples["group_name"][:6]) == {"high", top["low_group"]}


def test_a_trend_uses_every_narrative_and_gives_a_slope(study, frame):
    comparison = study.comparisons["label"]
    assert sum(comparison.groups.sizes) == frame["id"].nunique()
    top = comparison.significant.iloc[0]
    assert (top["from_name"], top["to_name"]) == ("A", "B")
    low, high = comparison.groups.numbers.groupby(comparison.groups.levels).mean()
    assert top["slope"] * (high - low) == pytest.approx(top["adjusted_difference"])
    assert top["slope"] > 0


def test_only_rows_with_text_are_quoted(study, frame):
    passages = study.comparisons["last"].examples["passage"]
    assert len(passages) >= 6
    for before, after in passages.str.findall(r"(\d+) \u2192 row(\d+)").str[0]:
        assert int(after) == int(before) + 1
    silent = fit(frame.drop(columns="text"), states="code").compare("last", permutations=99)
    assert len(silent.significant)
    assert silent.examples.empty


def test_without_a_finding_it_says_what_could_have_been_found(study, frame):
    assert study.comparisons["last"].sentences["power"] == ""
    null = fit(frame, states="code").compare("noise", permutations=199)
    assert null.sentences["power"].count("80% chance") == 2
    assert "was not found to differ" in null.sentences["order"]


@pytest.mark.parametrize("kind", REQUESTS)
def test_a_stored_comparison_is_whole_and_can_be_made_again(study, kind):
    made = study.comparisons[REQUESTS[kind]["by"]]
    stored = Comparison.from_record(json.loads(json.dumps(made.to_record())))
    assert stored.kind == kind
    for other in (stored, compare_again(study, stored)):
        assert other.summary == made.summary
        pd.testing.assert_frame_equal(other.examples, made.examples)
        for name, table in made.tables.items():
            pd.testing.assert_frame_equal(other.tables[name], table)


@pytest.mark.slow
def test_one_of_the_first_release_is_made_again_with_its_p_values():
    study = Study.load(STORED / "fit")
    for old in study.comparisons.values():
        assert list(old.tables) == ["compare"]
        new = compare_again(study, old)
        assert list(new.tables) == ["compare", "overall", "use", "motifs"]
        assert new.groups.names == old.groups.names
        np.testing.assert_allclose(new.matrix("p"), old.matrix("p"))
        np.testing.assert_allclose(new.matrix("p_adjusted"), old.matrix("p_adjusted"))


def test_a_motif_that_holds_a_differing_transition_gets_a_caution(study):
    comparison, move = study.comparisons["last"], f"{study.number('A')} {study.number('B')}"
    holds = comparison.motifs["patterns"].str.contains(move)
    found = replace(comparison, motifs=comparison.motifs.assign(p_adjusted=1.0 - holds))
    assert "wrong pattern" in " ".join(found.cautions)
    assert "wrong pattern" not in " ".join(comparison.cautions)


def test_new_names_reach_every_table(study):
    renamed = study.comparisons["level"].named([f"new {name}" for name in study.names])
    for names in (renamed.use["name"], renamed.motifs["motif"], renamed.pairs["name"]):
        assert names.str.fullmatch(r"new \w( \u2192 new \w)*").all()


def test_the_command_writes_each_table_and_leaves_none_stale(frame, tmp_path, capsys, no_figures):
    fit(frame.groupby("id").head(2), tmp_path, states="code")
    command = ["compare", str(tmp_path), "--by", "label", "--permutations", "19"]

    def stored_format():
        return json.loads((tmp_path / "comparisons.json").read_text())["format"]

    assert main([*command, "--as-groups"]) == 0
    assert "Overall, the order" in capsys.readouterr().out
    assert pd.read_csv(tmp_path / "overall-label.csv")["test"].tolist() == ["order", "use"]
    assert {"pattern", "name", "p_adjusted"} <= set(pd.read_csv(tmp_path / "use-label.csv"))
    motifs = pd.read_csv(tmp_path / "motifs-label.csv")
    assert (list(motifs)[:2], len(motifs)) == (["motif", "p_adjusted"], 0)
    assert ((tmp_path / "pairs-label.csv").exists(), stored_format()) == (True, 2)
    assert main([*command, "--low", "0", "--high", "2"]) == 0
    assert ((tmp_path / "pairs-label.csv").exists(), stored_format()) == (False, 1)
