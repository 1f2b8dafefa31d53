import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest

from narratives.classify import Classifier, feature_set
from narratives.classify.features import with_measures
from narratives.classify.sets import SETS, chosen_sets
from narratives.cli import main
from narratives.errors import InputError, InputWarning
from narratives.study import classify, predict
from tests.checks.ordered import QUICK, small_study

LASSO = QUICK | {"features": "tfidf", "classifiers": "lasso"}


def gaze_of(study, seed=0):
    """`drift` is tiny, negative, and lower in correct narratives. `noise` is huge."""
    noise = np.random.default_rng(seed).normal(size=(2, len(study)))
    drift = 1e-4 * (noise[0] - 2 * study["correct"] - 9)
    return pd.DataFrame({"id": study["id"], "noise": 1e6 * noise[1], "drift": drift})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    study, home = small_study(np.random.default_rng(0)), tmp_path_factory.mktemp("measures")
    study.to_csv(home / "in.csv", index=False)
    gaze_of(study)[::-1].to_csv(home / "gaze.csv", index=False, sep=";", decimal=",")
    options = "--target correct --tokens words --features tfidf --classifiers lasso --folds 3"
    files = [str(home / "in.csv"), "--with", str(home / "gaze.csv"), "--out", str(home / "out")]
    assert main(["classify", *files, *options.split()]) == 0
    return home / "out"


def test_a_measure_predicts_alone_and_beside_words_whatever_its_unit_and_sign(saved):
    aucs = pd.read_csv(saved / "scores.csv", index_col="features")["auc"]
    assert list(aucs.index) == ["tfidf", "measures", "tfidf+measures"]
    assert aucs["tfidf"] < 0.7 < 0.85 < aucs[1:].min()  # At best the AUC is 0.92.
    first = pd.read_csv(saved / "ranking.csv").iloc[0]
    assert (first["kind"], first["feature"], first["weight"] < 0) == ("measure", "drift", True)
    page = (saved / "report.html").read_text(encoding="utf-8")
    assert "The measures add to the words:" in page
    assert "2 further columns (noise, drift)" in page


def test_the_other_rows_are_as_they_are_without_measures(saved, result):
    table = pd.read_csv(saved / "predictions.csv").query("features == 'tfidf'")
    np.testing.assert_allclose(table["probability_high"], result.chances("tfidf", "lasso"), 1e-5)


def test_only_a_classifier_with_measures_is_in_format_2(saved, result, folder):
    records = [json.loads((f / "classifier.json").read_bytes()) for f in (folder, saved)]
    assert [record["format"] for record in records] == [1, 2]


def test_predict_finds_the_measures_by_name_and_by_id(saved, tmp_path, capsys):
    new = small_study(np.random.default_rng(1))
    gaze = gaze_of(new, 1)
    expected = predict(saved, new, with_=gaze)
    assert (expected["level"] == new["correct"].astype(str)).mean() > 0.75
    new.to_csv(source := tmp_path / "new.csv", index=False)
    gaze.iloc[::-1, ::-1].assign(more=1).rename(columns=str.upper).to_csv(tmp_path / "gaze.csv")
    assert main(["predict", str(saved), str(source), "--with", str(tmp_path / "gaze.csv")]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(found["probability_high"], expected["probability_high"], 1e-5)

    assert main(["predict", str(saved), str(source)]) == 2
    assert "not given: noise, drift. Give --with" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"not given: drift\.") as caught:
        predict(saved, new, with_=gaze[["id", "noise"]])
    assert caught.value.parameter == "with_"


def test_a_measure_in_another_unit_is_warned_of(saved, study):
    gaze = gaze_of(study)
    with pytest.warns(InputWarning, match=r"far from those of training: drift\."):
        predict(saved, study, with_=gaze.assign(drift=gaze["drift"] * 1000))


def test_blanks_are_filled_in_but_measures_alone_predict_nothing_from_none(study):
    gaze = gaze_of(study)
    gaze.loc[0, ["noise", "drift"]] = gaze.loc[1, "noise"] = np.nan
    with pytest.warns(InputWarning, match="2 of 72 narratives lack measures"):
        found = classify(study, "correct", with_=gaze, **LASSO | {"features": "measures"})
    with pytest.warns(InputWarning) as caught:
        levels = predict(found.classifier, study, with_=gaze)["level"]
    assert list(levels.index[levels.isna()]) == [0]
    said = " ".join(str(one.message) for one in caught)
    assert "no measures: P0_C0" in said
    assert "medians of training: P1_C0" in said


def test_blanks_are_filled_and_columns_scaled_by_the_training_narratives_alone():
    measures = pd.DataFrame({"a": [1, 1, 7, np.nan, np.nan, 1000], "b": [np.nan] * 5 + [3]})
    table = with_measures(pd.DataFrame({"tokens": [["x"]] * 6}), measures)
    values = feature_set("measures").fit(table[:4]).transform(table[4:])
    training = np.array([1, 1, 7, 1])
    np.testing.assert_allclose(values[:, 0], ([1, 1000] - training.mean()) / training.std())
    assert np.isfinite(values).all()


def test_a_held_out_measure_moves_no_other_prediction_of_its_fold(study):
    gaze, options = gaze_of(study), LASSO | {"features": "measures"}
    first = classify(study, "correct", with_=gaze, **options)
    gaze.loc[0, "drift"] = 1e9
    second = classify(study, "correct", with_=gaze, **options)
    same = first.chances("measures", "lasso") == second.chances("measures", "lasso")
    assert list(same[1:]) == list(first.task.folds[1:] == first.task.folds[0])


@pytest.mark.parametrize("name", ["score", "Correct"])
def test_a_measure_that_is_the_target_is_warned_of(study, name):
    copy = -5.0 * study["correct"] if name == "score" else np.arange(len(study)) % 2
    gaze = gaze_of(study).assign(**{name: copy})
    with pytest.warns(InputWarning, match=f"label 'correct' itself, as '{name.lower()}'\\."):
        found = classify(study, "correct", with_=gaze, **LASSO | {"features": "measures"})
    assert "may be inflated" in found.classifier.cautions[-1]


def test_measures_that_a_classifier_does_not_use_are_said_to_change_nothing(result, study):
    with pytest.warns(InputWarning, match="uses no measures"):
        found = predict(result.classifier, study, with_=gaze_of(study))
    pd.testing.assert_frame_equal(found, predict(result.classifier, study))


@pytest.mark.parametrize(
    ("given", "sets"),
    [
        (None, [*SETS, "measures", "tfidf+measures", "tfidf+ihmm+measures"]),
        ("hmm,length", ["hmm", "length", "measures", "hmm+measures"]),
        ("ihmm+measures,tfidf", ["tfidf", "ihmm+measures"]),
    ],
)
def test_measures_join_the_sets_unless_one_names_them(given, sets):
    assert chosen_sets(given, measured=True) == sets


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
def test_faulty_measures_are_explained(study):
    gaze = gaze_of(study)
    for table, message in [
        (None, "Give their table with `with_`"),
        (gaze[study["correct"] == 1], "only 0 narratives whose 'correct' is 0"),
        (gaze.assign(drift=gaze["drift"].mask(gaze.index == 3, np.inf)), "column 'drift'"),
    ]:
        with pytest.raises(InputError, match=message):
            classify(study, "correct", with_=table, **LASSO | {"features": "measures"})


def test_a_saved_block_that_lost_a_measure_is_refused(saved, tmp_path):
    path = shutil.copytree(saved, tmp_path / "copy") / "classifier.json"
    record = json.loads(path.read_bytes())
    record["blocks"]["measures"]["means_"].pop()
    path.write_text(json.dumps(record))
    with pytest.raises(InputError, match="damaged"):
        Classifier.load(path.parent)
