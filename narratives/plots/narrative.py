"""One narrative, coloured by pattern."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.canvas import Canvas, cut_to, names_width, short_name
from narratives.plots.matrix import Matrix, draw_matrices
from narratives.plots.style import (
    GREY,
    ink_on,
    new_figure,
    panel,
    pattern_colour,
    shortened,
    styled,
    text_width,
    tinted,
)

_WIDTH, _LINE, _MOST_LINES = 520.0, 15.0, 14


@styled
def draw_timeline(
    spans: pd.DataFrame, names: dict[int, str], title: str, timed: bool, ax: Axes | None = None
) -> Figure:
    """A lane for each of `names`. `spans` has a row a token: `pattern`, `start` and `end`."""
    figure, ax = panel(ax, _WIDTH / 72, 0.9 + 0.2 * len(names))
    for lane, pattern in enumerate(names):
        own = spans[spans["pattern"] == pattern]
        bars = list(zip(own["start"], own["end"] - own["start"], strict=True))
        colour = pattern_colour(pattern)  # The edge keeps a token of no duration in sight.
        ax.broken_barh(bars, (lane - 0.38, 0.76), facecolor=colour, edgecolor=colour, lw=0.4)
    ax.set_yticks(range(len(names)), [f"{short_name(name)}  {k}" for k, name in names.items()])
    ax.set(ylim=(len(names) - 0.5, -0.5), xlabel="Seconds" if timed else "Tokens")
    ax.set_title(title, fontsize=9)
    ax.margins(x=0.005)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=not timed, steps=[1, 2, 5, 10]))
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="y", color="#eef1f4", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines["left"].set_visible(False)
    return figure


@styled
def draw_narrative(
    spans: pd.DataFrame,
    lanes: dict[int, str],
    timed: bool,
    matrix: Matrix,
    names: dict[int, str],
    label: str,
) -> Figure:
    """The tokens (`spans` also has `token`), then their timeline, then the narrative's matrix."""
    words = _set_in_lines(spans)
    n_lines = words[-1][0] + 1
    tall = 100 + float(np.clip(26 * len(names), 40, max(300, 12 * len(names))))
    heights = np.array([30 + n_lines * _LINE + 12, 14 * len(lanes) + 42, tall])
    total = heights.sum()
    figure = new_figure((_WIDTH + 12) / 72, total / 72, layout=None)
    bottoms = 1 - np.cumsum(heights) / total

    canvas = Canvas(
        figure.add_axes((0, bottoms[0], 1, heights[0] / total)), _WIDTH, heights[0] - 12
    )
    canvas.text(0, 5, shortened(matrix.title, 70), 9)
    _write(canvas, words, len(spans))
    left = (names_width(lanes) + 10) / _WIDTH
    box = left, bottoms[1] + 38 / total, 0.98 - left, (heights[1] - 42) / total
    draw_timeline(spans, lanes, "", timed, figure.add_axes(box))
    below = figure.add_axes((0, 0, 1, heights[2] / total))
    draw_matrices([matrix._replace(title="Its own transitions")], names, label, below)
    return figure


def _set_in_lines(spans: pd.DataFrame) -> list[tuple[int, float, float, str, int]]:
    """Each token's line, left edge, width, text and pattern. A run opens with "" for its badge."""
    words, line, x, previous = [], 0, 0.0, -1
    for token, pattern in zip(spans["token"], spans["pattern"], strict=True):
        text = cut_to(shortened(token, 200), _WIDTH - 25, 8)
        width, badge = text_width(text, 8) + 7, 12.0 * (pattern != previous)
        x += 3 * (badge > 0 and x > 0)
        if x + badge + width > _WIDTH:
            line, x = line + 1, 0.0
        if line == _MOST_LINES:
            break
        if badge:
            words.append((line, x, badge, "", pattern))
        words.append((line, x + badge, width - 1, text, pattern))
        x, previous = x + badge + width, pattern
    return words


def _write(canvas: Canvas, words: list[tuple[int, float, float, str, int]], n_tokens: int) -> None:
    n_shown = sum(text != "" for *_, text, _ in words)
    note = f"The first {n_shown:,} of its" if n_shown < n_tokens else "Its"
    canvas.text(0, 18, f"{note} {n_tokens:,} tokens, by most probable pattern", 7.5, color=GREY)
    colours = [tinted(pattern_colour(k), 0.72 * (text != "")) for *_, text, k in words]
    canvas.boxes([(x, 28 + line * _LINE, width, 12) for line, x, width, *_ in words], colours)
    for (line, x, width, text, pattern), colour in zip(words, colours, strict=True):
        shown, size = (text, 8) if text else (str(pattern), 7)
        canvas.text(x + width / 2, 34 + line * _LINE, shown, size, ha="center", c=ink_on(colour))
