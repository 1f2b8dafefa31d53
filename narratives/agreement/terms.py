"""The narrative-term matrix."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.agreement.cases import require_columns
from narratives.errors import InputError


class TermCounts(NamedTuple):
    """How often each narrative uses each term: sparse, (narratives, terms). Terms are sorted."""

    counts: sparse.csr_array
    terms: pd.Index


def check_tokens(tokens: pd.DataFrame, narratives: pd.DataFrame) -> None:
    """Refuse tokens that do not belong to these narratives."""
    require_columns(tokens, "tokens", "id", "token")
    if tokens["token"].isna().any():
        raise InputError("Some tokens are missing (NaN). Leave those rows out.")
    strangers = tokens.loc[~tokens["id"].isin(narratives.index), "id"].tolist()
    if strangers:
        raise InputError(
            f"tokens has the id {strangers[0]!r}, which is not in the index of narratives. Index "
            "narratives by id, and keep only the tokens of those narratives."
        )


def count_terms(tokens: pd.DataFrame, ids: pd.Index) -> TermCounts:
    """One row for each of `ids`, in their order. Other narratives' tokens are left out."""
    rows = ids.get_indexer(tokens["id"])
    columns, terms = pd.factorize(tokens["token"][rows >= 0], sort=True)
    places = rows[rows >= 0].astype(np.int32), columns.astype(np.int32)
    counts = sparse.csr_array((np.ones(len(columns)), places), shape=(len(ids), len(terms)))
    return TermCounts(counts, pd.Index(terms, name="term"))
