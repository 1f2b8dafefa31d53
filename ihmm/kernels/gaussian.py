"""Moments and densities of vectors, in blocks that are independent given the state.

`points` is (step, block, d): a full covariance has one block, and a diagonal one has d = 1.
"""

import numpy as np

from ihmm.kernels import kernel
from ihmm.kernels.lanes import WIDTH, load, log, store, zeros


@kernel
def moments(
    points: np.ndarray, observed: np.ndarray, states: np.ndarray, n_states: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each state's number of points, their mean, and their scatter about it."""
    _, n_blocks, d = points.shape
    flat = points.reshape(len(points), n_blocks * d)
    sizes, means = np.zeros(n_states), np.zeros((n_states, n_blocks * d))
    scatter = np.zeros((n_states, n_blocks * d, d))
    for t in range(len(states)):
        if observed[t]:
            k = np.uint32(states[t])
            sizes[k] += 1.0
            for i in range(n_blocks * d):
                means[k, i] += flat[t, i]
    for state in range(n_states):
        for i in range(n_blocks * d):
            means[state, i] /= max(sizes[state], 1.0)
    gaps = np.empty(n_blocks * d)
    for t in range(len(states)):
        if observed[t]:
            k = np.uint32(states[t])
            for i in range(n_blocks * d):
                gaps[i] = flat[t, i] - means[k, i]
            if d == 1:
                for i in range(n_blocks):
                    scatter[k, i, 0] += gaps[i] * gaps[i]
            else:
                for i in range(d):
                    gap = gaps[i]
                    for j in range(d):
                        scatter[k, i, j] += gap * gaps[j]
    return sizes, means, scatter


@kernel
def distances(
    points: np.ndarray, roots: np.ndarray, centres: np.ndarray, as_logs: bool
) -> np.ndarray:
    """The sum over blocks of q = |root point - centre|^2, or of log(1 + q), as (step, state).

    `roots` is lower triangular, as (block x d x d, state), and `centres` is (block x d, state).
    Both are padded for lanes, like the result.
    """
    n_steps, n_blocks, d = points.shape
    result = np.empty((n_steps, roots.shape[1]))
    for t in range(n_steps):
        for c in range(0, roots.shape[1], WIDTH):
            total = zeros()
            for b in range(n_blocks):
                q = zeros()
                for i in range(d):
                    gap = load(centres, b * d + i, c) * -1.0
                    for j in range(i + 1):
                        gap = gap + load(roots, (b * d + i) * d + j, c) * points[t, b, j]
                    q = q + gap * gap
                total = total + (log(q + 1.0) if as_logs else q)
            store(result, t, c, total)
    return result
