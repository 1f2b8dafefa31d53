"""Forward-backward on a chain of codes.

`evidence` is (row, code) and `steps` is (kind of move, from, to). Both are positive weights, not
probabilities. `moves` gives the kind of move that leads to each row, or -1 for none.
"""

import numpy as np

from ihmm.kernels import kernel


@kernel
def forward(
    evidence: np.ndarray, steps: np.ndarray, moves: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's code given the rows so far, and the factors that normalised it."""
    n, k = evidence.shape
    filtered, scales = np.zeros((n, k)), np.zeros(n)
    for t in range(n):
        for j in range(k):
            reach = 1.0
            if moves[t] >= 0:
                reach = 0.0
                for i in range(k):
                    reach += filtered[t - 1, i] * steps[moves[t], i, j]
            filtered[t, j] = reach * evidence[t, j]
            scales[t] += filtered[t, j]
        for j in range(k):
            filtered[t, j] /= scales[t]
    return filtered, scales


@kernel
def smooth(
    evidence: np.ndarray, steps: np.ndarray, moves: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each row's probabilities, the expected count of each step, and the log of all the weight."""
    n, k = evidence.shape
    filtered, scales = forward(evidence, steps, moves)
    ahead, counts = np.ones((n, k)), np.zeros(steps.shape)
    for t in range(n - 1, 0, -1):
        if moves[t] >= 0:
            for i in range(k):
                total = 0.0
                for j in range(k):
                    onward = steps[moves[t], i, j] * evidence[t, j] * ahead[t, j] / scales[t]
                    counts[moves[t], i, j] += filtered[t - 1, i] * onward
                    total += onward
                ahead[t - 1, i] = total
    return filtered * ahead, counts, np.log(scales).sum()


@kernel
def sample(
    filtered: np.ndarray, steps: np.ndarray, moves: np.ndarray, uniforms: np.ndarray
) -> np.ndarray:
    """Whole codings as (draw, row), from `forward`'s result and uniforms of that shape."""
    n, k = filtered.shape
    draws, totals = np.zeros(uniforms.shape, np.int16), np.zeros(k)
    for d in range(len(uniforms)):
        for t in range(n - 1, -1, -1):
            total = 0.0
            for i in range(k):
                linked = t + 1 < n and moves[t + 1] >= 0
                total += filtered[t, i] * (steps[moves[t + 1], i, draws[d, t + 1]] if linked else 1)
                totals[i] = total
            while draws[d, t] < k - 1 and totals[draws[d, t]] <= uniforms[d, t] * total:
                draws[d, t] += 1
    return draws
