from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from narratives.topics import AnchorConcepts, baseline_clusters, clustering_scores


@pytest.mark.parametrize("method", ["anchors", "kmeans", "spectral", "lsa"])
def test_planted_groups_are_found_and_an_empty_document_is_left_out(method, planted):
    X = sparse.csr_array(np.vstack([planted.X, np.zeros(18)]))
    if method == "anchors":
        clusters = AnchorConcepts(3, random_state=0).fit_predict(X)
    else:
        clusters = baseline_clusters(X, 3, method, random_state=0)
    assert clusters[-1] == -1
    assert clustering_scores(planted.y, clusters[:-1]) == pytest.approx((1, 1, 1))


def test_anchors_are_unit_blends_of_documents_with_the_stated_objective(planted):
    model = AnchorConcepts(3, tol=0, max_iter=200, random_state=0).fit(planted.X)
    assert model.blends_.min() >= 0
    np.testing.assert_allclose(model.components_, model.blends_ @ planted.X)
    np.testing.assert_allclose(np.linalg.norm(model.components_, axis=1), 1)
    codes = model.transform(planted.X)
    error = np.sum((planted.X - codes @ model.components_) ** 2)
    assert model.loss_curve_[-1] == pytest.approx(error + model.sparsity_ * codes.sum())
    np.testing.assert_array_equal(model.predict(planted.X), model.labels_)


def test_a_penalty_that_leaves_no_code_is_refused(planted):
    with pytest.raises(ValueError, match="leaves every code at zero"):
        AnchorConcepts(3, sparsity=1e6, random_state=0).fit(planted.X)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(-1, 2)), min_size=1, max_size=12))
def test_accuracy_is_that_of_the_best_one_to_one_matching(pairs):
    groups, clusters = np.array(pairs).T
    best = max(np.mean(np.array(order)[groups] == clusters) for order in permutations(range(3)))
    assert clustering_scores(groups, clusters).accuracy == pytest.approx(best)


def test_nmi_divides_by_the_larger_entropy():
    assert clustering_scores(list("aabb"), [0, 1, 2, 3]).nmi == pytest.approx(0.5)


def test_scores_refuse_missing_groups_and_unequal_lengths():
    with pytest.raises(ValueError, match="missing"):
        clustering_scores(["a", None], [0, 1])
    with pytest.raises(ValueError, match="one entry for each document"):
        clustering_scores(["a"], [0, 1])
