"""Knowledge-guided NMF: related terms get similar weights in every topic."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from narratives.topics.base import TopicModel
from narratives.topics.descent import BOUNDED, Block, Penalty, factorise
from narratives.topics.matrices import Matrix, unit_rows
from narratives.topics.neighbours import laplacian
from narratives.topics.validation import check_matrix, check_rank, check_weight


def term_graph(relatedness: Any, n_terms: int) -> Matrix:
    """The relatedness of distinct terms, as a sparse symmetric matrix."""
    R = sparse.csr_array(check_matrix(relatedness, "relatedness"))
    if R.shape != (n_terms, n_terms):
        raise ValueError(
            f"relatedness has shape {R.shape}, but needs a row and a column for each column of X "
            f"(n_features={n_terms})."
        )
    if abs(R - R.T).max() > 1e-6 * R.max():
        raise ValueError("relatedness must be symmetric. Give each pair in both orders.")
    upper = sparse.triu(R, k=1, format="csr")
    return upper + upper.T


@dataclass(eq=False, repr=False)
class KnowledgeGuidedNMF(TopicModel):
    """Minimises |X - W H|^2 + ridge |H|^2 + relatedness_weight sum_pq R_pq |h_p - h_q|^2.

    h_p is term p's column of H, and the sum counts each pair in both orders. W's columns have
    length at most 1, so that H cannot escape the penalties by shrinking.

    Args:
        n_components: The number of topics.
        relatedness: R, (terms, terms): symmetric and nonnegative, dense or sparse.
        relatedness_weight: By default, such that a typical term's relatives pull on it as hard as
            its own counts do. 0 gives plain NMF.
        ridge: The weight of |H|^2.
        n_init: The number of random starts, of which the lowest objective is kept.

    Attributes:
        components_: H, (topics, terms), with rows of length 1.
        relatedness_weight_: The weight that was used.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> related = [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
        >>> KnowledgeGuidedNMF(2, related, random_state=0).fit_transform(X).shape
        (4, 2)
    """

    n_components: int
    relatedness: Any
    relatedness_weight: float | None = None
    _: KW_ONLY
    ridge: float = 0.0
    n_init: int = 5

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to X (documents, terms). `y` is ignored."""
        X = self._read(X, fitting=True)
        rank = check_rank(self.n_components, X)
        graph = term_graph(self.relatedness, X.shape[1])
        degrees = graph.sum(axis=1)
        default = 0.5 / degrees[degrees > 0].mean() if degrees.any() else 0.0
        weight = check_weight(self.relatedness_weight, "relatedness_weight", default)
        ridge = check_weight(self.ridge, "ridge") * sparse.eye_array(X.shape[1], format="csr")
        penalty = Penalty(smoothing=2 * weight * laplacian(graph) + ridge)
        blocks = [Block(X, np.ones(X.shape[0]))]
        solver = partial(factorise, blocks, rank, on_weights=BOUNDED, on_topics=penalty)
        fit = self._best_start(solver, np.random.default_rng(self.random_state))
        self._record(fit.losses, fit.weights)
        self.components_ = unit_rows(fit.topics[0])[0]
        self.relatedness_weight_ = float(weight)
        return self
