import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from narratives.classify import forest
from narratives.classify.forest import Forest
from narratives.classify.lasso import Lasso


def test_a_forest_as_arrays_predicts_as_scikit_learn_does(rng):
    X = rng.normal(size=(300, 8)).round(1) * (rng.random((300, 8)) < 0.6)
    y, screened = X[:, 1] + rng.normal(size=300) > 0, np.array([1, 4, 6])
    trees = forest.grow(X[:200, screened].astype(np.float32), y[:200], 0)
    ours = Forest.of(trees, screened).predict(sparse.csr_matrix(X))
    np.testing.assert_allclose(ours, np.mean([tree.predict(X[:, screened]) for tree in trees], 0))


def test_the_forest_differs_from_scikit_learns_no_more_than_another_seed_does(rng, monkeypatch):
    monkeypatch.setattr(forest, "N_TREES", 200)
    X = rng.normal(size=(400, 16))
    y = (X[:, 1] * X[:, 2] + X[:, 3] + rng.normal(size=400) > 0).astype(int)
    fitted, weights = Forest.fit(sparse.csr_matrix(X[:200]), y[:200], None, None, 0)
    peers = [RandomForestClassifier(200, min_samples_leaf=3, random_state=seed) for seed in (1, 2)]
    first, second = (peer.fit(X[:200], y[:200]).predict_proba(X[200:])[:, 1] for peer in peers)
    ours = fitted.predict(sparse.csr_matrix(X[200:]))
    assert np.abs(ours - first).mean() < 1.3 * np.abs(second - first).mean()
    assert abs(weights) == pytest.approx(peers[0].feature_importances_, abs=0.025)


@pytest.mark.parametrize("model", [Lasso, Forest])
def test_one_small_pattern_feature_does_not_drown_among_terms(model, rng):
    y = rng.integers(2, size=500)
    terms = sparse.random(500, 3000, 0.01, random_state=0)
    against = 0.001 * (3 - 2 * y + rng.normal(size=500))  # At best the AUC is 0.92.
    X = sparse.hstack([terms, against[:, None]], "csr")
    kinds = np.array(["term"] * 3000 + ["transition"])
    fitted, weights = model.fit(X[:300], y[:300], kinds, np.arange(300), 0)
    assert roc_auc_score(y[300:], fitted.predict(X[300:])) > 0.85
    assert weights.argmin() == abs(weights).argmax() == 3000


def test_the_lasso_keeps_few_features_and_its_weights_are_log_odds(rng):
    X = rng.normal(size=(1500, 40)) * 5
    y = (X[:, 0] / 5 - 1 + rng.logistic(size=1500) > 0).astype(int)
    fitted, weights = Lasso.fit(sparse.csr_matrix(X), y, np.full(40, "x"), np.arange(1500), 0)
    assert weights[0] == pytest.approx(1, abs=0.25)
    assert fitted.intercept == pytest.approx(-1, abs=0.2)
    assert np.count_nonzero(weights) < 20


@pytest.mark.filterwarnings("error")
def test_the_lasso_is_not_moved_by_where_a_column_has_its_zero(rng):
    X = rng.normal(size=(200, 6))
    y = (X[:, 0] + rng.logistic(size=200) > 0).astype(int)
    found = []
    for moved in sparse.csr_matrix(X), sparse.csr_matrix(X + 1000):
        found.append(Lasso.fit(moved, y, np.full(6, "x"), np.arange(200), 0)[0].predict(moved))
    np.testing.assert_allclose(*found, atol=0.01)


def test_with_nothing_to_learn_the_lasso_gives_the_base_rate():
    y, X = np.arange(40) % 4 == 0, sparse.csr_matrix(np.ones((40, 2)))
    fitted, weights = Lasso.fit(X, y.astype(int), np.full(2, "x"), np.arange(40), 0)
    assert not weights.any()
    np.testing.assert_allclose(fitted.predict(X), 0.25)
