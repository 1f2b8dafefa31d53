"""The researcher's own codes as the patterns, with those of uncoded rows inferred."""

import re
import warnings

import numpy as np
import pandas as pd

from narratives.coding.record import Coding
from narratives.data.codes import code_key
from narratives.data.corpus import Corpus
from narratives.data.speakers import speakers_of
from narratives.errors import InputError, InputWarning
from narratives.messages import option, some
from narratives.options.checks import check_whole
from narratives.patterns.assignment import Assignment
from narratives.patterns.editing import regrouped
from narratives.patterns.results import Results
from narratives.patterns.tables import with_patterns
from narratives.tokens import Tokenizer
from narratives.tokens.cells import CODE, Rows
from narratives.tokens.pasted import GAP

MOST_CODES = 200
_SMOOTHING = 0.01
_JOINED = re.compile(r"\s*[;,+|/&\n]\s*")


def results_of_codes(corpus: Corpus, tokenizer: Tokenizer, uncoded: str, seed: int) -> Results:
    """The codes are numbered by how often they were given. `tokenizer` is of `Rows`."""
    check_whole("seed", seed, 0)
    tokens, infer = tokenizer.tokenize(corpus), uncoded == "infer"
    given = tokens[CODE] != ""
    names = tokens.loc[given, CODE].value_counts(sort=False)
    names = names.sort_values(ascending=False, kind="stable").index.tolist()
    _check(names)
    patterns, chances = pd.Index(names).get_indexer(tokens[CODE]), given.to_numpy(float)
    coding = None
    if infer and not given.all() and (tokens["text"] != "").any():
        coding = _inferred(tokens, patterns, names, corpus, seed)
        patterns, chances = coding.codes, coding.probability
    for doubt in (
        *_doubts(tokens, names, patterns, asked=not infer),
        *(coding.cautions if coding else ()),
    ):
        warnings.warn(doubt, InputWarning, stacklevel=4)
    tokens = with_patterns(tokens, patterns, chances, coding.draws if coding else patterns[None])
    tokens[CODE] = np.array([*names, ""], object)[patterns]
    tokens["source"] = np.select([given, patterns >= 0], ["given", "inferred"], "left out")
    tokens.loc[patterns < 0, ["probability", "support"]] = np.nan
    assignment = assignment_of_codes(tokens, len(names), coding)
    whole = Results(
        None, corpus, tokenizer, tokens, names, "", assignment=assignment, coding=coding
    )
    return regrouped(whole, np.arange(len(names)), names) if (patterns < 0).any() else whole


def assignment_of_codes(tokens: pd.DataFrame, n_codes: int, coding: Coding | None) -> Assignment:
    """From a table of tokens with its patterns, which are -1 for rows that were left out."""
    patterns = tokens["pattern"].to_numpy(np.int16)
    draws = coding.draws if coding else patterns[None]
    coded = tokens[patterns >= 0]
    terms = Rows.terms(coded[["id", "token", "pattern"]])
    words, vocabulary = pd.factorize(terms["token"])
    uses = np.full((n_codes, len(vocabulary)), _SMOOTHING)
    np.add.at(uses, (terms["pattern"].to_numpy(np.int64), words), 1)
    firsts = coded.groupby("id", sort=False)["pattern"].first()
    return Assignment(
        "inferred" if coding else "given",
        draws,
        coding.tested_draws if coding else draws,
        np.bincount(draws[draws >= 0], minlength=n_codes) / np.sum(draws >= 0),
        np.ones(n_codes),
        np.bincount(firsts, minlength=n_codes) / len(firsts),
        0.0,
        uses / uses.sum(axis=1, keepdims=True),
        vocabulary.tolist(),
    )


def _check(names: list[str]) -> None:
    if not names:
        raise InputError(
            f"No row has a code. Check the column that {option('states')} names.",
            parameter="states",
        )
    if len(names) > MOST_CODES:
        raise InputError(
            f"There are {len(names):,} different codes, such as {some(names[-3:])}, and the limit "
            f"is {MOST_CODES}. Check the column that {option('states')} names, or model its cells "
            f"with {option('token_column')}.",
            parameter="states",
        )


def _inferred(
    tokens: pd.DataFrame, patterns: np.ndarray, names: list[str], corpus: Corpus, seed: int
) -> Coding:
    rows = tokens[["id", "text"]].assign(
        speaker=speakers_of(tokens, corpus),
        case=tokens["id"].map(corpus.narratives["case"]),
        code=patterns,
        after_gap=tokens.get(GAP, False),
    )
    from narratives.coding.inference import infer_codes  # Late: it loads scikit-learn.

    try:
        return infer_codes(rows, len(names), np.random.default_rng(seed), names)
    except InputError as error:
        remedy = f"Or leave the rows without a code out, with {option('uncoded', 'skip')}."
        raise InputError(f"{error} {remedy}", parameter="uncoded") from error


def _doubts(
    tokens: pd.DataFrame, names: list[str], patterns: np.ndarray, *, asked: bool
) -> list[str]:
    """Of rows that are left out, and of the two ways in which a table shows overlapping codes."""
    doubts = []
    if (n := np.sum(patterns < 0)) and not asked:
        doubts.append(
            f"{n:,} of {len(tokens):,} rows have no code, and there is no text to infer one from. "
            "They are left out, and no move is counted across them."
        )
    keys = set(map(code_key, names))
    parts = {name: set(_JOINED.split(code_key(name))) for name in names}
    if joined := [name for name, own in parts.items() if len(own) > 1 and own <= keys]:
        doubts.append(
            f"Some cells seem to hold several codes: {some(map(repr, joined))}. A row has one "
            "code, so each such combination is a code of its own. Split those rows, or merge the "
            "codes with a codebook."
        )
    before = tokens.shift()
    same_words = (tokens["text"] == before["text"]) & tokens["text"].str.contains(" ")
    same_time = (tokens["start"] == before["start"]) & (tokens["end"] == before["end"])
    twice = (same_words | same_time) & (tokens["position"] > 0)
    twice &= (tokens[CODE] != before[CODE]) & (tokens[CODE] != "") & (before[CODE] != "")
    if twice.any():
        doubts.append(
            f"{twice.sum():,} rows repeat the passage above under another code, in "
            f"{some(tokens.loc[twice, 'id'].unique())}. Overlapping codes are taken in the order "
            "of their rows, which counts a move between them. Keep one row for each passage if "
            "that is wrong."
        )
    return doubts
