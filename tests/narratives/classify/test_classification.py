import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ihmm import InfiniteHMM
from narratives.classify import evaluation
from narratives.classify.sets import SETS
from narratives.errors import InputError, InputWarning
from narratives.study import classify, fit
from tests.checks.ordered import QUICK

WORDS_ONLY = QUICK | {"features": "tfidf", "classifiers": "lasso"}


@pytest.fixture
def fits(monkeypatch):
    """The training sequences of each infinite HMM that is fitted."""
    seen, original = [], InfiniteHMM.fit

    def noting(self, sequences):
        seen.append(sequences)
        return original(self, sequences)

    monkeypatch.setattr(InfiniteHMM, "fit", noting)
    return seen


def test_patterns_see_an_order_that_words_cannot(result):
    aucs = result.scores.groupby("features", sort=False)["auc"]
    assert tuple(aucs.groups) == SETS
    assert aucs.min()[["hmm", "ihmm", "tfidf+ihmm", "tfidf+lda+ihmm"]].min() > 0.9
    assert aucs.max()[["tfidf", "lda", "length", "speaker"]].max() < 0.7
    assert set(result.ranking.groupby("classifier")["kind"].first()) <= {"order", "transition"}


def test_the_scores_can_be_recomputed_from_the_predictions(result, folder):
    scores = pd.read_csv(folder / "scores.csv", index_col=["features", "classifier"])
    predictions = pd.read_csv(folder / "predictions.csv")
    assert (predictions.groupby("case")["fold"].nunique() == 1).all()
    assert len(predictions) == 16 * 72
    for row, own in predictions.groupby(["features", "classifier"]):
        auc = roc_auc_score(own["actual"], own["probability_high"])
        assert scores.loc[row, "auc"] == pytest.approx(auc, abs=1e-3)
        assert scores.loc[row, "accuracy"] == pytest.approx((own["actual"] == own["level"]).mean())


def test_patterns_are_fitted_once_a_fold_and_never_on_its_narratives(study, fits):
    study["text"] += " " + study["case"].str.lower() + "x"
    found = classify(study, "correct", features="ihmm,tfidf+ihmm", classifiers="lasso", **QUICK)
    seen = [{sequence[-1] for sequence in sequences} for sequences in fits]
    table = found.task.narratives
    assert seen == [set(table["tokens"].str[-1][table["fold"] != fold]) for fold in range(4)]


def test_a_row_depends_on_the_seed_but_not_on_the_jobs_or_the_other_rows(result, study):
    row = "tfidf+ihmm", "forest"
    options = QUICK | {"features": row[0], "classifiers": row[1], "jobs": 2}
    again, other = (classify(study, "correct", seed=seed, **options) for seed in (0, 1))
    assert (again.chances(*row) == result.chances(*row)).all()
    assert (other.chances(*row) != result.chances(*row)).any()


def test_a_cluster_gives_the_local_results(result, study):
    distributed = pytest.importorskip("distributed")
    here = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **here) as c:
        options = QUICK | {"features": "tfidf+lda+ihmm", "scheduler": c.scheduler_address}
        remote = classify(study, "correct", **options)
        assert c.workers[0].state.executed_count >= 4 * (3 + 2)
    for row in remote.scores[["features", "classifier"]].to_numpy():
        assert (remote.chances(*row) == result.chances(*row)).all()


def test_fitting_once_is_labelled_in_the_table_and_the_report(study, fits, tmp_path):
    options = WORDS_ONLY | {"features": "tfidf,ihmm"}
    found = classify(study, "correct", tmp_path, fit_once=True, **options)
    assert [len(sequences) for sequences in fits] == [len(study)]
    assert list(found.scores["patterns_fitted"]) == ["never", "once, on all narratives"]
    assert "ihmm (fitted once)" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_earlier_fit_names_the_patterns_but_takes_no_part_in_the_scores(study, result, fits):
    earlier = fit(study, **{k: v for k, v in QUICK.items() if k != "folds"})
    earlier.rename(dict(enumerate(f"kind {k}" for k in range(len(earlier.names)))))
    effort = {k: QUICK[k] for k in ("folds", "jobs", "chains", "warmup", "draws", "init_states")}
    found = classify(study, "correct", features="ihmm", patterns=earlier, **effort)
    assert len(fits) == 1 + 3
    assert found.ranking["feature"].str.count(r"pattern (\d+) \(kind \1\)").min() >= 1
    assert (found.chances("ihmm", "lasso") == result.chances("ihmm", "lasso")).all()
    for clash, message in ({"tokens": "concepts"}, "own tokens"), ({"eta": 1}, "own priors"):
        with pytest.raises(InputError, match=message):
            classify(study, "correct", patterns=earlier, **clash)
    with pytest.raises(InputError, match="knows only 0%"):
        classify(study.assign(text=study["id"] + "x"), "correct", patterns=earlier)


def test_a_number_is_cut_at_its_quartiles_and_what_is_left_out_is_counted(study):
    study["confidence"] = [*range(69), None, None, None]
    study.loc[0, "text"] = "um"
    with pytest.warns(InputWarning) as caught:
        found = classify(study, "confidence", **WORDS_ONLY)
    assert [str(warning.message).split()[0] for warning in caught] == ["3", "33", "1"]
    actual = found.predictions["actual"].value_counts().to_dict()
    assert actual == {"at most 17": 17, "at least 51": 18}


def test_folds_follow_the_speaker_on_request_with_a_warning_about_cases(study):
    options = WORDS_ONLY | {"features": "length,speaker"}
    with pytest.warns(InputWarning, match="recognising the case|baseline is left out") as caught:
        found = classify(study, "correct", group="speaker", **options)
    assert len(caught) == 2
    assert list(found.scores["features"]) == ["length"]
    assert (found.predictions.groupby("speaker")["fold"].nunique() == 1).all()


def test_without_cases_each_narrative_stands_alone_with_a_warning_unless_that_was_asked(study):
    study = study.rename(columns={"case": "image"})
    with pytest.warns(InputWarning, match="`case_column`"):
        found = classify(study, "correct", **WORDS_ONLY)
    assert (found.task.grouping, len(set(found.task.groups))) == ("none", len(study))
    with warnings.catch_warnings(action="error", category=InputWarning):
        classify(study, "correct", group="none", **WORDS_ONLY)


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {"target": "corect"}, "Did you mean 'correct'"),
        ({"correct": 1}, {}, "only one value"),
        ({"correct": np.nan}, {}, "is empty"),
        ({"correct": [1] * 69 + [0] * 3}, {}, "is 0 in only 3"),
        ({"correct": [1] * 12 + [0] * 60}, {}, "Too few cases"),
        ({"correct": [0, 1] * 4 + [None] * 64}, {}, "64 of 72 narratives are left out"),
        ({"text": "um"}, {}, "hold no words"),
        ({"speaker": ""}, {"group": "speaker"}, "have no speaker"),
        ({"speaker": ""}, {"features": "speaker"}, "not two speakers"),
        ({}, {"features": "tfidf,bert"}, "`features` has 'bert'"),
        ({}, {"classifiers": ""}, "`classifiers` has"),
        ({}, {"features": "tfidf", "fit_once": True}, "leaves out"),
        ({}, {"folds": 1}, "`folds`"),
        ({}, {"seed": -1}, "`seed`"),
        ({}, {"jobs": 0}, "`jobs`"),
        ({}, {"eta": "lots"}, "`eta`"),
        ({}, {"figures": "pdf"}, "needs `out`"),
    ],
)
def test_a_mistake_is_explained_before_any_fitting(columns, options, message, study, monkeypatch):
    monkeypatch.delattr(evaluation, "validating")
    with pytest.raises(InputError, match=message):
        classify(study.assign(**columns), **{"target": "correct"} | QUICK | options)


def test_a_file_of_the_users_is_not_written_over(study, tmp_path, monkeypatch):
    monkeypatch.delattr(evaluation, "validating")
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(InputError, match="not written by this program"):
        classify(study, "correct", tmp_path, **QUICK)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
