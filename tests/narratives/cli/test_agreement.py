import io

import numpy as np
import pandas as pd
import pytest

from narratives import study
from narratives.cli import main
from narratives.errors import InputWarning

STUDY = """case,text,diagnosis,sure
007,"BCC, pearly.",basal cell carcinoma,90
007,"Pearly, basal cell carcinoma.",,80
<b>,"Psoriasis, plaque.",psoriasis,60
<b>,"Eczema, plaque.",,50
c,"Papule. Not melanoma.",melanoma,20
c,"Wart.",,10
d,"Acne.",acne,99
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "study.csv").write_text(STUDY)
    return tmp_path / "study.csv"


@pytest.fixture
def run(source, capsys):
    def run(*options, status=0):
        assert main(["agreement", str(source), *map(str, options)]) == status
        out, err = capsys.readouterr()
        return (pd.read_csv(io.StringIO(out), dtype={"case": str}) if out else None), err

    return run


def test_each_case_gets_its_consensus_and_a_lone_narrative_none(run):
    table, _ = run()
    assert list(table) == ["case", "narratives", "consensus"]
    assert table["case"].tolist() == ["007", "<b>", "c", "d"]
    np.testing.assert_allclose(table["consensus"], [1, 0.5, 0, np.nan])
    np.testing.assert_allclose(run("--per-vocabulary")[0]["consensus"], [0.5, 0.5 / 3, 0, np.nan])


def test_a_table_of_relatedness_gives_the_top_scores(run, tmp_path):
    pairs = "first,second,relatedness\neczema,psoriasis,0.6\nplaque,psoriasis,0.2\nwart,melanoma,.1"
    (tmp_path / "pairs.csv").write_text(pairs)
    table, err = run("--target", "diagnosis", "--relatedness", tmp_path / "pairs.csv")
    assert list(table)[3:] == ["top_1", "top_3", "top_5", "top_10", "target"]
    np.testing.assert_allclose(table["top_1"], [np.nan, 0.8, 0.05, np.nan])
    np.testing.assert_allclose(table["top_3"], [np.nan, 0.5, 0.05, np.nan])
    assert "give their cases no scores: basal cell carcinoma, acne" in err


def test_with_words_a_target_is_still_matched_whole_and_not_where_it_is_denied(run):
    words, concepts = (
        run("--target", "diagnosis", "--tokens", t)[0] for t in ("words", "concepts")
    )
    assert words["top_1"][0] == pytest.approx(1)
    pd.testing.assert_frame_equal(words.filter(like="top_"), concepts.filter(like="top_"))
    assert words["consensus"][0] < concepts["consensus"][0]


def test_with_words_the_report_says_that_its_matrices_rest_on_few_concepts(source, run, tmp_path):
    source.write_text("case,text\na,Tax returns\na,Tax forms\n")
    table, err = run("--tokens", "words", "--out", tmp_path / "out")
    assert table["consensus"].tolist() == [0.5]
    assert "use --tokens words" not in err
    assert "covers only 0%" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_against_gives_both_coefficients_and_the_report_draws_the_extreme_cases(run, tmp_path):
    table, err = run("--against", "sure", "--out", out := tmp_path / "out")
    assert table["mean_sure"].tolist() == [85, 55, 15, 99]
    assert "3 cases: Spearman 1.000 (p = 0.33), Kendall 1.000 (p = 0.33)" in err
    assert pd.read_csv(out / "correlations.csv")["kendall"].tolist() == [pytest.approx(1)]
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "matrix of case 007" in page
    assert "matrix of case c" in page
    assert "<b>" not in page


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
def test_a_cases_matrix_starts_with_its_target_and_leaves_out_what_is_denied(source):
    found = study.agreement(source, target="diagnosis")
    matrix = found.relatedness_matrix("c")
    assert list(matrix.index) == list(matrix) == ["melanoma", "papule", "wart"]
    assert np.diag(matrix).tolist() == [1, 1, 1]
    rows = found.plot_relatedness("c").axes[0].get_yticklabels()
    assert [row.get_text() for row in rows] == ["melanoma (0)", "papule (1)", "wart (1)"]


def test_top_scores_that_rest_on_few_related_concepts_are_warned_of():
    text = "Psoriasis. Elbow. Male. Biopsy. Possibly. Scalp. Pink."
    frame = pd.DataFrame({"case": "a", "text": [text] * 2, "diagnosis": "psoriasis"})
    with pytest.warns(InputWarning) as caught:
        study.agreement(frame, target="diagnosis")
    assert any("five concepts or fewer" in str(one.message) for one in caught)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--against", "diagnosis"], "holds text"),
        (["--target", "sure"], "must name a column of concepts"),
        (["--case", "c"], "Name it with --out"),
        (["--case", "7", "--out", "out"], "There is no case '7'"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(run, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, err = run(*options, status=2)
    assert table is None
    assert message in err
    assert not (tmp_path / "out").exists()
