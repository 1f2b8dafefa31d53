"""Hierarchical NMF and Neural NMF: topics within coarser topics."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from narratives.topics.base import TopicModel
from narratives.topics.chains import Level, backward, chain_through, forward, layer_by_layer, train
from narratives.topics.descent import (
    Block,
    Factors,
    constant_term,
    factorise,
    topic_term,
    weight_term,
)
from narratives.topics.labels import encode_labels, label_topics
from narratives.topics.matrices import (
    Array,
    Matrix,
    mean_squared_length,
    squared_norm,
)
from narratives.topics.validation import check_index, check_rank, check_ranks, check_weight


def squared_error(block: Block, level: Level) -> tuple[float, Level]:
    """A block's weighted |X - W H|^2 and its gradients, without forming W H."""
    weights, topics = level
    by_weights, by_topics = weight_term(block, topics.T), topic_term(block, weights)
    return constant_term(block) + by_weights.value(weights), Level(
        2 * block.row_weights[:, None] * (weights @ by_weights.gram - by_weights.cross),
        2 * (by_topics.gram @ topics - by_topics.cross.T),
    )


def neural_loss(
    X: Matrix, labels: Block | None, parameters: list[Array]
) -> tuple[float, list[Array]]:
    """The sum of all levels' squared errors, and its gradient.

    The parameters are the layers and, with labels, the B of the last level's |Y - W B|^2.
    """
    layers = parameters if labels is None else parameters[:-1]
    levels = forward(X, layers)
    data = Block(X, np.ones(X.shape[0]))
    errors = [squared_error(data, level) for level in levels]
    loss, gradients = sum(error for error, _ in errors), [gradient for _, gradient in errors]
    if labels is None:
        return loss, backward(X, layers, levels, gradients)
    error, gradient = squared_error(labels, Level(levels[-1].weights, parameters[-1]))
    gradients[-1].weights[:] += gradient.weights
    return loss + error, [*backward(X, layers, levels, gradients), gradient.topics]


@dataclass(eq=False, repr=False)
class HierarchicalNMF(TopicModel):
    """Fits X ~ W1 H1, then W1 ~ W2 H2, and so on, one layer at a time.

    With labels, each layer also minimises label_weight |Y - W B|^2 over the labelled documents.
    Level 0 is the finest, and -1 the coarsest.

    Args:
        ranks: The number of topics at each level, decreasing.
        label_weight: By default the documents' mean squared length, so 1 for tf-idf.
        n_init: The number of random starts for each layer, of which the lowest is kept.

    Attributes:
        layers_: H1 (ranks[0], terms), H2 (ranks[1], ranks[0]), ..., with rows of length 1.
        components_: The coarsest level's topics over the terms.
        errors_: |X - approximation(level)| / |X| for each level.
        classes_: With labels, the known ones.
        label_components_: With labels, the coarsest level's B, (topics, classes).

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> model = HierarchicalNMF((2, 1), random_state=0).fit(X)
        >>> model.topics(0).shape, model.topics(1).shape
        ((2, 4), (1, 4))
    """

    ranks: Sequence[int]
    _: KW_ONLY
    label_weight: float | None = None
    n_init: int = 10

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to X (documents, terms) and, if given, labels y, in which -1 means unknown."""
        X = self._read(X, fitting=True)
        ranks = check_ranks(self.ranks)
        check_rank(ranks[0], X, "ranks[0]")
        size = mean_squared_length(X)
        weight = check_weight(self.label_weight, "label_weight", size)
        labels = None if y is None else encode_labels(y, X.shape[0])
        targets = None if labels is None or weight == 0 else labels.block(weight)
        layers, losses = self._fit_layers(
            X, targets, ranks, np.random.default_rng(self.random_state)
        )

        self.layers_ = layers
        self._levels = forward(X, layers)
        coarsest = self._levels[-1]
        self.components_ = coarsest.topics
        data = Block(X, np.ones(X.shape[0]))
        errors = np.array([squared_error(data, level)[0] for level in self._levels])
        self.errors_ = np.sqrt(np.maximum(errors, 0) / squared_norm(X))
        self._record(losses, np.hstack([level.weights for level in self._levels]))
        if labels is not None:
            self.classes_ = labels.classes
            self.label_components_ = label_topics(labels.block(1.0), coarsest.weights)
        elif hasattr(self, "classes_"):
            del self.classes_, self.label_components_
        return self

    def _fit_layers(
        self, X: Matrix, labels: Block | None, ranks: list[int], rng: np.random.Generator
    ) -> tuple[list[Array], list[float]]:
        """The layers, and the course of the first one's objective."""
        fits = []

        def best(data: Block, rank: int) -> Factors:
            blocks = [data] if labels is None else [data, labels]
            fits.append(self._best_start(partial(factorise, blocks, rank), rng))
            return fits[-1]

        return layer_by_layer(X, ranks, best), fits[0].losses

    def _level(self, level: int) -> Level:
        check_is_fitted(self)
        return self._levels[check_index(level, len(self._levels), "level")]

    def topics(self, level: int = -1) -> Array:
        """A level's topics over the terms, (ranks[level], terms)."""
        return self._level(level).topics

    def approximation(self, level: int = -1) -> Array:
        """The fitted X as a level rebuilds it: dense, (documents, terms)."""
        weights, topics = self._level(level)
        return weights @ topics

    def transform(self, X: Any, level: int = -1) -> Array:
        """Each document's weight on a level's topics. Labels play no part in it."""
        levels = forward(self._read(X, fitting=False), self.layers_)
        return levels[check_index(level, len(levels), "level")].weights


class NeuralNMF(HierarchicalNMF):
    """Trains all layers of a `HierarchicalNMF` together.

    Minimises the sum over levels of |X - approximation(level)|^2, where each W is the NNLS solution
    for its layer. With labels, label_weight |Y - W B|^2 at the coarsest level is added. It
    starts from that model's fit, or from a separate NMF for each level if that is better. The
    arguments and attributes are those of `HierarchicalNMF`.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> NeuralNMF((2, 1), n_init=2, random_state=0).fit(X).errors_.round(1).tolist()
        [0.2, 0.7]
    """

    def _fit_layers(
        self, X: Matrix, labels: Block | None, ranks: list[int], rng: np.random.Generator
    ) -> tuple[list[Array], list[float]]:
        stacked = super()._fit_layers(X, labels, ranks, rng)[0]
        starts = [stacked, self._from_separate_fits(X, labels, stacked[0], ranks[1:], rng)]
        # L-BFGS-B wants parameters and a loss of size 1, whatever X's unit.
        size, total = mean_squared_length(X), squared_norm(X)
        X = X / np.sqrt(size)
        if labels is not None:
            labels = Block(labels.X, labels.row_weights / size)
            for layers in starts:
                layers.append(label_topics(labels, forward(X, layers)[-1].weights))

        def relative_loss(parameters: list[Array]) -> tuple[float, list[Array]]:
            loss, gradients = neural_loss(X, labels, parameters)
            return loss * size / total, [gradient * size / total for gradient in gradients]

        start = min(starts, key=lambda parameters: relative_loss(parameters)[0])
        stopping = self._stopping()
        parameters, losses = train(relative_loss, start, stopping)
        stopping.warn_if_cut_short(losses)
        return parameters[: len(ranks)], [loss * total for loss in losses]

    def _from_separate_fits(
        self,
        X: Matrix,
        labels: Block | None,
        first: Array,
        ranks: list[int],
        rng: np.random.Generator,
    ) -> list[Array]:
        """A chain whose coarser levels come as near as they can to NMFs of X itself.

        Fitting layer by layer sees only which topics share documents, not which share terms, and
        training does not lead out of such a grouping.
        """
        fit = super()._fit_layers
        return chain_through([first, *(fit(X, labels, [rank], rng)[0][0] for rank in ranks)])
