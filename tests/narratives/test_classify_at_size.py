"""Whole studies, with the default settings."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from scipy.special import logit

from narratives.classify.planning import make_plan
from narratives.classify.validation import validating
from narratives.options import ClassifyOptions, FoldOptions, ReadOptions
from narratives.readers import read_corpus
from narratives.study import classify
from narratives.tokens import Tokenizer
from tests.checks.ordered import ordered_study

pytestmark = pytest.mark.slow


def by_row(scores):
    return scores.pivot(index="features", columns="classifier", values="auc")


def aucs_of(source, features, **options):
    return by_row(classify(source, "correct", features=features, **options).scores)


def test_order_is_seen():
    aucs = aucs_of(ordered_study(0), "tfidf,ihmm,tfidf+ihmm")
    assert aucs.loc[["ihmm", "tfidf+ihmm"]].min(axis=None) >= 0.86
    assert aucs.loc["tfidf"].max() < 0.58


@cache
def shuffled_scores(seed):
    """The folds' scores, without the last training on all narratives, which they do not use."""
    study = ordered_study(1)
    study["correct"] = np.random.default_rng(seed).permutation(study["correct"])
    chosen = ClassifyOptions(features="tfidf,ihmm,tfidf+lda+ihmm,length,speaker")
    plan = make_plan(
        read_corpus(study), Tokenizer(), "correct", chosen, FoldOptions(), ReadOptions()
    )
    with validating(plan) as validation:
        return validation.scores()


def test_random_labels_score_as_chance():
    """A leak moves the mean. One shuffle cannot show that, as its AUC has an sd of nearly .03."""
    aucs = [by_row(shuffled_scores(seed)) for seed in (1, 2, 3)]
    assert np.abs(np.mean(aucs, axis=0) - 0.5).max() < 0.05


# Straight after the test above, so that the same worker runs it and has the shuffle already.
def test_the_intervals_of_one_shuffle_hold_chance_allowing_for_their_number():
    """A plain bootstrap can put a forest far from chance, as the folds share their training."""
    scores, freedom = shuffled_scores(1), ordered_study(1)["case"].nunique() - 1
    errors = (logit(scores["auc_high"]) - logit(scores["auc"])) / stats.t.isf(0.025, freedom)
    assert (abs(logit(scores["auc"])) <= stats.t.isf(0.025 / len(scores), freedom) * errors).all()


def test_near_copies_of_opposite_labels_do_not_leak(shared_data):
    aucs = aucs_of(shared_data / "medec_ms" / "narratives.csv", "tfidf", tokens="words")
    assert aucs.loc["tfidf"].between(0.45, 0.60).all()


def test_words_predict_real_labels_and_patterns_do_not_spoil_that(shared_data):
    source = shared_data / "pubmedqa_cot" / "narratives.csv.gz"
    best = aucs_of(source, "tfidf,tfidf+ihmm", tokens="words").max(axis=1)
    assert best["tfidf"] >= 0.68
    assert best["tfidf+ihmm"] >= best["tfidf"] - 0.015
