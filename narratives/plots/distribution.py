"""The patterns' shares at each position, stacked."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from scipy import ndimage

from narratives.plots.canvas import Canvas, cut_to
from narratives.plots.legend import OTHERS, WIDTH, draw_axis, draw_key, key_height
from narratives.plots.style import GREY, PALE, ink_on, pattern_colour, styled

_LEFT = 26.0  # points, for the percentages
_ROOM = 6.5, 9  # points that a number needs, down and across


@styled
def draw_distribution(
    panels: Mapping[str, np.ndarray],
    names: dict[int, str],
    n_steps: int | None,
    note: str,
    ax: Axes | None = None,
) -> Figure:
    """A panel for each title, of shares as (pattern of `names`, column); NaN where unknown.

    The columns part `n_steps` positions evenly, or if that is None the way through a narrative.
    """
    height = max((200 + 3.0 * len(names)) / len(panels) ** 0.5, 80)
    others = any((shares.sum(axis=0) < 0.999).any() for shares in panels.values())
    bottom = 26 + (height + 22) * len(panels)
    canvas = Canvas(ax, WIDTH, bottom + 34 + key_height(names, others))
    canvas.text(0, 5, "The patterns at each position", 9)
    canvas.text(0, 18, note, 7.5, color=GREY)
    for place, (title, shares) in enumerate(panels.items()):
        top = 48 + place * (height + 22)
        canvas.text(_LEFT, top - 8, cut_to(title, WIDTH - _LEFT, 8), 8)
        _stack(canvas, top, height, shares, list(names), others)
        canvas.boxes([(_LEFT, top, WIDTH - _LEFT, height)], "none", edgecolors=PALE, linewidths=0.6)
        for share in (0, 0.5, 1):
            y = top + (1 - share) * height
            canvas.text(_LEFT - 3, y, f"{share:.0%}", 7.5, ha="right", color=GREY)
    draw_axis(canvas, _LEFT, bottom, n_steps)
    draw_key(canvas, bottom + 34, names, others)
    return canvas.figure


def _stack(
    canvas: Canvas, top: float, height: float, shares: np.ndarray, patterns: list[int], others: bool
) -> None:
    """The bands from the top down, as in the key, each with its number where it is widest."""
    n, width = shares.shape[1], WIDTH - _LEFT
    known = np.isfinite(shares[0])
    edges = top + height * np.vstack([np.zeros(n), np.nan_to_num(shares).cumsum(axis=0), known])
    xs = (_LEFT + np.linspace(0, width, n + 1)).repeat(2)[1:-1]
    colours = [*map(pattern_colour, patterns), *[OTHERS] * others]
    for upper, lower, colour in zip(edges, edges[1:], colours, strict=False):
        outline = np.vstack([np.c_[xs, upper.repeat(2)], np.c_[xs, lower.repeat(2)][::-1]])
        canvas.ax.add_artist(Polygon(outline, fc=colour, ec="white", lw=0.4))
    fine = edges[:, ((np.arange(int(width)) + 0.5) / width * n).astype(int)]
    uppers = ndimage.maximum_filter1d(fine, _ROOM[1], mode="constant", cval=np.inf)
    lowers = ndimage.minimum_filter1d(fine, _ROOM[1])
    for pattern, upper, lower in zip(patterns, uppers, lowers[1:], strict=False):
        room = lower - upper
        if room.max() >= _ROOM[0]:
            widest = np.flatnonzero(room == room.max())
            x, ink = widest[len(widest) // 2], ink_on(pattern_colour(pattern))
            y = (upper[x] + lower[x]) / 2
            canvas.text(_LEFT + x + 0.5, y, str(pattern), 6.5, ha="center", color=ink)
