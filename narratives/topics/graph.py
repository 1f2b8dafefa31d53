"""Graph NMF: neighbouring documents get similar weights."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from narratives.topics.base import Factorisation
from narratives.topics.matrices import Array, mean_squared_length, unit_rows
from narratives.topics.multiplicative import Loss, update
from narratives.topics.neighbours import cosine_graph, laplacian
from narratives.topics.validation import check_rank, check_weight


@dataclass(eq=False, repr=False)
class GraphNMF(Factorisation):
    """Lowers |X - W H|^2 + graph_weight tr(W' L W), for the Laplacian L of the documents' graph.

    The objective has no minimum, as W can shrink while H grows, so the number of iterations is
    part of the model. There is no `transform`: a document's weights depend on the whole graph.

    Args:
        n_components: The number of topics.
        graph_weight: 0 gives plain NMF.
        n_neighbors: Each document is joined to this many others, by cosine.
        max_iter: The number of iterations, published as 100.
        tol: 0 runs them all.

    Attributes:
        components_: H, (topics, terms), with rows of length 1.
        embedding_: W, (documents, topics).

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> GraphNMF(2, n_neighbors=1, random_state=0).fit_transform(X).shape
        (4, 2)
    """

    n_components: int
    graph_weight: float = 100.0
    n_neighbors: int = 5
    _: KW_ONLY
    max_iter: int = 100
    tol: float = 0.0

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to X (documents, terms). `y` is ignored."""
        X = self._read(X, fitting=True)
        rank = check_rank(self.n_components, X)
        strength = check_weight(self.graph_weight, "graph_weight")
        graph = strength * cosine_graph(X, self.n_neighbors).sign()
        degrees, smoothing = graph.sum(axis=1)[:, None], laplacian(graph)
        rng = np.random.default_rng(self.random_state)
        topics, lengths = unit_rows(rng.random((rank, X.shape[1])))
        # Scaling the start with the data makes the result independent of X's unit.
        weights = rng.random((X.shape[0], rank)) * lengths * np.sqrt(mean_squared_length(X))
        basis, data = topics.T.copy(), Loss(X)

        def step() -> float:
            up, down = data.at(weights, basis).weight_parts()
            update(weights, up + 2 * (graph @ weights), down + 2 * degrees * weights)
            update(basis, *data.at(weights, basis).basis_parts())
            roughness = float(np.sum(weights * (smoothing @ weights)))
            return data.at(weights, basis).value() + roughness

        self._record(self._stopping().run(step), weights)
        self.components_, lengths = unit_rows(basis.T)
        self.embedding_ = weights * lengths
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X).embedding_
