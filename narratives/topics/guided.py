"""Guided NMF: topics drawn towards sets of seed words."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse

from narratives.topics.base import TopicModel
from narratives.topics.descent import Block, factorise
from narratives.topics.errors import SharedTopicWarning
from narratives.topics.matrices import Array, Matrix, filled_rows, mean_squared_length, unit_rows
from narratives.topics.multiplicative import Loss, fold_in
from narratives.topics.validation import check_rank, check_weight

SEED_WEIGHT = 20.0  # published, for documents of length 1
FOLD_IN_UPDATES = 50


def seed_matrix(seeds: Any, X: Matrix) -> Array:
    """Y, (seed sets, terms): 1 at each seed word."""
    if len(seeds) == 0:
        raise ValueError("seeds is empty. Give one list of columns for each topic to guide.")
    Y = np.zeros((len(seeds), X.shape[1]))
    used = filled_rows(X.T)
    for index, columns in enumerate(seeds):
        if np.ndim(columns) != 1 or len(columns) == 0:
            raise ValueError(f"seeds[{index}] must be a list of columns of X, not {columns!r}.")
        for column in columns:
            if not isinstance(column, Integral) or not 0 <= int(column) < X.shape[1]:
                raise ValueError(
                    f"seeds[{index}] holds {column!r}, which is not a column of X "
                    f"(n_features={X.shape[1]}). Give column numbers, from 0."
                )
            Y[index, int(column)] = 1
        if not Y[index, used].any():
            raise ValueError(f"No word of seeds[{index}] occurs in X. Choose other seed words.")
    return Y * used


@dataclass(eq=False, repr=False)
class GuidedNMF(TopicModel):
    """Minimises |X - W H|^2 + seed_weight |Y - B H|^2, with a row of Y for each set of seeds.

    Args:
        n_components: The number of topics, at least one for each seed set.
        seeds: One list of columns of X for each topic to guide.
        seed_weight: By default 20 times the documents' mean squared length, so 20 for tf-idf.
        n_init: The number of random starts, of which the lowest objective is kept.

    Attributes:
        components_: H, (topics, terms), with rows of length 1.
        seeded_topics_: For each seed set, the topic with the largest cosine to it.
        seed_cosines_: Those cosines.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> model = GuidedNMF(2, seeds=[[3]], random_state=0).fit(X)
        >>> model.components_[model.seeded_topics_].argmax(axis=1).tolist()
        [3]
    """

    n_components: int
    seeds: Sequence[Sequence[int]]
    seed_weight: float | None = None
    _: KW_ONLY
    n_init: int = 5
    max_iter: int = 500

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to X (documents, terms). `y` is ignored."""
        X = self._read(X, fitting=True)
        rank = check_rank(self.n_components, X)
        Y = seed_matrix(self.seeds, X)
        if len(Y) > rank:
            raise ValueError(f"{len(Y)} seed sets need n_components of at least {len(Y)}.")
        weight = check_weight(self.seed_weight, "seed_weight", SEED_WEIGHT * mean_squared_length(X))
        stacked = sparse.vstack([sparse.csr_array(X), sparse.csr_array(Y)], format="csr")
        blocks = [Block(stacked, np.r_[np.ones(X.shape[0]), np.full(len(Y), weight)])]
        solver = partial(factorise, blocks, rank)
        fit = self._best_start(solver, np.random.default_rng(self.random_state))
        self._record(fit.losses, fit.weights[: X.shape[0]])
        self.components_ = unit_rows(fit.topics[0])[0]
        cosines = unit_rows(Y)[0] @ self.components_.T
        self.seeded_topics_ = cosines.argmax(axis=1)
        self.seed_cosines_ = cosines.max(axis=1)
        if len(set(self.seeded_topics_)) < len(Y):
            warnings.warn(SharedTopicWarning(self.seeded_topics_.tolist()), stacklevel=2)
        return self

    def transform(self, X: Any) -> Array:
        """Each document's weight on each topic, by multiplicative updates as published.

        They come close to the NNLS solution. That would tie many documents at exactly zero,
        whereas these weights still rank them.
        """
        return fold_in(Loss(self._read(X, fitting=False)), self.components_.T, FOLD_IN_UPDATES)
