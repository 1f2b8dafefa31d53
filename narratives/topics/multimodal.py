"""Multimodal graph NMF: one set of weights for several tables about the same documents."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from narratives.topics.base import Factorisation
from narratives.topics.descent import BOUNDED, Block, Penalty, descend, factorise
from narratives.topics.matrices import Array, Matrix, filled_rows, mean_squared_length
from narratives.topics.neighbours import check_graph, cosine_graph, laplacian
from narratives.topics.nnls import solve_gram
from narratives.topics.steering import check_flags, check_start, pulled
from narratives.topics.validation import (
    as_floats,
    check_matrix,
    check_rank,
    check_weight,
)


def check_tables(tables: Any, present: Any) -> tuple[list[Matrix], Array]:
    """The tables with zeros in the rows they lack, and which rows they have."""
    if not isinstance(tables, list | tuple) or not tables or np.ndim(tables[0]) != 2:
        raise ValueError("Pass a list of matrices, one for each modality, such as [words, gaze].")
    tables = [as_floats(table) for table in tables]
    heights = [table.shape[0] for table in tables]
    if len(set(heights)) > 1:
        raise ValueError(f"Each table needs one row for each document, but they have {heights}.")
    shape = (heights[0], len(tables))
    present = check_flags(np.ones(shape, bool) if present is None else present, shape, "present")
    checked = []
    for index, (table, has) in enumerate(zip(tables, present.T, strict=True)):
        if sparse.issparse(table):
            table.data[~np.repeat(has, np.diff(table.indptr))] = 0
        else:
            table = np.where(has[:, None], table, 0)
        checked.append(check_matrix(table, f"table {index}"))
    return checked, present


@dataclass(eq=False, repr=False)
class MultimodalGraphNMF(Factorisation):
    """Minimises sum_m w_m |X_m - W H_m|^2 + graph_weight tr(W' L W) + sparsity sum(W).

    Each table is first scaled so that its rows' mean squared length is 1, so neither its unit nor
    its width gives it more say. The rows of each H_m have length at most 1. The graph joins
    documents by the cosine of their weighted tables, set side by side.

    Args:
        n_components: The number of topics.
        graph_weight: 0 leaves out the graph.
        n_neighbors: Each document is joined to this many others.
        sparsity: Larger values give each document fewer topics.
        modality_weights: w, one positive number a table; by default 1 each.
        n_init: The number of random starts, of which the lowest objective is kept.

    Attributes:
        components_: One (topics, features) array a table, in that table's own unit.
        embedding_: W, (documents, topics); zeros for a document with nothing in any table.

    Examples:
        >>> words = [[3, 2, 0], [2, 3, 0], [0, 1, 3], [0, 0, 2]]
        >>> gaze = [[900, 80], [750, 20], [60, 400], [10, 650]]
        >>> model = MultimodalGraphNMF(2, n_neighbors=1, random_state=0).fit([words, gaze])
        >>> [topics.shape for topics in model.components_]
        [(2, 3), (2, 2)]
    """

    n_components: int
    graph_weight: float = 0.1
    n_neighbors: int = 5
    _: KW_ONLY
    sparsity: float = 0.01
    modality_weights: Sequence[float] | None = None
    n_init: int = 5

    def fit(
        self,
        X: Sequence[Any],
        y: Any = None,
        *,
        present: Any = None,
        graph: Any = None,
        mask: Any = None,
        targets: Mapping[tuple[int, int], Any] | None = None,
        start: tuple[Any, Sequence[Any]] | None = None,
    ) -> Self:
        """Fit to a list of (documents, features) tables. `y` is ignored.

        Args:
            present: (documents, tables), False where a document lacks a modality. Its row in
                that table is then not read, and may hold NaN.
            graph: Symmetric edge weights, (documents, documents), in place of the graph of
                nearest neighbours. A negative edge lowers the weights of both its documents, most
                in the topics that they share.
            mask: (documents, topics), False where a weight is held at 0.
            targets: For a (table, topic), the features that the topic should have. Its squared
                distance from them, scaled to length 1, costs as much as that error in every
                document would.
            start: An earlier fit's `(embedding_, components_)`, to go on from in place of random
                starts. The topics keep their order.
        """
        tables, present = check_tables(X, present)
        if empty := [index for index, table in enumerate(tables) if not filled_rows(table).any()]:
            raise ValueError(f"Table {empty[0]} holds only zeros. Leave it out.")
        shares = self._modality_weights(len(tables))
        scales = [np.sqrt(mean_squared_length(table)) for table in tables]
        blocks = [
            Block(table / scale, share * has)
            for table, scale, share, has in zip(tables, scales, shares, present.T, strict=True)
        ]
        parts = [block.X * np.sqrt(share) for block, share in zip(blocks, shares, strict=True)]
        joined = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
        rank = check_rank(self.n_components, joined)
        if graph is None:
            graph = cosine_graph(joined, self.n_neighbors).sign()
        smoothing = laplacian(check_graph(graph, len(present)))
        penalty = Penalty(
            check_weight(self.sparsity, "sparsity"),
            check_weight(self.graph_weight, "graph_weight") * smoothing,
            mask=None if mask is None else check_flags(mask, (len(present), rank), "mask"),
        )
        blocks, offset = pulled(blocks, targets or {}, rank)
        if start is None:
            solver = partial(factorise, blocks, rank, on_weights=penalty, on_topics=BOUNDED)
            fit = self._best_start(solver, np.random.default_rng(self.random_state))
        else:
            weights, bases = check_start(start, blocks, scales, rank)
            fit = descend(blocks, weights, bases, self._stopping(), penalty, BOUNDED)
            self._stopping().warn_if_cut_short(fit.losses)
        self.embedding_ = fit.weights * filled_rows(joined)[:, None]
        self.components_ = [topic * scale for topic, scale in zip(fit.topics, scales, strict=True)]
        self._table_weights = np.array(shares) / np.square(scales)
        self._record([loss + offset for loss in fit.losses], self.embedding_)
        return self

    def transform(self, X: Sequence[Any], *, present: Any = None) -> Array:
        """The weights of new documents, (documents, topics), from their own tables alone.

        They are in no graph, so a fitted document gets other weights here than in `embedding_`,
        unless `graph_weight` is 0.
        """
        check_is_fitted(self)
        tables, present = check_tables(X, present)
        widths = [topics.shape[1] for topics in self.components_]
        if (given := [table.shape[1] for table in tables]) != widths:
            raise ValueError(f"The tables have {given} columns, but those fitted had {widths}.")
        parts = list(zip(tables, self.components_, self._table_weights, strict=True))
        grams = np.array([weight * topics @ topics.T for _, topics, weight in parts])
        cross = np.sum([weight * (table @ topics.T) for table, topics, weight in parts], axis=0)
        weights = np.zeros_like(cross)
        for has in np.unique(present, axis=0):
            rows = (present == has).all(axis=1)
            weights[rows] = solve_gram(grams[has].sum(axis=0), cross[rows] - self.sparsity / 2)
        return weights

    def _modality_weights(self, n_tables: int) -> list[float]:
        given = [1.0] * n_tables if self.modality_weights is None else self.modality_weights
        shares = [check_weight(share, "Each of modality_weights") for share in given]
        if len(shares) != n_tables or min(shares) == 0:
            raise ValueError(f"modality_weights must be {n_tables} positive numbers, one a table.")
        return shares

    def fit_transform(
        self, X: Sequence[Any], y: Any = None, *, present: Any = None, **steering: Any
    ) -> Array:
        """Fit, with any of the keywords of `fit`, and return `embedding_`."""
        return self.fit(X, present=present, **steering).embedding_
