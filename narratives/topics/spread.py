"""Well-spread rows of a matrix, from which anchors and clusters start."""

import numpy as np
from scipy import sparse

from narratives.topics.matrices import Array, Matrix

TRIALS = 32  # candidates for each row that is chosen
POOL = 256  # candidates whose distances come from one product


def spread_rows(points: Matrix, count: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++ on rows of length 1: each is the best of several drawn by squared distance.

    A product with a few rows costs as much as one with many. So candidates are drawn in pools, and
    each is kept with the share of its distance that it still has when its turn comes, which is the
    same as drawing it then.
    """
    points = points.astype(np.float32)
    chosen = [int(rng.integers(points.shape[0]))]
    nearest = _distances(points, np.array(chosen))[0]
    best, lowest, tried = (0, nearest), np.inf, 0
    while len(chosen) < count:
        before = nearest.astype(float)
        pool = rng.choice(len(before), min(POOL, TRIALS * count), p=before / before.sum())
        bars = rng.random(len(pool)) * before[pool]
        for row, bar, distances in zip(pool, bars, _distances(points, pool), strict=True):
            if bar > nearest[row] or len(chosen) == count:
                continue
            after = np.minimum(nearest, distances)
            if (total := after.sum()) < lowest:
                best, lowest = (int(row), after), total
            if (tried := tried + 1) == TRIALS:
                chosen.append(best[0])
                nearest, lowest, tried = best[1], np.inf, 0
    return np.array(chosen)


def _distances(points: Matrix, rows: Array) -> Array:
    """Half the squared distances, (rows, points). Never 0, so that copies can still be drawn."""
    own = points[rows]
    cosines = (points @ own.toarray().T).T if sparse.issparse(own) else own @ points.T
    return np.maximum(np.subtract(1, cosines, order="C"), 1e-12)
