import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from narratives.classify import Classifier
from narratives.errors import InputError, InputWarning
from narratives.study import classify, predict
from tests.checks.ordered import QUICK, small_study

FORMAT_1 = Path(__file__).with_name("format-1")  # Never made anew: later releases must open it.


@pytest.mark.parametrize("name", ["lasso", "forest"])
def test_a_classifier_in_format_1_predicts_as_it_did_when_it_was_saved(name):
    expected = pd.read_csv(FORMAT_1 / "narratives.csv")
    assert Classifier.load(FORMAT_1 / name).features == "tfidf+lda+hmm+ihmm+length+speaker"
    found = predict(FORMAT_1 / name, FORMAT_1 / "narratives.csv")
    np.testing.assert_allclose(found["probability_high"], expected[name], atol=1e-9)


def test_the_saved_classifier_predicts_new_narratives(result, folder):
    new = small_study(np.random.default_rng(1))
    found = predict(folder, new[["id", "text"]])
    pd.testing.assert_frame_equal(found, predict(result.classifier, new))
    assert list(found["id"]) == list(new["id"])
    assert (found["level"] == new["correct"].astype(str)).mean() > 0.9
    high = found["probability"].where(found["level"] == "1", 1 - found["probability"])
    np.testing.assert_allclose(found["probability_high"], high, atol=1e-12)


def test_narratives_unlike_the_training_ones_get_a_warning_or_no_prediction(result):
    new = pd.DataFrame({"id": [*"abc"], "text": ["zebra giraffe", "red lion tiger", ""]})
    with pytest.warns(InputWarning) as caught:
        found = predict(result.classifier, new)
    assert found["level"].isna().tolist() == found["probability"].isna().tolist() == [1, 0, 1]
    said = " ".join(str(warning.message) for warning in caught)
    assert "2 of 3 narratives get no prediction" in said
    assert "80% of the words said are new" in said


def test_a_classifier_that_scored_poorly_says_so_whenever_it_is_used(study, tmp_path):
    same = study.assign(text="red arm")
    with pytest.warns(InputWarning, match="near copy"):
        classify(same, "correct", features="tfidf", classifiers="lasso", **QUICK).save(tmp_path)
    with pytest.warns(InputWarning) as caught:
        predict(tmp_path, same)
    assert "not clearly better than chance" in str(caught[0].message)
    assert "regression kept no clue" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_new_narratives_are_cut_where_the_training_ones_were(result, study, tmp_path):
    replace(result.classifier, reading={"cut_at": "finally"}).save(tmp_path)
    with pytest.warns(InputWarning, match="so these are too"):
        found = predict(tmp_path, study.assign(text=study["text"] + " finally red pink oval"))
    pd.testing.assert_frame_equal(found, predict(result.classifier, study))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record: record.update(format=99), "newer release"),
        (lambda record: record.update(classifier="os.system"), "damaged"),
        (lambda record: record.update(tokens="concepts"), "not from one run"),
        (lambda record: record["blocks"]["ihmm"]["transitions_"].pop(), "damaged"),
        (lambda record: record["blocks"]["hmm"]["emissions_"].pop(), "damaged"),
        (lambda record: record["blocks"]["tfidf"]["idf_"].pop(), "damaged"),
        (lambda record: record["model"]["left"].__setitem__(0, 0), "damaged"),
        (lambda record: record["model"]["thresholds"].pop(), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(change, message, tmp_path):
    path = shutil.copytree(FORMAT_1 / "forest", tmp_path / "copy") / "classifier.json"
    change(record := json.loads(path.read_bytes()))
    path.write_text(json.dumps(record))
    with pytest.raises(InputError, match=message):
        Classifier.load(path.parent)
