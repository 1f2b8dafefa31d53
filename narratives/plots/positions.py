"""Where in a narrative each pattern falls."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.canvas import Canvas, names_width
from narratives.plots.style import GREY, PALE, pattern_colour, styled

_WIDTH, _TOP = 250, 30  # points


@styled
def draw_positions(shares: pd.DataFrame, names: dict[int, str], ax: Axes | None = None) -> Figure:
    """`shares` has a row for each of `names`, and a column for each equal part of a narrative."""
    row, left = float(np.clip(300 / len(names), 15, 28)), names_width(names) + 2
    bottom = _TOP + row * len(names)
    canvas = Canvas(ax, left + _WIDTH + 10, bottom + 28)
    canvas.text(0, 5, "Where in a narrative each pattern falls", 9)
    note = "Share of the pattern's tokens; each row is scaled to its own peak"
    canvas.text(0, 18, note, 7.5, color=GREY)
    bases = _TOP + row * np.arange(1, len(names) + 1)
    canvas.row_names(left - 2, bases - row / 2 + 1, names)
    canvas.boxes([(left, base, _WIDTH, 0.5) for base in bases], PALE)
    step = _WIDTH / shares.shape[1]
    bars = [
        (left + part * step + 0.4, base, step - 0.8, -(row - 3) * height)
        for base, values in zip(bases, shares.fillna(0).to_numpy(), strict=True)
        for part, height in enumerate(values / (values.max() or 1))
    ]
    canvas.boxes(bars, np.repeat([pattern_colour(k) for k in names], shares.shape[1]).tolist())
    for place in np.linspace(0, 1, 5):
        canvas.boxes([(left + place * _WIDTH - 0.3, bottom, 0.6, 3)], GREY)
        canvas.text(left + place * _WIDTH, bottom + 10, f"{place:.0%}", 7.5, ha="center")
    canvas.text(left + _WIDTH / 2, bottom + 23, "Way through the narrative, in tokens", ha="center")
    return canvas.figure
