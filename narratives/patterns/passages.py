"""The tokens in their transcripts, to quote and to colour them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.tokens.offsets import OFFSETS, segment_texts

_CONTEXT = 70  # characters on either side of a quoted move


class Transcript(NamedTuple):
    """A narrative's text, and where in it each token starts and stops, as (token, 2)."""

    id: str
    text: str
    spans: np.ndarray
    patterns: np.ndarray

    def runs(self) -> Iterator[tuple[int, int]]:
        """The first token, and the one after the last, of each stretch of one pattern."""
        starts = np.flatnonzero(np.diff(self.patterns, prepend=-1)).tolist()
        return zip(starts, [*starts[1:], len(self.patterns)], strict=False)

    def passage(self, position: int) -> str:
        """The words around the move from a token to the next, with an arrow at the move."""
        (first, cut), (_, last) = self.spans[position : position + 2].tolist()
        while self.text[cut : cut + 1] in set(".,;:!?)"):
            cut += 1
        start, stop = max(first - _CONTEXT, 0), max(last, cut) + _CONTEXT
        before, after = self.text[start:cut].split(), self.text[cut:stop].split()
        if start > 0:
            before[: len(before) > 1] = ["\u2026"]
        if stop < len(self.text):
            after[len(after) - (len(after) > 1) :] = ["\u2026"]
        return " ".join([*before, "\u2192", *after])


def transcripts(corpus: Corpus, tokens: pd.DataFrame, ids: Iterable[str]) -> Iterator[Transcript]:
    """The narratives `ids`. `tokens` is a study's table of tokens."""
    segments = corpus.segments
    segments_of, tokens_of = (t.groupby("id", sort=False).indices for t in (segments, tokens))
    said = segment_texts(segments).to_numpy(object)
    spans, patterns = tokens[OFFSETS].to_numpy(), tokens["pattern"].to_numpy()
    none = np.empty(0, np.int64)
    for narrative in ids:
        rows, own = segments_of.get(narrative, none), tokens_of.get(narrative, none)
        yield Transcript(narrative, " ".join(said[rows]), spans[own], patterns[own])
