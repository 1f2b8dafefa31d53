import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from narratives.topics import GuidedNMF, HierarchicalNMF


def test_seeded_topics_come_in_the_order_of_the_seeds(planted):
    model = GuidedNMF(3, [[13, 14], [1]], random_state=0)
    weights = model.fit_transform(planted.X)[:, model.seeded_topics_]
    assert roc_auc_score(planted.y[:, None] == [2, 0], weights, average=None).min() > 0.9


def test_a_seed_brings_out_a_rare_topic_that_plain_nmf_passes_over(planted):
    X = np.delete(planted.X, range(26, 36), axis=0)
    plain = HierarchicalNMF((2,), random_state=0).fit(X)
    guided = GuidedNMF(2, [[12, 13]], random_state=0).fit(X)
    assert plain.components_.argmax(axis=1).max() < 12
    assert guided.components_[guided.seeded_topics_[0]].argmax() >= 12


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ([], "seeds is empty"),
        ([0, 1], "must be a list of columns"),
        ([["scale"]], "not a column of X"),
        ([[18]], "not a column of X"),
        ([[17]], "No word of seeds"),
        ([[0], [1], [2], [3]], "need n_components of at least 4"),
    ],
)
def test_faulty_seeds_are_refused(planted, seeds, message):
    planted.X[:, 17] = 0
    with pytest.raises(ValueError, match=message):
        GuidedNMF(3, seeds).fit(planted.X)


def test_seed_sets_that_share_a_topic_are_reported(planted):
    with pytest.warns(UserWarning, match="share a topic"):
        GuidedNMF(3, [[0, 1], [1, 0]], random_state=0).fit(planted.X)
