"""Hierarchical NCPD and Neural NCPD: a tensor's components within coarser topics."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import cycle
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted
from tensorly import cp_to_tensor

from narratives.topics.base import TensorModel
from narratives.topics.chains import (
    Level,
    Trained,
    backward,
    chain_through,
    forward,
    layer_by_layer,
    train,
)
from narratives.topics.descent import Block, Factors, factorise
from narratives.topics.matrices import Array
from narratives.topics.stopping import Stopping
from narratives.topics.tensors import Tensor, balanced, check_tensor, check_tensor_rank, decompose
from narratives.topics.validation import check_index, check_ranks


def by_mode(layers: list[Array], n_modes: int) -> list[list[Array]]:
    """Cut one list of every mode's layers into the modes' chains."""
    depth = len(layers) // n_modes
    return [layers[mode * depth : (mode + 1) * depth] for mode in range(n_modes)]


def rebuilt(level: Level) -> Array:
    """A mode's (size, ranks[0]) factor as one level of its chain approximates it."""
    return (level.weights @ level.topics).T


def neural_loss(
    tensor: Tensor, factors: list[Array], layers: list[Array]
) -> tuple[float, list[Array]]:
    """The sum over the coarser levels of |T - approximation|^2 / |T|^2, and its gradient."""
    chains = by_mode(layers, len(factors))
    levels = [forward(factor.T, chain) for factor, chain in zip(factors, chains, strict=True)]
    loss = 0.0
    partials: list[list[Level]] = [[] for _ in factors]
    for across_modes in zip(*levels, strict=True):
        approximate = [rebuilt(level) for level in across_modes]
        for mode, (weights, topics) in enumerate(across_modes):
            term = tensor.term(approximate, mode)
            slope = 2 * (approximate[mode] @ term.gram - term.cross).T / tensor.squared_norm
            partials[mode].append(Level(slope @ topics.T, weights.T @ slope))
        loss += 1 + term.value(approximate[-1]) / tensor.squared_norm
    by_chain = map(backward, [factor.T for factor in factors], chains, levels, partials)
    return loss, [gradient for gradients in by_chain for gradient in gradients]


@dataclass(eq=False, repr=False)
class HierarchicalNCPD(TensorModel):
    """A nonnegative CP decomposition, then a hierarchical NMF of each mode's factor.

    Level 0 is the plain NCPD. Each later level rebuilds its ranks[0] components from fewer topics
    in every mode. A mode with fewer entries than a level's rank has one topic an entry.

    Args:
        ranks: The rank of the NCPD, then the number of topics at each coarser level, decreasing.
        n_init: The number of random starts for each stage, of which the lowest is kept.

    Attributes:
        factors_: The NCPD: one (size, ranks[0]) array a mode.
        errors_: |X - approximation(level)| / |X| for each level.

    Examples:
        >>> T = np.random.default_rng(0).random((4, 5, 3))
        >>> model = HierarchicalNCPD((2, 1), n_init=1, random_state=0).fit(T)
        >>> [factor.shape for factor in model.factors_]
        [(4, 2), (5, 2), (3, 2)]
    """

    ranks: Sequence[int]
    _: KW_ONLY
    n_init: int = 10

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to a tensor, such as concepts x cases x speakers. `y` is ignored."""
        tensor = check_tensor(X)
        rank, *coarser = check_ranks(self.ranks)
        check_tensor_rank(rank, tensor, "ranks[0]")
        rng = np.random.default_rng(self.random_state)
        fit = self._best_start(partial(decompose, tensor, rank), rng)
        self.factors_, losses = balanced(fit.factors), fit.losses
        chains: list[list[Array]] = [[] for _ in self.factors_]
        if coarser:
            chains, losses = self._fit_chains(tensor, coarser, rng, losses)
        self._levels = [
            [Level(np.eye(rank), factor.T), *forward(factor.T, chain)]
            for factor, chain in zip(self.factors_, chains, strict=True)
        ]
        levels = range(1 + len(coarser))
        self.errors_ = np.array([tensor.error(self._factors(level)) for level in levels])
        self._record(losses, self.factors_[0])
        return self

    def _fit_chains(
        self, tensor: Tensor, ranks: list[int], rng: np.random.Generator, losses: list[float]
    ) -> tuple[list[list[Array]], list[float]]:
        def best(block: Block, rank: int) -> Factors:
            return self._best_start(partial(factorise, [block], rank), rng)

        return [layer_by_layer(factor.T, ranks, best) for factor in self.factors_], losses

    def _across_modes(self, level: int) -> list[Level]:
        check_is_fitted(self)
        level = check_index(level, len(self._levels[0]), "level")
        return [levels[level] for levels in self._levels]

    def _factors(self, level: int) -> list[Array]:
        return [rebuilt(one) for one in self._across_modes(level)]

    def topics(self, level: int = -1) -> list[Array]:
        """For each mode, a level's topics over its entries, (ranks[level], size)."""
        return [one.topics for one in self._across_modes(level)]

    def memberships(self, level: int = -1) -> list[Array]:
        """For each mode, each NCPD component's weight on those topics, (ranks[0], ranks[level])."""
        return [one.weights for one in self._across_modes(level)]

    def approximation(self, level: int = -1) -> Array:
        """The fitted tensor as a level rebuilds it: dense, and shaped like X."""
        return np.asarray(cp_to_tensor((None, self._factors(level))))


class NeuralNCPD(HierarchicalNCPD):
    """Trains the chains of a `HierarchicalNCPD` together, on the error of the tensor itself.

    The NCPD stays fixed. Minimises the sum over the coarser levels of |X - approximation|^2. Every
    other start comes from a separate NCPD for each level. The arguments and attributes are those
    of `HierarchicalNCPD`.

    Examples:
        >>> T = np.random.default_rng(0).random((4, 5, 3))
        >>> NeuralNCPD((2, 1), n_init=2, random_state=0).fit(T).approximation().shape
        (4, 5, 3)
    """

    def _fit_chains(
        self, tensor: Tensor, ranks: list[int], rng: np.random.Generator, losses: list[float]
    ) -> tuple[list[list[Array]], list[float]]:
        def stacked(rng: np.random.Generator, stopping: Stopping) -> list[list[Array]]:
            def once(block: Block, rank: int) -> Factors:
                return factorise([block], rank, rng, stopping)

            return [layer_by_layer(factor.T, ranks, once) for factor in self.factors_]

        # Layer-by-layer starts are much alike, and can all lead to the same poor minimum.
        def separate(rng: np.random.Generator, stopping: Stopping) -> list[list[Array]]:
            fits = [decompose(tensor, rank, rng, stopping).factors for rank in ranks]
            return [chain_through([f.T for f in factors]) for factors in zip(*fits, strict=True)]

        starts = cycle([stacked, separate])

        def attempt(rng: np.random.Generator, stopping: Stopping) -> Trained:
            start = [layer for chain in next(starts)(rng, stopping) for layer in chain]
            return train(partial(neural_loss, tensor, self.factors_), start, stopping)

        layers, losses = self._best_start(attempt, rng)
        return by_mode(layers, len(self.factors_)), [loss * tensor.squared_norm for loss in losses]
