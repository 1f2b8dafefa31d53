"""One trial's gaze and speech on one time axis."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.canvas import Canvas, cut_to, short_name
from narratives.plots.style import GREY, INK, PALE, pattern_colour, shortened, styled, text_width

LONGEST = 60.0  # seconds that are drawn
_WIDTH, _ROW, _SIZE = 440, 13, 7.5  # points
_MOST_ROWS, _TERM_ROWS = 12, 4


@styled
def draw_timeline(
    looks: pd.DataFrame, mentions: pd.DataFrame, title: str, ax: Axes | None = None
) -> Figure:
    """`looks` has `region, name, start, end`, and `mentions` has `kind, item, start, end`."""
    first = looks["start"].min()
    last = min(max(looks["end"].max(), mentions["end"].max()), first + LONGEST)
    looks, mentions = (
        rows[rows["start"] < last] for rows in (looks.dropna(subset="region"), mentions)
    )
    patterns, terms = (mentions[(mentions["kind"] == "pattern") == flag] for flag in (True, False))
    regions = sorted(looks["region"].value_counts().index[:_MOST_ROWS])
    spoken = list(patterns["item"].value_counts().index[:_MOST_ROWS])
    lanes = [
        (own := looks[looks["region"] == r], own["name"].iloc[0], pattern_colour(r))
        for r in regions
    ]
    lanes += [(patterns[patterns["item"] == item], item, GREY) for item in spoken]
    names = [cut_to(short_name(name), 150, _SIZE) for _, name, _ in lanes]
    left = 8 + max((text_width(name, _SIZE) for name in ["The speech ", *names]), default=0)
    tops = 36 + _ROW * np.arange(len(lanes)) + 18 * (np.arange(len(lanes)) >= len(regions))
    below = 54 + _ROW * len(lanes)
    bottom = below + 4 + (10 * _TERM_ROWS + 4) * bool(len(terms))
    canvas = Canvas(ax, left + _WIDTH + 12, bottom + 28)

    def place(times: pd.Series | np.ndarray) -> np.ndarray:
        return left + _WIDTH * (np.minimum(np.asarray(times, float), last) - first) / (last - first)

    canvas.text(0, 5, shortened(title, 90), 9)
    canvas.text(0, 27, "The eyes", 8, weight="bold")
    canvas.text(0, 45 + _ROW * len(regions), "The speech", 8, weight="bold")
    for (rows, _, colour), name, top in zip(lanes, names, tops, strict=True):
        canvas.text(left - 6, top + _ROW / 2, name, _SIZE, ha="right")
        canvas.boxes([(left, top + _ROW / 2, _WIDTH, 0.4)], PALE)
        spans = zip(place(rows["start"]), place(rows["end"]), strict=True)
        canvas.boxes([(a, top + 2, max(b - a, 0.5), _ROW - 4) for a, b in spans], colour)
    taken = np.full(_TERM_ROWS, -np.inf)
    for x, item in sorted(zip(place(terms["start"]), terms["item"], strict=True)):
        if (free := np.flatnonzero(taken < x - 2)).size:  # A term with no room is left out.
            y, text = below + 9 + 10 * free[0], cut_to(item, min(80, left + _WIDTH + 10 - x), 7)
            canvas.boxes([(x, y - 4, 0.6, 8)], INK)
            canvas.text(x + 2, y, text, 7)
            taken[free[0]] = x + 2 + text_width(text, 7)
    canvas.boxes([(left, bottom, _WIDTH, 0.6)], GREY)
    for tick in MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(0, last - first):
        if 0 <= tick <= last - first:
            canvas.boxes([(x := place(np.array([first + tick]))[0], bottom, 0.6, 3)], GREY)
            canvas.text(x, bottom + 10, f"{tick:g}", _SIZE, ha="center")
    canvas.text(left + _WIDTH / 2, bottom + 23, "Seconds from the first fixation", ha="center")
    return canvas.figure
