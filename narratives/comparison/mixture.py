"""Styles of any sequences, from their counts: how many there are, and who has which."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from narratives.comparison.chain_mixture import Counts, explain, fit_chains, range_scores, sharpened
from narratives.data.clusters import cluster_numbers
from narratives.messages.progress import stage

MOST_STYLES = 6
RANGE = "range"
FEWEST_UNITS = 6  # to look for styles among, or to hold out as whole clusters
_FOLDS, _CROSSED_FOLDS = 5, 4
_PATIENCE = 2  # numbers of styles that are tried beyond the best so far
_LEVEL = 0.05
_SHARPENINGS = 1, 1.25, 1.5, 2, 3, 4


class Mixture(NamedTuple):
    """Styles, the commonest first.

    Attributes:
        memberships: Probabilities as (unit, style); NaN for a unit that makes no move.
        starts: The probability of each first state, as (style, state).
        matrices: Transition probabilities of the average member, as (style, from, to).
        curve: A row for each `model` that was tried, with its number of `styles`: `held_out`,
            the log likelihood for each move of units that the fit did not see; its `gain` over
            the best of the rows above, with a 95% interval (`gain_low`, `gain_high`); and
            `chosen`. If several styles beat one, a last row tries one style whose members lie
            along a continuous "range". It is empty if the units are too few to look for styles.
    """

    memberships: np.ndarray
    starts: np.ndarray
    matrices: np.ndarray
    curve: pd.DataFrame

    @property
    def ranging(self) -> bool:
        """Whether there is one style, within which the units vary along a continuous range."""
        return bool((self.curve["chosen"] & (self.curve["model"] == RANGE)).any())

    @property
    def distinct(self) -> bool:
        """False if a continuous range does nearly as well, so the styles may be parts of one."""
        return bool((self.curve.loc[self.curve["model"] == RANGE, "gain_high"] < 0).all())

    @property
    def styles(self) -> np.ndarray:
        """Each unit's most probable style, from 0; -1 if it makes no move."""
        known = np.isfinite(self.memberships[:, 0])
        return np.where(known, self.memberships.argmax(axis=1), -1)


def find_mixture(
    starts: np.ndarray,
    moves: np.ndarray | sparse.sparray,
    rng: np.random.Generator,
    *,
    clusters: Sequence[np.ndarray] = (),
    most: int = MOST_STYLES,
) -> Mixture:
    """Fit mixtures of Markov chains, and keep the smallest that no larger one clearly beats.

    Args:
        starts: Counts of first states, as (unit, state).
        moves: Counts as (unit, from, to), or as (unit, from * n_states + to), which may be sparse.
            There may be more origins than states, such as the regions of several images.
        rng: For the folds and the starting points.
        clusters: Up to two arrays that name each unit's speaker, case or the like ("" if unknown).
            Those that `can_hold_out` are held out whole, so that their habits are not styles.
        most: The largest number of styles to try.
    """
    n_units, n = starts.shape
    moves = sparse.csr_array(moves.reshape((n_units, -1)), dtype=float)
    moving = np.flatnonzero(moves.sum(axis=1) > 0)
    if not len(moving):
        unknown = np.full((n_units, 1), np.nan), np.full((1, n), np.nan), np.full((1, n, n), np.nan)
        return Mixture(*unknown, _curve([]))
    table = sparse.hstack([moves, sparse.csr_array(starts)], "csr")[moving]
    counts = Counts.of(table, n)
    whole = [cluster_numbers(names[moving]) for names in clusters if can_hold_out(names[moving])]
    curve = _curve([])
    if len(moving) >= FEWEST_UNITS:
        curve = _held_out_curve(counts, whole, min(most, len(moving) // 2), moves.sum(), rng)
    n_styles = int(curve.loc[curve["chosen"], "styles"].iloc[0]) if len(curve) else 1

    # Several fits of all the units, of which the best is kept.
    chains = fit_chains(counts, np.ones((len(moving), 1 + 3 * (n_styles > 1)), bool), n_styles, rng)
    chances, scores = explain(counts, chains)
    best = scores.sum(axis=0).argmax()
    sizes = np.bincount(chances[:, best].argmax(axis=1))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    kept, means = chances[:, best, order], np.moveaxis(chains.means[:, :, best, order], 2, 0)
    memberships = np.full((n_units, len(order)), np.nan)
    memberships[moving] = kept / kept.sum(axis=1, keepdims=True)
    return Mixture(memberships, means[:, -1], means[:, :-1], curve)


def can_hold_out(names: np.ndarray) -> bool:
    """Whether some units share a name, and there are enough names to hold out whole."""
    return FEWEST_UNITS <= cluster_numbers(names).max(initial=0) + 1 < len(names)


def _held_out_curve(
    counts: Counts, whole: list[np.ndarray], most: int, n_moves: float, rng: np.random.Generator
) -> pd.DataFrame:
    n_units = counts.cells.has.shape[0]
    used, fold = _folds(whole or [np.arange(n_units)], rng)

    def row(model: str, n_styles: int, scores: np.ndarray, best: np.ndarray) -> tuple:
        own, gains = (
            values[np.arange(n_units), fold] / n_moves for values in (scores, scores - best)
        )
        margin = max(_margin(gains, clusters) for clusters in (np.arange(n_units), *whole))
        return model, n_styles, own.sum(), gains.sum(), gains.sum() - margin, gains.sum() + margin

    kept = fit_chains(counts, used, 1, rng)
    best = explain(counts, kept)[1]
    rows, chosen = [row("mixture", 1, best, best)], 0
    while len(rows) < min(most, chosen + 1 + _PATIENCE):
        stage(f"Trying {len(rows) + 1} styles.")
        chains = fit_chains(counts, used, len(rows) + 1, rng)
        scores = explain(counts, chains)[1]
        rows.append(row("mixture", len(rows) + 1, scores, best))
        if rows[-1][4] > 0:
            kept, best, chosen = chains, scores, len(rows) - 1
    if chosen:
        # Thin rows lean so hard on the pooled ones that a range would win merely by reaching
        # past the styles. So they may reach as far.
        rivals = (explain(counts, sharpened(kept, factor))[1] for factor in _SHARPENINGS)
        best = max(rivals, key=lambda scores: scores[np.arange(n_units), fold].sum())
        rows.append(row(RANGE, 1, range_scores(counts, kept, used), best))
        chosen = len(rows) - 1 if rows[-1][3] >= 0 else chosen
    return _curve(rows, chosen)


def _curve(rows: list[tuple], chosen: int = 0) -> pd.DataFrame:
    columns = ["model", "styles", "held_out", "gain", "gain_low", "gain_high"]
    return pd.DataFrame(rows, columns=columns).assign(chosen=np.arange(len(rows)) == chosen)


def _folds(partitions: list[np.ndarray], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Which units each fit learns from, as (unit, fit), and the fit that scores each unit.

    That fit has seen no unit that shares a cluster with it.
    """
    n = _FOLDS if len(partitions) == 1 else _CROSSED_FOLDS
    parts = np.array([rng.permutation(codes.max() + 1)[codes] % n for codes in partitions]).T
    held = np.array(list(product(range(n), repeat=len(partitions))))
    needed, fold = np.unique(
        np.ravel_multi_index(tuple(parts.T), (n,) * len(partitions)), return_inverse=True
    )
    used = (parts[:, None] != held[needed]).all(axis=2)
    if not used.any(axis=0).all():  # Every unit shares one cluster or the other with some fold.
        return _folds(partitions[:1], rng)
    return used, fold


def _margin(gains: np.ndarray, clusters: np.ndarray) -> float:
    """Half the 95% interval of the gains' sum, if whole clusters are independent."""
    sums = np.bincount(clusters, gains - gains.mean())
    n = len(sums)
    return float(stdtrit(n - 1, 1 - _LEVEL / 2) * np.sqrt(sums @ sums * n / (n - 1)))
