"""Finding the tokens again in the transcripts, to quote and to colour them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus

_WORD = re.compile(r"[^\W_]+")
_MOST_SKIPPED = 40  # characters of fillers and tags between two words of a concept
_MOST_WORDS = 4  # of those, so that a search cannot take long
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
    said = segments["text"].where(segments["text"] != "", segments["concept"]).to_numpy(object)
    wordings, homes, patterns = (tokens[name].to_numpy() for name in ("text", "segment", "pattern"))
    none = np.empty(0, np.int64)
    for narrative in ids:
        rows, own = segments_of.get(narrative, none), tokens_of.get(narrative, none)
        text = " ".join(said[rows])
        offsets = np.cumsum([0, *(len(piece) + 1 for piece in said[rows])])
        places = np.searchsorted(rows, homes[own])
        spans, stop = np.zeros((len(own), 2), np.int64), 0
        for span, wording, place in zip(spans, wordings[own], places, strict=True):
            span[:] = _find(wording, text, max(stop, offsets[place]), offsets[place + 1])
            stop = span[1]
        yield Transcript(narrative, text, spans, patterns[own])


def _find(wording: str, text: str, start: int, limit: int) -> tuple[int, int]:
    """Where the wording next begins before `limit`; an empty span if it does not.

    A wording is the transcript's own, less what the tokenizer dropped or respelt inside it. So it
    is sought as whole words, then with gaps between its words, then as part of a word.
    """
    words = [re.escape(word) for word in _WORD.findall(wording)]
    whole = r"[\W_]*".join(words)
    parted = rf"\b.{{0,{_MOST_SKIPPED}}}?\b".join(words[:_MOST_WORDS])
    reach = limit + len(wording) + _MOST_SKIPPED * len(words)
    if len(words) == 1:  # The usual case, which needs no pattern to be compiled.
        for word in _WORD.finditer(text, start, limit):
            if word[0] == wording:
                return word.span()
    for form in (rf"\b{whole}\b", rf"\b{parted}\b", whole):
        match = re.compile(form, re.DOTALL).search(text, start, reach)
        if match and match.start() < limit:
            return match.span()
    return min(start, len(text)), min(start, len(text))
