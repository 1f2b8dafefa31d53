"""A vector a step, from a normal distribution: the prior's arguments, and reading the vectors."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ihmm import limits
from ihmm.errors import ParameterError
from ihmm.priors import is_finite_number

_RANGES = {"mean_weight": (1e-12, 1e12), "dof": (1e-3, 1e9), "weight": (1e-6, 1.0)}


@dataclass(frozen=True)
class Gaussian:
    """Each step is a vector of numbers. None, or a vector that is all NaN, is a missing step.

    Each state has Sigma ~ InverseWishart(dof, scale) and mu ~ N(mean, Sigma / mean_weight).
    An argument that is None is set from the training data, so the columns may have any units.

    Args:
        covariance: "full", or "diag" for columns that are independent within a state. Each
            column then has that prior by itself.
        mean: A number, or one for each column.
        mean_weight: How many steps `mean` is worth.
        dof: How many steps `scale` is worth; above the number of columns less 1, for "full".
        scale: A matrix; or its diagonal, as a number or as one for each column.
        weight: The power of each step's density. Under 1 it tempers the evidence, so that many
            columns do not drown the transitions or another family.

    >>> import numpy as np
    >>> from ihmm import Gaussian, InfiniteHMM
    >>> looks = np.random.default_rng(0).normal([[100, 50]] * 60 + [[300, 80]] * 40, 2)
    >>> model = InfiniteHMM(emissions=Gaussian(), n_warmup=50, n_draws=20, random_state=0)
    >>> model.fit([looks]).means_.round(-1).tolist()
    [[100.0, 50.0], [300.0, 80.0]]
    """

    covariance: str = "full"
    mean: Any = None
    mean_weight: float | None = None
    dof: float | None = None
    scale: Any = None
    _: KW_ONLY
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.covariance, str) or self.covariance not in ("full", "diag"):
            problem = f"must be 'full' or 'diag', not {self.covariance!r}."
            raise ParameterError("covariance", problem)
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is None and name != "weight":
                continue
            if not (is_finite_number(value) and least <= value <= most):
                problem = f"must be a number from {least:g} to {most:g}, not {value!r}."
                raise ParameterError(name, problem)
            object.__setattr__(self, name, float(value))
        for name, most_axes in (("mean", 1), ("scale", 2)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _frozen(name, value, most_axes))
        if self.scale is not None:
            _check_scale(np.array(self.scale), self.covariance)


def _frozen(name: str, value: Any, most_axes: int) -> Any:
    """As floats in nested tuples, which compare, hash and print like the other arguments."""
    array = _as_numbers(value)
    if array is None or array.ndim > most_axes or not array.size or not np.isfinite(array).all():
        what = "a finite number, or one for each column" + ", or a matrix" * (most_axes > 1)
        raise ParameterError(name, f"must be {what}, not {value!r}.")
    if array.ndim == 2:
        return tuple(map(tuple, array.tolist()))
    return tuple(array.tolist()) if array.ndim else float(array)


def _check_scale(scale: np.ndarray, covariance: str) -> None:
    diagonal = np.diag(scale) if scale.ndim == 2 else scale
    if diagonal.min() <= 0:
        raise ParameterError("scale", "must be above 0 for every column.")
    if scale.ndim < 2:
        return
    if scale.shape[0] != scale.shape[1]:
        raise ParameterError("scale", f"must be square, not of shape {scale.shape}.")
    unit = scale / np.outer(np.sqrt(diagonal), np.sqrt(diagonal))
    if not np.allclose(unit, unit.T) or np.linalg.eigvalsh(unit)[0] < 1e-14:
        raise ParameterError("scale", "must be symmetric and positive definite.")
    if covariance == "diag" and np.count_nonzero(scale) > len(scale):
        raise ParameterError("scale", "must be diagonal, since covariance is 'diag'.")


def read_values(
    steps: list[Any], place: Callable[[int], str], n_columns: int | None = None
) -> np.ndarray:
    """Steps as (step, column), with NaN in the missing ones. A number is a vector of length 1."""
    given = [t for t, step in enumerate(steps) if step is not None]
    rows: list[np.ndarray] = []
    for t in given:
        row = _as_numbers(steps[t])
        if row is None or row.ndim > 1 or not row.size:
            shown = f"of shape {row.shape}" if row is not None else f"{steps[t]!r:.60}"
            problem = f"is {shown}, but a step is a number, a vector of numbers or None."
            raise ParameterError(place(t), problem)
        if not rows:
            n_columns = n_columns or row.size
            limits.check_entries(len(steps) * n_columns, "sequences")
        if row.size != n_columns:
            problem = f"has length {row.size}, but the steps before it have length {n_columns}."
            if not rows:
                problem = f"has length {row.size}, but the model was fitted to length {n_columns}."
            raise ParameterError(place(t), problem)
        rows.append(row.ravel())
    values = np.full((len(steps), n_columns or 0), math.nan)
    if rows:
        values[given] = rows
    is_faulty = ~(np.abs(values) <= limits.MOST_VALUE).all(axis=1) & ~np.isnan(values).all(axis=1)
    if is_faulty.any():
        t = int(is_faulty.argmax())
        column = int(np.argmin(np.abs(values[t]) <= limits.MOST_VALUE))
        raise ParameterError(
            place(t),
            f"holds {values[t, column]} in column {column}. Give a number of ordinary size there, "
            "or make the whole step None or NaN, which marks it as missing.",
        )
    return values


def _as_numbers(value: Any) -> np.ndarray | None:
    """None for text, dates, complex numbers and ragged lists, some of which NumPy would convert."""
    try:
        array = np.asanyarray(value)
        if array.dtype.kind == "O" and any(isinstance(item, str | bytes) for item in array.flat):
            return None
        if array.dtype.kind not in "biufO":
            return None
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None
    return array if type(array) is np.ndarray else np.asarray(np.ma.filled(array, math.nan))
