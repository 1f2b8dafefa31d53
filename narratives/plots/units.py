"""The table of patterns by thought units."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.canvas import Canvas, names_width
from narratives.plots.style import GREY, PALE, SEQUENTIAL, ink_on, shortened, styled, text_width

_ROW, _COLUMN = 14, 28  # points


@styled
def draw_units(
    shares: pd.DataFrame, names: dict[int, str], notes: list[str], ax: Axes | None = None
) -> Figure:
    """`shares` has a row for each of `names` and a column for each unit."""
    units = [shortened(unit, 22) for unit in shares]
    longest = max(text_width(unit, 7.5) for unit in units)
    upright = longest > _COLUMN - 2
    left, top = names_width(names), 20 + 11 * len(notes) + (longest if upright else 8)
    title = "Thought units, as a percentage of each pattern's tokens"
    widths = [left + _COLUMN * len(units), *(text_width(line, 7.5) for line in notes)]
    canvas = Canvas(ax, max(*widths, text_width(title, 9)), top + _ROW * len(names))
    canvas.text(0, 5, title, 9)
    for line, note in enumerate(notes):
        canvas.text(0, 18 + 11 * line, note, 7.5, color=GREY)
    canvas.row_names(left, top + (np.arange(len(names)) + 0.5) * _ROW, names)
    for j, unit in enumerate(units):
        x, turned = left + (j + 0.5) * _COLUMN, 90 * upright
        canvas.text(x, top - 2, unit, 7.5, ha="center", va="bottom", rotation=turned)

    values = shares.to_numpy()
    cells = np.argwhere(values > 0.005)
    colours = SEQUENTIAL(values[values > 0.005])
    boxes = [(left + j * _COLUMN, top + i * _ROW, _COLUMN, _ROW) for i, j in cells]
    canvas.boxes(boxes, colours, edgecolors="white", linewidths=0.4)
    frame = left, top, _COLUMN * len(units), _ROW * len(names)
    canvas.boxes([frame], "none", edgecolors=PALE, linewidths=0.6)
    for (x, y, _, _), (i, j), colour in zip(boxes, cells, colours, strict=True):
        number = f"{100 * values[i, j]:.0f}"
        canvas.text(x + _COLUMN / 2, y + _ROW / 2, number, 7.5, ha="center", color=ink_on(colour))
    return canvas.figure
