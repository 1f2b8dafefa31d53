import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from narratives.classify import scores
from narratives.classify.curves import calibration_points, confusion_counts
from narratives.classify.findings import findings
from narratives.classify.folds import assign_folds
from narratives.classify.scores import score_table, weighted_auc

seeded = settings(derandomize=True, deadline=None, max_examples=25)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(scores, "N_RESAMPLES", 300)


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 1), st.integers(0, 3)), max_size=20))
def test_the_weighted_auc_is_that_of_scikit_learn(rows):
    ranks, levels, weights = np.array([(1, 0, 1), (2, 1, 1), *rows]).T
    expected = roc_auc_score(levels, ranks, sample_weight=weights)
    assert weighted_auc(ranks, levels, weights) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:The least populated class")
@seeded
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 1)), max_size=60), st.integers(2, 8))
def test_folds_keep_groups_whole_and_leave_both_classes_to_train_on(rows, n_folds):
    groups, levels = np.array([(0, 0), (1, 0), (2, 0), (2, 1), (3, 1), (4, 1), *rows]).T
    folds = assign_folds(levels, groups, n_folds, 0)
    assert (pd.Series(folds).groupby(groups).nunique() == 1).all()
    assert 2 <= folds.max() + 1 == len(set(folds)) <= n_folds
    assert all(len(set(levels[folds != fold])) == 2 for fold in folds)


def test_copies_within_a_group_do_not_narrow_the_interval(rng):
    levels = np.arange(60) % 2
    chances = stats.norm.cdf(levels + rng.normal(size=60))

    def width(copies, groups):
        repeated = {("lda", "lasso"): chances.repeat(copies)}
        row = score_table(repeated, levels.repeat(copies), groups, rng).iloc[0]
        return row["auc_high"] - row["auc_low"]

    assert width(9, np.arange(60).repeat(9)) == pytest.approx(width(1, np.arange(60)), rel=0.25)
    assert width(9, np.arange(540)) < width(1, np.arange(60)) / 2


@pytest.mark.slow
def test_the_interval_covers_the_true_auc_when_cases_differ(rng):
    groups, covered = np.arange(25).repeat(16), []
    for _ in range(2000):
        levels = (rng.normal(size=25)[groups] + rng.normal(size=400) > 0).astype(int)
        values = levels + rng.normal(size=25)[groups] + rng.normal(size=400)
        row = score_table({("lda", "lasso"): values}, levels, groups, rng).iloc[0]
        covered.append(row["auc_low"] < stats.norm.cdf(0.5) < row["auc_high"])
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)  # three standard errors


def test_shared_training_is_what_cross_validation_adds_to_the_variance_of_noise(rng):
    """A nearest-centroid classifier of random labels, against predictions that are independent."""
    folds, levels = np.arange(100) // 20, np.arange(100) % 2
    votes, aucs = (folds != folds[:, None]) * (2 * levels - 1), []
    for X in rng.normal(size=(1000, 100, 30)):
        aucs.append(weighted_auc(np.sum(X * (votes @ X), axis=1), levels, np.ones(100)))
    independent = 101 / (12 * 50 * 50)  # Mann and Whitney's
    assert np.var(aucs) / independent == pytest.approx(scores.SHARED_TRAINING, rel=0.2)


def test_inflation_widens_every_interval_and_moves_no_estimate(rng):
    levels = np.arange(100) % 2
    rows = {(name, "forest"): levels + rng.normal(size=100) for name in ("lda", "tfidf", "length")}
    plain, wide = (
        score_table(rows, levels, np.arange(100), np.random.default_rng(0), inflation).iloc[0]
        for inflation in (1, 4)
    )
    for name, scale in (("auc", logit), ("difference", float), ("over_baseline", float)):
        assert wide[name] == plain[name]
        for end in plain.filter(regex=f"^{name}_").index:
            reach = scale(plain[end]) - scale(plain[name])
            assert scale(wide[end]) - scale(wide[name]) == pytest.approx(2 * reach)


@pytest.mark.parametrize("auc", [0, 1])
def test_an_auc_at_its_bound_has_an_interval(auc, rng):
    levels = np.arange(20) % 2
    row = score_table({("lda", "lasso"): 1.0 * (levels == auc)}, levels, np.arange(20), rng).iloc[0]
    assert row["auc_low"] <= row["auc"] == auc <= row["auc_high"]


def table_of(rng, fitted="inside each fold", **strengths):
    """Scores of rows that share their noise. A strength is one number, or one a classifier."""
    levels, noise = (np.arange(400) % 5 < 3).astype(int), rng.normal(size=400)
    noise -= pd.Series(noise).groupby(levels).transform("mean").to_numpy()
    chances = {
        (name.replace("_", "+"), classifier): stats.norm.cdf(each * (levels - 0.5) + noise)
        for name, strength in strengths.items()
        for classifier, each in zip(("lasso", "forest"), np.broadcast_to(strength, 2), strict=True)
    }
    return score_table(chances, levels, np.arange(400), rng).assign(patterns_fitted=fitted)


def test_differences_are_paired_and_within_a_classifier(rng):
    table = table_of(rng, tfidf=(1, 0.5), ihmm=(1.1, 0.5)).set_index(["features", "classifier"])
    lasso, forest = table.loc["ihmm"].itertuples()
    assert lasso.difference == pytest.approx(lasso.auc - table.loc[("tfidf", "lasso"), "auc"])
    assert lasso.difference_low > 0 > lasso.auc_low - table.loc[("tfidf", "lasso"), "auc"]
    assert (forest.difference_low, forest.difference_high, forest.majority) == (0, 0, 0.6)


@pytest.mark.parametrize(
    ("strengths", "words", "clear"),
    [
        ({"tfidf": 0.5, "tfidf_ihmm": 1, "length": 0}, "Patterns add to the words:", [1, 1]),
        ({"tfidf": 1, "tfidf_ihmm": 1, "length": 0}, "no clear sign", [1, 0]),
        ({"tfidf": 1, "tfidf_ihmm": (1, 2)}, "one classifier only", [1, 0]),
        ({"tfidf": -1, "tfidf_ihmm": 0, "length": -1}, "not clearly better than chance", [0, 0]),
        ({"tfidf": -1, "tfidf_ihmm": 0}, "That gain does not lift the AUC", [0, 0]),
        ({"tfidf": 0, "tfidf_ihmm": 1, "length": 1}, "does not clearly beat", [0, 0]),
        ({"tfidf": 2, "speaker": 1}, "`group='speaker'`", [1, 0]),
        ({"ihmm": 1, "fitted": "once, on all narratives"}, "may be too high", [1, 0]),
    ],
)
def test_the_findings_claim_no_more_than_the_intervals_allow(strengths, words, clear, rng):
    found = findings(table_of(rng, **strengths))
    assert words in " ".join(finding.text for finding in found)
    assert [finding.clear for finding in found] == clear


def test_finding_nothing_is_qualified_if_the_patterns_did_not_converge(rng):
    nothing, gain = (table_of(rng, tfidf=1, tfidf_ihmm=strength) for strength in (1, 2))
    assert findings(nothing, [True, False, False])[-1].text.startswith("2 of 3 fits")
    assert len(findings(nothing, [True])) == len(findings(gain, [False])) == 2


def test_the_best_of_many_rows_has_to_clear_a_higher_bar():
    alone = table_of(np.random.default_rng(1), tfidf=0.28)
    among = table_of(np.random.default_rng(1), tfidf=0.28, **{f"set{k}": 0 for k in range(30)})
    assert alone.loc[0, "auc_low"] == among.loc[0, "auc_low"] > 0.5
    assert (findings(alone)[0].clear, findings(among)[0].clear) == (True, False)


def test_a_baseline_below_chance_counts_as_chance(rng):
    row = table_of(rng, tfidf=0.2, length=-1).iloc[0]
    assert row["over_baseline"] == pytest.approx(row["auc"] - 0.5)


def test_calibration_and_confusion_count_what_happened():
    chances = np.repeat([0.2, 0.9], 100)
    levels = np.repeat([0, 1, 0, 1], [70, 30, 20, 80])
    np.testing.assert_allclose(calibration_points(levels, chances), [[0.2, 0.3], [0.9, 0.8]])
    assert confusion_counts(levels, chances).tolist() == [[70, 20], [30, 80]]
