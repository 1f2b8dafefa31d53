"""Estimates with their intervals, a row for each pattern: centralities, and use by group."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.canvas import Canvas, cut_to, names_width
from narratives.plots.style import GREY, GROUP_COLOURS, INK, PALE, PALETTE, styled, text_width

_PANELS, _GAP, _DOT = 280.0, 24.0, 2.6  # points
_SHAPES = (20, 0), (4, 45), (3, 180), (4, 0), (3, 0), (5, 180)  # corners, and degrees turned
_STRIPE = "#f3f5f7"


@styled
def draw_intervals(
    panels: Mapping[str, np.ndarray],
    names: dict[int, str],
    title: str,
    notes: Sequence[str],
    *,
    groups: Sequence[str] = (),
    form: str = "{:g}",
    starred: Collection[int] = (),
    ax: Axes | None = None,
) -> Figure:
    """Each panel has estimates, low ends and high ends, as (3, group, pattern of `names`).

    `groups` names the groups, if there are several. Patterns that are `starred` get an asterisk.
    """
    left, n_groups = names_width(names) + 6, max(len(groups), 1)
    row, width = max(14.0, 6.5 * n_groups + 4), (_PANELS + _GAP) / len(panels) - _GAP
    top = 30 + 11.0 * (len(notes) + len(groups))
    bottom, right = top + row * len(names), left + _PANELS + 12
    canvas = Canvas(ax, max(right, *(text_width(note, 7.5) for note in notes)), bottom + 14)
    canvas.text(0, 5, cut_to(title, right, 9), 9)
    for line, note in enumerate(notes):
        canvas.text(0, 18 + 11 * line, note, 7.5, color=GREY)
    for place, name in enumerate(groups):
        y = 19 + 11 * (len(notes) + place)
        _dots(canvas, np.array([[4, y]]), place, n_groups)
        canvas.text(12, y, cut_to(name, right - 12, 7.5), 7.5)
    middles = top + (np.arange(len(names)) + 0.5) * row
    canvas.row_names(left - 6, middles, names)
    canvas.boxes([(left - 4, y - row / 2, _PANELS + 8, row) for y in middles[::2]], _STRIPE)
    for y, pattern in zip(middles, names, strict=True):
        if pattern in starred:
            canvas.text(right - 3, y + 2, "*", 10, ha="center")
    for place, (heading, values) in enumerate(panels.items()):
        x = left + place * (width + _GAP)
        canvas.text(x, top - 7, heading, 8)
        locator = MaxNLocator(int(width // 36) + 1, steps=[1, 2, 5, 10])
        ticks = np.asarray(locator.tick_values(0, np.nan_to_num(values).max() or 1))
        scale = width / ticks[-1]
        lines = [(x + tick * scale - 0.3, top, 0.6, bottom - top) for tick in ticks]
        canvas.boxes(lines, PALE, snap=False)
        for tick in ticks:
            align = "right" if tick == ticks[-1] else "center"
            at = x + tick * scale + 3 * (align == "right")
            canvas.text(at, bottom + 8, form.format(tick), 7, ha=align, color=GREY)
        for group, (estimates, lows, highs) in enumerate(x + scale * values.transpose(1, 0, 2)):
            ys = middles + 6.5 * (group - (n_groups - 1) / 2)
            bars = np.c_[lows, ys - 0.5, highs - lows, np.ones(len(ys))]
            canvas.boxes(bars[np.isfinite(lows)], _colour(group, n_groups), snap=False)
            _dots(canvas, np.c_[estimates, ys][np.isfinite(estimates)], group, n_groups)
    return canvas.figure


def _colour(group: int, n_groups: int) -> str:
    colours = {1: (INK,), 2: GROUP_COLOURS}.get(n_groups, PALETTE)
    return colours[group % len(colours)]


def _dots(canvas: Canvas, centres: np.ndarray, group: int, n_groups: int) -> None:
    """Each group has its own shape, and after those run out they come again, hollow."""
    round_, place = divmod(group, len(_SHAPES))
    corners, turned = _SHAPES[place]
    angles = np.radians(turned) + np.arange(corners) * 2 * np.pi / corners
    shape = _DOT * (1 + 0.8 / corners) * np.c_[np.sin(angles), np.cos(angles)]
    colour = _colour(group, n_groups)
    fill = "white" if round_ % 2 else colour
    dots = PolyCollection(list(centres[:, None] + shape), fc=fill, ec=colour, lw=0.5, zorder=2)
    canvas.ax.add_collection(dots, autolim=False)
