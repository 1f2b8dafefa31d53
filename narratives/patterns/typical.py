"""What the utterances of a pattern share, and which of them show it best."""

from collections.abc import Set

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.patterns.counts import indicators
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.utterances.bags import FEWEST_CASES, NUMBER, words_of

EXAMPLE_COLUMNS = ["pattern", "id", "position", "case", "speaker", "text"]
_LONGEST_PHRASE, _PHRASES, _FOR_LENGTH = 4, 3, 1.0
_COMMON = 0.15  # A lone word that this share of all utterances has, such as "the", names nothing.
_SHARED = 0.1  # of a pattern's utterances, that a phrase of its name must be in
_FAR_COMMONER = 3
_SLIGHT = 3  # letters; a phrase of such words, like "of the", counts half
_QUOTABLE = 4, 30  # words; shorter and longer utterances come last, unless they are the rule
_SURE = 0.8


def shared_phrases(
    tokens: pd.DataFrame, cases: pd.Series, n_patterns: int, grammar: Set[str] = STOP_WORDS
) -> list[list[str]]:
    """For each pattern, a few phrases that many of its utterances have and few others do.

    No two share a word. A phrase must recur over cases, or it would name the subject. If
    none is in a tenth of the utterances, there is just the best one. A word of `grammar` is no
    name alone, and a phrase of them, like "this is", must be far commoner here than elsewhere.
    """
    has, phrases = _phrase_matrix(tokens["token"], _LONGEST_PHRASE)
    in_cases = (indicators(pd.factorize(cases)[0]).T.tocsr() @ has > 0).sum(axis=0)
    usable = in_cases >= min(FEWEST_CASES, cases.nunique())
    usable &= np.array([set(phrase) != {NUMBER} for phrase in phrases], bool)
    single = np.array([len(phrase) == 1 and phrase != ("?",) for phrase in phrases], bool)
    bare, overall = np.array([set(phrase) <= grammar for phrase in phrases], bool), has.mean(axis=0)
    usable &= ~(single & (bare | (overall > _COMMON)))
    slight = [max(map(len, phrase)) <= _SLIGHT and "?" not in phrase for phrase in phrases]
    bonus = (
        np.where(slight, 0.5, 1)
        * usable
        * (1 + _FOR_LENGTH * np.array([len(phrase) - 1 for phrase in phrases]))
    )
    chosen: list[list[str]] = []
    patterns = tokens["pattern"].to_numpy()
    within = _shares(has, patterns, n_patterns)
    for scores, shares in zip(_telling(has, patterns, n_patterns) * bonus, within, strict=True):
        scores = scores * (~bare | (shares >= _FAR_COMMONER * overall))
        common = scores * (shares >= _SHARED)
        scores, most = (common, _PHRASES) if (common > 0).any() else (scores, 1)
        taken: list[tuple[str, ...]] = []
        for best in np.argsort(-scores, kind="stable")[:200]:
            fresh = not any(set(phrases[best]) & set(other) for other in taken)
            if scores[best] > 0 and fresh and len(taken) < most:
                taken.append(phrases[best])
        chosen.append([" ".join("I" if w == "i" else w for w in phrase) for phrase in taken])
    return chosen


def have_any(texts: pd.Series, phrases: list[str]) -> pd.Series:
    """Whether each utterance has one of the phrases that `shared_phrases` gave."""
    spaced = (f" {' '.join(words_of(text))} " for text in texts.tolist())
    return pd.Series([any(f" {one.lower()} " in text for one in phrases) for text in spaced])


def typical_utterances(tokens: pd.DataFrame, origins: pd.DataFrame, most: int) -> pd.DataFrame:
    """`pattern`, `id`, `position`, `case`, `speaker` and `text`: the most typical first.

    Those of a pattern are from different cases, or narratives if the cases are too few, and from
    as many speakers as there are.
    """
    has, _ = _phrase_matrix(tokens["token"], 1)
    patterns = tokens["pattern"].to_numpy()
    profiles = np.maximum(_telling(has, patterns, patterns.max() + 1), 0) ** 0.5
    lengths = pd.Series(has.sum(axis=1), tokens.index)
    usual = lengths.groupby(patterns).transform("median")
    table = tokens[["pattern", "id", "position"]].join(origins[["case", "speaker"]])
    table = table.assign(
        text=tokens["token"],
        wording=tokens["token"].map(words_of),
        fit=(has @ profiles.T)[np.arange(len(patterns)), patterns] / np.sqrt(lengths.clip(lower=1)),
        fair=(tokens["support"] >= _SURE)
        & lengths.between(usual.clip(upper=_QUOTABLE[0]), usual.clip(lower=_QUOTABLE[1]))
        & ~origins["pasted"],
    )
    table = table.sort_values(["fair", "fit"], ascending=False, kind="stable")
    apart = "case" if origins["case"].nunique() >= FEWEST_CASES else "id"
    table = table.drop_duplicates(["pattern", "wording"]).drop_duplicates(["pattern", apart])
    table = table.groupby("pattern").head(20 * most)  # A new speaker must still be typical.
    table["turn"] = table.groupby(["pattern", "speaker"]).cumcount()
    table = table.sort_values(["pattern", "fair", "turn"], ascending=[True, False, True])
    return table.groupby("pattern").head(most)[EXAMPLE_COLUMNS].reset_index(drop=True)


def _phrase_matrix(
    texts: pd.Series, longest: int
) -> tuple[sparse.csr_array, list[tuple[str, ...]]]:
    """Which utterance has which run of words, as (utterance, phrase)."""
    numbers: dict[tuple[str, ...], int] = {}
    columns, ends = [], [0]
    for words in map(words_of, texts.tolist()):
        runs = (words[i : i + n] for n in range(1, longest + 1) for i in range(len(words) - n + 1))
        columns += [numbers.setdefault(run, len(numbers)) for run in dict.fromkeys(runs)]
        ends.append(len(columns))
    has = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(texts), len(numbers)))
    recurring = has.sum(axis=0) >= min(2, len(texts))
    return has[:, recurring], [p for p, kept in zip(numbers, recurring, strict=True) if kept]


def _shares(has: sparse.csr_array, patterns: np.ndarray, n_patterns: int) -> np.ndarray:
    """As (pattern, phrase): the share of its utterances that have it."""
    members = indicators(patterns, n_patterns).T.tocsr()
    return (members @ has).toarray() / np.maximum(members.sum(axis=1), 1)[:, None]


def _telling(has: sparse.csr_array, patterns: np.ndarray, n_patterns: int) -> np.ndarray:
    """As (pattern, phrase): the share that has it, times the log of how much more that is."""
    within = _shares(has, patterns, n_patterns)
    if len(np.unique(patterns)) == 1:
        return within
    return within * np.log(np.maximum(within, 1e-12) / has.mean(axis=0))
