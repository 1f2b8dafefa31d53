"""Chains of factorisations, X ~ W1 H1, W1 ~ W2 H2, ..., and how to train one as a whole.

A chain is its list of layers H1, H2, ... Each W is the NNLS solution for its layer, so a loss is a
function of the layers alone.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy import optimize

from narratives.topics import nnls
from narratives.topics.descent import Block, Factors
from narratives.topics.matrices import Array, Matrix, unit_rows
from narratives.topics.stopping import Stopping


class Level(NamedTuple):
    """X ~ weights @ topics at one level, where topics = Hl ... H1. Also holds gradients in them."""

    weights: Array
    topics: Array


class Trained(NamedTuple):
    """Parameters, and the objective at the start and after each iteration."""

    parameters: list[Array]
    losses: list[float]


def level_topics(layers: Sequence[Array]) -> list[Array]:
    """Each level's topics over the terms."""
    return list(accumulate(layers, lambda topics, layer: layer @ topics))


def layer_by_layer(
    X: Matrix, ranks: Sequence[int], fit_layer: Callable[[Block, int], Factors]
) -> list[Array]:
    """A chain in which each layer is an NMF of the weights that the one before leaves."""
    layers = []
    for rank in ranks:
        fit = fit_layer(Block(X, np.ones(X.shape[0])), min(rank, X.shape[1]))
        layers.append(unit_rows(fit.topics[0])[0])
        X = nnls.solve(X, layers[-1])
    return layers


def chain_through(topics: Sequence[Array]) -> list[Array]:
    """A chain whose levels come as near as they can to these topics, the finest first."""
    first, *coarser = (level[: level.shape[1]] for level in topics)  # at most one topic a term
    layers = [unit_rows(first)[0]]
    for level in coarser:
        layers.append(unit_rows(nnls.solve(level, level_topics(layers)[-1]))[0])
    return layers


def forward(X: Matrix, layers: Sequence[Array]) -> list[Level]:
    """Each level's approximation of X."""
    weights = list(accumulate(layers, nnls.solve, initial=X))[1:]
    return [Level(*pair) for pair in zip(weights, level_topics(layers), strict=True)]


def backward(
    X: Matrix, layers: Sequence[Array], levels: Sequence[Level], gradients: Sequence[Level]
) -> list[Array]:
    """A loss's gradient in each layer, from its partial gradients in each level."""
    result = []
    in_weights, in_topics = gradients[-1]
    for depth in range(len(layers) - 1, 0, -1):
        layer, finer = layers[depth], levels[depth - 1]
        U, in_layer = nnls.pull_back(finer.weights, layer, levels[depth].weights, in_weights)
        result.append(in_layer + in_topics @ finer.topics.T)
        in_weights = gradients[depth - 1].weights + U @ layer
        in_topics = gradients[depth - 1].topics + layer.T @ in_topics
    result.append(nnls.pull_back(X, layers[0], levels[0].weights, in_weights)[1] + in_topics)
    return result[::-1]


def train(
    loss_and_gradient: Callable[[list[Array]], tuple[float, list[Array]]],
    start: Sequence[Array],
    stopping: Stopping,
) -> Trained:
    """Lower a loss of size about 1 over nonnegative arrays, by L-BFGS-B."""
    cuts = np.cumsum([array.size for array in start])[:-1]

    def unpack(vector: Array) -> list[Array]:
        pieces = zip(np.split(vector, cuts), start, strict=True)
        return [piece.reshape(array.shape) for piece, array in pieces]

    def pack(arrays: Sequence[Array]) -> Array:
        return np.concatenate([array.ravel() for array in arrays])

    def evaluate(vector: Array) -> tuple[float, Array]:
        loss, gradients = loss_and_gradient(unpack(vector))
        return loss, pack(gradients)

    best = pack(start)
    losses = [evaluate(best)[0]]

    def record(intermediate_result: optimize.OptimizeResult) -> None:
        best[:] = intermediate_result.x
        losses.append(float(intermediate_result.fun))
        if stopping.is_met(losses):
            raise StopIteration

    optimize.minimize(
        evaluate,
        best.copy(),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(0, np.inf),
        callback=record,
        options={"maxiter": stopping.max_iter, "ftol": 0, "gtol": 0},
    )
    return Trained(unpack(best), losses)
