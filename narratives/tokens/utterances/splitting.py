"""Cutting narratives into utterances: at sentence ends, at the input's rows, or at pauses."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from narratives.errors import InputWarning, Notice, OptionError
from narratives.messages import option
from narratives.tokens.languages import Language
from narratives.tokens.speech import SENTENCE, Word, spoken_words
from narratives.tokens.table import Token

SPLITS = ("sentences", "segments", "pauses")
PAUSE = 0.5  # seconds
LONGEST = 40  # words; longer speech without such a pause is cut at its longest one
_UNPUNCTUATED = 100  # words for each sentence mark
_CLOSERS = r"[\"'\u2019\u201d\u00bb)\]]*(?:</\w+>)?"
_END = re.compile(
    rf"[.!?\u061f\u0964]+{_CLOSERS}(?=\s|[A-Z][a-z]|\Z)|[\u3002\uff01\uff1f]+|\n\s*\n"
)
_TITLE = re.compile(r"\b(?:Ms|Mx|Prof|Drs|St)\.")
_NOTHING_SAID = re.compile(r"[\W_]*(?:(?:\d{1,2}\.|<[^<>]*>|\[[^\[\]]*\])[\W_]*)?")


def choose_split(segments: pd.DataFrame, asked: str | None) -> str:
    """How to cut these segments, given what the user `asked` for."""
    timed = len(segments) > segments["id"].nunique() and segments["start"].notna().all()
    if asked == "pauses" and not timed and len(segments):
        raise OptionError(
            "split",
            "is pauses, which needs a start time for every word or line. Give timed transcripts, "
            f"or use {option('split', 'sentences')}.",
        )
    texts = segments["text"].tolist()
    n_words = sum(len(text.split()) for text in texts)
    if asked or n_words <= _UNPUNCTUATED * sum(len(_END.findall(text)) for text in texts):
        return asked or "sentences"
    if timed:
        message = f"The text has no punctuation, so it is cut at pauses of {PAUSE} s or more."
        warnings.warn(message, Notice, stacklevel=4)
        return "pauses"
    if (mean := n_words / max(segments["ends_sentence"].sum(), 1)) > LONGEST:
        warnings.warn(
            f"The text has neither punctuation nor times, so each row or file is one utterance, of "
            f"{mean:,.0f} words on average. Add full stops, put each utterance in a row of its "
            f"own, or use {option('tokens', 'words')}.",
            InputWarning,
            stacklevel=4,
        )
    return "sentences"


def utterances(segments: pd.DataFrame, split: str, language: Language) -> Iterator[Token]:
    """Every utterance in order. None crosses from one narrative or speaker to another."""
    texts = segments["text"].tolist()
    if split == "segments":
        yield from (_token(texts, row, row + 1) for row in range(len(texts)))
        return
    owners = segments[["id", "speaker"]]
    opens = (owners != owners.shift()).any(axis=1)
    if split == "sentences":
        opens |= segments["ends_sentence"].shift(fill_value=True)
    turns = pairwise([*np.flatnonzero(opens).tolist(), len(texts)])
    if split == "sentences":
        yield from (sentence for turn in turns for sentence in _sentences(texts, *turn, language))
        return
    silences, sizes = _silences(segments), np.cumsum([0, *(len(text.split()) for text in texts)])
    for turn in turns:
        yield from (_token(texts, *rows) for rows in _between_pauses(silences, sizes, *turn))


def _token(texts: list[str], first: int, stop: int) -> Token:
    text = " ".join(texts[first:stop])
    return Token(
        " ".join(text.split()), text, "", "", False, first, stop - 1, 0, len(texts[stop - 1])
    )


def _sentences(texts: list[str], first: int, stop: int, language: Language) -> Iterator[Token]:
    """The sentences of some segments that run on into each other."""
    text = " ".join(texts[first:stop])
    starts = [0, *accumulate(len(piece) + 1 for piece in texts[first : stop - 1])]
    for begin, end in pairwise(_cuts(text, spoken_words([(0, text, "", True)], language))):
        said = text[begin:end].strip()
        begin = text.index(said, begin)
        end = begin + len(said)
        a, b = bisect_right(starts, begin) - 1, bisect_right(starts, end - 1) - 1
        spans = first + a, first + b, begin - starts[a], end - starts[b]
        yield Token(" ".join(said.split()), said, "", "", False, *spans)


def _cuts(text: str, words: list[Word]) -> list[int]:
    """From 0 to the text's length. A list's number or a lone tag goes with its neighbour.

    The marks are sought in the text and not among the words, since "Mm-hmm." has no word.
    """
    begins, cuts = [word.begin for word in words], [0]
    for mark in _END.finditer(text):
        after = bisect_left(begins, mark.end())
        abbreviation = after > 0 and words[after - 1].stop > mark.start()
        abbreviation |= after > 0 and bool(_TITLE.fullmatch(text, begins[after - 1], mark.end()))
        ends = after == len(words) or words[after].gap >= SENTENCE
        if ends and not abbreviation and not _NOTHING_SAID.fullmatch(text, cuts[-1], mark.end()):
            cuts.append(mark.end())
    if len(cuts) > 1 and _NOTHING_SAID.fullmatch(text, cuts[-1]):
        cuts.pop()
    return [*cuts, len(text)]


def _silences(segments: pd.DataFrame) -> np.ndarray:
    """The seconds before each segment. Without an end, a word is taken to last 0.4 s."""
    guessed = segments["start"] + 0.4 * segments["text"].str.split().str.len()
    return (segments["start"] - segments["end"].fillna(guessed).shift()).fillna(0).to_numpy()


def _between_pauses(
    silences: np.ndarray, sizes: np.ndarray, first: int, stop: int
) -> Iterator[tuple[int, int]]:
    """Runs of rows. `sizes` counts the words before each row."""
    pauses = first + 1 + np.flatnonzero(silences[first + 1 : stop] >= PAUSE - 1e-9)
    for begin, end in pairwise([first, *pauses.tolist(), stop]):
        while end - begin > 1 and sizes[end] - sizes[begin] > LONGEST:
            limits = sizes[begin] + np.array([LONGEST // 4, LONGEST + 1])
            least, most = np.clip(np.searchsorted(sizes, limits), begin + 1, end - 1)
            cut = int(least + silences[least : max(most, least + 1)].round(6).argmax())
            yield begin, cut
            begin = cut
        yield begin, end
