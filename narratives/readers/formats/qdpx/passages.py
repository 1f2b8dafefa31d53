"""Cutting a source into rows that each have one code or none."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from narratives.readers.formats.qdpx.project import Code, Coded
from narratives.readers.formats.turns.words import is_role

_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
_SENTENCE_END = re.compile(
    r"(?<!\bDr)(?<!\bM[rs])(?<!\bMrs)[.!?][\"'\u2019\u201d)]*(?=\s)|[\u3002\uff01\uff1f]"
)
_NAME = re.compile(r"[\s\ufeff]*([^\W\d][\w .'-]{0,24}):\s")
_MOST_VOICES = 12


class Passage(NamedTuple):
    """The characters from `start` up to `end`."""

    start: int
    end: int
    code: str = ""


def flattened(codings: list[Coded]) -> tuple[list[Passage], bool]:
    """Passages in order that do not overlap, and whether any had to give way.

    Codes on the very same words become one, such as "ask + plan", less any that is a parent of
    another. Elsewhere the shorter passage keeps the words that two share.
    """
    on_span: dict[tuple[int, int], set[Code]] = defaultdict(set)
    last: dict[Code, tuple[int, int]] = {}
    for start, end, code, _ in sorted(codings):
        if code in last and start < last[code][1]:  # One code twice on the same words is once.
            on_span[last[code]].discard(code)
            start, end = last[code][0], max(end, last[code][1])
        last[code] = start, end
        on_span[start, end].add(code)
    waiting = [Passage(*span, _joined(codes)) for span, codes in on_span.items() if codes]
    waiting.sort(reverse=True)
    overlap = any(len(codes) > 1 for codes in on_span.values())
    edges = sorted({edge for passage in waiting for edge in passage[:2]})
    flat: list[Passage] = []
    active: list[Passage] = []
    before = None
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start == start:
            active.append(waiting.pop())
        active = [passage for passage in active if passage.end > start]
        overlap |= len(active) > 1
        shortest = min(active, key=lambda each: each.end - each.start, default=None)
        if shortest:
            flat.append(
                Passage(flat.pop().start if shortest is before else start, end, shortest[2])
            )
        before = shortest
    return flat, overlap


def _joined(codes: set[Code]) -> str:
    parents = {code.path[:n] for code in codes for n in range(1, len(code.path))}
    return " + ".join(sorted(code.name for code in codes if code.path not in parents))


class Text:
    """A source's lines, less the names of speakers that open them."""

    def __init__(self, text: str) -> None:
        self._text = text
        lines = [line for line in _LINE.finditer(text) if line[0].strip("\ufeff \t")]
        names = [_NAME.match(text, *line.span()) for line in lines]
        uses = Counter(name[1] for name in names if name)
        voices = {name for name, n in uses.items() if n > 1 or is_role(name)}
        if not 1 < len(voices) <= _MOST_VOICES or 2 * sum(uses[v] for v in voices) < len(lines):
            voices = set()
        self.lines: list[Passage] = []
        self._speakers: list[str] = []
        speaker = ""
        for line, name in zip(lines, names, strict=True):
            start = line.start()
            if name and name[1] in voices:
                start, speaker = name.end(), name[1]
            self.lines.append(Passage(start, line.end()))
            self._speakers.append(speaker)

    def said(self, passage: Passage) -> str:
        return " ".join(self._text[a:b].strip() for a, b, _ in within(self.lines, passage)).strip()

    def size(self, passage: Passage) -> int:
        """Its letters and digits."""
        return sum(map(str.isalnum, self.said(passage)))

    def speaker(self, passage: Passage) -> str:
        first = bisect_right(self.lines, passage.start, key=lambda line: line.end)
        return self._speakers[min(first, len(self.lines) - 1)]

    def sentences(self) -> list[Passage]:
        found = []
        for start, end, _ in self.lines:
            ends = [match.end() for match in _SENTENCE_END.finditer(self._text, start, end)]
            found += [Passage(*span) for span in pairwise([start, *ends, end])]
        return found

    def coded(self, pieces: list[Passage], passages: list[Passage]) -> Iterator[Passage]:
        """Each piece with the code that covers most of it, if codes cover half."""
        for piece in pieces:
            sizes: Counter[str] = Counter()
            for part in within(passages, piece):
                sizes[part.code] += self.size(part)
            covered = sizes and 2 * sizes.total() >= self.size(piece)
            yield piece._replace(code=sizes.most_common(1)[0][0] if covered else "")

    def whole(self, passages: list[Passage]) -> Iterator[Passage]:
        """All the text, cut at line ends and wherever a passage starts or ends."""
        for line in self.lines:
            reached = line.start
            for part in within(passages, line):
                yield from (Passage(reached, part.start), part)
                reached = part.end
            yield Passage(reached, line.end)


def within(passages: list[Passage], span: Passage) -> Iterator[Passage]:
    """The parts of ordered passages that lie in a span."""
    for place in range(bisect_right(passages, span.start, key=lambda p: p.end), len(passages)):
        start, end, code = passages[place]
        if start >= span.end:
            return
        yield Passage(max(start, span.start), min(end, span.end), code)
