"""The fitted study, its folder, and the commands that add to it."""

import csv
import io
import re
import shutil

import pandas as pd
import pytest

from narratives.cli import main
from narratives.errors import InputError
from narratives.report.figures import Drawn
from narratives.results import study_folder
from narratives.study import Study, compare
from tests.narratives import studies
from tests.narratives.studies import AWKWARD, AWKWARD_LABEL


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    studies.small().save(folder := tmp_path_factory.mktemp("fit"))
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "fit")


@pytest.fixture
def few_figures(monkeypatch):
    """Only a comparison's small figures, since drawing is most of the time that saving takes."""

    def draw(results, comparisons, _):
        found = [c for c in comparisons if len(c.significant)]
        return {f"groups-{k}": Drawn(results.plot.label(c), "") for k, c in enumerate(found)}

    monkeypatch.setattr(study_folder, "draw_all", draw)


def report(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_compare_writes_its_table_its_section_and_the_figures(folder, capsys):
    cuts = ["--by", "correctness", "--low", "0", "--high", "2"]
    assert main(["compare", str(folder), *cuts, "--figures", "svg"]) == 0
    study = Study.load(folder)
    between = (study.corpus.narratives["correctness"] == 1).sum()
    assert f"{between} fell between the cuts" in capsys.readouterr().out
    assert f"{between} fell between the cuts" in report(folder)
    texts = "rests_on", "low_group", "high_group"
    table = pd.read_csv(folder / "compare-correctness.csv", dtype=dict.fromkeys(texts, str))
    table = table.fillna({"rests_on": ""})
    pd.testing.assert_frame_equal(table, study.comparisons["correctness"].table)
    names = {path.stem for path in (folder / "figures").glob("*.svg")}
    assert names >= {"transitions", "flow", "pattern-0", "units", "compare-correctness", "traces"}
    shown = set(re.findall('<figure[^>]* data-name="([^"]*)"', report(folder)))
    assert names > shown >= {"transitions", "flow", "index", "compare-correctness"}


@pytest.mark.usefixtures("few_figures")
def test_new_names_reach_every_file_and_comparisons_are_kept(folder):
    compare(folder, "correct", permutations=99)
    compare(folder, "confidence", permutations=99)
    study = Study.load(folder)
    study.rename({0: "Findings"}).rename({"Findings": "What is seen"}).save(folder)
    again = Study.load(folder)
    assert again.names[0] == "What is seen"
    assert list(again.comparisons) == ["correct", "confidence"]
    for name in ("patterns.csv", "transitions.csv", "compare-correct.csv", "report.html"):
        assert "What is seen" in (folder / name).read_text(encoding="utf-8")


@pytest.mark.usefixtures("few_figures")
def test_nothing_stale_outlives_a_new_comparison_or_a_new_fit(folder):
    compare(folder, "correct", permutations=99, figures="pdf")
    (folder / "figures" / "mine.pdf").write_text("mine")
    compare(folder, "correctness", low=1, high=2, permutations=99)
    assert (folder / "figures" / "groups-1.pdf").read_bytes().startswith(b"%PDF")
    assert compare(folder, "correctness", low=2, high=3, permutations=99).significant.empty
    assert not (folder / "figures" / "groups-1.pdf").exists()
    assert report(folder).count("Comparison by correctness") == 1

    studies.small(1).save(folder)
    assert not list(folder.glob("compar*"))
    assert "Comparison by" not in report(folder)
    assert [path.name for path in (folder / "figures").iterdir()] == ["mine.pdf"]


@pytest.mark.usefixtures("few_figures")
def test_no_table_holds_a_formula(tmp_path):
    study = studies.awkward().rename({0: "=SUM(A1)"})
    study.compare(AWKWARD_LABEL, permutations=99)
    study.save(tmp_path)
    tables = list(tmp_path.glob("*.csv"))
    assert len(tables) >= 8
    for path in tables:
        cells = [c for row in csv.reader(io.StringIO(path.read_text("utf-8"))) for c in row]
        # A pasted passage begins with a word, and so has no sign to escape.
        assert path.name.startswith(("pasted", "overall")) or any(
            cell.startswith("'=") for cell in cells
        )
        assert not any(cell.startswith("=") for cell in cells)


def test_a_notebook_is_shown_the_patterns_as_text():
    study = studies.awkward().rename({0: AWKWARD[0]})
    for html in (study._repr_html_(), study.compare(AWKWARD_LABEL, permutations=99)._repr_html_()):
        assert "&lt;script&gt;" in html
        assert "<script" not in html
    assert study.plot.pattern(0)._repr_png_().startswith(b"\x89PNG")


def test_match_prints_a_table(saved, capsys):
    assert main(["match", str(saved), str(saved)]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["shared"].all()
    assert table["pattern_1"].equals(table["pattern_2"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare DIR --by nothing", "There is no column"),
        ("compare DIR --by correct --figures gif", "gif"),
        ("compare DIR/absent --by correct", "holds no fit"),
        ("match DIR DIR --threshold 2", "--threshold"),
        ("demo --out DIR/new --seed=-1", "--seed"),
    ],
)
def test_a_mistake_exits_2_and_changes_nothing(folder, capsys, arguments, message):
    before = sorted(folder.iterdir()), report(folder)
    assert main([word.replace("DIR", str(folder)) for word in arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert (sorted(folder.iterdir()), report(folder)) == before


@pytest.mark.usefixtures("few_figures")
def test_a_users_own_file_is_not_replaced(folder):
    (folder / "compare-correct.csv").write_text("mine")
    with pytest.raises(InputError, match="left as it is"):
        compare(folder, "correct", permutations=99)
    assert (folder / "compare-correct.csv").read_text() == "mine"


def test_damaged_comparisons_are_explained(folder):
    (folder / "comparisons.json").write_text('{"kind": "ihmm-narr')
    with pytest.raises(InputError, match="damaged"):
        Study.load(folder)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("texts", [["papule"], ["red papule", "", "hello", "scale on the arm"]])
def test_the_smallest_corpora_get_a_report(tmp_path, texts):
    source = tmp_path / "few.csv"
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(source, index=False)
    options = ["--chains=1", "--warmup=5", "--draws=1", "--figures=png"]
    assert main(["fit", str(source), "--out", str(tmp_path / "fit"), *options]) == 0
    assert "too few draws" in report(tmp_path / "fit")
    assert (tmp_path / "fit" / "figures" / "transitions.png").is_file()


@pytest.mark.slow
def test_the_demo_finds_what_was_planted(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path), "--seed", "3"]) == 0
    assert "simulated" in capsys.readouterr().out
    study = Study.load(tmp_path)
    assert study.corpus.narratives[["speaker", "case"]].nunique().tolist() == [16, 48]
    top = pd.read_csv(tmp_path / "compare-correct.csv").head(3).set_index(["from", "to"])
    row = top.loc[studies.planted(study)]
    assert row["p_adjusted"] <= 0.05
    assert row["high"] > row["low"]
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
