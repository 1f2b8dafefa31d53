import re
from itertools import pairwise

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.errors import Notice
from narratives.results import exports, workbook
from narratives.results.spss import variable_names, write_sav
from narratives.study import compare, fit

SEQUENCES = {"007": "aab_ba", "=1+1": "bcca", "one": "c"}
LABELS = {"Age (years)": 40, "with": "=A1", "2nd": "é" * 400, "move_0_0": 1.5, "n_moves": None}


@pytest.fixture(scope="module")
def study():
    rows = [(id, code.strip("_")) for id, codes in SEQUENCES.items() for code in codes]
    table = pd.DataFrame(rows, columns=["id", "code"]).assign(**LABELS)
    return fit(table, states="code", uncoded="skip")


def test_a_narratives_row_has_its_labels_shares_and_counts(study):
    table = exports.per_narrative(study).table.set_index("id")
    assert study.names == ["a", "b", "c"]
    first = table.loc["007", ["move_0_0_label", "pattern_0", "n_moves", "move_0_1", "move_1_1"]]
    assert first.tolist() == [1.5, 0.6, 3, 1, 0]
    assert table.filter(regex=r"^move_\d_\d$").sum().tolist() == study.transitions["count"].tolist()


def test_in_a_table_that_is_too_large_the_rarest_moves_are_summed(study, monkeypatch):
    monkeypatch.setattr(exports, "_MOST_MOVES", 2)
    with pytest.warns(Notice, match="2 commonest of 9"):
        table = exports.per_narrative(study).table
    assert table.filter(regex=r"^move_\d_\d$|other").sum(axis=1).tolist() == [3, 3, 0]


def test_a_gap_in_the_wide_sequences_keeps_its_neighbours_apart(study):
    rows = exports.wide_sequences(study).set_index("id")
    assert {
        id: "".join(c or "_" for c in row).strip("_") for id, row in rows.iterrows()
    } == SEQUENCES
    moves = [a + b for _, row in rows.iterrows() for a, b in pairwise(row) if a and b]
    assert len(moves) == study.counts().sum()


def test_spss_gets_valid_names_with_the_patterns_in_their_labels(study, tmp_path):
    write_sav(*exports.per_narrative(study), tmp_path / "t.sav")
    table, about = pyreadstat.read_sav(tmp_path / "t.sav")
    labels = about.column_names_to_labels
    assert (labels["age_years"], labels["move_0_1"]) == ("age (years)", "Moves: a -> b")
    assert table["id"].tolist() == list(SEQUENCES)
    assert table.loc[0, ["v_with", "v_2nd", "move_0_1"]].tolist() == ["=A1", "é" * 400, 1]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text(max_size=70) | st.sampled_from(["ID", "id ", "to", "x" * 90]), max_size=8))
def test_any_columns_get_names_that_spss_allows(columns):
    names = variable_names([*columns, "id"], ["id"])
    assert len({name.lower() for name in names}) == len(columns) + 1
    assert all(re.fullmatch(r"(?!to$)[A-Za-z]\w{0,63}", name, re.ASCII) for name in names)


def test_text_stays_text_in_the_workbook_and_its_limits_are_stated(tmp_path, monkeypatch):
    texts = ["=1+1", "007", "http://a.example", "<r><b>&</b></r>", "{=A1}", "\ud800", "x" * 40_000]
    tables = {
        "compare-a/b: a label with a very long name.csv": pd.DataFrame(
            {"=B1": texts}, dtype=object
        ),
        "compare-A/B: a label with a very long name 2.csv": pd.DataFrame(
            {"n": [np.inf, np.nan, 2]}
        ),
        "bell.csv": pd.DataFrame({"text": ["a\x07b"]}),
        "tokens.csv": pd.DataFrame({"n": range(100)}),
    }
    monkeypatch.setattr(workbook, "MOST_CELLS", 50)
    workbook.write_workbook(tables, tmp_path / "t.xlsx")
    contents, first, second, _ = openpyxl.load_workbook(tmp_path / "t.xlsx").worksheets
    assert [cell.value for cell in first["A"]] == ["=B1", *texts[:5], "?", "x" * 32_767]
    assert {cell.data_type for cell in first["A"]} == {"s"}
    assert [cell.value for cell in second["A"]] == ["n", "inf", None, 2]
    notes = [cell.value for cell in contents["D"]]
    assert notes[1].startswith("1 cells are cut")
    assert notes[4] == "Left out, as it is too large. Open tokens.csv."


def test_the_workbook_has_every_table_and_follows_a_comparison(tmp_path, no_figures):
    rng = np.random.default_rng(0)
    ids = np.arange(200) // 10
    table = pd.DataFrame({"id": ids, "code": rng.choice(list("abc"), 200), "odd": ids % 2})
    study = fit(table, tmp_path, states="code")
    study.save(tmp_path)
    compare(tmp_path, "odd", permutations=19)
    sheets = pd.read_excel(tmp_path / "all-tables.xlsx", sheet_name=None)
    assert {f"{name}.csv" for name in sheets} - {"contents.csv"} == {
        path.name for path in tmp_path.glob("*.csv")
    }
    written = pd.read_csv(tmp_path / "compare-odd.csv")
    assert sheets["compare-odd"]["low"].tolist() == pytest.approx(written["low"].tolist())
    assert not (tmp_path / "previous").exists()
