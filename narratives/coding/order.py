"""Weighing the words against the order: a linear-chain conditional random field.

Its inputs are few: each row's scores from `Ridge`, its neighbours' scores, and its place. The
scores that it learns from were made without the row's own narrative, so it trusts them as far as
they hold on new narratives, and its probabilities need little correction.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize

from narratives.coding.chain import forward, sample, smooth
from narratives.coding.layout import Layout

# Standard deviations of the normal priors, in the order of `Weights`.
_SPREADS = (3.0, 0.7, 1.0, 3.0, 1.5, 0.7)
_LEAST_SCORE, _LEAST_LOG = 0.03, -200.0


class Clues(NamedTuple):
    """What the field sees of some whole narratives."""

    scores: np.ndarray  # (row, code, kind of score)
    settings: np.ndarray  # (row, feature)
    moves: np.ndarray


class Weights(NamedTuple):
    """Small departures from a weight that all codes share let a rare code borrow from the rest."""

    scores: np.ndarray  # (kind of score,)
    code_scores: np.ndarray  # (code, kind of score)
    settings: np.ndarray  # (feature, code)
    staying: np.ndarray  # (kind of move,)
    steps: np.ndarray  # (from, to)
    move_steps: np.ndarray  # (kind of move, from, to)


def clues(
    layout: Layout, settings: np.ndarray, rows: np.ndarray, own: np.ndarray, around: np.ndarray
) -> Clues:
    """`rows` are whole narratives; `own` and `around` are their scores from the two views."""
    even = own - own.mean(axis=1, keepdims=True)
    logs = np.log(np.clip(own, _LEAST_SCORE, 1)) / 3
    kinds = [even, logs - logs.mean(axis=1, keepdims=True), around - around.mean(1, keepdims=True)]
    # Two rows back is often the same speaker's last turn, which a first-order chain cannot see.
    for reach in (1, 2):
        kinds.append(np.zeros_like(even))
        for step in (-reach, reach):
            inside = np.flatnonzero(layout.neighbours(step)[1][rows])
            kinds[-1][inside] += even[inside + step] / 2
    voices = np.unique(layout.voices[rows], return_inverse=True)[1]
    usual = np.column_stack([np.bincount(voices, each) for each in even.T])
    kinds.append((usual / np.bincount(voices)[:, None])[voices] * layout.in_dialogue[rows, None])
    return Clues(np.stack(kinds, axis=2), settings[rows], layout.moves[rows])


def learn(seen: Clues, codes: np.ndarray) -> Weights:
    """The most probable weights, given the `codes` that are not -1."""
    (_, k, n_scores), n_settings = seen.scores.shape, seen.settings.shape[1]
    shapes = [(n_scores,), (k, n_scores), (n_settings, k), (2,), (k, k), (2, k, k)]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    # Searching in units of the prior's spread makes the penalty a plain sum of squares.
    spreads = np.repeat(_SPREADS, np.diff(ends, prepend=0))
    allowed = _allowed(codes, k)

    def unpacked(point: np.ndarray) -> Weights:
        parts = zip(np.split(point * spreads, ends[:-1]), shapes, strict=True)
        return Weights(*(part.reshape(shape) for part, shape in parts))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        evidence, steps = _potentials(unpacked(point), seen)
        free, free_steps, everything = smooth(evidence, steps, seen.moves)
        held, held_steps, matching = smooth(evidence * allowed, steps, seen.moves)
        rows, moves = free - held, free_steps - held_steps
        scores = np.einsum("tk,tks->ks", rows, seen.scores)
        staying = np.trace(moves, axis1=1, axis2=2)
        slopes = [scores.sum(0), scores, seen.settings.T @ rows, staying, moves.sum(0), moves]
        slope = np.concatenate([each.ravel() for each in slopes]) * spreads
        return everything - matching + point @ point / 2, slope + point

    options = {"maxiter": 150, "ftol": 1e-5}
    return unpacked(
        minimize(loss, np.zeros(ends[-1]), method="L-BFGS-B", jac=True, options=options).x
    )


def decode(
    weights: Weights, seen: Clues, codes: np.ndarray, n_draws: int, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities as (row, code) and draws as (draw, row), keeping `codes` that are not -1."""
    evidence, steps = _potentials(weights, seen)
    evidence *= _allowed(codes, evidence.shape[1])
    filtered = forward(evidence, steps, seen.moves)[0]
    draws = sample(filtered, steps, seen.moves, rng.random((n_draws, len(codes))))
    return smooth(evidence, steps, seen.moves)[0], np.where(codes >= 0, codes, draws)


def _allowed(codes: np.ndarray, n_codes: int) -> np.ndarray:
    return (codes[:, None] < 0) | (codes[:, None] == np.arange(n_codes))


def _potentials(weights: Weights, seen: Clues) -> tuple[np.ndarray, np.ndarray]:
    logs = np.einsum("tks,ks->tk", seen.scores, weights.scores + weights.code_scores)
    logs += seen.settings @ weights.settings
    logs -= logs.max(axis=1, keepdims=True)
    steps = weights.staying[:, None, None] * np.eye(logs.shape[1])
    steps = steps + weights.steps + weights.move_steps
    steps -= steps.max(axis=(1, 2), keepdims=True)
    return np.exp(np.maximum(logs, _LEAST_LOG)), np.exp(np.maximum(steps, _LEAST_LOG))
