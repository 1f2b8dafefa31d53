import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from narratives.cli import main
from narratives.errors import InputError, InputWarning
from narratives.study import coders, fit, sample

pytestmark = pytest.mark.filterwarnings("ignore::narratives.InputWarning")


def noisy(seed, n=120, right=0.7):
    rng = np.random.default_rng(seed)
    truth = rng.choice(list("xyz"), n, p=[0.5, 0.3, 0.2])
    table = {c: np.where(rng.random(n) < right, truth, rng.choice(list("xyz"), n)) for c in "ABC"}
    texts = [f"{code} {code}{n}" for code, n in zip(truth, range(n), strict=True)]
    return pd.DataFrame({"id": np.arange(n) // 10, "text": texts, "truth": truth, **table})


@pytest.mark.parametrize("seed", range(3))
def test_kappa_equals_scikit_learns_overall_and_for_each_code(seed):
    table = noisy(seed)
    found = coders(table, "A,B").set_index("code")
    assert found["kappa"]["all"] == pytest.approx(cohen_kappa_score(table.A, table.B), abs=1e-6)
    for code in "xyz":
        expected = cohen_kappa_score(table["A"] == code, table["B"] == code)
        assert found["kappa"][code] == pytest.approx(expected, abs=1e-6)
    assert found["n_agreed"]["all"] == (table["A"] == table["B"]).sum()
    pairs = [cohen_kappa_score(table[a], table[b]) for a, b in combinations("ABC", 2)]
    assert coders(table, "A,B,C")["kappa"][0] == pytest.approx(np.mean(pairs), abs=1e-6)


@pytest.mark.parametrize(
    ("rows", "alpha"),
    [  # The worked examples of Krippendorff's "Computing Krippendorff's Alpha-Reliability"
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_equals_the_published_examples(rows, alpha):
    table = pd.DataFrame({f"c{n}": list(row) for n, row in enumerate(rows)}).replace(".", None)
    assert coders(table, list(table))["alpha"][0] == pytest.approx(alpha, abs=0.0005)


def test_a_codes_alpha_is_that_of_the_code_against_the_rest():
    table = noisy(0)[["A", "B", "C"]]
    two = table.where(table == "y", "rest")
    found = coders(table, "A,B,C").set_index("code")["alpha"]["y"]
    assert found == pytest.approx(coders(two, "A,B,C")["alpha"][0])


def test_intervals_resample_whole_narratives():
    table = noisy(0)
    table["B"] = table["B"].where(table["id"] < 4, table["A"])
    table.loc[table["id"] < 2, "B"] = "z"
    whole, single = (coders(each, "A,B").iloc[0] for each in (table, table[["A", "B"]]))
    assert whole["kappa_low"] < single["kappa_low"] - 0.05 < whole["kappa"] < whole["kappa_high"]


def test_spelling_titles_and_empty_cells_change_nothing(tmp_path, capsys):
    table = noisy(0)[["A", "B"]]
    typed = pd.concat([table.assign(B=" " + table["B"].str.upper()), pd.DataFrame({"A": ["x"]})])
    (tmp_path / "t.csv").write_text("Round two\n\n" + typed.to_csv(index=False, sep=";"))
    assert main(["coders", str(tmp_path / "t.csv"), "--columns", "a, B"]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(found)[:3] == ["code", "kappa", "alpha"]
    assert found["kappa"].tolist() == pytest.approx(coders(table, "A,B")["kappa"].tolist())
    with pytest.warns(InputWarning, match="only one coder"):
        coders(tmp_path / "t.csv", "a,b")


@pytest.mark.parametrize(
    ("columns", "message"),
    [("A", "takes 2 to"), ("A,D", "names 'D'"), ("A,a", "twice"), ("A,E", "'E' has no codes")],
)
def test_columns_that_cannot_be_compared_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        coders(noisy(0).assign(E=""), columns)


def test_one_code_everywhere_has_no_kappa():
    with pytest.warns(InputWarning, match="no value"):
        assert coders(pd.DataFrame({"a": ["x"] * 9, "b": "x"}), "a,b")["kappa"].isna().all()


@pytest.fixture(scope="module")
def inferred():
    table = noisy(1).assign(secret="label")
    return table, fit(table.assign(code=table["A"].where(table["id"] < 6, "")), states="code")


def test_only_inferred_rows_are_judged_against_a_fit(inferred):
    table, study = inferred
    found = coders(table, "truth", fit=study).iloc[0]
    expected = cohen_kappa_score(table["truth"][60:], study.tokens["code"][60:])
    assert (found["n_rows"], found["kappa"]) == (60, pytest.approx(expected, abs=1e-6))
    with pytest.raises(InputError, match="was given the codes of all these rows"):
        coders(table[:60], "truth", fit=study)
    with pytest.raises(InputError, match="not the fit's"):
        coders(table.assign(text="other words"), "truth", fit=study)


def test_a_blind_sheet_comes_back_in_any_order(inferred, tmp_path, no_figures):
    study = inferred[1]
    study.save(tmp_path / "fit")
    sheet = sample(tmp_path / "fit", 3, seed=1)
    assert list(sheet) == ["id", "row", "text", "code"]
    assert (sheet["code"] == "").all()
    assert len(sheet) == 30
    assert sheet["id"].astype(int).min() >= 6
    assert sheet.equals(sample(study, 3, seed=1))
    assert not sheet.equals(sample(study, 3, seed=2))
    sheet["code"] = sheet["text"].map(study.tokens.set_index("text")["code"])
    found = coders(sheet.sample(frac=0.9, random_state=0), "code", fit=tmp_path / "fit")
    assert (found["kappa"][0], found["n_rows"][0]) == (1, 27)


@pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")
def test_a_models_patterns_are_matched_to_codes_on_the_other_narratives():
    kinds = ["red scaly plaque elbow", "biopsy steroid cream tomorrow"] * 12
    table = pd.DataFrame({"id": np.arange(24) // 2, "text": [f"{k} " * 3 for k in kinds]})
    study = fit(table, tokens="words", chains=1, warmup=40, draws=10, pasted="keep")
    table = table.assign(step=["see", "plan"] * 12, own=table["id"])
    with pytest.warns(InputWarning, match="stands for the code"):
        assert coders(table, "step", fit=study)["kappa"][0] == 1
    assert coders(table, "own", fit=study)["n_agreed"][0] == 0
