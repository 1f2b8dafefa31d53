import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from narratives import topics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

QUICK = {"max_iter": 10, "n_init": 1}
MATRIX_MODELS = [
    topics.SemiSupervisedNMF(2, max_iter=10),
    topics.SemiSupervisedNMF(2, "frobenius", "kl", max_iter=10),
    topics.GuidedNMF(2, [[0]], **QUICK),
    topics.HierarchicalNMF((2, 1), **QUICK),
    topics.NeuralNMF((2, 1), **QUICK),
    topics.GraphNMF(2, n_neighbors=2, max_iter=10),
    topics.AnchorConcepts(2, max_iter=10),
]
# The checks' matrices vary in width, and they make no tensors or lists of tables.
OTHER_MODELS = [
    topics.KnowledgeGuidedNMF(2, np.eye(3)),
    topics.MultimodalGraphNMF(2),
    topics.SemiSupervisedNCPD(2),
    topics.HierarchicalNCPD((2, 1)),
    topics.NeuralNCPD((2, 1)),
]


class AnyWidth(topics.KnowledgeGuidedNMF):
    """Relates all the terms of whatever matrix it is given."""

    def fit(self, X, y=None):
        width = self._read(X, fitting=True).shape[1]
        self.relatedness = np.ones((width, width))
        try:
            return super().fit(X)
        finally:
            self.relatedness = None


def not_applicable(model):
    if isinstance(model, topics.AnchorConcepts):
        return {"check_clustering": "it centres its data, despite the positive_only tag"}
    return {}


@pytest.mark.slow
@estimator_checks.parametrize_with_checks(
    [*MATRIX_MODELS, AnyWidth(2, None, **QUICK)], expected_failed_checks=not_applicable
)
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MATRIX_MODELS + OTHER_MODELS, ids=lambda m: type(m).__name__)
def test_parameters_follow_scikit_learns_conventions(model):
    for check in (
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(type(model).__name__, model)
    assert {"max_iter", "tol", "random_state"} <= set(clone(model).get_params())


def test_a_model_can_be_tuned_inside_a_pipeline(planted):
    pipeline = make_pipeline(TfidfTransformer(), topics.SemiSupervisedNMF(1, random_state=0))
    search = GridSearchCV(pipeline, {"semisupervisednmf__n_components": [1, 3]}, cv=2)
    assert search.fit(*planted).best_params_ == {"semisupervisednmf__n_components": 3}
    assert search.best_score_ == 1
