"""One pattern: a cloud of its most frequent tokens, over its thought units."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.canvas import Canvas, cut_to, short_name
from narratives.plots.style import (
    GREY,
    PALE,
    darkened,
    pattern_colour,
    shortened,
    styled,
    text_width,
)

_WIDTH, _CLOUD, _UNITS = 232.0, 112.0, 44.0  # points
_LARGEST, _SMALLEST = 24.0, 0.3  # the top token's size, and the least share of that for any other


@styled
def draw_cloud(
    pattern: int,
    name: str,
    counts: pd.Series,
    units: pd.Series,
    note: str,
    ax: Axes | None = None,
) -> Figure:
    """`counts` are by token, largest first. `units` are shares by unit, and may be empty."""
    height = 20 + _CLOUD + _UNITS * bool(len(units)) + 14
    canvas, colour = Canvas(ax, _WIDTH, height), pattern_colour(pattern)
    canvas.badges(7, 7, [pattern], 14)
    canvas.text(19, 7, cut_to(short_name(name), _WIDTH - 24, 9), 9)
    words = [shortened(token, 40) for token in counts.index]
    ink = darkened(colour)
    for word, (x, y, size) in zip(words, _arrange(words, counts.to_numpy()), strict=True):
        canvas.text(_WIDTH / 2 + x, 20 + _CLOUD / 2 + y, word, size, ha="center", color=ink)
    if len(units):
        _unit_bars(canvas, units, colour, 20 + _CLOUD)
    canvas.text(0, height - 4, cut_to(note, _WIDTH, 6.5), 6.5, color=GREY)
    return canvas.figure


def _arrange(words: list[str], counts: np.ndarray) -> np.ndarray:
    """Each word's centre and size, as (word, 3). A letter's area goes with the count.

    Each word takes the free place that is nearest the middle, and then the whole is scaled to fit.
    Unlike in the wordcloud package, no word is dropped or shrunk alone, and the text stays text.
    """
    if not words:
        return np.empty((0, 3))
    sizes = np.maximum(np.sqrt(counts / counts.max()), _SMALLEST)
    widths = [text_width(word, size) for word, size in zip(words, sizes, strict=True)]
    halves = np.c_[1.03 * np.array(widths) + 0.45, 1.22 * sizes + 0.04] / 2
    frame = np.array([_WIDTH, _CLOUD - 4]) / 2
    centres = np.zeros((len(words), 2))
    for k in range(1, len(words)):
        apart = halves[:k] + halves[k]
        # A word that fits best lies flush with others, or on a middle line.
        xs, ys = np.vstack([centres[:k] - apart, centres[:k] + apart, [[0, 0]]]).T
        spots = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        inside = np.abs(spots[:, None] - centres[:k]) < apart - 1e-9
        spots = spots[~(inside[..., 0] & inside[..., 1]).any(axis=1)]
        centres[k] = spots[np.sum(((np.abs(spots) + halves[k]) / frame) ** 3, axis=1).argmin()]
    low, high = (centres - halves).min(axis=0), (centres + halves).max(axis=0)
    scale = min(*(2 * frame / (high - low)), _LARGEST)
    return scale * np.c_[centres - (low + high) / 2, sizes]


def _unit_bars(canvas: Canvas, units: pd.Series, colour: str, top: float) -> None:
    """The last unit is the share that has none."""
    step, base, tallest = _WIDTH / max(len(units), 6), top + _UNITS - 12, _UNITS - 23
    bars = [(k * step + 4, base, step - 8, -tallest * share) for k, share in enumerate(units)]
    canvas.boxes(bars, [colour] * (len(units) - 1) + [PALE])
    canvas.boxes([(0, base, step * len(units), 0.5)], GREY)
    for k, (unit, share) in enumerate(units.items()):
        x = (k + 0.5) * step
        canvas.text(x, base - tallest * share - 5, f"{share:.0%}", 6.5, ha="center")
        canvas.text(x, base + 6, cut_to(str(unit), step - 2, 6.5), 6.5, ha="center")
