"""Multiplicative updates that touch only a matrix's non-zeros and its missing entries.

A loss of X ~ W H splits its gradient in W into two nonnegative parts, `down - up`. Multiplying W
by `up / down` never raises it, and the parts of several losses add. The update of H is that of
the transposed problem, so H is held transposed, as the `basis`.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from narratives.topics.matrices import Array, Matrix, divide, squared_norm

LOSSES = ("frobenius", "kl")
BATCH_ENTRIES = 2**16  # small enough to stay in the processor's cache
TINY = 1e-100


def fitted_at(pattern: Matrix, weights: Array, basis: Array) -> Matrix:
    """W H at the stored entries of a CSR or CSC matrix, in the same form."""
    outer, inner = (weights, basis) if pattern.format == "csr" else (basis, weights)
    lines = np.repeat(np.arange(len(outer)), np.diff(pattern.indptr))
    values = np.empty(pattern.nnz)
    batch = max(1, BATCH_ENTRIES // weights.shape[1])
    for start in range(0, pattern.nnz, batch):
        part = slice(start, start + batch)
        left, right = outer.take(lines[part], axis=0), inner.take(pattern.indices[part], axis=0)
        np.einsum("ik,ik->i", left, right, out=values[part])
    return type(pattern)((values, pattern.indices, pattern.indptr), shape=pattern.shape)


class Loss(NamedTuple):
    """The squared error or I-divergence of X ~ W H, over all entries but the missing ones."""

    X: Matrix  # zero at the missing entries; sparse if kind is "kl"
    kind: str = "frobenius"
    missing: Matrix = None  # sparse, 1 at each missing entry

    @classmethod
    def of(cls, X: Matrix, kind: str, missing: Matrix = None) -> Self:
        return cls(sparse.csr_array(X) if kind == "kl" else X, kind, missing)

    def transposed(self) -> "Loss":
        return Loss(self.X.T, self.kind, None if self.missing is None else self.missing.T)

    def parts(self, weights: Array, basis: Array) -> tuple[Array, Array]:
        """`up` and `down`, each shaped like the weights."""
        if self.kind == "frobenius":
            down = weights @ (basis.T @ basis)
            if self.missing is not None:
                down -= fitted_at(self.missing, weights, basis) @ basis
            return 2 * (self.X @ basis), 2 * down
        ratios = fitted_at(self.X, weights, basis)
        ratios.data = self.X.data / np.maximum(ratios.data, TINY)
        down = np.tile(basis.sum(axis=0), (len(weights), 1))
        return ratios @ basis, down if self.missing is None else down - self.missing @ basis

    def value(self, weights: Array, basis: Array) -> float:
        unseen = (
            np.zeros(0) if self.missing is None else fitted_at(self.missing, weights, basis).data
        )
        if self.kind == "frobenius":
            fitted = np.sum((weights.T @ weights) * (basis.T @ basis)) - unseen @ unseen
            return float(squared_norm(self.X) - 2 * np.sum(weights * (self.X @ basis)) + fitted)
        seen = self.X.data
        logs = np.log(seen / np.maximum(fitted_at(self.X, weights, basis).data, TINY))
        total = weights.sum(axis=0) @ basis.sum(axis=0) - unseen.sum()
        return float(seen @ logs - seen.sum() + total)


def update(factor: Array, up: Array, down: Array) -> None:
    """One multiplicative update, in place."""
    factor[:] = divide(factor * up, down)
    factor[factor < TINY] = 0  # denormal numbers are very slow


def fold_in(loss: Loss, basis: Array, n_updates: int) -> Array:
    """The weights of new rows after a fixed number of updates from equal weights."""
    weights = np.ones((loss.X.shape[0], basis.shape[1]))
    for _ in range(n_updates):
        update(weights, *loss.parts(weights, basis))
    return weights
