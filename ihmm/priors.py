"""The four hyperparameters, each fixed or given a Gamma prior."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from numpy.random import Generator

from ihmm.errors import ParameterError

SMALLEST, LARGEST = 1e-100, 1e12  # Past these, products underflow or counts are rounded away.


def is_finite_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Gamma:
    """A Gamma prior, whose mean is `shape / rate`.

    >>> from ihmm import Gamma, InfiniteHMM
    >>> InfiniteHMM(kappa=Gamma(1, 0.1))  # learn how sticky the states are
    InfiniteHMM(kappa=Gamma(shape=1.0, rate=0.1))
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        for name in ("shape", "rate"):
            value = getattr(self, name)
            if not is_finite_number(value) or value <= 0:
                raise ParameterError(name, f"must be a finite number above 0, not {value!r}.")
            object.__setattr__(self, name, float(value))


Prior = float | Gamma


class Hyperparameters(NamedTuple):
    """The values that a chain holds now."""

    alpha: float
    gamma: float
    kappa: float
    eta: float


class Priors(NamedTuple):
    """What the user said of each hyperparameter."""

    alpha: Prior
    gamma: Prior
    kappa: Prior
    eta: Prior

    def means(self) -> Hyperparameters:
        return Hyperparameters(*(p.shape / p.rate if isinstance(p, Gamma) else p for p in self))


def draw_given(prior: Gamma, count: int, log_auxiliary: float, rng: Generator) -> float:
    """A draw from the prior times `value ** count * exp(value * log_auxiliary)`."""
    # A value that underflowed to 0 could never leave it.
    return max(rng.standard_gamma(prior.shape + count) / (prior.rate - log_auxiliary), SMALLEST)


def check_prior(name: str, prior: Prior) -> Prior:
    """Return a Gamma as it is and a number as a float, or say why it cannot be a prior."""
    value = prior.shape / prior.rate if isinstance(prior, Gamma) else prior
    may_be_zero = name == "kappa"
    if is_finite_number(value) and (SMALLEST <= value <= LARGEST or (may_be_zero and value == 0)):
        return prior if isinstance(prior, Gamma) else float(prior)
    raise ParameterError(
        name,
        f"must be {'0, ' * may_be_zero}a number from {SMALLEST:g} to {LARGEST:g}, or an "
        f"ihmm.Gamma(shape, rate) with such a mean; got {prior!r}.",
    )
