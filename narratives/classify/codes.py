"""Features from the researcher's own codes, which need no model."""

import warnings
from collections import Counter
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from narratives.classify.features import CODES, Narratives
from narratives.classify.states import PathFeatures, path_row, stacked
from narratives.data.codes import code_key
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some
from narratives.patterns.results import Results
from narratives.tokens.cells import CODE


class CodeFeatures(PathFeatures):
    """The features of `PathFeatures` for a `narrative_table` of coded rows.

    Attributes:
        codes_: The codes that it knows. Any other breaks the sequence.
        shown_as_: The place of each in `names_`, or -1 if a codebook leaves it out.
    """

    _arrays = ("shown_as_",)
    _texts = ("codes_", "names_")
    _noun = "code"

    @classmethod
    def of_study(cls, study: Results) -> Self:
        """A transformer, ready to transform, with a fit's codes under its codebook."""
        block = cls()
        block.codes_, block.names_, block.shown_as_ = (
            study.original.names,
            study.names,
            study.shown_as,
        )
        return block

    def fit(self, X: Narratives, y: Any = None) -> Self:
        uses = Counter(code for codes in _codes_in(X) for code in codes if code)
        self.codes_ = self.names_ = [code for code, _ in uses.most_common()]
        self.shown_as_ = np.arange(len(uses))
        return self

    def transform(self, X: Narratives) -> sparse.csr_matrix:
        check_is_fitted(self)
        numbers = dict(zip(map(code_key, self.codes_), map(int, self.shown_as_), strict=True))
        rows, n = [], len(self.names_)
        for codes in _codes_in(X):
            path = np.array([numbers.get(code_key(code), -1) for code in codes], np.int64)
            steps = (path[:, None] == np.arange(n)).astype(float)
            rows.append(path_row(steps[path >= 0], steps[:-1].T @ steps[1:]))
        return stacked(rows, n)

    def doubts(self, table: pd.DataFrame) -> list[str]:
        """Of new narratives' rows that count for nothing."""
        known, codes = set(map(code_key, self.codes_)), table[CODES].explode().dropna()
        doubts = []
        if strange := [code for code in codes.unique() if code and code_key(code) not in known]:
            doubts.append(f"These codes are new to the classifier: {some(strange)}.")
        if strange or (codes == "").any():
            doubts.append("Rows without a known code are passed over, so the scores may not hold.")
        return doubts

    def _named(self) -> list[str]:
        return self.names_


def rows_to_classify(coded: Results) -> pd.DataFrame:
    """The tokens with the codes that groups would be compared on.

    Given codes are sharper than inferred ones, which would tell the class wherever one class was
    coded more than the other.
    """
    original = coded.original
    if original.coding is None:
        return original.tokens
    codes = np.array([*original.names, ""], object)[original.assignment.tested_draws[0]]
    tokens = original.tokens.assign(**{CODE: codes})
    if (tokens[CODE] == "").groupby(tokens["id"]).all().any():
        raise InputError(
            "The codes of the uncoded narratives cannot be inferred well enough to classify by. "
            f"Code more narratives, or use only the coded ones with {option('uncoded', 'skip')}.",
            parameter="uncoded",
        )
    warnings.warn(
        f"Some codes are inferred (kappa about {original.coding.kappa:.2f}), so the codes may "
        "predict less than they would if all were given.",
        InputWarning,
        stacklevel=4,
    )
    return tokens


def _codes_in(narratives: Narratives) -> list[list[str]]:
    if not isinstance(narratives, pd.DataFrame) or CODES not in narratives:
        raise InputError("Features of codes need the narrative_table of rows that have codes.")
    return list(narratives[CODES])
