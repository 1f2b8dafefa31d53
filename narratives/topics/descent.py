"""Coordinate descent on summed Gram matrices, for every model with squared errors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import row_norms

from narratives.topics.matrices import Array, Matrix, divide
from narratives.topics.stopping import Stopping


class Quadratic(NamedTuple):
    """sum_i r_i (f_i G f_i' - 2 f_i c_i'): a squared error in the rows f_i, less its constant."""

    gram: Array  # G, (k, k)
    cross: Array  # the rows c_i, (n, k)
    row_weights: Array | float = 1.0  # r

    def value(self, factor: Array) -> float:
        by_row = np.einsum("ik,ik->i", factor @ self.gram - 2 * self.cross, factor)
        return float(np.sum(self.row_weights * by_row))


class Penalty(NamedTuple):
    """sparsity sum(F) + tr(F' Q F) on a factor F, or a bound of 1 on its columns' lengths.

    Q, the `smoothing`, is sparse and diagonally dominant: a graph's Laplacian, plus any ridge.
    F is held at 0 wherever `mask`, of its shape, is False.
    """

    sparsity: float = 0.0
    smoothing: Matrix = None
    bounded: bool = False
    mask: Array | None = None

    def value(self, factor: Array) -> float:
        rough = 0.0 if self.smoothing is None else np.sum(factor * (self.smoothing @ factor))
        return float(self.sparsity * factor.sum() + rough)


FREE = Penalty()
BOUNDED = Penalty(bounded=True)


class Block(NamedTuple):
    """One table to be fitted as W H, with the weight of each of its rows: 0 for one it lacks.

    `pulls` are further squared errors in its transposed topics.
    """

    X: Matrix
    row_weights: Array
    pulls: tuple[Quadratic, ...] = ()


class Factors(NamedTuple):
    """X_m ~ weights @ topics[m] for each block m, and the objective after each iteration."""

    weights: Array
    topics: list[Array]
    losses: list[float]


def sweep(factor: Array, terms: Sequence[Quadratic], penalty: Penalty = FREE) -> None:
    """Lower the terms' sum plus the penalty, in place, one column of the factor after another.

    Each column's update is exact, except under smoothing, where Q <= 2 diag(Q) gives an upper
    bound to minimise. A bounded factor needs equal row weights and no smoothing, for only then is
    shrinking a column the nearest way to meet the bound.
    """
    stiffness = 0.0 if penalty.smoothing is None else 2 * penalty.smoothing.diagonal()
    for k in range(factor.shape[1]):
        slope, curvature = -penalty.sparsity / 2, stiffness
        for gram, cross, row_weights in terms:
            slope = slope + row_weights * (cross[:, k] - factor @ gram[k])
            curvature = curvature + row_weights * gram[k, k]
        if penalty.smoothing is not None:
            slope = slope - penalty.smoothing @ factor[:, k]
        # A column whose partner is zero stays as it is, so that the partner can come back.
        column = np.maximum(factor[:, k] + divide(np.asarray(slope), np.asarray(curvature)), 0)
        if penalty.mask is not None:
            column *= penalty.mask[:, k]
        factor[:, k] = column / max(1.0, np.linalg.norm(column)) if penalty.bounded else column


def topic_term(block: Block, weights: Array) -> Quadratic:
    """A block's squared error as a function of its transposed topics."""
    weighted = weights * block.row_weights[:, None]
    return Quadratic(weighted.T @ weights, block.X.T @ weighted)


def weight_term(block: Block, basis: Array) -> Quadratic:
    """A block's squared error as a function of the weights, given its transposed topics."""
    return Quadratic(basis.T @ basis, block.X @ basis, block.row_weights)


def constant_term(block: Block) -> float:
    """What either term leaves out of the block's squared error."""
    return float(block.row_weights @ row_norms(block.X, squared=True))


def random_basis(block: Block, weights: Array, rng: np.random.Generator) -> Array:
    """Random transposed topics of the size that best fits the block: larger ones get zeroed."""
    gram, cross, _ = topic_term(block, weights)
    basis = np.asfortranarray(rng.random(cross.shape) * (cross.sum(axis=1, keepdims=True) > 0))
    return basis * np.sum(basis * cross) / np.sum(gram * (basis.T @ basis))


def factorise(
    blocks: Sequence[Block],
    rank: int,
    rng: np.random.Generator,
    stopping: Stopping,
    on_weights: Penalty = FREE,
    on_topics: Penalty = FREE,
) -> Factors:
    """Minimise the blocks' weighted squared errors plus the penalties, from a random start."""
    weights = np.asfortranarray(rng.random((blocks[0].X.shape[0], rank)))
    if on_weights.bounded:
        weights /= np.linalg.norm(weights, axis=0)
    bases = [random_basis(block, weights, rng) for block in blocks]
    return descend(blocks, weights, bases, stopping, on_weights, on_topics)


def descend(
    blocks: Sequence[Block],
    weights: Array,
    bases: Sequence[Array],
    stopping: Stopping,
    on_weights: Penalty,
    on_topics: Penalty,
) -> Factors:
    """Go on from these weights and transposed topics, which are overwritten."""
    constant = sum(constant_term(block) for block in blocks)

    def step() -> float:
        for block, basis in zip(blocks, bases, strict=True):
            sweep(basis, [topic_term(block, weights), *block.pulls], on_topics)
        terms = [weight_term(block, basis) for block, basis in zip(blocks, bases, strict=True)]
        sweep(weights, terms, on_weights)
        penalties = on_weights.value(weights) + sum(on_topics.value(basis) for basis in bases)
        for block, basis in zip(blocks, bases, strict=True):
            penalties += sum(pull.value(basis) for pull in block.pulls)
        return constant + sum(term.value(weights) for term in terms) + penalties

    losses = stopping.run(step)
    return Factors(weights, [basis.T for basis in bases], losses)
