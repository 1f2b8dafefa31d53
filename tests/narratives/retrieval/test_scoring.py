import numpy as np
import pytest

from narratives.retrieval.scoring import _without_each_group, score_rankings


def rankings(points, groups):
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return {n: order[groups[order] != groups[n]] for n, order in enumerate(distances.argsort())}


def study(rng, size, apart):
    classes = rng.choice(3, size, p=[0.5, 0.3, 0.2])  # Another collection has another mix, too.
    return rng.normal(size=(size, 3)) + apart * np.eye(3)[classes], classes


def test_chance_is_the_mean_of_rankings_at_random():
    rng, classes, groups = np.random.default_rng(0), np.repeat([0, 1], [8, 4]), np.arange(12) // 2
    runs = [rankings(rng.normal(size=(12, 9)), groups) for _ in range(150)]
    scores = [score_rankings(orders, classes, groups, [3]).iloc[0] for orders in runs]
    for name, chance in [("precision", "chance"), ("recall", "recall_chance")]:
        values = [row[name] for row in scores]
        assert abs(np.mean(values) - scores[0][chance]) < 4 * np.std(values) / np.sqrt(len(runs))


def test_the_jackknife_is_the_score_without_each_group():
    points, classes = study(np.random.default_rng(1), 21, 1)
    orders = rankings(points, groups := np.arange(21) // 3)
    hits = [classes[order] == classes[query] for query, order in orders.items()]
    for group, quick in enumerate(_without_each_group(orders, hits, groups, 4)):
        kept = groups != group
        rest = rankings(points[kept], groups[kept])
        naive = [classes[kept][order[:4]] == classes[kept][n] for n, order in rest.items()]
        assert quick == pytest.approx(np.mean(naive))


def test_a_perfect_score_still_has_an_interval():
    points, classes = study(np.random.default_rng(2), 30, 50)
    row = score_rankings(rankings(points, np.arange(30)), classes, np.arange(30), [1]).iloc[0]
    assert 0.8 < row["low"] < 0.95 < row["high"] == pytest.approx(row["precision"])


@pytest.mark.slow
@pytest.mark.parametrize("apart", [0, 2])
def test_the_interval_covers_the_mean_of_many_studies(apart):
    rng, groups, rows = np.random.default_rng(3), np.arange(50), []
    for _ in range(200):
        points, classes = study(rng, 50, apart)
        rows.append(score_rankings(rankings(points, groups), classes, groups, [5]).iloc[0])
    precision, low, high = np.array([row[["precision", "low", "high"]] for row in rows]).T
    assert np.mean((low <= precision.mean()) & (precision.mean() <= high)) > 0.91
    assert np.mean(high - low) < 1.5 * 2 * 1.96 * precision.std()
