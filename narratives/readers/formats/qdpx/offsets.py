"""From a coding's stored positions to places in the text.

Programs differ in what they count: a Windows line end as one character or two, a byte order mark
or not, an emoji as one or two. A small slip adds up over a transcript, and puts codes on the wrong
words. People select whole words, so the way of counting that cuts the fewest is the program's.
"""

from itertools import product

import numpy as np

from narratives.readers.formats.qdpx.project import Source
from narratives.tables.context import Context

_CR, _LF, _MARK, _WIDE, _UNSPACED = 13, 10, 0xFEFF, 0x10000, 0x0E00
_DOUBTFUL = 0.3  # of the ends of codings


def placed(sources: list[Source], origin: str, context: Context) -> list[Source]:
    """The sources, with positions that index their text."""
    # The size of a line end (0: as stored), of the mark, and of an emoji. The first wins a tie.
    ways = list(product((1, 0, 2) if "atlas" in origin.lower() else (0, 1, 2), (0, 1), (1, 2)))
    tried = [[_places(source, *way) for way in ways] for source in sources]
    misfits = np.sum([[misfit for _, misfit in each] for each in tried], axis=0)
    best, moved = int(np.argmin(misfits)), []
    for source, each in zip(sources, tried, strict=True):
        places, misfit = each[best]
        context.note(
            "Many codings start or end inside a word or past the end of the text, so they may have "
            "slipped: check the passages of {some}.",
            [source.name] * (misfit > max(_DOUBTFUL * places.size, 2)),
        )
        pairs = zip(source.codings, places.tolist(), strict=True)
        codings = [c._replace(start=start, end=end) for c, (start, end) in pairs if start < end]
        moved.append(source._replace(codings=codings))
    return moved


def _places(source: Source, line_end: int, mark: int, wide: int) -> tuple[np.ndarray, float]:
    """As (coding, start or end), and how badly they fit the words."""
    if not source.codings:
        return np.zeros((0, 2), np.int64), 0.0
    letters = np.frombuffer(source.text.encode("utf-32-le"), "<u4")
    sizes = np.select([letters >= _WIDE, letters == _MARK], [wide, mark], 1)
    if line_end:
        sizes[letters == _LF] = line_end
        sizes[(letters == _CR) & (np.roll(letters, -1) == _LF)] = 0
    starts = np.r_[0, sizes.cumsum()]
    stored = np.array([coding[:2] for coding in source.codings], np.int64)
    places = np.minimum(np.searchsorted(starts, stored), len(letters))
    text, misfit = f" {source.text} ", float(np.sum(stored > starts[-1] + 1))
    for place in places.ravel().tolist():
        pair = text[place : place + 2]
        misfit += pair.isalnum() and ord(max(pair)) < _UNSPACED
        misfit += (pair[1] in ".?!" and not pair[0].isspace()) / 10  # It only breaks a tie.
    return places, misfit
