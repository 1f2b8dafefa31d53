"""The terms of the narratives about each image."""

import warnings
from collections.abc import Collection

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some
from narratives.retrieval.names import cases_of, find_cases
from narratives.tokens import Tokenizer

_OTHER_NAMES = ("image", "stimulus")


def experts_terms(corpus: Corpus, tokenizer: Tokenizer, cases: Collection[str]) -> pd.DataFrame:
    """`case, speaker, term, unit, narratives`: in how many narratives a speaker uses a term.

    What was said is not kept, since an index may be passed on.
    """
    names = _case_names(corpus, cases)
    if (unnamed := names == "").any():
        message = f"Narratives that name no case were left out: {some(names.index[unnamed])}."
        warnings.warn(message, InputWarning, stacklevel=2)
    about = corpus.narratives[["speaker"]].assign(case=cases_of(names, cases, option("speech")))
    tokens = tokenizer.tokenize(corpus).rename(columns={"token": "term"})
    said = tokens[["id", "term", "unit"]].drop_duplicates(["id", "term"]).join(about, on="id")
    groups = said.dropna(subset="case").groupby(["case", "speaker", "term"], as_index=False)
    terms = groups.agg(unit=("unit", "first"), narratives=("id", "size"))
    if terms.empty:
        raise InputError(f"No term was found in {option('speech')}. {tokenizer.kind.if_none()}")
    return terms


def _case_names(corpus: Corpus, cases: Collection[str]) -> pd.Series:
    """The column of cases; or else one of images; or else ids, as of one transcript an image."""
    narratives = corpus.narratives
    if (narratives["case"] != "").any():
        return narratives["case"]
    for name in _OTHER_NAMES:
        if name in narratives:
            return narratives[name].map(str, na_action="ignore").fillna("")
    if not corpus.numbered and find_cases(narratives.index, cases):
        return narratives.index.to_series()
    raise InputError(
        f"{option('speech')} does not say which image a narrative is about. Name that column with "
        f"{option('case_column')}, or take it from the file names with {option('name_pattern')}.",
        parameter="case_column",
    )
