"""The index plot: every narrative as a line, coloured by pattern."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy import ndimage

from narratives.plots.canvas import Canvas, cut_to
from narratives.plots.legend import OTHERS, WIDTH, draw_axis, draw_key, key_height
from narratives.plots.style import GREY, PALE, ink_on, pattern_colour, styled

_TALLEST, _LEAST, _LINE = 400.0, 24.0, 11.0  # points: all panels, one panel, and one narrative
_ROOM = 7, 8  # points that a number needs, down and across
_MOST_NUMBERS = 240


@styled
def draw_index(
    panels: Mapping[str, np.ndarray], names: dict[int, str], note: str, ax: Axes | None = None
) -> Figure:
    """A panel for each title, of patterns as (narrative, position); -1 is after the end."""
    line = min(_TALLEST / sum(map(len, panels.values())), _LINE)
    heights = [max(line * len(rows), min(_LEAST, _LINE * len(rows))) for rows in panels.values()]
    largest = max(*(rows.max() for rows in panels.values()), *names)
    others = any(np.isin(rows, [-1, *names], invert=True).any() for rows in panels.values())
    bottom = 26 + sum(heights) + 18 * len(panels)
    canvas = Canvas(ax, WIDTH, bottom + 34 + key_height(names, others))
    canvas.text(0, 5, "Every narrative, coloured by pattern", 9)
    canvas.text(0, 18, note, 7.5, color=GREY)
    colours = [pattern_colour(k) if k in names else OTHERS for k in range(largest + 1)]
    palette = np.round(255 * np.array([*map(to_rgb, colours), (1, 1, 1)])).astype(np.uint8)
    top, limits = 26.0, (canvas.ax.get_xlim(), canvas.ax.get_ylim())
    for (title, rows), height in zip(panels.items(), heights, strict=True):
        canvas.text(0, top + 11, cut_to(title, WIDTH, 8), 8)
        top += 18
        extent = 0, WIDTH, top + height, top
        canvas.ax.imshow(palette[rows], extent=extent, interpolation="none", aspect="equal")
        canvas.boxes([(0, top, WIDTH, height)], "none", edgecolors=PALE, linewidths=0.6)
        if line >= 4:
            edges = top + np.arange(1, len(rows)) * height / len(rows)
            canvas.boxes([(0, y - 0.3, WIDTH, 0.6) for y in edges], "white")
        for x, y, k in _blocks(rows, height, names)[: _MOST_NUMBERS // len(panels)]:
            canvas.text(x, top + y, str(k), 6, ha="center", color=ink_on(colours[k]))
        top += height
    canvas.ax.set(xlim=limits[0], ylim=limits[1])
    draw_axis(canvas, 0, bottom, next(iter(panels.values())).shape[1])
    draw_key(canvas, bottom + 34, names, others)
    return canvas.figure


def _blocks(rows: np.ndarray, height: float, names: dict[int, str]) -> list[tuple[int, int, int]]:
    """x, y and pattern in each block of one colour that has room for a number, largest first."""
    ys, xs = (
        ((np.arange(int(size)) + 0.5) / size * n).astype(int)
        for size, n in zip((height, WIDTH), rows.shape, strict=True)
    )
    image, found = rows[np.ix_(ys, xs)], []
    for pattern in names:
        inside = ndimage.minimum_filter(image == pattern, _ROOM, mode="constant")
        blocks, _ = ndimage.label(inside)
        for number, box in enumerate(ndimage.find_objects(blocks), 1):
            points = np.argwhere(blocks[box] == number) + np.array([box[0].start, box[1].start])
            y, x = points[np.abs(points - points.mean(axis=0)).sum(axis=1).argmin()].tolist()
            found.append((len(points), x, y, pattern))
    kept: list[tuple[int, int, int]] = []
    for _, x, y, pattern in sorted(found, reverse=True)[:_MOST_NUMBERS]:
        if all(abs(x - a) >= _ROOM[1] or abs(y - b) >= _ROOM[0] for a, b, _ in kept):
            kept.append((x, y, pattern))
    return kept
