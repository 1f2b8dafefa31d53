"""Where each token stands in its narrative's text, which is its segments joined by spaces."""

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.tokens.morphemes import split_words
from narratives.tokens.speech import Word, spoken_words

OFFSETS = ["char_start", "char_end"]


def segment_texts(segments: pd.DataFrame) -> pd.Series:
    """What each segment shows of itself: its text, or else its concept."""
    return segments["text"].where(segments["text"] != "", segments["concept"])


def segment_offsets(segments: pd.DataFrame) -> np.ndarray:
    """Where in its narrative's text each segment begins."""
    widths = segment_texts(segments).str.len().astype(np.int64) + 1
    return (widths.groupby(segments["id"], sort=False).cumsum() - widths).to_numpy()


def with_offsets(tokens: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """A saved table of tokens, with offsets also if it was saved before they were kept.

    The tokens are not made again, since today's rules might find others. Each one's wording is
    sought among the words that follow the one before, from its own segment on.
    """
    if set(OFFSETS) <= set(tokens.columns):
        return tokens
    segments, spans = corpus.segments, np.zeros((len(tokens), 2), np.int64)
    texts, begins = segment_texts(segments).tolist(), segment_offsets(segments)
    extracted = (segments["concept"] != "").to_numpy()
    rows_of = segments.groupby("id", sort=False).indices
    wordings, homes = tokens["text"].tolist(), tokens["segment"].tolist()
    for narrative, own in tokens.groupby("id", sort=False).indices.items():
        rows = [row for row in rows_of[narrative].tolist() if not extracted[row]]
        words = split_words(spoken_words((row, texts[row], "", False) for row in rows))
        place = 0
        for token in own.tolist():
            home = homes[token]
            while place < len(words) and words[place].segment < home:
                place += 1
            if extracted[home]:
                spans[token] = begins[home], begins[home] + len(texts[home])
            elif found := _spelling(wordings[token], words, place, home):
                first, last, place = words[found[0]], words[found[1] - 1], found[1]
                spans[token] = begins[home] + first.begin, begins[last.segment] + last.stop
            else:
                spans[token] = max(begins[home], spans[token - 1, 1] * (token > own[0]))
    return tokens.assign(**dict(zip(OFFSETS, spans.T, strict=True)))


def _spelling(wording: str, words: list[Word], place: int, home: int) -> tuple[int, int] | None:
    """The first run of words from `place` that begins in segment `home` and spells the wording."""
    wanted = _letters(wording)
    for first in range(place, len(words)):
        if words[first].segment != home:
            break
        spelt = ""
        for last in range(first, len(words)):
            if (spelt := spelt + _letters(words[last].text)) == wanted:
                return first, last + 1
            if not wanted.startswith(spelt):
                break
    return None


def _letters(text: str) -> str:
    return "".join(c for c in text if c not in " -/")
