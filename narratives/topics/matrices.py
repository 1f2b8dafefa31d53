"""The few operations that have to treat dense and sparse matrices alike."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import row_norms

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a NumPy array or a SciPy sparse array


def squared_norm(X: Matrix) -> float:
    """The sum of the squared entries."""
    return float(row_norms(X, squared=True).sum())


def filled_rows(X: Matrix) -> Array:
    """Whether each row of a nonnegative matrix holds anything but zeros."""
    return np.asarray(X.sum(axis=1)).ravel() > 0


def mean_squared_length(X: Matrix) -> float:
    """The mean squared length of the rows that are not empty: 1 for tf-idf."""
    return squared_norm(X) / int(filled_rows(X).sum())


def divide(numerator: Array, denominator: Array) -> Array:
    """The quotient, with zero wherever the denominator is not positive."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def unit_rows(topics: Array) -> tuple[Array, Array]:
    """The rows scaled to length 1, and their former lengths. A row of zeros stays one."""
    lengths = np.linalg.norm(topics, axis=1)
    return divide(topics, lengths[:, None]), lengths
