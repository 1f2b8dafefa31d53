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
BATCH_ENTRIES = 2**15  # small enough to stay in the processor's cache
TINY = 1e-100


def fitted_at(pattern: Matrix, weights: Array, basis: Array) -> Matrix:
    """W H at the stored entries of a CSR matrix, in the same form."""
    rows = np.repeat(np.arange(len(weights), dtype=np.int32), np.diff(pattern.indptr))
    values, ones = np.empty(pattern.nnz), np.ones(weights.shape[1])
    batch = max(1, BATCH_ENTRIES // weights.shape[1])
    for start in range(0, pattern.nnz, batch):
        part = slice(start, start + batch)
        products = weights.take(rows[part], axis=0)
        products *= basis.take(pattern.indices[part], axis=0)
        np.matmul(products, ones, out=values[part])
    return sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


class Loss(NamedTuple):
    """The squared error or I-divergence of X ~ W H, over all entries but the missing ones."""

    X: Matrix  # zero at the missing entries; CSR if kind is "kl"
    kind: str = "frobenius"
    missing: Matrix = None  # CSR, 1 at each missing entry

    @classmethod
    def of(cls, X: Matrix, kind: str, missing: Matrix = None) -> Self:
        return cls(sparse.csr_array(X) if kind == "kl" else X, kind, missing)

    def at(self, weights: Array, basis: Array) -> "LossAt":
        unseen = None if self.missing is None else fitted_at(self.missing, weights, basis)
        if self.kind == "frobenius":
            return LossAt(self, weights, basis, None, unseen)
        ratios = fitted_at(self.X, weights, basis)
        np.divide(self.X.data, np.maximum(ratios.data, TINY, out=ratios.data), out=ratios.data)
        return LossAt(self, weights, basis, ratios, unseen)


class LossAt(NamedTuple):
    """A loss at one W and H, with the costly entries that its value and both updates share.

    It is out of date as soon as either factor changes.
    """

    loss: Loss
    weights: Array
    basis: Array
    ratios: Matrix  # X / W H at X's non-zeros, for "kl"
    unseen: Matrix  # W H at the missing entries

    def weight_parts(self) -> tuple[Array, Array]:
        """`up` and `down`, each shaped like the weights."""
        (X, kind, missing), weights, basis, ratios, unseen = self
        if kind == "frobenius":
            down = weights @ (basis.T @ basis)
            return 2 * (X @ basis), 2 * (down if missing is None else down - unseen @ basis)
        down = np.tile(basis.sum(axis=0), (len(weights), 1))
        return ratios @ basis, down if missing is None else down - missing @ basis

    def basis_parts(self) -> tuple[Array, Array]:
        """`up` and `down`, each shaped like the basis."""
        (X, kind, missing), weights, basis, ratios, unseen = self
        missing, ratios, unseen = (m if m is None else m.T for m in (missing, ratios, unseen))
        return LossAt(Loss(X.T, kind, missing), basis, weights, ratios, unseen).weight_parts()

    def value(self) -> float:
        (X, kind, missing), weights, basis, ratios, unseen = self
        left_out = np.zeros(0) if missing is None else unseen.data
        if kind == "frobenius":
            fitted = np.sum((weights.T @ weights) * (basis.T @ basis)) - left_out @ left_out
            return float(squared_norm(X) - 2 * np.sum(weights * (X @ basis)) + fitted)
        total = weights.sum(axis=0) @ basis.sum(axis=0) - left_out.sum()
        return float(X.data @ np.log(ratios.data) - X.data.sum() + total)


def update(factor: Array, up: Array, down: Array) -> None:
    """One multiplicative update, in place."""
    factor[:] = divide(factor * up, down)
    factor[factor < TINY] = 0  # denormal numbers are very slow


def fold_in(loss: Loss, basis: Array, n_updates: int) -> Array:
    """The weights of new rows after a fixed number of updates from equal weights."""
    weights = np.ones((loss.X.shape[0], basis.shape[1]))
    for _ in range(n_updates):
        update(weights, *loss.at(weights, basis).weight_parts())
    return weights
