"""Features that are blind to order: the terms of a narrative, and its topics."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.utils.validation import check_is_fitted

from narratives.classify.features import (
    Features,
    Narratives,
    groups_in,
    recurring_tokens,
    sequences_in,
)

_TOPIC_UPDATES = 60


class TermFeatures(Features):
    """Tf-idf of single tokens, with counts as 1 + log(count) and rows of length 1."""

    _arrays, _texts = ("idf_",), ("vocabulary_",)

    def fit(self, X: Narratives, y: Any = None) -> Self:
        self.vocabulary_ = recurring_tokens(sequences_in(X), groups_in(X))
        self.idf_ = TfidfTransformer().fit(_counts(X, self.vocabulary_)).idf_
        return self

    def transform(self, X: Narratives) -> sparse.csr_matrix:
        check_is_fitted(self)
        weighting = TfidfTransformer(sublinear_tf=True)
        weighting.idf_ = self.idf_
        return weighting.transform(_counts(X, self.vocabulary_))

    def describe(self) -> list[tuple[str, str]]:
        return [("term", token) for token in self.vocabulary_]


class TopicFeatures(Features):
    """Each topic's share of a narrative, by latent Dirichlet allocation."""

    _arrays, _texts = ("components_",), ("vocabulary_",)

    def __init__(self, n_topics: int = 20, max_iter: int = 20, random_state: int | None = None):
        self.n_topics, self.max_iter, self.random_state = n_topics, max_iter, random_state

    def fit(self, X: Narratives, y: Any = None) -> Self:
        self.vocabulary_ = recurring_tokens(sequences_in(X), groups_in(X))
        model = LatentDirichletAllocation(
            self.n_topics,
            max_iter=self.max_iter,
            mean_change_tol=0.01,
            random_state=self.random_state,
        )
        self.components_ = model.fit(_counts(X, self.vocabulary_)).components_
        return self

    def transform(self, X: Narratives) -> np.ndarray:
        # scikit-learn's E-step, which cannot be had from the components alone.
        check_is_fitted(self)
        counts = _counts(X, self.vocabulary_)
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        words = _geometric_means(self.components_).T
        said, ratios = words[counts.indices], counts.copy()
        shapes = np.ones((counts.shape[0], len(self.components_)))
        for _ in range(_TOPIC_UPDATES):
            topics = _geometric_means(shapes)
            ratios.data = counts.data / (np.einsum("ik,ik->i", topics[rows], said) + 1e-100)
            shapes = 1 / len(self.components_) + topics * (ratios @ words)
        return shapes / shapes.sum(axis=1, keepdims=True)

    def describe(self) -> list[tuple[str, str]]:
        leading = np.argsort(-self.components_, axis=1, kind="stable")[:, :4]
        words = [", ".join(self.vocabulary_[w] for w in row) for row in leading]
        return [("topic", f"topic {k} ({listed})") for k, listed in enumerate(words)]


def _counts(narratives: Narratives, vocabulary: list[str]) -> sparse.csr_matrix:
    counter = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float64)
    return counter.transform(sequences_in(narratives))


def _geometric_means(shapes: np.ndarray) -> np.ndarray:
    """exp E[log p] for each row's Dirichlet."""
    return np.exp(digamma(shapes) - digamma(shapes.sum(axis=1, keepdims=True)))
