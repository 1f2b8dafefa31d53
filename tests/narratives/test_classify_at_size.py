"""Whole studies, with the default settings."""

import numpy as np
import pytest

from narratives.study import classify
from tests.checks.ordered import ordered_study

pytestmark = pytest.mark.slow


def aucs_of(source, features, **options):
    scores = classify(source, "correct", features=features, **options).scores
    return scores.pivot(index="features", columns="classifier", values="auc")


def test_order_is_seen():
    aucs = aucs_of(ordered_study(0), "tfidf,ihmm,tfidf+ihmm")
    assert aucs.loc[["ihmm", "tfidf+ihmm"]].min(axis=None) >= 0.86
    assert aucs.loc["tfidf"].max() < 0.58


def test_random_labels_score_as_chance():
    """A leak moves the mean. One shuffle cannot show that, as its AUC has an sd of nearly .03."""
    study, aucs = ordered_study(1), []
    for seed in (1, 2, 3):
        shuffled = study.assign(correct=np.random.default_rng(seed).permutation(study["correct"]))
        aucs.append(aucs_of(shuffled, "tfidf,ihmm,tfidf+lda+ihmm,length,speaker"))
    assert np.abs(np.mean(aucs, axis=0) - 0.5).max() < 0.05


def test_near_copies_of_opposite_labels_do_not_leak(shared_data):
    aucs = aucs_of(shared_data / "medec_ms" / "narratives.csv", "tfidf", tokens="words")
    assert aucs.loc["tfidf"].between(0.45, 0.60).all()


def test_words_predict_real_labels_and_patterns_do_not_spoil_that(shared_data):
    source = shared_data / "pubmedqa_cot" / "narratives.csv.gz"
    best = aucs_of(source, "tfidf,tfidf+ihmm", tokens="words").max(axis=1)
    assert best["tfidf"] >= 0.68
    assert best["tfidf+ihmm"] >= best["tfidf"] - 0.015
