"""Fitting an HMM with a given number of states by expectation-maximisation."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.finite import FiniteHMM
from ihmm.sequences import Sequences


class Expectation(NamedTuple):
    """`moves` is (K + 1, K), its last row counting starts; `words` is (word, K)."""

    log_likelihood: float
    moves: np.ndarray
    words: np.ndarray


def expect(hmm: FiniteHMM, data: Sequences) -> Expectation:
    """The counts to expect given the tokens. A missing token is not counted among `words`."""
    return Expectation(*hmm.expected_counts(data))


def maximise(counts: Expectation, smoothing: float) -> FiniteHMM:
    """The likeliest parameters once `smoothing` is added to every count."""
    moves, words = counts.moves + smoothing, counts.words + smoothing
    return FiniteHMM(moves / moves.sum(axis=1, keepdims=True), words / words.sum(axis=0))


def start(data: Sequences, n_states: int, rng: Generator) -> FiniteHMM:
    """Random emissions around the words' frequencies, and states that tend to persist."""
    frequencies = np.bincount(data.tokens[data.tokens >= 0], minlength=data.n_words) + 1.0
    words = frequencies[:, None] * rng.gamma(4.0, size=(data.n_words, n_states))
    moves = 1 + 4 * n_states * np.eye(n_states + 1, n_states)
    return maximise(Expectation(0.0, moves, words), 0.0)


def fit(
    hmm: FiniteHMM, data: Sequences, *, smoothing: float, max_iter: int, tol: float
) -> FiniteHMM:
    """Improve `hmm` until the objective gains less than `tol` a token in one iteration.

    The objective is the log-likelihood plus the log of the prior that `smoothing`, which must be
    above 0, stands for. The likelihood alone can fall.
    """
    reached = -np.inf
    for _ in range(max_iter):
        counts = expect(hmm, data)
        objective = counts.log_likelihood + smoothing * sum(np.log(table).sum() for table in hmm)
        if objective - reached < tol * len(data.tokens):
            break
        hmm, reached = maximise(counts, smoothing), objective
    return hmm
