"""Extraction as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from narratives.data.corpus import Corpus
from narratives.data.segments import segment_frame
from narratives.errors import InputError
from narratives.tables.files import tidy
from narratives.tokens.tokenizer import Tokenizer


class ConceptExtractor(TransformerMixin, BaseEstimator):
    """Turns each text into the list of tokens that `Tokenizer.tokenize` finds in it.

    The lists suit `TfidfVectorizer(analyzer=list)` and `ihmm.InfiniteHMM`. The arguments are those
    of `Tokenizer`.

    Attributes:
        tokenizer_: The `Tokenizer`, which holds the lexicons as they were at `fit`.

    Examples:
        >>> ConceptExtractor().fit_transform(["A, um, BCC. No scale."])
        [['basal cell carcinoma', 'no scale']]
    """

    def __init__(
        self,
        tokens: str = "concepts",
        lexicon: str | PathLike[str] | Sequence[str | PathLike[str]] = ("dermatology",),
        *,
        semantic_types: str | Sequence[str] | None = None,
        language: str | None = None,
        stop_words: str | PathLike[str] | Sequence[str] | None = None,
    ) -> None:
        self.tokens = tokens
        self.lexicon = lexicon
        self.semantic_types = semantic_types
        self.language = language
        self.stop_words = stop_words

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Read the lexicons. Nothing is learnt from `X` or `y`, so nothing leaks between folds."""
        self.tokenizer_ = Tokenizer(**self.get_params())
        return self

    def transform(self, X: Iterable[str]) -> list[list[str]]:
        """One list of tokens a text, in order; an empty one for a text without tokens.

        Raises:
            InputError: `X` is not a flat collection of strings.

        Warns:
            InputWarning: The lexicon covers little of the texts.
        """
        check_is_fitted(self)
        texts = _texts(X)
        table = self.tokenizer_.tokenize(_corpus(texts))
        sequences: list[list[str]] = [[] for _ in texts]
        for place, token in zip(table["id"].tolist(), table["token"].tolist(), strict=True):
            sequences[int(place)].append(token)
        return sequences

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _texts(X: Iterable[str]) -> list[str]:
    # Iterating would give a string's letters, and a table's or a mapping's keys.
    flat = isinstance(X, Iterable) and getattr(X, "ndim", 1) == 1
    if not flat or isinstance(X, str | bytes | Mapping):
        raise InputError(
            f"X must be a list, 1-D array or Series of texts, and this {type(X).__name__} is not. "
            'Give [text] for one text, table["text"] for a table, and a Corpus to '
            "Tokenizer.tokenize."
        )
    texts = list(X)
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(
                f"Text {place} of X, counting from 0, is {text!r:.40} and not a string. Give each "
                'narrative as one string, and "" for a missing one.'
            )
    return [tidy(text).strip() for text in texts]


def _corpus(texts: list[str]) -> Corpus:
    """One narrative a text, whose id is its place."""
    ids = [str(place) for place in range(len(texts))]
    narratives = pd.DataFrame({"case": "", "speaker": ""}, pd.Index(ids, name="id", dtype=str))
    segments = segment_frame(len(texts), id=ids, text=texts)
    return Corpus(narratives, segments[segments["text"] != ""].reset_index(drop=True))
