"""Folders that the first release wrote open whole, and can be worked on. They are never edited."""

import io
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

import ihmm
from narratives.classify import Classifier
from narratives.readers import read_corpus
from narratives.study import Study
from tests.released.runs import RUNS, STORED, VALUES_FILE, printed_by, run

VALUES = json.loads(VALUES_FILE.read_text())
FITS = {"fit": "input/narratives.csv", "fit-timed": "input/timed.csv", "demo": "demo/simulated.csv"}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "copy")


def remove_tables(folder):
    """So that none of the released tables can pass for a new one."""
    for table in folder.glob("*.csv"):
        table.unlink()


def table_of(source):
    return pd.read_csv(io.StringIO(source) if isinstance(source, str) else source)


def assert_same_values(today, released):
    """In the released columns. A table in memory is compared as its file would be."""
    today = (
        table_of(today.to_csv(index=False)) if isinstance(today, pd.DataFrame) else table_of(today)
    )
    released = table_of(released)
    assert len(released)
    pd.testing.assert_frame_equal(today[released.columns], released, rtol=1e-7, atol=1e-10)


def assert_same_columns(today, released):
    """New columns may come anywhere; the released ones keep their names and their order."""
    wanted = list(table_of(released))
    assert [column for column in table_of(today) if column in wanted] == wanted


def assert_same_files_and_columns(today, released):
    for name in json.loads((released / "contents.json").read_text())["files"]:
        assert (today / name).stat().st_size, name
        if name.endswith(".csv"):
            assert_same_columns(today / name, released / name)


def assert_same_headings(printed, name, first):
    """Of the table that a command prints for people to read, whose first heading is `first`."""
    today, released = (
        re.split(r"\s{2,}", re.search(rf"^{first}  .*", text, re.MULTILINE)[0].strip())
        for text in (printed, printed_by(name).read_text())
    )
    assert [heading for heading in today if heading in released] == released


@pytest.mark.parametrize("name", FITS)
def test_a_fit_opens_with_its_stored_values(name, copy):
    folder = STORED / name
    study = Study.load(copy / name)
    for table in ("patterns", "transitions", "tokens"):
        assert_same_values(getattr(study, table), folder / f"{table}.csv")
    compared = {path.stem.removeprefix("compare-"): path for path in folder.glob("compare-*.csv")}
    assert study.comparisons.keys() == compared.keys()
    for column, path in compared.items():
        assert_same_values(study.comparisons[column].table, path)

    model = ihmm.load(copy / name / "model.nc")
    np.testing.assert_array_equal(model.trace_["log_joint"], VALUES[name]["log_joint"])
    np.testing.assert_allclose(model.score_samples(model.sequences_[:3]), VALUES[name]["scores"])

    corpus = read_corpus(STORED / FITS[name])
    pd.testing.assert_frame_equal(study.corpus.narratives, corpus.narratives)
    columns = ["id", "text", "speaker", "unit", "start", "end"]
    pd.testing.assert_frame_equal(study.corpus.segments[columns], corpus.segments[columns])
    assert study.tokenizer.tokenize(corpus)["token"].tolist() == study.tokens["token"].tolist()


def test_a_stored_comparison_keeps_its_groups_and_method(copy):
    comparison = Study.load(copy / "fit").comparisons["correct"]
    assert comparison.groups.sizes == (21, 27)
    assert (comparison.method.permutations, comparison.method.within) == (99, "cases")


def test_a_fit_gains_a_comparison_and_a_report_and_keeps_the_rest(copy):
    run("compare fit --by correctness --low 1 --high 2 --permutations 99", copy)
    assert_same_files_and_columns(copy / "fit", STORED / "fit")
    assert Study.load(copy / "fit").comparisons.keys() == {"correct", "confidence", "correctness"}
    for name in ("patterns", "compare-correct", "compare-confidence"):
        assert_same_values(copy / "fit" / f"{name}.csv", STORED / "fit" / f"{name}.csv")
    # These cuts make the same two groups as `correct` does.
    new, old = copy / "fit" / "compare-correctness.csv", STORED / "fit" / "compare-correct.csv"
    assert_same_columns(new, old)
    moves = [table_of(path).sort_values(["from", "to"])[["low", "high"]] for path in (new, old)]
    np.testing.assert_allclose(*moves)
    assert "correctness" in (copy / "fit" / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_renamed_and_timed_fit_is_saved_again_whole(copy):
    Study.load(copy / "fit-timed").save(copy / "again")
    for table in ("patterns.csv", "transitions.csv", "tokens.csv"):
        assert_same_values(copy / "again" / table, STORED / "fit-timed" / table)
    assert "Läsion, as renamed" in (copy / "again" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["fit-stopped", pytest.param("fit", marks=pytest.mark.slow)])
def test_a_fit_is_resumed_after_the_draws_that_it_had(name, copy):
    printed = run(RUNS[name].replace("--draws 20", "--draws 24") + " --resume", copy)
    trace = Study.load(copy / name).model.trace_["log_joint"].to_numpy()
    earlier = np.array(VALUES[name]["log_joint"])
    assert trace.shape == (2, 24)
    np.testing.assert_array_equal(trace[:, : earlier.shape[1]], earlier)
    assert_same_files_and_columns(copy / name, STORED / "fit-timed")
    assert_same_headings(printed, "fit", "pattern")


@pytest.mark.parametrize("name", [name for name in RUNS if name.startswith("predict-")])
def test_a_classifier_predicts_what_it_did(name, copy):
    released = printed_by(name).read_text()
    assert table_of(released)["probability_high"].nunique() > 1
    assert_same_values(run(RUNS[name], copy), released)


@pytest.mark.parametrize(
    ("name", "described"),
    [("lasso", ("lasso", "tfidf+lda+ihmm")), ("forest", ("forest", "hmm"))],
)
def test_a_classifier_is_saved_again_whole(name, described, copy):
    classifier = Classifier.load(copy / name)
    assert (classifier.name, classifier.features, classifier.target) == (*described, "scaly")
    (copy / "again").mkdir()
    classifier.save(copy / "again")
    printed = run("predict again input/new.csv", copy)
    assert_same_values(printed, printed_by(f"predict-{name}").read_text())


@pytest.mark.parametrize("name", ["match", "concepts", "unmatched"])
def test_a_command_prints_the_table_that_it_did(name, copy):
    printed, released = run(RUNS[name], copy), printed_by(name).read_text()
    assert_same_columns(printed, released)
    assert_same_values(printed, released)


@pytest.mark.slow
def test_agreement_writes_over_its_folder_what_it_did(copy):
    """With the released lexicon, since a term that is added moves every relatedness a little."""
    entries = pd.DataFrame(
        json.loads((copy / "fit" / "tokenizer.json").read_text("utf-8"))["entries"]
    )
    entries["synonyms"] = entries.pop("terms").str.join("|")
    entries["abbreviations"] = entries.pop("cased_terms").str.join("|")
    entries.to_csv(copy / "lexicon.csv", index=False)
    remove_tables(copy / "agreement")
    printed = run(RUNS["agreement"] + " --lexicon lexicon.csv", copy)
    assert_same_values(printed, printed_by("agreement").read_text())
    assert_same_files_and_columns(copy / "agreement", STORED / "agreement")
    for name in ("cases.csv", "narratives.csv", "correlations.csv"):
        assert_same_values(copy / "agreement" / name, STORED / "agreement" / name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["classify", *(n for n in RUNS if n.startswith("topics"))])
def test_a_command_writes_over_its_folder_the_files_and_columns_that_it_did(name, copy):
    remove_tables(copy / name)
    printed = run(RUNS[name], copy)
    assert_same_files_and_columns(copy / name, STORED / name)
    if name.startswith("topics"):
        assert_same_headings(printed, name, "(?:level|topic)")
        assert_same_headings(printed, name, "method")
    else:
        assert_same_headings(printed, name, "features")
