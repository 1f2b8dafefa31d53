"""What can be known without listening: how long a narrative is, and whose."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from narratives.classify.features import Features, Narratives, sequences_in
from narratives.errors import InputError


class LengthFeatures(Features):
    """The logs of the numbers of words and of tokens, less their means."""

    _arrays = ("means_",)

    def fit(self, X: Narratives, y: Any = None) -> Self:
        self.means_ = _log_lengths(X).mean(axis=0)
        return self

    def transform(self, X: Narratives) -> np.ndarray:
        check_is_fitted(self)
        return _log_lengths(X) - self.means_

    def describe(self) -> list[tuple[str, str]]:
        return [("length", "number of words"), ("length", "number of tokens")]


class SpeakerFeatures(Features):
    """One column for each speaker. A new speaker gets zeros."""

    _texts = ("speakers_",)

    def fit(self, X: Narratives, y: Any = None) -> Self:
        self.speakers_ = sorted(set(_speakers(X)))
        return self

    def transform(self, X: Narratives) -> sparse.csr_matrix:
        check_is_fitted(self)
        counter = CountVectorizer(analyzer=list, vocabulary=self.speakers_, dtype=np.float64)
        return counter.transform([speaker] for speaker in _speakers(X))

    def describe(self) -> list[tuple[str, str]]:
        return [("speaker", f"speaker {speaker or 'unknown'}") for speaker in self.speakers_]


def _log_lengths(narratives: Narratives) -> np.ndarray:
    words = tokens = [len(sequence) for sequence in sequences_in(narratives)]
    if isinstance(narratives, pd.DataFrame):
        words = list(narratives.get("n_words", words))
        tokens = list(narratives.get("n_utterances", tokens))
    return np.log1p(np.column_stack([words, tokens]))


def _speakers(narratives: Narratives) -> list[str]:
    if not isinstance(narratives, pd.DataFrame) or "speaker" not in narratives:
        raise InputError("The speaker features need a table with a column 'speaker'.")
    return [str(speaker) for speaker in narratives["speaker"]]
