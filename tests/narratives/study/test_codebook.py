import io
import json

import numpy as np
import pandas as pd
import pytest

from narratives import InputError
from narratives.classify import Classifier
from narratives.cli import main
from narratives.study import Study, classify, fit
from tests.narratives import studies

pytestmark = pytest.mark.usefixtures("no_figures")


def edited(study, names=(), left_out=()):
    book = study.codebook
    book["name"] = [dict(names).get(k, name) for k, name in enumerate(book["name"])]
    book.loc[list(left_out), "keep"] = "no"
    return book


def coded(*sequences):
    rows = [(n, code) for n, codes in enumerate(sequences) for code in codes]
    return fit(pd.DataFrame(rows, columns=["id", "code"]), states="code")


def test_merged_patterns_have_the_sums_of_their_parts():
    study = studies.small()
    merged = study.with_codebook(edited(study, {1: "Both", 2: " both"}))
    assert len(merged.names) == len(study.names) - 1
    both, first = merged.number("Both"), merged.number(study.names[0])
    assert merged.counts()[first, both] == pytest.approx(study.counts()[0, 1:3].sum())
    assert merged.counts()[both, both] == pytest.approx(study.counts()[1:3, 1:3].sum())
    assert merged.patterns["share"][both] == pytest.approx(study.patterns["share"][1:3].sum())
    assert merged.patterns["share"].is_monotonic_decreasing
    assert (merged.tokens["pattern"] == both).equals(study.tokens["pattern"].isin([1, 2]))
    assert (merged.tokens["probability"] >= study.tokens["probability"] - 1e-9).all()
    assert merged.model is study.model


def test_a_pattern_that_is_left_out_changes_no_count_between_the_others():
    study = studies.small()
    rest = study.with_codebook(edited(study, left_out=[0]))
    assert rest.counts() == pytest.approx(study.counts()[1:, 1:])
    assert rest.patterns["share"].sum() + rest.assignment.leftover == pytest.approx(1)


def test_a_code_that_is_left_out_does_not_join_its_neighbours():
    study = coded("axbxa", "ab", "xx")
    rest = study.with_codebook(edited(study, left_out=[study.number("x")]))
    assert rest.names == ["a", "b"]
    assert rest.counts().tolist() == [[0, 1], [0, 0]]
    assert rest.follows.tolist() == [False, False, False, False, True]


def test_patterns_that_only_share_a_name_are_not_merged_by_their_own_codebook():
    study = coded("aabc").rename({1: "same", 2: "Same"})
    assert len(study.with_codebook(study.codebook).names) == 3


def test_a_folder_follows_its_codebook_and_goes_back(tmp_path, capsys):
    study, out, book = studies.small(), tmp_path / "fit", tmp_path / "book.csv"
    study.compare("correct", permutations=99)
    study.save(out)
    before = {path.name: path.read_bytes() for path in out.glob("*.csv")}
    model = (out / "model.nc").read_bytes()
    assert main(["codebook", str(out)]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(table)[:3] == ["pattern", "name", "keep"]
    table.loc[[0, 1], "name"], table.loc[2, "keep"] = "=Both", "FALSE"
    book.write_text(
        "My codebook\n\n" + table[::-1].rename(columns=str.upper).to_csv(sep=";", index=False)
    )

    assert main(["codebook", str(out), "--apply", str(book)]) == 0
    n = len(study.names) - 2
    assert pd.read_csv(out / "patterns.csv")["name"].tolist()[0] == "'=Both"
    assert len(pd.read_csv(out / "compare-correct.csv")) == n * n
    assert pd.read_csv(out / "tokens.csv")["pattern"].isna().equals(study.tokens["pattern"] == 2)
    assert "=Both" in (out / "report.html").read_text()
    assert json.loads((out / "study.json").read_text())["format"] == 2
    assert Study.load(out).shown_as[:3].tolist() == [0, 0, -1]

    assert main(["codebook", str(out), "--reset"]) == 0
    assert {path.name: path.read_bytes() for path in out.glob("*.csv")} == before
    assert (out / "model.nc").read_bytes() == model
    assert json.loads((out / "study.json").read_text())["format"] == 1
    assert not (out / "previous").exists()


@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_a_classifier_has_the_features_of_the_merged_patterns(tmp_path):
    study = studies.small()
    study = study.with_codebook(edited(study, {0: "Both", 1: "Both"}, [2]))
    options = {"features": "ihmm", "classifiers": "lasso", "folds": 2, "fit_once": True, "jobs": 1}
    found = classify(study.corpus, "correct", tmp_path, patterns=study, **options)
    block = Classifier.load(tmp_path).blocks["ihmm"]
    assert block.get_feature_names_out()[0] == "share of pattern 0 (Both)"
    said = study.original.tokens.groupby("id", sort=False)["token"].agg(list).tolist()
    shares = block.transform(said)[:, 0].toarray().ravel()
    counted = study.original.narratives[["pattern_0", "pattern_1"]].sum(axis=1)
    assert np.corrcoef(shares, counted)[0, 1] > 0.9
    assert (
        Classifier.load(tmp_path)
        .predict(study.corpus)
        .equals(found.classifier.predict(study.corpus))
    )


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda book: book.drop(columns="name"), "no column 'name'"),
        (lambda book: book.drop(index=1), "no row for pattern 1.*keep to no"),
        (lambda book: book.assign(pattern=[0, 1, 7]), "no pattern '7'"),
        (lambda book: book.assign(pattern=[0, 1, 1]), "pattern 1 has a row above"),
        (lambda book: book.assign(keep="perhaps"), "keep is 'perhaps'"),
        (lambda book: book.assign(keep=False), "keeps no pattern"),
        (lambda book: book.assign(original_name=list("xyz")), "codebook of another fit"),
    ],
)
def test_a_faulty_codebook_is_refused(change, said):
    study = coded("aabc")
    with pytest.raises(InputError, match=said):
        study.with_codebook(change(study.codebook))
