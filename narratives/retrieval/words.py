"""Likeness by words: the cosine of term vectors, with the query widened by related concepts."""

import warnings
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.images.parts import unit
from narratives.messages import told_to
from narratives.options import ReadOptions
from narratives.readers.pipeline import read
from narratives.retrieval.related import RelatedConcepts
from narratives.tokens import Tokenizer
from narratives.tokens.concepts import Concepts

RELATED_WEIGHT = 0.5
_NO = "no "  # before a negated concept, which is a term of its own


class Words(NamedTuple):
    """A query's terms. `vector` is over those of the index; `added` has the source of each."""

    own: list[str]
    added: dict[str, str]
    vector: np.ndarray


class WordSpace:
    """The terms of a collection. `counts` is cases by terms, and the tokenizer is read late."""

    def __init__(self, counts: pd.DataFrame, tokenizer: Callable[[], Tokenizer]) -> None:
        self._counts, self._tokenizer = counts, tokenizer
        self._places = {term: place for place, term in enumerate(counts.columns)}
        self.spoken_of = counts.to_numpy().any(axis=1)
        self._rarity = 1 + np.log((1 + self.spoken_of.sum()) / (1 + (counts > 0).sum().to_numpy()))
        weights = unit(counts.to_numpy(np.float32) * self._rarity.astype(np.float32))
        self.vectors = pd.DataFrame(weights, counts.index, counts.columns)
        self._related_to = cache(self._find_related)

    def typed(self, text: str) -> dict[str, float]:
        """The terms of a text, found as those of the narratives were."""
        # What a corpus would be warned of, such as its coverage, means nothing in a few words.
        with warnings.catch_warnings(action="ignore"), told_to(lambda note: None):
            corpus = read(pd.DataFrame({"id": ["query"], "text": [text]}), ReadOptions())
            return dict.fromkeys(self._tokenizer().tokenize(corpus)["token"], 1.0)

    def stored(self, case: str) -> dict[str, float]:
        """The terms of a case, each with the share of the narratives that its commonest has."""
        counts = self._counts.loc[case]
        return (counts[counts > 0] / counts.max()).to_dict()

    def widened(self, terms: Mapping[str, float]) -> Words:
        weights, added = np.zeros(len(self._places), np.float32), {}
        for term, count in terms.items():
            if term in self._places:
                weights[self._places[term]] = count
        for term, count in sorted(terms.items(), key=lambda item: item[1]):
            for other in self._related_to(term):
                # "Psoriasis, but not guttate" does not gain guttate psoriasis.
                if other not in terms and _opposite(other) not in terms:
                    weights[self._places[other]], added[other] = RELATED_WEIGHT * count, term
        return Words(list(terms), added, unit(weights * self._rarity.astype(np.float32)))

    def scores(self, words: Words) -> np.ndarray:
        """For each case; NaN for one without speech."""
        return np.where(self.spoken_of, self.vectors.to_numpy() @ words.vector, np.nan).astype(
            float
        )

    def shared(self, vector: np.ndarray, case: str) -> list[str]:
        """The terms that a case has in common with a vector, the weightiest first."""
        products = self.vectors.loc[case] * vector
        return list(products[products > 0].sort_values(ascending=False, kind="stable").index)

    def _find_related(self, term: str) -> list[str]:
        if self._concepts is None:
            return []
        negation = _NO * term.startswith(_NO)
        found = (negation + other for other in self._concepts.of(term.removeprefix(_NO)))
        return [other for other in found if other in self._places]

    @cached_property
    def _concepts(self) -> RelatedConcepts | None:
        if not isinstance(kind := self._tokenizer().kind, Concepts):
            return None
        return RelatedConcepts(kind.entries, {term.removeprefix(_NO) for term in self._places})


def _opposite(term: str) -> str:
    return term.removeprefix(_NO) if term.startswith(_NO) else _NO + term
