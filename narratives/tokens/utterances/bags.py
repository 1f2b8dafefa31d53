"""An utterance as a bag of weighted words, in which what a speaker does outweighs the subject."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.tokens.speech import LETTERS, untagged

OPENING = " \u2026"  # after a word, it stands for an utterance that opens with that word
NUMBER = "#"
FEWEST_CASES = 3
_SPREAD_POWER, _SPEAKER_PENALTY = 3, 3
_UTTERANCES_A_WORD, _FEWEST_WORDS = 4, 100  # of the vocabulary
_WHOLE = 3.5  # From this evidence on, a word may count as more than one observation.
_SHORTEST_REPEAT = 6  # words; shorter utterances recur without being copied
_WORD = re.compile(rf"\d+(?:[.,:/-]\d+)*|[?\u061f\uff1f]|{LETTERS}(?:['-]{LETTERS})*")


class Said(NamedTuple):
    """One utterance. `case` is its narrative's id if there are too few cases to go by."""

    text: str
    narrative: str
    case: str
    speaker: str
    vector: np.ndarray | None = None


@lru_cache(maxsize=2**16)
def words_of(text: str) -> tuple[str, ...]:
    """In lower case, with question marks and sounds such as "mm-hmm". Any number is "#"."""
    plain = unicodedata.normalize("NFC", untagged(text)).replace("\u2019", "'")
    return tuple(
        word if word[0].isalpha() else NUMBER if word[0].isnumeric() else "?"
        for word in _WORD.findall(plain.lower())
    )


def terms_of(text: str) -> list[str]:
    """The distinct words, and the first once more, since an opening tells much of the act."""
    words = words_of(text)
    return [*dict.fromkeys(words), *(word + OPENING for word in words[:1])]


def term_weights(said: Sequence[Said]) -> dict[str, float]:
    """From 0 to 1 for each term that is kept: less if it keeps to few cases or to a speaker."""
    rows = [(term, one.case, one.speaker) for one in said for term in terms_of(one.text)]
    uses = pd.DataFrame(rows, columns=["term", "case", "speaker"])
    if uses.empty:
        return {}
    n_cases = uses.groupby("term")["case"].nunique()
    weights = _spread(uses, n_cases) ** _SPREAD_POWER
    weights *= np.exp(-_SPEAKER_PENALTY * _leaning(uses).reindex(weights.index, fill_value=0))
    # Each pattern must learn every word, so a small corpus can pay for only a small vocabulary.
    room = max(len(said) // _UTTERANCES_A_WORD, _FEWEST_WORDS)
    common = n_cases >= min(FEWEST_CASES, uses["case"].nunique())
    return weights[(n_cases * weights)[common].nlargest(room).index].round(4).to_dict()


def repeat_weights(said: Sequence[Said]) -> list[float]:
    """1, or less for a long utterance that several narratives have word for word."""
    texts = [words_of(one.text) for one in said]
    copies = Counter(words for words, _ in {*zip(texts, (s.narrative for s in said), strict=True)})
    return [copies[words] ** -0.5 if len(words) >= _SHORTEST_REPEAT else 1.0 for words in texts]


def bag_of(
    text: str, weights: Mapping[str, float], evidence: float, factor: float = 1.0
) -> dict[str, float]:
    """The known terms, whose weights of W in all are scaled to at most `evidence` x sqrt(W)."""
    bag = {term: weights[term] for term in terms_of(text) if weights.get(term)}
    most = max(1.0, evidence / _WHOLE)
    factor *= min(most, evidence / sum(bag.values()) ** 0.5) if bag else 1
    return {term: weight * factor for term, weight in bag.items()}


def _spread(uses: pd.DataFrame, n_cases: pd.Series) -> pd.Series:
    """The cases that have a term, over the number that would if its uses fell at random."""
    shares, n_uses = (
        uses["case"].value_counts(normalize=True).to_numpy(),
        uses.groupby("term").size(),
    )
    expected = {n: np.sum(1 - (1 - shares) ** n) for n in n_uses.unique()}
    return (n_cases / n_uses.map(expected)).clip(upper=1)


def _leaning(uses: pd.DataFrame) -> pd.Series:
    """From 0 for a term that all speakers use alike to about 1 for one speaker's own.

    It is the divergence of the term's speakers from everyone's, less its bias in few uses, over
    the speakers' entropy. So a term of half the speakers, such as the experts, loses little.
    """
    known = uses[uses["speaker"] != ""]
    usual = known["speaker"].value_counts(normalize=True)
    if len(usual) < 2:
        return pd.Series(dtype=float)
    counts = known.groupby(["term", "speaker"]).size().rename("n").reset_index()
    expected = counts.groupby("term")["n"].transform("sum") * counts["speaker"].map(usual)
    by_term = counts.assign(g=counts["n"] * np.log(counts["n"] / expected)).groupby("term")
    divergence = (by_term["g"].sum() - (len(usual) - 1) / 2) / by_term["n"].sum()
    return (divergence / -(usual @ np.log(usual))).clip(0, 1)
