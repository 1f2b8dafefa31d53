"""Steps that hold one observation of each of several families, independent given the state.

One family alone is a product of one. The methods that `Sequences` has too are described there.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from ihmm.emissions import bags, scaling, sweep
from ihmm.emissions.bags import Bags, BagSteps
from ihmm.emissions.gaussian import Gaussian
from ihmm.emissions.tokens import Sequences, search_eta
from ihmm.emissions.wishart import VectorSteps
from ihmm.kernels import beam, evidence, steps
from ihmm.kernels.lanes import padded
from ihmm.layout import Layout
from ihmm.priors import Gamma, Hyperparameters

Emissions = Bags | Gaussian | tuple[Bags | Gaussian, ...]
Parameters = tuple[Any, ...]  # one entry a family
MOST_BOLDNESS = 3.0


@dataclass(frozen=True, eq=False)
class Steps(Layout):
    """`parts` has the observations of each family of `emissions`, which is as the user gave it."""

    emissions: Emissions
    parts: tuple[Any, ...]  # BagSteps and VectorSteps: each takes its own tallies and parameters
    offsets: np.ndarray

    unit: ClassVar[str] = "step"

    @property
    def bags(self) -> list[BagSteps]:
        return [part for part in self.parts if isinstance(part, BagSteps)]

    @property
    def vectors(self) -> list[VectorSteps]:
        return [part for part in self.parts if isinstance(part, VectorSteps)]

    @property
    def uses_eta(self) -> bool:
        return bool(self.bags)

    @cached_property
    def size(self) -> int:
        return max(self.n_steps, sum(part.size for part in self.parts))

    @cached_property
    def n_rows(self) -> int:
        return max(self.n_steps, sum(part.n_rows for part in self.parts))

    @property
    def observed(self) -> np.ndarray:
        return np.any([part.observed for part in self.parts], axis=0)

    @cached_property
    def rows(self) -> Sequences:
        """Each step as a token of its own, so that the kernels of tokens read a table by step."""
        return Sequences(np.arange(self.n_steps, dtype=np.int32), self.offsets, self.n_steps)

    @cached_property
    def _records(self) -> tuple[steps.PackedBags, steps.Vectors]:
        n = self.n_steps
        return sweep.join_bags(self.bags, n), sweep.join_vectors(self.vectors, n)

    @cached_property
    def boldness(self) -> float:
        """The factor that would bring tempered bags nearer to whole weights."""
        amounts = [part.amounts.mean() for part in self.bags]
        return float(np.clip(1 / max(amounts, default=1.0), 1, MOST_BOLDNESS))

    @cached_property
    def bolder(self) -> "Steps":
        """The steps with their bags' weights multiplied by `boldness`."""
        parts = (
            replace(part, amounts=part.amounts * self.boldness) if part in self.bags else part
            for part in self.parts
        )
        return replace(self, parts=tuple(parts))

    def scatter(self, n_states: int, rng: Generator) -> np.ndarray:
        """Vectors go to the nearest of some random ones: states that are all alike part slowly."""
        states = rng.integers(n_states, size=self.n_steps, dtype=np.int32)
        if self.vectors:
            points, observed = self._records[1].points, self._records[1].observed.any(axis=0)
            centres = points[rng.choice(np.flatnonzero(observed), n_states)]
            states[observed] = scaling.nearest(points[observed], centres)
        return states

    def halve(self, states: np.ndarray, rng: Generator) -> np.ndarray:
        """Vectors are cut across an axis that is long, though not always the longest."""
        halved = rng.random(len(states)) < 0.5
        if self.vectors:
            points, observed = self._records[1].points, self._records[1].observed.any(axis=0)
            for state in np.unique(states[observed]):
                members = observed & (states == state)
                gaps = points[members] - points[members].mean(axis=0)
                axis = scaling.longest_axis(gaps, rng.standard_normal(gaps.shape[1]), 4)
                halved[members] = gaps @ axis > 0
        return halved

    def part(self, members: np.ndarray, rng: Generator) -> np.ndarray:
        chosen = np.zeros(self.n_steps, bool)
        chosen[members] = True
        return self.halve(chosen, rng)[members]

    def search_eta(self) -> float:
        frequencies = [np.bincount(part.words, part.amounts) for part in self.bags]
        return min(map(search_eta, frequencies))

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
        words = sweep.fill_bags(self._records[0], self.bags, states, len(weights) - 1)
        vectors = sweep.fill_vectors(self._records[1], self.vectors, states, len(weights) - 1)
        return steps.resample_steps(
            states, weights, moves, words, vectors, self.is_first, begin, end, *values, rng
        )

    def draw_emissions(
        self, states: np.ndarray, n_used: int, n_states: int, eta: float, rng: Generator
    ) -> tuple[beam.Emissions, Sequences]:
        logs = sum(p.draw_log_likelihoods(p.tally(states, n_states), eta, rng) for p in self.parts)
        table = np.zeros((self.n_steps, padded(n_states)))
        np.exp(logs - np.max(logs, axis=1, keepdims=True), out=table[:, :n_states])
        return beam.Emissions(table, np.zeros(n_states), np.zeros(n_states, int), eta), self.rows

    def draw_eta(
        self, states: np.ndarray, moves: np.ndarray, eta: float, prior: Gamma, rng: Generator
    ) -> float:
        tallies = [part.tally(states, moves.shape[1]) for part in self.bags]
        return bags.draw_eta(tallies, eta, prior, rng)

    def log_joint(
        self, states: np.ndarray, weights: np.ndarray, moves: np.ndarray, values: Hyperparameters
    ) -> float:
        alpha, _, kappa, eta = values
        paths = evidence.log_evidence(moves, _one_word(moves), weights, alpha, kappa, 1.0)
        return paths + sum(p.log_evidence(p.tally(states, moves.shape[1]), eta) for p in self.parts)

    def merge_gains(
        self,
        states: np.ndarray,
        weights: np.ndarray,
        moves: np.ndarray,
        values: Hyperparameters,
        n_candidates: int,
    ) -> np.ndarray:
        alpha, _, kappa, eta = values
        word = _one_word(moves)
        gains = evidence.merge_gains(moves, word, weights, alpha, kappa, 1.0, n_candidates)
        for part in self.parts:
            gains += part.merge_gains(part.tally(states, moves.shape[1]), eta, n_candidates)
        return gains

    def predictive(self, states: np.ndarray, n_states: int, eta: float) -> Parameters:
        return tuple(p.predictive(p.tally(states, n_states + 1), eta) for p in self.parts)

    def average(self, matched: Iterable[tuple[np.ndarray, float]], n_states: int) -> Parameters:
        sums: list[list[Any]] = [[] for _ in self.parts]
        for states, eta in matched:
            for part, total in zip(self.parts, sums, strict=True):
                more = part.pool(part.tally(states, n_states + 1), eta)
                total[:] = map(np.add, total, more) if total else more
        return tuple(part.average(*total) for part, total in zip(self.parts, sums, strict=True))

    def log_likelihoods(self, parameters: Parameters) -> np.ndarray:
        """(step, K)."""
        pairs = zip(self.parts, parameters, strict=True)
        return np.asarray(sum(part.log_likelihoods(own) for part, own in pairs))

    def unpack(self) -> list[Any]:
        """The sequences in a form that `fit` takes."""
        return self._joined([part.unpack() for part in self.parts], self)

    def simulate(
        self, parameters: Parameters, states: np.ndarray, layout: Layout, rng: Generator
    ) -> list[Any]:
        """Sequences with these states."""
        pairs = zip(self.parts, parameters, strict=True)
        return self._joined([part.simulate(own, states, rng) for part, own in pairs], layout)

    def _joined(self, columns: list[Any], layout: Layout) -> list[Any]:
        is_tuple = isinstance(self.emissions, tuple)
        return layout.split(list(zip(*columns, strict=True)) if is_tuple else columns[0])


def _one_word(moves: np.ndarray) -> np.ndarray:
    """Counts of a vocabulary of one, whose evidence is 1: it leaves the transitions' alone."""
    return moves.sum(axis=0, keepdims=True, dtype=np.int32)
