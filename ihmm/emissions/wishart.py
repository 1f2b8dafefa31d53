"""Vectors under a normal-inverse-Wishart prior: evidence, draws and predictions.

The work is done in the units where the prior has mean 0 and the identity as its scale. Columns
come in B blocks of d that are independent given the state: one block for a full covariance, and
one a column for a diagonal one. Arrays for all states are (K, B, d) and (K, B, d, d).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm import limits
from ihmm.emissions import scaling
from ihmm.emissions.gaussian import Gaussian, read_values
from ihmm.emissions.units import Units
from ihmm.errors import ParameterError
from ihmm.kernels import gaussian
from ihmm.kernels.lanes import padded

FARTHEST = 1e5  # in those units; past it, rounding would swamp the other points of a state
_gammaln = np.vectorize(math.lgamma, otypes=[float])  # SciPy's takes half a second to import.


class Moments(NamedTuple):
    """A tally: each state's number of points, their mean, and their scatter about it."""

    sizes: np.ndarray
    means: np.ndarray
    scatter: np.ndarray


class Bells(NamedTuple):
    """The parameters: normal distributions, or Student's where there are `dofs`."""

    means: np.ndarray
    spreads: np.ndarray  # covariances, or Student's scale matrices times `dofs`
    dofs: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class VectorSteps:
    """`values` is (step, column) as the user gave it, with NaN in the missing steps."""

    units: Units
    values: np.ndarray

    n_unseen = 0

    @property
    def size(self) -> int:
        return int(self.observed.sum()) * len(self.units.columns)

    @property
    def n_rows(self) -> int:
        return self.units.n_blocks * self.units.d**2

    @cached_property
    def observed(self) -> np.ndarray:
        return ~np.isnan(self.values[:, 0])

    @cached_property
    def points(self) -> np.ndarray:
        """(step, B, d); 0 where a step is missing."""
        return np.nan_to_num(self.units.from_users(self.values))

    @cached_property
    def constants(self) -> np.ndarray:
        """For n points, from 0, their log evidence plus `dof / 2` log determinants of the scale."""
        units, n = self.units, np.arange(len(self.values) + 2)
        mean_weights, dofs = self._counted(n)
        gammas = sum(_gammaln((dofs - i) / 2) for i in range(units.d))
        shrinking = np.log(units.mean_weight / mean_weights) - units.weight * n * math.log(math.pi)
        logs = units.n_blocks * (gammas + units.d / 2 * shrinking)
        return logs - logs[0] + units.weight * n * units.log_jacobian

    def read_more(self, steps: list[Any], place: Callable[[int], str]) -> "VectorSteps":
        """Other steps, under this prior."""
        values = read_values(steps, place, self.values.shape[1])
        return VectorSteps(self.units, values).checked(place, 1e50)

    def checked(self, place: Callable[[int], str], farthest: float) -> "VectorSteps":
        if (reach := np.abs(self.points).max(axis=(1, 2))).max(initial=0) > farthest:
            raise ParameterError(
                place(int(reach.argmax())),
                f"lies {reach.max():.0e} times as far out as a state is expected to spread, which "
                "is too far to compute with. If it is a code for a missing value, make the step "
                "None; otherwise give Gaussian a mean and a scale that suit it.",
            )
        return self

    def unpack(self) -> np.ndarray:
        return self.values.copy()

    def tally(self, states: np.ndarray, n_states: int) -> Moments:
        sizes, means, scatter = gaussian.moments(self.points, self.observed, states, n_states)
        shape = n_states, self.units.n_blocks, self.units.d
        return Moments(sizes.astype(int), means.reshape(shape), scatter.reshape(*shape, shape[2]))

    def posterior(self, tally: Moments) -> tuple[np.ndarray, ...]:
        """Each state's mean_weight, dof, mean and scale."""
        mean_weights, dofs = self._counted(tally.sizes)
        means = tally.means * (self.units.weight * tally.sizes / mean_weights)[:, None, None]
        shift = self.units.mean_weight * _outer(means, tally.means)
        scales = self.units.weight * tally.scatter + shift + np.eye(self.units.d)
        return mean_weights, dofs, means, scales

    def log_evidence(self, tally: Moments, eta: float) -> float:
        return float(self._evidences(tally).sum())

    def merge_gains(self, tally: Moments, eta: float, n_candidates: int) -> np.ndarray:
        sizes, means, scatter = tally
        alone, gains = self._evidences(tally), np.zeros((n_candidates, n_candidates))
        for a in range(1, n_candidates):
            joined, gaps = sizes[a] + sizes[:a], means[:a] - means[a]
            shifts = gaps * (sizes[:a] / np.maximum(joined, 1))[:, None, None]
            spread = scatter[a] + scatter[:a] + sizes[a] * _outer(shifts, gaps)
            both = self._evidences(Moments(joined, means[a] + shifts, spread))
            gains[a, :a] = both - alone[a] - alone[:a]
        return gains

    def draw_log_likelihoods(self, tally: Moments, eta: float, rng: Generator) -> np.ndarray:
        """(step, K) under one draw of each mu and Sigma, up to a constant.

        By Bartlett's decomposition, taken from the last column back so that the root of the
        precision stays lower triangular.
        """
        mean_weights, dofs, means, scales = self.posterior(tally)
        d = self.units.d
        squares = rng.chisquare(dofs[:, None, None] - np.arange(d)[::-1], means.shape)
        factors = np.tril(rng.standard_normal(scales.shape), -1)
        factors[..., range(d), range(d)] = np.sqrt(np.maximum(squares, 1e-300))
        roots = factors @ _inverse_roots(scales)
        noise = rng.standard_normal(means.shape) / np.sqrt(mean_weights)[:, None, None]
        distances = self._distances(roots, (roots @ means[..., None])[..., 0] + noise, False)
        return self.units.weight * self.observed[:, None] * (_log_diagonals(roots) - distances / 2)

    def predictive(self, tally: Moments, eta: float) -> Bells:
        mean_weights, dofs, means, scales = self.posterior(tally)
        spreads = scales * (1 + 1 / mean_weights)[:, None, None, None]
        return Bells(means, spreads, dofs - self.units.d + 1)

    def pool(self, tally: Moments, eta: float) -> tuple[np.ndarray, ...]:
        """What one draw adds to the sums that `average` takes. The last state is left out."""
        mean_weights, dofs, means, scales = (each[:-1] for each in self.posterior(tally))
        divisors = np.maximum(dofs - self.units.d - 1, 1.0)  # Under 0, Sigma has no mean.
        return mean_weights, means * mean_weights[:, None, None], divisors, scales

    def average(self, *sums: np.ndarray) -> Bells:
        mean_weights, means, divisors, scales = sums
        return Bells(means / mean_weights[:, None, None], scales / divisors[:, None, None, None])

    def log_likelihoods(self, bells: Bells) -> np.ndarray:
        """(step, K): log densities in the user's units, times the weight; 0 for a missing step."""
        units, roots, dofs = self.units, _inverse_roots(bells.spreads), bells.dofs
        centres = (roots @ bells.means[..., None])[..., 0]
        distances = self._distances(roots, centres, dofs is not None)
        heights = _log_diagonals(roots) + units.log_jacobian
        if dofs is None:
            logs = heights - len(units.columns) / 2 * math.log(2 * math.pi) - distances / 2
        else:
            powers = (dofs + units.d) / 2
            each = _gammaln(powers) - _gammaln(dofs / 2) - units.d / 2 * math.log(math.pi)
            logs = heights + units.n_blocks * each - powers * distances
        logs *= units.weight * self.observed[:, None]
        return logs

    def simulate(self, bells: Bells, states: np.ndarray, rng: Generator) -> np.ndarray:
        limits.check_entries(len(states) * self.values.shape[1], "lengths")
        points = rng.standard_normal((len(states), *bells.means.shape[1:]))
        for k, root in enumerate(np.linalg.cholesky(bells.spreads)):
            points[states == k] = bells.means[k] + (root @ points[states == k][..., None])[..., 0]
        return self.units.to_users(points, self.values[self.observed.argmax()])

    def describe(self, bells: Bells) -> dict[str, Any]:
        example = self.values[self.observed.argmax()]
        return {
            "means": self.units.to_users(bells.means, example),
            "covars": self.units.covariances(bells.spreads, len(example)),
            "prior": self.units.prior,
        }

    def _counted(self, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        amounts = self.units.weight * sizes
        return self.units.mean_weight + amounts, self.units.dof + amounts

    def _evidences(self, tally: Moments) -> np.ndarray:
        _, dofs, _, scales = self.posterior(tally)
        return self.constants[tally.sizes] - dofs / 2 * invert(scales, False)[1]

    def _distances(self, roots: np.ndarray, centres: np.ndarray, as_logs: bool) -> np.ndarray:
        """(step, K); see the kernel. Missing steps are at the prior's mean."""
        n = len(roots)
        tables = np.zeros((roots[0].size, padded(n))), np.zeros((centres[0].size, padded(n)))
        tables[0][:, :n], tables[1][:, :n] = roots.reshape(n, -1).T, centres.reshape(n, -1).T
        return gaussian.distances(self.points, *tables, as_logs)[:, :n]


def read(family: Gaussian, steps: list[Any], place: Callable[[int], str]) -> VectorSteps:
    """Training steps, with the prior completed from them."""
    values = read_values(steps, place)
    units = Units(*scaling.complete(family, values[~np.isnan(values).all(axis=1)]))
    return VectorSteps(units, values).checked(place, FARTHEST)


def invert(scales: np.ndarray, wanted: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Each block's inverse, if it is `wanted`, and each state's log determinant."""
    if scales.shape[-1] == 1:  # LAPACK would be called for each number.
        return 1 / scales, np.log(scales).sum(axis=(1, 2, 3))
    log_dets = np.linalg.slogdet(scales)[1].sum(axis=1)
    return np.linalg.inv(scales) if wanted else scales, log_dets


def _inverse_roots(scales: np.ndarray) -> np.ndarray:
    return scales**-0.5 if scales.shape[-1] == 1 else np.linalg.inv(np.linalg.cholesky(scales))


def _log_diagonals(roots: np.ndarray) -> np.ndarray:
    return np.log(np.diagonal(roots, axis1=2, axis2=3)).sum(axis=(1, 2))


def _outer(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first[..., :, None] * second[..., None, :]
