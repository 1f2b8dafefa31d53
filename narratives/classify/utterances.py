"""Features from patterns over whole utterances: each utterance is one step of the path."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.utils.validation import check_is_fitted

from ihmm import InfiniteHMM
from ihmm.finite import LEAST_LOG_RATIO
from narratives.classify.features import (
    Narratives,
    groups_in,
    recurring_tokens,
    sequences_in,
    utterances_in,
)
from narratives.classify.infinite import PatternFeatures, smoothing_of
from narratives.classify.states import stacked
from narratives.errors import InputError
from narratives.messages import option
from narratives.patterns.results import Results
from narratives.patterns.typical import shared_phrases
from narratives.tokens.utterances.bags import Said
from narratives.tokens.utterances.design import Encoder


class _Steps(NamedTuple):
    """Encoded utterances. Without embeddings, `vectors` has no columns."""

    bags: sparse.csr_matrix  # (utterance, term)
    vectors: np.ndarray  # (utterance, direction)

    def rows(self, chosen: np.ndarray) -> "_Steps":
        return _Steps(self.bags[chosen], self.vectors[chosen])

    def tally(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights as (term, K), and sums of the vectors' powers 0 to 2 as (3, K, direction)."""
        return self.bags.T @ chances, np.array([chances.T @ self.vectors**n for n in range(3)])


class UtteranceFeatures(PatternFeatures):
    """`PatternFeatures` for a `narrative_table` of utterances.

    Attributes:
        encoder_: The words' weights, the evidence and the projection, from the training narratives.
        means_, variances_: Of the projected embeddings, as (pattern, direction).
        tempering_: The weight on their log density.
        familiar_: The words that recur in training. The vocabulary keeps only the commonest.
    """

    _arrays = (*PatternFeatures._arrays, "means_", "variances_", "tempering_")
    _texts = (*PatternFeatures._texts, "familiar_")

    @classmethod
    def of_study(cls, study: Results) -> Self:
        """A transformer, ready to transform, with a fit's patterns and their names."""
        block = cls(study.tokenizer.tokens)._take(study.fitted, study.learnt, study.names)
        words = study.tokenizer.kind.terms(study.tokens).groupby("id")["token"].agg(list)
        block.familiar_ = recurring_tokens(list(words), words.index)
        return block

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | {"encoder_": self.encoder_.to_record()}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        block = super().from_record(record)
        block.encoder_ = Encoder.from_record(record["encoder_"])
        projection = block.encoder_.projection
        shape = block.emissions_.shape[1], projection.directions.shape[1] if projection else 0
        if {block.means_.shape, block.variances_.shape} != {shape}:
            raise ValueError("the tables differ in their patterns or directions")
        return block

    @property
    def n_dimensions(self) -> int:
        """Of the embeddings that it takes; 0 if it takes none."""
        return len(self.encoder_.projection.centre) if self.encoder_.projection else 0

    def fit_transform(self, X: Narratives, y: Any = None) -> sparse.csr_matrix:
        narratives, groups = utterances_in(X), groups_in(X)
        runs = list(chain.from_iterable(narratives))
        said = list(chain.from_iterable(runs))
        model, design = self._sample(runs)
        chances = np.concatenate(model.predict_proba(design.steps))
        self._take(model, design.learnt, _names(said, chances))
        self.familiar_ = recurring_tokens(sequences_in(X), groups)

        # A repeated utterance counts less in the fit, but is decoded in full, as a new one is.
        counted, steps = self._packed(list(chain.from_iterable(design.steps))), self._encoded(said)
        counts, moments = counted.tally(chances)
        smoothing, uses = smoothing_of(model), counted.bags.getnnz(axis=0)
        self.emissions_ = _shares(counts, smoothing)
        self.means_, self.variances_ = _bells(moments)

        logs = np.zeros_like(chances)
        owners = np.repeat(groups, [sum(map(len, own)) for own in narratives])
        for rows in pd.Series(owners).groupby(owners).indices.values():
            own = counted.rows(rows)
            own_counts, own_moments = own.tally(chances[rows])
            others = _shares(np.maximum(counts - own_counts, 0), smoothing)
            others[own.bags.getnnz(axis=0) == uses] = 1.0  # as an unseen word would be
            logs[rows] = self._logs(steps.rows(rows), others, *_bells(moments - own_moments))
        return self._features(narratives, logs)

    def transform(self, X: Narratives) -> sparse.csr_matrix:
        check_is_fitted(self)
        narratives = utterances_in(X)
        steps = self._encoded([one for runs in narratives for run in runs for one in run])
        logs = self._logs(steps, self.emissions_, self.means_, self.variances_)
        return self._features(narratives, logs)

    def _take(self, model: InfiniteHMM, learnt: Any, names: Sequence[str]) -> Self:
        self._adopt(model, names)
        self.encoder_ = Encoder.from_record(learnt)
        self.means_ = self.variances_ = np.zeros((model.n_states_, 0))
        self.tempering_ = np.array(self.encoder_.embedding_weight)
        if self.encoder_.projection:
            variances = np.diagonal(model.covars_, axis1=1, axis2=2)  # 0 in a constant direction
            self.means_, self.variances_ = model.means_, np.where(variances > 0, variances, 1.0)
        return self

    def _encoded(self, said: list[Said]) -> _Steps:
        sizes = {0 if one.vector is None else len(one.vector) for one in said}
        if (wanted := self.n_dimensions) and sizes - {wanted}:
            raise InputError(
                f"The patterns were fitted with embeddings of {wanted} numbers, which these "
                f"utterances lack. They need the model that {option('embed')} named in training.",
                parameter="embed",
            )
        return self._packed(self.encoder_.steps(said))

    def _packed(self, steps: list[Any]) -> _Steps:
        pairs = steps if self.encoder_.projection else [(bag, ()) for bag in steps]
        columns = DictVectorizer(sort=False).fit([dict.fromkeys(self.vocabulary_, 1.0)])
        bags = columns.transform([*(bag for bag, _ in pairs), {}])[:-1]  # It refuses an empty list.
        vectors = np.reshape([vector for _, vector in pairs], (len(pairs), self.means_.shape[1]))
        return _Steps(sparse.csr_matrix(bags), vectors)

    def _logs(
        self, steps: _Steps, emissions: np.ndarray, means: np.ndarray, variances: np.ndarray
    ) -> np.ndarray:
        """The tempered log likelihoods, up to a constant, as (utterance, pattern)."""
        misfits = ((steps.vectors[:, None] - means) ** 2 / variances + np.log(variances)).sum(2)
        return steps.bags @ np.log(emissions) - self.tempering_ * misfits / 2

    def _features(self, narratives: list[list[list[Said]]], logs: np.ndarray) -> sparse.csr_matrix:
        likelihoods = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), LEAST_LOG_RATIO))
        lengths = [[len(run) for run in runs] for runs in narratives]
        bounds = pairwise(np.cumsum([0, *map(sum, lengths)]))
        rows = [
            self._row(likelihoods[start:stop], own)
            for own, (start, stop) in zip(lengths, bounds, strict=True)
        ]
        return stacked(rows, len(self.names_))


def _names(said: list[Said], chances: np.ndarray) -> list[str]:
    tokens = pd.DataFrame({"token": [one.text for one in said], "pattern": chances.argmax(axis=1)})
    shared = shared_phrases(tokens, pd.Series([one.case for one in said]), chances.shape[1])
    return [", ".join(phrases) or f"pattern {k}" for k, phrases in enumerate(shared)]


def _shares(counts: np.ndarray, smoothing: float) -> np.ndarray:
    return (counts + smoothing) / (counts + smoothing).sum(axis=0)


def _bells(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and variances. The directions are standardised, and one such utterance is added."""
    sizes, sums, squares = moments
    means = sums / (sizes + 1)
    return means, (squares + 1) / (sizes + 1) - means**2
