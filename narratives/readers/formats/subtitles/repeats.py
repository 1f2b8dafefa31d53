"""Captions that show a word several times, though it was said once."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from narratives.data.segments import Speech

_HIGHLIGHT = re.compile(r"<(u|b|font|c(?=\.))(?:[.\s][^<>]*)?>[^<>]+</\1>")
_WORD_TIME = re.compile(r"<[\d:.]+(?:-->[\d:.]+)?>")
_FLASH = 0.05  # seconds: a cue this brief only holds the screen while it scrolls
_BREAK = 1.0  # seconds without a caption, after which a repeat is no sign of rolling
_SCREEN = 100  # words: no screen holds more


class Cue(NamedTuple):
    """A caption, with its markup."""

    start: float
    end: float
    text: str


def join_highlights(cues: Sequence[Cue], markup: re.Pattern[str]) -> list[Cue]:
    """Make one cue, with the times of its words, of those through which a highlight moves."""
    runs: list[list[tuple[Cue, int]]] = []
    shown, reached = "", -1
    for cue in cues:
        plain = markup.sub("", cue.text)
        lit = _HIGHLIGHT.search(cue.text)
        place = len(markup.sub("", cue.text[: lit.start()])) if lit else -1
        # A highlight that goes back to the start shows that the line was said again.
        if plain != shown or not runs or (place <= reached if lit else reached < 0):
            runs.append([])
            shown, reached = plain, -1
        runs[-1].append((cue, place))
        reached = max(reached, place)
    return [cue for run in runs for cue in _joined(run, markup)]


def _joined(run: list[tuple[Cue, int]], markup: re.Pattern[str]) -> list[Cue]:
    lit = [(cue, place) for cue, place in run if place >= 0]
    if len(lit) < 2:
        return [cue for cue, _ in run]
    first = run[0][0]
    plain = markup.sub("", first.text)
    voice = re.match(r"<v[.\s][^<>]*>", first.text)
    pieces = [voice[0] if voice else "", plain[: lit[0][1]]]
    for (cue, place), (_, following) in pairwise([*lit, (first, len(plain))]):
        pieces += [f"<{_clock(cue.start)}-->{_clock(cue.end)}>", plain[place:following]]
    return [Cue(first.start, run[-1][0].end, "".join(pieces))]


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


def unroll(cues: list[list[Speech]]) -> list[list[Speech]]:
    """Drop the words that each cue carries over from the last, if most cues do carry some."""
    carried = [0, *(_carried(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    votes = [
        count > 0
        for (before, cue), count in zip(pairwise(cues), carried[1:], strict=True)
        if cue[0].start - before[0].end < _BREAK
    ]
    scrolls = any(count and len(cue) > 1 for cue, count in zip(cues, carried, strict=True))
    if 2 * sum(votes) <= len(votes) or not (scrolls or sum(votes) > 1):
        return cues
    return [list(_without(cue, count)) for cue, count in zip(cues, carried, strict=True)]


def _carried(before: list[Speech], cue: list[Speech]) -> int:
    """How many words open this cue because they closed the one before."""
    old, new = ([word for line in lines for word in _words(line)] for lines in (before, cue))
    if len(old) > _SCREEN:
        return 0
    whole_lines = {0}
    for line in reversed(before):
        whole_lines.add(max(whole_lines) + len(_words(line)))
    # A cue that adds nothing is a speaker's own repeat, unless it is a step of the scrolling.
    holds = len(cue) < len(before) or cue[0].end - cue[0].start < _FLASH
    for count in range(min(len(old), len(new) - (not holds)), 0, -1):
        if (count in whole_lines or count > 2) and old[-count:] == new[:count]:
            return count
    return 0


def _words(line: Speech) -> list[tuple[str, str]]:
    return [(line.speaker, word) for word in _WORD_TIME.sub("", line.text).split()]


def _without(cue: list[Speech], count: int) -> Iterator[Speech]:
    for line in cue:
        words = _words(line)
        if count <= 0:
            yield line
        elif count < len(words):
            yield line._replace(text=" ".join(word for _, word in words[count:]))
        count -= len(words)
