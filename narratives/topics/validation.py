"""Checks of data and parameters. Each raises a ValueError that says what to change."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from narratives.topics.errors import RankError
from narratives.topics.matrices import Array, Matrix, filled_rows

Seed: TypeAlias = int | np.random.Generator | None


def check_values(values: Array, name: str) -> None:
    """Refuse what no nonnegative factorisation can fit."""
    if not np.isfinite(values).all():
        raise ValueError(
            f"{name} has missing (NaN) or infinite values. Remove or fill them in; a term that "
            "does not occur is a 0."
        )
    if values.size and values.min() < 0:
        raise ValueError(
            f"Negative values in data: the smallest in {name} is {values.min():g}. Pass counts, "
            "tf-idf weights or other nonnegative features, not centred ones."
        )


def as_floats(X: Any) -> Matrix:
    """A float64 matrix, dense or canonical CSR as it came, with its values still unchecked."""
    if np.ma.is_masked(X):
        X = X.astype(float).filled(np.nan)
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


def check_matrix(X: Any, name: str = "X", ignored: Matrix = None) -> Matrix:
    """A finite, nonnegative float64 matrix, in which the `ignored` entries are set to zero."""
    X = as_floats(X)
    if ignored is not None:
        if ignored.shape != X.shape:
            raise ValueError(f"The mask has shape {ignored.shape}, but {name} has {X.shape}.")
        if sparse.issparse(X):
            if X.nnz:
                X.data[ignored[X.tocoo().coords] != 0] = 0
                X.eliminate_zeros()
        else:
            X = X.copy()
            X[ignored.nonzero()] = 0
    check_values(X.data if sparse.issparse(X) else X, name)
    return X


def check_count(value: Any, name: str) -> int:
    """A whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)


def check_weight(value: Any, name: str, default: float | None = None) -> float:
    """A finite number from 0 up; None stands for the default, where there is one."""
    if value is None and default is not None:
        return default
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number of at least 0, not {value!r}.")
    return float(value)


def check_rank(rank: Any, X: Matrix, name: str = "n_components") -> int:
    """A number of topics that the rows and columns in use can hold."""
    rank = check_count(rank, name)
    rows, columns = int(filled_rows(X).sum()), int(filled_rows(X.T).sum())
    if rows == 0:
        raise ValueError("X holds only zeros, so there is nothing to factorise.")
    if rank > min(rows, columns):
        raise RankError(name, rank, (rows, columns), min(rows, columns))
    return rank


def check_ranks(ranks: Any) -> list[int]:
    """The ranks of a hierarchy, finest first."""
    if not isinstance(ranks, Sequence | np.ndarray) or len(ranks) == 0:
        raise ValueError(f"ranks must be a sequence such as (9, 4, 2), not {ranks!r}.")
    counts = [check_count(rank, "Each of ranks") for rank in ranks]
    if any(coarse >= fine for fine, coarse in pairwise(counts)):
        raise ValueError(f"ranks must decrease, as in (9, 4, 2), but they are {tuple(counts)}.")
    return counts


def check_index(index: Any, size: int, name: str) -> int:
    """A position among `size`, where a negative one counts from the end."""
    if not isinstance(index, Integral) or not -size <= int(index) < size:
        raise ValueError(f"{name} must be a whole number from 0 to {size - 1}, not {index!r}.")
    return int(index) % size


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for scikit-learn, which takes no Generator."""
    return int(rng.integers(2**31))
