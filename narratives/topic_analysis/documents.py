"""From tokens to what the topic models take: a matrix, a tensor, columns of seed words."""

import warnings
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from narratives.agreement.terms import count_terms
from narratives.data.corpus import Corpus
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some, told_to
from narratives.readers import read_corpus
from narratives.tokens import Tokenizer
from narratives.topics.matrices import Array, filled_rows

FEWEST_NARRATIVES = 3
FIFTHS = ("first fifth", "second fifth", "third fifth", "fourth fifth", "last fifth")


class Documents(NamedTuple):
    """The narratives that have a term, and their tf-idf matrix with rows of length 1."""

    X: sparse.csr_array
    terms: pd.Index
    narratives: pd.DataFrame
    tokens: pd.DataFrame


class Cube(NamedTuple):
    """A sparse tensor of (cases or narratives, terms, `slices`), and each narrative's place."""

    T: sparse.coo_array
    slices: pd.Index
    places: dict[int, Array]  # by axis, for those that a whole narrative lies on


def documents_of(corpus: Corpus, tokens: pd.DataFrame, kept: set[str]) -> Documents:
    """Keep the terms of two or more narratives, as no other can join any, and those in `kept`."""
    ids = corpus.narratives.index
    counts, terms = count_terms(tokens, ids)
    shared = ((counts > 0).sum(axis=0) >= 2) | terms.isin(kept)
    counts = counts[:, shared]
    filled = filled_rows(counts)
    if filled.sum() < FEWEST_NARRATIVES or shared.sum() < 2:
        raise InputError(
            f"Topics need {FEWEST_NARRATIVES} or more narratives that share terms with others, "
            f"and 2 or more such terms, but there are {filled.sum()} and {shared.sum()}. Add "
            f"narratives, or try {option('tokens', 'words')} or another {option('lexicon')}.",
            parameter="tokens",
        )
    if not filled.all():
        warnings.warn(
            f"Narratives that share no term with another ({(~filled).sum():,} of {len(ids):,}) "
            f"are left out, and get cluster -1: {some(ids[~filled])}.",
            InputWarning,
            stacklevel=2,
        )
    X = sparse.csr_array(TfidfTransformer().fit_transform(counts[filled]))
    narratives = corpus.narratives[filled]
    return Documents(X, terms[shared], narratives, tokens[tokens["id"].isin(narratives.index)])


def seed_terms(sets: list[list[str]], tokens: pd.DataFrame, reader: Tokenizer) -> list[list[str]]:
    """Each set as the tokens of the corpus that its words stand for, such as a synonym's."""
    used = {token.casefold(): token for token in tokens["token"].unique()}
    words = list(dict.fromkeys(word for words in sets for word in words))
    with warnings.catch_warnings(action="ignore", category=InputWarning), told_to(str):
        read = reader.tokenize(read_corpus(pd.DataFrame({"id": range(len(words)), "text": words})))
    meant = {word: read.loc[read["id"] == str(n), "token"].tolist() for n, word in enumerate(words)}
    meant |= {word: [word] for word in words if word.casefold() in used}
    found = {w: [used[t.casefold()] for t in meant[w] if t.casefold() in used] for w in words}
    chosen = [list(dict.fromkeys(term for word in one for term in found[word])) for one in sets]
    for given, terms in zip(sets, chosen, strict=True):
        if not terms:
            close = [used[c] for w in given for c in get_close_matches(w.casefold(), used, 1, 0.8)]
            raise InputError(
                f"None of the seed words '{some(given)}' is among the {reader.tokens} of these "
                f"narratives.{f' Did you mean {some(close)}?' if close else ''} `narratives "
                f"concepts` lists the concepts; {option('tokens', 'words')} uses words as they "
                "are spelt.",
                parameter="tokens",
            )
    if absent := [word for word in words if not found[word]]:
        warnings.warn(
            f"Seed words that are not among the {reader.tokens} of these narratives are left "
            f"out: {some(absent, 20)}.",
            InputWarning,
            stacklevel=2,
        )
    return chosen


def over_position(documents: Documents) -> Cube:
    """Narratives x terms x fifths: each weight of X, shared among the fifths it was said in."""
    X, terms, narratives, tokens = documents
    lengths = tokens.groupby("id")["position"].transform("size").to_numpy()
    columns = terms.get_indexer(tokens["token"])
    rows = narratives.index.get_indexer(tokens["id"])[columns >= 0]
    # A token covers a stretch of its narrative. Rounding it to one fifth would leave the same
    # fifths empty in every short narrative.
    start, stop = ((tokens["position"].to_numpy() + end) / lengths for end in (0, 1))
    edges = np.linspace(0, 1, len(FIFTHS) + 1)
    overlaps = np.minimum(stop[:, None], edges[1:]) - np.maximum(start[:, None], edges[:-1])
    shares, columns = (overlaps * lengths[:, None])[columns >= 0], columns[columns >= 0]
    repeats = pd.Series(rows).groupby([rows, columns]).transform("size").to_numpy()
    token, fifth = np.nonzero(shares > 1e-9)
    values = (X[rows, columns] / repeats)[token] * shares[token, fifth]
    T = sparse.coo_array((values, (rows[token], columns[token], fifth)), (*X.shape, len(FIFTHS)))
    return Cube(T, pd.Index(FIFTHS, name="position"), {0: np.arange(X.shape[0])})


def over_speakers(documents: Documents) -> Cube:
    """Cases x terms x speakers, with the mean where a speaker has several narratives of a case."""
    X, _, narratives, _ = documents
    for role in ("case", "speaker"):
        if (unknown := narratives[role] == "").any():
            raise InputError(
                f"{option('over', 'speaker')} needs each narrative's {role}, and "
                f"{unknown.sum():,} have none: {some(narratives.index[unknown])}. Give "
                f"{option(role + '_column')} or {option('name_pattern')}.",
                parameter="over",
            )
        if narratives[role].nunique() < 2:
            raise InputError(
                f"{option('over', 'speaker')} needs two or more {role}s, and there is one.",
                parameter="over",
            )
    (cases, case_names), (speakers, names) = (
        narratives[r].factorize() for r in ("case", "speaker")
    )
    repeats = narratives.groupby(["case", "speaker"])["case"].transform("size").to_numpy()
    pairs = len(case_names) * len(names)
    if absent := pairs - round(np.sum(1 / repeats)):
        warnings.warn(
            f"{absent:,} of {pairs:,} pairs of case and speaker have no narrative, and count as "
            "saying nothing. A speaker's weight on a topic therefore also reflects which cases "
            "they described.",
            InputWarning,
            stacklevel=2,
        )
    entries = X.tocoo()
    places = cases[entries.row], entries.col, speakers[entries.row]
    shape = len(case_names), X.shape[1], len(names)
    T = sparse.coo_array((entries.data / repeats[entries.row], places), shape)
    return Cube(T, pd.Index(names, name="speaker"), {0: cases, 2: speakers})
