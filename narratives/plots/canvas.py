"""Axes laid out in points, whose text grows and shrinks with them.

What does not overlap at one size then overlaps at none, whatever `ax` a user gives.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.text import Text

from narratives.plots.style import ink_on, new_figure, panel, pattern_colour, shortened, text_width

MARGIN = 6.0
NAME_SIZE = 8.0
_LONGEST_NAME = 40  # characters


class _Scaled(Text):
    """Text whose size is in data units."""

    height = 1.0

    def draw(self, renderer: RendererBase) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (self.height, 0)])
        self.set_fontsize(round((right - left) / renderer.points_to_pixels(1.0), 2))
        super().draw(renderer)


class Canvas:
    """`width` by `height` points, with y going down from the top left corner."""

    def __init__(self, ax: Axes | None, width: float, height: float) -> None:
        if ax is None:
            size = (width + 2 * MARGIN) / 72, (height + 2 * MARGIN) / 72
            ax = new_figure(*size, layout=None).add_axes((0, 0, 1, 1))
        self.figure, self.ax = panel(ax, 0, 0)
        ax.set(xlim=(-MARGIN, width + MARGIN), ylim=(height + MARGIN, -MARGIN), aspect="equal")
        ax.set_axis_off()

    def text(self, x: float, y: float, text: str, size: float = 8, **style: Any) -> None:
        """One line, by default starting at x and centred on y."""
        style = {"ha": "left", "va": "baseline", "clip_on": False, "in_layout": False, **style}
        # Placed by its baseline, so that words with and without descenders line up.
        y += 0.34 * size * (style["va"] == "baseline")
        drawn = _Scaled(x, y, text, fontsize=size, **style)
        drawn.height = size
        self.ax.add_artist(drawn)

    def boxes(self, boxes: Any, colours: Any, **style: Any) -> None:
        """Rectangles, each given as left, top, width and height."""
        x, y, width, height = np.reshape(np.asarray(boxes, float), (-1, 4)).T
        corners = np.stack([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        style = {"linewidths": 0} | style
        shapes = PolyCollection(list(corners.transpose(2, 0, 1)), facecolors=colours, **style)
        self.ax.add_collection(shapes, autolim=False)

    def badges(self, xs: Any, ys: Any, patterns: Sequence[int], side: float = 12) -> None:
        """Each pattern's number on a square of its colour, centred on (x, y)."""
        xs, ys, _ = np.broadcast_arrays(xs, ys, patterns)
        colours = [pattern_colour(pattern) for pattern in patterns]
        corners = zip(xs - side / 2, ys - side / 2, strict=True)
        self.boxes([(x, y, side, side) for x, y in corners], colours)
        for x, y, pattern, colour in zip(xs, ys, patterns, colours, strict=True):
            size = side * (0.62 if pattern < 100 else 0.46)
            self.text(x, y, str(pattern), size, ha="center", color=ink_on(colour))

    def row_names(self, x: float, ys: Any, names: dict[int, str], side: float = 12) -> None:
        """Patterns' names and badges that end at x."""
        self.badges(x - side / 2 - 2, ys, list(names), side)
        for y, name in zip(ys, names.values(), strict=True):
            self.text(x - side - 6, y, short_name(name), NAME_SIZE, ha="right")


def short_name(name: str) -> str:
    """A pattern's name as a figure shows it: if it is a long list, its first whole items."""
    line = shortened(name, 200)
    whole = line[: _LONGEST_NAME + 2].rpartition(", ")[0]
    return whole if whole and len(line) > _LONGEST_NAME else shortened(line, _LONGEST_NAME)


def names_width(names: dict[int, str], side: float = 12) -> float:
    """The room that `Canvas.row_names` needs."""
    return side + 8 + max(text_width(short_name(name), NAME_SIZE) for name in names.values())


def cut_to(text: str, width: float, size: float) -> str:
    """A user's text on one line of at most `width` points."""
    line = shortened(text, 200)
    while len(line) > 2 and text_width(line, size) > width:
        line = shortened(line, len(line) - 1)
    return line
