"""The four hyperparameters, each fixed or given a Gamma prior."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple


def _is_finite_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Gamma:
    """A Gamma prior, whose mean is `shape / rate`."""

    shape: float
    rate: float

    def __post_init__(self) -> None:
        for name in ("shape", "rate"):
            value = getattr(self, name)
            if not _is_finite_number(value) or value <= 0:
                raise ValueError(f"Gamma's {name} must be a finite number above 0, not {value!r}.")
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


def check_prior(name: str, prior: Prior) -> Prior:
    """Return a Gamma as it is and a number as a float, or say why it cannot be a prior."""
    if isinstance(prior, Gamma):
        return prior
    may_be_zero = name == "kappa"
    if _is_finite_number(prior) and (prior > 0 or (may_be_zero and prior == 0)):
        return float(prior)
    bound = "of 0 or more" if may_be_zero else "above 0"
    raise ValueError(
        f"{name} must be a finite number {bound}, or ihmm.Gamma(shape, rate); got {prior!r}."
    )
