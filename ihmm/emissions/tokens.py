"""One token a step, from a categorical distribution with a symmetric Dirichlet prior."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ihmm.kernels import beam, collapsed, counts, draws, evidence
from ihmm.layout import Layout
from ihmm.priors import Gamma, Hyperparameters, draw_given

UNSEEN = -1
_POWER_STEPS = 8


@dataclass(frozen=True, eq=False)
class Sequences(Layout):
    """Sequence `s` is `tokens[offsets[s]:offsets[s + 1]]`; a token is its place in a vocabulary.

    In the methods, `moves` is the transition counts and `weights` is beta, with the rest last.
    """

    tokens: np.ndarray
    offsets: np.ndarray
    n_words: int

    unit: ClassVar[str] = "token"
    uses_eta: ClassVar[bool] = True

    @property
    def size(self) -> int:
        """How many values were observed, which is the measure of a sweep's work."""
        return len(self.tokens)

    @property
    def n_rows(self) -> int:
        """Of the largest table that has a column for each state."""
        return self.n_words

    @property
    def observed(self) -> np.ndarray:
        """Whether each step is not missing."""
        return self.tokens != UNSEEN

    def tally(self, states: np.ndarray, n_states: int) -> np.ndarray:
        """(word, K)."""
        return counts.count_pairs(self.tokens, states, self.n_words, n_states)

    def scatter(self, n_states: int, rng: Generator) -> np.ndarray:
        """The states that a chain starts from."""
        return rng.integers(n_states, size=self.n_steps, dtype=np.int32)

    def halve(self, states: np.ndarray, rng: Generator) -> np.ndarray:
        """A mask of about half the steps of each state."""
        return rng.random(len(states)) < 0.5

    def part(self, members: np.ndarray, rng: Generator) -> np.ndarray:
        """A mask that cuts these steps in two, with those that are alike on one side.

        Words are scored by their neighbours' scores, again and again: the power method.
        """
        tokens, scores = self.tokens[members], rng.standard_normal(self.n_words)
        linked = (np.diff(members) == 1) & ~self.is_first[members[1:]]
        uses = np.bincount(tokens, minlength=self.n_words) + 2.0
        for _ in range(_POWER_STEPS):
            own, around = scores[tokens] - scores[tokens].mean(), np.zeros(len(tokens))
            around[1:] = linked * own[:-1]
            around[:-1] += linked * own[1:]
            scores = np.bincount(tokens, around, self.n_words) / uses
        return own > 0

    def search_eta(self) -> float:
        """The eta to hold while states form."""
        return search_eta(np.bincount(self.tokens))

    def resample(
        self,
        states: np.ndarray,
        weights: np.ndarray,
        moves: np.ndarray,
        begin: int,
        end: int,
        values: Hyperparameters,
        rng: Generator,
    ) -> int:
        """Collapsed Gibbs in place, from step `begin` and round again as far as `end`.

        It may stop short. Return the place to go on from.
        """
        words = self.tally(states, len(weights) - 1)
        return collapsed.resample_tokens(
            states, weights, moves, words, self.tokens, self.is_first, begin, end, *values, rng
        )

    def draw_emissions(
        self, states: np.ndarray, n_used: int, n_states: int, eta: float, rng: Generator
    ) -> tuple[beam.Emissions, "Sequences"]:
        """phi for the states in use and the new ones after them, and each step's row in it."""
        return beam.draw_emissions(self.tally(states, n_used), n_states, eta, rng), self

    def draw_eta(
        self, states: np.ndarray, moves: np.ndarray, eta: float, prior: Gamma, rng: Generator
    ) -> float:
        """By auxiliary tables and Beta variables."""
        tables = draws.draw_emission_tables(self.tally(states, moves.shape[1]), eta, rng)
        sizes = moves.sum(axis=0, dtype=np.int64)
        log_auxiliary = self.n_words * draws.sum_log_betas(self.n_words * eta, sizes, rng)
        return draw_given(prior, tables, log_auxiliary, rng)

    def log_joint(
        self, states: np.ndarray, weights: np.ndarray, moves: np.ndarray, values: Hyperparameters
    ) -> float:
        """log p(steps, states | beta, hyperparameters), with pi and phi integrated out."""
        words = self.tally(states, len(weights) - 1)
        return evidence.log_evidence(moves, words, weights, values.alpha, values.kappa, values.eta)

    def merge_gains(
        self,
        states: np.ndarray,
        weights: np.ndarray,
        moves: np.ndarray,
        values: Hyperparameters,
        n_candidates: int,
    ) -> np.ndarray:
        """The change in `log_joint` from merging b < a < n_candidates, as [a, b]; else -inf."""
        alpha, _, kappa, eta = values
        words = self.tally(states, len(weights) - 1)
        return evidence.merge_gains(moves, words, weights, alpha, kappa, eta, n_candidates)

    def predictive(self, states: np.ndarray, n_states: int, eta: float) -> np.ndarray:
        """What each state, and one more that is not in use, is expected to emit next."""
        emissions = np.full((self.n_words, n_states + 1), eta)
        emissions[:, :n_states] += self.tally(states, n_states)
        return emissions / emissions.sum(axis=0)

    def log_likelihoods(self, emissions: np.ndarray) -> np.ndarray:
        """(step, K)."""
        return np.log(emissions).take(self.tokens, axis=0)

    def average(self, matched: Iterable[tuple[np.ndarray, float]], n_states: int) -> np.ndarray:
        """phi, pooled over draws of (states, eta). Steps in state `n_states` are left out."""
        emissions = np.zeros((self.n_words, n_states))
        for states, eta in matched:
            emissions += self.tally(states, n_states + 1)[:, :-1] + eta
        return emissions / emissions.sum(axis=0)


def search_eta(frequencies: np.ndarray) -> float:
    """A tenth of the eta that best fits words of these frequencies as one state.

    Left free, eta would rise to fit the random start, and one state would swallow the others.
    """
    sizes, repeats = np.unique(frequencies, return_counts=True)
    etas, n_words = np.geomspace(0.1, 4, 33), len(frequencies)
    gammaln = np.vectorize(math.lgamma)  # SciPy's would add half a second of imports.
    fits = (gammaln(sizes + etas[:, None]) - gammaln(etas[:, None])) @ repeats
    fits += gammaln(n_words * etas) - gammaln(n_words * etas + frequencies.sum())
    return float(etas[fits.argmax()] / 10)
