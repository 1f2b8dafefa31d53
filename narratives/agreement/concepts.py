"""The concepts of each narrative, and what relates them."""

import warnings
from dataclasses import replace

import pandas as pd

from narratives.agreement.relatedness import Relatedness, relatedness_for
from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.options import AgreementOptions, TokenOptions
from narratives.tokens import Tokenizer
from narratives.tokens.concepts import LowCoverageWarning


class CaseConcepts:
    """Each part is made when it is first needed, since a large lexicon takes seconds.

    Attributes:
        reader: The tokenizer that gives the concepts.
    """

    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer,
        tokens: pd.DataFrame,
        chosen: AgreementOptions,
        tokenizing: TokenOptions,
    ) -> None:
        self._corpus, self._chosen, self._tokenizing = corpus, chosen, tokenizing
        self._relatedness: Relatedness | None = None
        self._tokens: pd.DataFrame | None = tokens
        self.reader = tokenizer
        # No one word is "lichen planus", and none is negated: a lexicon relates concepts only.
        if chosen.relatedness is None and tokenizer.tokens == "words":
            self.reader = Tokenizer.from_options(replace(tokenizing, tokens="concepts"))
            self._tokens = None

    def relatedness(self) -> Relatedness:
        if self._relatedness is None:
            tables = self._chosen.relatedness, self._chosen.definitions
            self._relatedness = relatedness_for(self._tokenizing, *tables)
        return self._relatedness

    def tokens(self) -> pd.DataFrame:
        """As from `Tokenizer.tokenize`, with each one's `case`."""
        if self._tokens is None:
            self._tokens = self._beside_words()
        return self._tokens.join(self._corpus.narratives["case"], on="id")

    def _beside_words(self) -> pd.DataFrame:
        """The usual advice for a lexicon that covers little, to use words, is taken already."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            tokens = self.reader.tokenize(self._corpus)
        for warning in (one.message for one in caught):
            if isinstance(warning, LowCoverageWarning):
                instead = "Consensus is of words, and does not depend on it."
                warning = InputWarning(f"{warning.about_lexicon}. {instead}")
            warnings.warn(warning, stacklevel=3)
        return tokens
