"""How often runs of patterns occur, beyond what each group's own shorter runs explain.

A run is a context and the pattern that comes next. Its step is its end: the last pattern of a
transition, or the last move of a motif. If groups differ only in their steps, the odds of what
follows a context are a weight that all groups share times the group's own weight for the step.
That log-linear model is fitted by iterative proportional fitting, and the surplus is what it
leaves. What a change in the steps' weights would add is then projected out of each narrative's
surplus, so that a permuted label is scored as if the model had been fitted again.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from narratives.patterns.counts import indicators

# Rarer contexts are pooled, since a weight each would bias those of the steps.
FEWEST = 10
_MOST_SWEEPS, _CLOSE = 30, 0.01
_RIDGE = 1e-6


class Surplus(NamedTuple):
    """Each as (narrative, chosen run)."""

    observed: np.ndarray
    expected: np.ndarray
    beyond: np.ndarray


class _Runs(NamedTuple):
    contexts: np.ndarray  # numbered from 0
    steps: np.ndarray
    counts: sparse.csr_array  # as (narrative, run)
    places: np.ndarray  # of the chosen runs, or -1


def surplus(
    codes: np.ndarray,
    counts: sparse.csr_array,
    chosen: np.ndarray,
    groups: np.ndarray,
    n: int,
    step: int,
) -> Surplus:
    """`codes` and `counts` are as from `Sequences.runs`, and `chosen` is the codes to return.

    `groups` has each narrative's group, `n` is the number of patterns, and `step` that in a step.
    """
    result = Surplus(*np.zeros((3, len(groups), len(chosen))))
    if not len(codes) or not len(chosen):
        return result
    runs, n_steps = _pooled(codes, counts, chosen, n, n**step), n**step
    own = runs.places[found := runs.places >= 0]
    observed = (indicators(groups).T @ runs.counts).toarray()
    totals = runs.counts @ indicators(runs.contexts)
    chances = _chances(observed, runs)
    result.observed[:, found] = runs.counts[:, own].toarray()
    result.expected[:, found] = totals[:, runs.contexts[own]].toarray() * chances[:, own][groups]

    left = runs.counts @ indicators(runs.steps, n_steps)
    for group, shares in enumerate(chances):
        following = sparse.csr_array(
            (shares, (runs.contexts, runs.steps)), (totals.shape[1], n_steps)
        )
        left -= sparse.diags_array(1.0 * (groups == group)) @ totals @ following
    np.subtract(result.observed, result.expected, out=result.beyond)
    result.beyond[:, found] -= (
        left @ _sensitivity(observed.sum(axis=0), runs, n, n_steps)
    ).toarray()
    return result


def _pooled(
    codes: np.ndarray, counts: sparse.csr_array, chosen: np.ndarray, n: int, n_steps: int
) -> _Runs:
    contexts = np.unique(codes // n, return_inverse=True)[1]
    rare = np.bincount(contexts, counts.sum(axis=0))[contexts] < FEWEST - 1e-9
    # A negative code has the same step, in a context that no run has.
    keys, merged = np.unique(np.where(rare, codes % n_steps - n_steps, codes), return_inverse=True)
    places = np.searchsorted(keys, chosen).clip(max=len(keys) - 1)
    return _Runs(
        np.unique(keys // n, return_inverse=True)[1],
        keys % n_steps,
        counts @ indicators(merged),
        np.where(keys[places] == chosen, places, -1),
    )


def _chances(observed: np.ndarray, runs: _Runs) -> np.ndarray:
    """The model's chance of each run given its context. Both arrays are (group, run)."""
    group, run = np.indices(observed.shape)
    by_group = [group * (own.max() + 1) + own for own in (runs.steps, runs.contexts)]
    margins = [margin.ravel() for margin in (run, *by_group)]
    wanted = [np.bincount(margin, observed.ravel()) for margin in margins]
    fitted = np.ones(observed.size)
    for _ in range(_MOST_SWEEPS):
        off = 0.0
        for margin, sums in zip(margins, wanted, strict=True):
            present = np.bincount(margin, fitted)
            off = max(off, np.abs(present - sums).max())
            fitted *= (sums / (present + 1e-100))[margin]
        if off < _CLOSE:
            break
    return (fitted / (wanted[-1] + 1e-100)[margins[-1]]).reshape(observed.shape)


def _sensitivity(counts: np.ndarray, runs: _Runs, n: int, n_steps: int) -> sparse.csr_array:
    """How much of a surplus in each step falls to each chosen run, as (step, chosen run)."""
    own = runs.places[runs.places >= 0]
    table = np.zeros((runs.contexts.max() + 1, n))
    table[runs.contexts, runs.steps % n] = counts
    shares = table / table.sum(axis=1, keepdims=True)
    origins = np.zeros(len(table), np.int64)
    origins[runs.contexts] = runs.steps // n
    slopes = -shares[runs.contexts[own]]
    slopes[np.arange(len(own)), runs.steps[own] % n] += 1
    slopes *= counts[own, None]
    of_own = runs.steps[own] // n
    for origin in np.unique(of_own):
        rows = origins == origin
        information = np.diag(table[rows].sum(axis=0) + _RIDGE) - table[rows].T @ shares[rows]
        slopes[of_own == origin] = np.linalg.solve(information, slopes[of_own == origin].T).T
    places = (of_own[:, None] * n + np.arange(n)).ravel(), np.repeat(np.arange(len(own)), n)
    return sparse.csr_array((slopes.ravel(), places), (n_steps, len(own)))
