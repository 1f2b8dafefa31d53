"""Tensors, dense or sparse, and their nonnegative CP decomposition by coordinate descent."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from tensorly.tenalg import khatri_rao

from narratives.topics.descent import (
    Block,
    Quadratic,
    constant_term,
    random_basis,
    sweep,
    topic_term,
    weight_term,
)
from narratives.topics.errors import RankError
from narratives.topics.matrices import Array, Matrix, divide, filled_rows, squared_norm
from narratives.topics.stopping import Stopping
from narratives.topics.validation import check_count, check_values


class Tensor(NamedTuple):
    """A tensor as one matrix a mode, with a row for each of that mode's slices."""

    unfoldings: list[Matrix]
    squared_norm: float

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(unfolding.shape[0] for unfolding in self.unfoldings)

    def term(self, factors: Sequence[Array], mode: int) -> Quadratic:
        """|T - [[factors]]|^2 as a function of one mode's factor, less `squared_norm`."""
        others = [factor for index, factor in enumerate(factors) if index != mode]
        gram = np.prod([factor.T @ factor for factor in others], axis=0)
        unfolding = self.unfoldings[mode]
        if not sparse.issparse(unfolding):
            return Quadratic(gram, unfolding @ khatri_rao(others))
        places = np.unravel_index(unfolding.indices, [len(factor) for factor in others])
        products = prod(factor[place] for factor, place in zip(others, places, strict=True))
        entries = sparse.csr_array(
            (unfolding.data, np.arange(unfolding.nnz), unfolding.indptr),
            shape=(unfolding.shape[0], unfolding.nnz),
        )
        return Quadratic(gram, entries @ products)

    def error(self, factors: Sequence[Array]) -> float:
        """|T - [[factors]]| / |T|."""
        squared = 1 + self.term(factors, 0).value(factors[0]) / self.squared_norm
        return float(np.sqrt(max(squared, 0)))


class Decomposition(NamedTuple):
    """One (size, rank) factor a mode, and the objective after each iteration."""

    factors: list[Array]
    losses: list[float]


def unfold_sparse(T: Any, mode: int) -> Matrix:
    """A COO tensor's slices along a mode, as the rows of a CSR matrix."""
    places, sizes = list(T.coords), list(T.shape)
    rows, height = places.pop(mode), sizes.pop(mode)
    columns = np.ravel_multi_index(places, sizes)
    return sparse.csr_array((T.data, (rows, columns)), shape=(height, prod(sizes)))


def check_tensor(X: Any) -> Tensor:
    """A finite, nonnegative array of three or more modes; a SciPy COO array stays sparse."""
    if np.iscomplexobj(X):
        raise ValueError("Complex data not supported.")
    T = (
        X.tocoo().astype(float)
        if sparse.issparse(X)
        else np.ma.filled(np.ma.asarray(X, float), np.nan)
    )
    if T.ndim < 3 or 0 in T.shape:
        raise ValueError(
            f"X must be a tensor of three or more modes, none of them empty, but its shape is "
            f"{T.shape}. For a matrix, use an NMF model."
        )
    if sparse.issparse(T):
        unfoldings = [unfold_sparse(T, mode) for mode in range(T.ndim)]
        check_values(unfoldings[0].data, "X")
    else:
        check_values(T, "X")
        unfoldings = [
            np.moveaxis(T, mode, 0).reshape(size, -1) for mode, size in enumerate(T.shape)
        ]
    return Tensor(unfoldings, squared_norm(unfoldings[0]))


def check_tensor_rank(rank: Any, tensor: Tensor, name: str) -> int:
    """A rank no higher than the one at which any tensor of this size is fitted exactly."""
    rank = check_count(rank, name)
    sizes = [int(filled_rows(unfolding).sum()) for unfolding in tensor.unfoldings]
    if min(sizes) == 0:
        raise ValueError("X holds only zeros, so there is nothing to factorise.")
    if rank > (most := prod(sizes) // max(sizes)):
        raise RankError(name, rank, tuple(sizes), most)
    return rank


def decompose(
    tensor: Tensor,
    rank: int,
    rng: np.random.Generator,
    stopping: Stopping,
    labels: Block | None = None,
    labelled_mode: int = 0,
) -> Decomposition:
    """Minimise |T - [[factors]]|^2, plus the labels' weighted |Y - F B|^2, from a random start."""
    factors = [np.asfortranarray(rng.random((size, rank))) for size in tensor.shape]
    gram, cross, _ = tensor.term(factors, 0)
    factors[0] *= np.sum(factors[0] * cross) / np.sum(gram * (factors[0].T @ factors[0]))
    labelled = factors[labelled_mode]
    others = [mode for mode in range(len(factors)) if mode != labelled_mode]
    blocks = [] if labels is None else [labels]
    bases = [random_basis(block, labelled, rng) for block in blocks]
    constant = tensor.squared_norm + sum(constant_term(block) for block in blocks)

    def step() -> float:
        for mode in others:
            sweep(factors[mode], [tensor.term(factors, mode)])
        terms = [tensor.term(factors, labelled_mode)]
        for block, basis in zip(blocks, bases, strict=True):
            sweep(basis, [topic_term(block, labelled)])
            terms.append(weight_term(block, basis))
        sweep(labelled, terms)
        return constant + sum(term.value(labelled) for term in terms)

    return Decomposition(factors, stopping.run(step))


def balanced(factors: Sequence[Array]) -> list[Array]:
    """The same tensor's factors, with each component equally long in every mode."""
    lengths = np.array([np.linalg.norm(factor, axis=0) for factor in factors])
    shared = lengths.prod(axis=0) ** (1 / len(factors))
    return [
        divide(factor * shared, length) for factor, length in zip(factors, lengths, strict=True)
    ]
