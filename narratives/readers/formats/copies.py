"""One recording that was saved in several formats, as Whisper saves it by default."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

_SHARED = 0.7  # of the shorter one's words; corrections change some
_AS_LONG = 0.9


def richest(copies: Sequence[pd.DataFrame]) -> tuple[int, bool] | None:
    """Which of these frames of segments to read, and whether all have the same words.

    Among those that hold nearly all the speech, it is the first of those with the most of: units,
    speakers, and times. None if they are not of one recording.
    """
    words = [Counter(re.findall(r"\w+", " ".join(copy["text"]).casefold())) for copy in copies]
    longest = max(words, key=Counter.total)
    if any((longest & other).total() < _SHARED * other.total() for other in words):
        return None
    whole = [n for n, found in enumerate(words) if found.total() >= _AS_LONG * longest.total()]
    return max(whole, key=lambda n: _detail(copies[n])), all(found == longest for found in words)


def _detail(segments: pd.DataFrame) -> tuple[bool, bool, bool, bool]:
    timed = segments["start"].notna()
    by_word = timed.any() and 2 * segments["text"].str.contains(" ").sum() < len(segments)
    return (segments["unit"] != "").any(), (segments["speaker"] != "").any(), by_word, timed.any()
