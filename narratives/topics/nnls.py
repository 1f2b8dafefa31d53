"""Nonnegative least squares for many rows at once, and its derivative."""

import numpy as np
from scipy import linalg, optimize

from narratives.topics.matrices import Array, Matrix, divide

RIDGE = 1e-10  # on a Gram matrix with a unit diagonal; keeps duplicate topics solvable
BATCH_ENTRIES = 2**21
FEW = 64  # topics; with more, a row is solved on a working set of them
ENTERING = 24


def _conditioned(gram: Array) -> tuple[Array, Array]:
    """The Gram matrix of the topics scaled to length 1, and the factors that scale them."""
    lengths = np.sqrt(np.diag(gram))
    scale = divide(np.ones_like(lengths), lengths)
    scaled = gram * scale * scale[:, None]
    np.fill_diagonal(scaled, 1 + RIDGE)
    return scaled, scale


def solve_gram(gram: Array, cross: Array) -> Array:
    """For each row c of `cross` (n, k), the w >= 0 that minimises w G w' - 2 w c'.

    One Cholesky factor reduces every row to a k x k problem, whatever the number of terms.
    """
    scaled, scale = _conditioned(gram)
    cross = cross * scale
    if len(gram) > FEW:
        return np.array([_by_working_set(scaled, row) for row in cross]) * scale
    root = np.ascontiguousarray(np.linalg.cholesky(scaled).T)
    targets = linalg.solve_triangular(root, cross.T, trans="T", check_finite=False).T
    weights = np.zeros(cross.shape)
    for row in np.flatnonzero(cross.max(axis=1) > 0):
        weights[row] = optimize.nnls(root, targets[row], maxiter=30 * len(gram))[0]
    return weights * scale


def _by_working_set(gram: Array, cross: Array) -> Array:
    """Solve on the topics in use and the most promising others, until no other would help."""
    kept, found, slopes = np.zeros(0, int), np.zeros(0), cross.copy()
    least = RIDGE * max(cross.max(), 0)
    for _ in range(len(gram)):
        entering = np.argpartition(slopes, -ENTERING)[-ENTERING:]
        if not len(entering := entering[slopes[entering] > least]):
            break
        tried = np.concatenate([kept, entering])
        root = linalg.lapack.dpotrf(gram[tried[:, None], tried])[0]
        target = linalg.lapack.dtrtrs(root, cross[tried], trans=1)[0]
        found = optimize.nnls(root, target, maxiter=30 * len(gram))[0]
        kept, found = tried[found > 0], found[found > 0]
        slopes = cross - found @ gram[kept]
        slopes[tried] = 0
    weights = np.zeros(len(gram))
    weights[kept] = found
    return weights


def solve(X: Matrix, topics: Array) -> Array:
    """The weights W >= 0 that minimise |X - W H|, for topics H of shape (k, terms)."""
    return solve_gram(topics @ topics.T, X @ topics.T)


def pull_back(X: Matrix, topics: Array, weights: Array, gradient: Array) -> tuple[Array, Array]:
    """Carry a gradient in `weights = solve(X, topics)` back to X and the topics.

    On a row's positive weights T, w_T = x H_T' (H_T H_T')^-1. With u_T = g_T (H_T H_T')^-1 and
    zero elsewhere, dX = U H and dH = U' (X - W H) - W' U H.

    Returns:
        U and dH. The product U H is left to the caller, as it is dense and as large as X.
    """
    scaled, scale = _conditioned(topics @ topics.T)
    active = weights > 0
    right = gradient * scale * active
    U = np.empty_like(weights)
    batch = max(1, BATCH_ENTRIES // scaled.size)
    for start in range(0, len(U), batch):
        rows = slice(start, start + batch)
        pairs = active[rows, :, None] & active[rows, None, :]
        systems = np.where(pairs, scaled, np.eye(len(scaled)))
        U[rows] = np.linalg.solve(systems, right[rows, :, None])[..., 0]
    U *= scale
    overlap = U.T @ weights
    return U, (X.T @ U).T - (overlap + overlap.T) @ topics
