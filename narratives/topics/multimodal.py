"""Multimodal graph NMF: one set of weights for several tables about the same documents."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from narratives.topics.base import Factorisation
from narratives.topics.descent import BOUNDED, Block, Penalty, factorise
from narratives.topics.matrices import Array, Matrix, filled_rows, mean_squared_length
from narratives.topics.neighbours import cosine_graph, laplacian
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
    present = np.ones(shape, dtype=bool) if present is None else np.asarray(present)
    if present.shape != shape or present.dtype != bool:
        raise ValueError(f"present must be a boolean array of shape {shape}.")
    checked = []
    for index, (table, has) in enumerate(zip(tables, present.T, strict=True)):
        if sparse.issparse(table):
            table.data[~np.repeat(has, np.diff(table.indptr))] = 0
        else:
            table = np.where(has[:, None], table, 0)
        checked.append(check_matrix(table, f"table {index}"))
        if not filled_rows(table).any():
            raise ValueError(f"Table {index} holds only zeros. Leave it out.")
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

    def fit(self, X: Sequence[Any], y: Any = None, *, present: Any = None) -> Self:
        """Fit to a list of (documents, features) tables. `y` is ignored.

        `present`, (documents, tables), is False where a document lacks a modality. Its row in
        that table is then not read, and may hold NaN.
        """
        tables, present = check_tables(X, present)
        shares = self._modality_weights(len(tables))
        scales = [np.sqrt(mean_squared_length(table)) for table in tables]
        blocks = [
            Block(table / scale, share * has)
            for table, scale, share, has in zip(tables, scales, shares, present.T, strict=True)
        ]
        parts = [block.X * np.sqrt(share) for block, share in zip(blocks, shares, strict=True)]
        joined = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
        rank = check_rank(self.n_components, joined)
        graph = cosine_graph(joined, self.n_neighbors).sign()
        penalty = Penalty(
            check_weight(self.sparsity, "sparsity"),
            check_weight(self.graph_weight, "graph_weight") * laplacian(graph),
        )
        solver = partial(factorise, blocks, rank, on_weights=penalty, on_topics=BOUNDED)
        fit = self._best_start(solver, np.random.default_rng(self.random_state))
        self.embedding_ = fit.weights * filled_rows(joined)[:, None]
        self.components_ = [topic * scale for topic, scale in zip(fit.topics, scales, strict=True)]
        self._record(fit.losses, self.embedding_)
        return self

    def _modality_weights(self, n_tables: int) -> list[float]:
        given = [1.0] * n_tables if self.modality_weights is None else self.modality_weights
        shares = [check_weight(share, "Each of modality_weights") for share in given]
        if len(shares) != n_tables or min(shares) == 0:
            raise ValueError(f"modality_weights must be {n_tables} positive numbers, one a table.")
        return shares

    def fit_transform(self, X: Sequence[Any], y: Any = None, *, present: Any = None) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X, present=present).embedding_
