"""Fitting mixtures of Markov chains, many at once.

A unit, such as a narrative, belongs to one style. Each row of its own matrix is drawn from a
Dirichlet around that style's row, so units may differ a little or a lot without needing styles of
their own. First states are one more row. Arrays have an axis `fit`, for the fits that run together.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln, softmax

_STARTS, _TRIAL_STEPS, _MOST_STEPS = 5, 8, 60
_TOLERANCE = 2e-4  # of the log likelihood, for each unit
_FLOOR = 0.25  # of a count in each cell, shared between the styles
_CONCENTRATIONS = 0.2, 50.0, 1e5  # least, first and greatest
_TRIED = 1.0, 0.6, 1 / 0.6  # times the present concentration
_PLACES = np.linspace(-4, 4, 41)  # along a range, in deviations of the styles from their mean
_SPREADS = np.geomspace(0.6, 1.8, 9)  # of the units along it


class Tally(NamedTuple):
    """A sparse table as its distinct entries, since the gamma function is dear and they are few."""

    has: sparse.csr_array  # 0 or 1, as (unit, entry)
    columns: np.ndarray
    counts: np.ndarray  # as (entry, 1, 1)
    gather: sparse.csr_array  # 0 or 1, as (column, entry)

    @classmethod
    def of(cls, table: sparse.csr_array) -> Self:
        counts, ranks = np.unique(table.data, return_inverse=True)
        keys, entries = np.unique(
            table.indices.astype(np.int64) * len(counts) + ranks, return_inverse=True
        )
        columns, n = keys // len(counts), len(keys)
        has = sparse.csr_array((np.ones(len(entries)), entries, table.indptr), (table.shape[0], n))
        gather = sparse.csr_array((np.ones(n), (columns, np.arange(n))), (table.shape[1], n))
        return cls(has, columns, counts[keys % len(counts), None, None], gather)

    def rising(self, alphas: np.ndarray) -> np.ndarray:
        """log Gamma(alpha + count) - log Gamma(alpha) for each entry, given each column's alpha."""
        own = alphas[self.columns]
        return gammaln(own + self.counts) - gammaln(own)


class Counts(NamedTuple):
    """The units' counts by cell, and their totals by row."""

    cells: Tally
    rows: Tally
    n_states: int

    @classmethod
    def of(cls, table: sparse.csr_array, n_states: int) -> Self:
        """`table` is (unit, row * n_states + to), and its last row holds the first states."""
        n_rows = table.shape[1] // n_states
        rows = sparse.kron(sparse.eye_array(n_rows), np.ones((n_states, 1)), "csr")
        return cls(Tally.of(table), Tally.of(table @ rows), n_states)


class Chains(NamedTuple):
    weights: np.ndarray  # (fit, style)
    means: np.ndarray  # (row, to, fit, style)
    concentrations: np.ndarray  # (row, fit, 1)

    def alphas(self) -> np.ndarray:
        """The Dirichlets' parameters, as (row * n_states + to, fit, style)."""
        return (self.means * self.concentrations[:, None]).reshape(-1, *self.weights.shape)


def fit_chains(counts: Counts, used: np.ndarray, n_styles: int, rng: np.random.Generator) -> Chains:
    """One fit for each column of `used`, which is True for the units that it may learn from."""
    pooled = _expected(counts, _product(counts.cells.has.T, used[..., None] * 1.0), None)
    pooled /= np.maximum(pooled.sum(axis=1, keepdims=True), 1e-300)
    best, highest = _trial(counts, used, pooled, n_styles, rng)
    for _ in range(_STARTS - 1 if n_styles > 1 else 0):
        other, score = _trial(counts, used, pooled, n_styles, rng)
        better = (score > highest)[:, None]
        best = Chains(*(np.where(better, new, old) for new, old in zip(other, best, strict=True)))
        highest = np.maximum(score, highest)
    for step in range(_MOST_STEPS):
        memberships, scores = explain(counts, best)
        best = _improved(counts, memberships * used[..., None], pooled, best, adapt=True)
        before, highest = highest, (scores * used).sum(axis=0)
        if step > 2 and np.all(np.abs(highest - before) < _TOLERANCE * used.sum(axis=0)):
            break
    return best


def explain(counts: Counts, chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """Memberships as (unit, fit, style), and log likelihoods as (unit, fit)."""
    joint = _product(counts.cells.has, counts.cells.rising(chains.alphas()))
    joint += np.log(chains.weights)
    top = joint.max(axis=2, keepdims=True)
    odds = np.exp(joint - top)
    totals = odds.sum(axis=2, keepdims=True)
    shared = _product(counts.rows.has, counts.rows.rising(chains.concentrations))
    return odds / totals, (top + np.log(totals) - shared)[..., 0]


def range_scores(counts: Counts, chains: Chains, used: np.ndarray) -> np.ndarray:
    """Log likelihoods as (unit, fit), if the styles are only stretches of one continuous range.

    The range is the line that passes closest to the styles' log odds. Units lie normally along it.
    """
    scores = []
    for fit, weights in enumerate(chains.weights):
        logs = np.log(chains.means[:, :, fit])
        centre = (logs @ weights)[..., None]
        scaled = (logs - centre) * np.sqrt(np.exp(centre) * weights)
        leading = np.linalg.svd(scaled.reshape(-1, len(weights)), full_matrices=False)[2][0]
        step = ((logs - centre) @ (leading * np.sqrt(weights)))[..., None]
        means = softmax(centre + step * _PLACES, axis=1)[:, :, None]
        line = Chains(np.ones((1, len(_PLACES))), means, chains.concentrations[:, [fit]])
        places, total = explain(counts, line)
        normals = softmax(-0.5 * (_PLACES / _SPREADS[:, None]) ** 2, axis=1)
        tried = total + np.log(places[:, 0] @ normals.T)
        scores.append(tried[:, tried[used[:, fit]].sum(axis=0).argmax()])
    return np.column_stack(scores)


def sharpened(chains: Chains, factor: float) -> Chains:
    """The styles moved away from their mean, by a `factor` in their log odds."""
    logs = np.log(chains.means)
    centre = (logs * chains.weights).sum(axis=-1, keepdims=True)
    return chains._replace(means=softmax(centre + factor * (logs - centre), axis=1))


def _trial(
    counts: Counts, used: np.ndarray, pooled: np.ndarray, n_styles: int, rng: np.random.Generator
) -> tuple[Chains, np.ndarray]:
    """A short run in which each style starts from one unit, and its log likelihood by fit."""
    seeds = np.zeros((*used.shape, n_styles))
    for fit, own in enumerate(used.T):
        chosen = rng.choice(np.flatnonzero(own), n_styles, replace=own.sum() < n_styles)
        seeds[chosen, fit, np.arange(n_styles)] = 1
    chains = _improved(counts, seeds, pooled, None, adapt=False)
    for _ in range(_TRIAL_STEPS):
        memberships, scores = explain(counts, chains)
        chains = _improved(counts, memberships * used[..., None], pooled, chains, adapt=False)
    return chains, (scores * used).sum(axis=0)


def _improved(
    counts: Counts, memberships: np.ndarray, pooled: np.ndarray, chains: Chains | None, adapt: bool
) -> Chains:
    """One step of EM. A style's rows lean on the `pooled` ones by one count for each state."""
    weights = memberships.sum(axis=0) + 0.5
    weights /= weights.sum(axis=1, keepdims=True)
    held = _product(counts.cells.has.T, memberships)
    # The floor goes by weight, or more styles would win merely by expecting unseen moves more.
    means = _expected(counts, held, chains) + counts.n_states * pooled + _FLOOR * weights
    means /= means.sum(axis=1, keepdims=True)
    first = np.full((len(means), len(weights), 1), _CONCENTRATIONS[1])
    chains = Chains(weights, means, first if chains is None else chains.concentrations)
    if not adapt:
        return chains
    in_rows = _product(counts.rows.has.T, memberships.sum(axis=2, keepdims=True))
    tried = np.clip(np.multiply.outer(_TRIED, chains.concentrations), *_CONCENTRATIONS[::2])
    scores = []
    for concentrations in tried:
        cells = counts.cells.rising(chains._replace(concentrations=concentrations).alphas())
        gained = _product(counts.cells.gather, (held * cells).sum(axis=2, keepdims=True))
        lost = _product(counts.rows.gather, in_rows * counts.rows.rising(concentrations))
        scores.append(gained.reshape(len(means), counts.n_states, -1, 1).sum(axis=1) - lost)
    return chains._replace(concentrations=np.choose(np.argmax(scores, axis=0), tried))


def _expected(counts: Counts, held: np.ndarray, chains: Chains | None) -> np.ndarray:
    """What the entries say of the styles' rows, as (row, to, fit, style).

    A unit's repeats of a move count for less, the more that units vary (Minka's fixed point).
    """
    worth = counts.cells.counts
    if chains is not None:
        alphas = chains.alphas()[counts.cells.columns]
        worth = alphas * (digamma(alphas + worth) - digamma(alphas))
    return _product(counts.cells.gather, held * worth).reshape(-1, counts.n_states, *held.shape[1:])


def _product(matrix: sparse.sparray, values: np.ndarray) -> np.ndarray:
    return (matrix @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])
