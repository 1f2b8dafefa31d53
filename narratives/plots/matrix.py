"""Transition matrices, alone or side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, Normalize, PowerNorm
from matplotlib.figure import Figure

from narratives.plots.canvas import Canvas, cut_to, names_width
from narratives.plots.style import (
    DIVERGING,
    GREY,
    INK,
    PALE,
    SEQUENTIAL,
    ink_on,
    styled,
    text_width,
)

_GAP, _HEAD, _FOOT, _BAR = 16, 32, 50, 110  # points
_MOST_WRITTEN = 450  # numbers in one figure; more could not be read
_WIDEST = 820  # points, after which panels go on to another row


class Matrix(NamedTuple):
    """One panel. `shares` are (from, to), NaN in a row that has no moves."""

    title: str
    subtitle: str
    shares: np.ndarray
    signed: bool = False  # differences of shares
    marked: np.ndarray | None = None  # cells to outline


class _Scale(NamedTuple):
    colours: Colormap
    norm: Normalize
    ticks: list[float]
    label: str


@styled
def draw_matrices(
    matrices: Sequence[Matrix], names: dict[int, str], label: str, ax: Axes | None = None
) -> Figure:
    """Panels with the same rows and columns, `names`. `label` says what the shares are."""
    n = len(names)
    cell = float(np.clip((300 if len(matrices) == 1 else 175) / n, 11.5, 26))
    side = min(cell - 1, 12)
    texts = [text_width(t, size) for m in matrices for t, size in ((m.title, 9), (m.subtitle, 7.5))]
    width = max(n * cell, min(max(texts), 300 if len(matrices) == 1 else 175), _BAR)
    left, height = names_width(names, side), _HEAD + side + 3 + n * cell
    across = int(np.clip((_WIDEST - left) // (width + _GAP), 2, 4))
    across = len(matrices) if len(matrices) <= 3 and n <= 24 else min(across, len(matrices))
    down = -(-len(matrices) // across)
    right = left + across * (width + _GAP) - _GAP
    canvas = Canvas(
        ax, max(right, left + text_width(label, 7.5)), down * (height + _GAP) + _FOOT - 20
    )

    scales = {m.signed: _scale(m, label) for m in matrices}
    written = cell >= 14 and sum(np.sum(abs(m.shares) >= 0.005) for m in matrices) <= _MOST_WRITTEN
    middles = (np.arange(n) + 0.5) * cell
    for place, matrix in enumerate(matrices):
        row, column = divmod(place, across)
        x, top = left + column * (width + _GAP), row * (height + _GAP)
        y = top + height - n * cell
        canvas.text(x, top + 5, cut_to(matrix.title, width + 1, 9), 9)
        canvas.text(x, top + 18, cut_to(matrix.subtitle, width + 1, 7.5), 7.5, color=GREY)
        canvas.badges(x + middles, y - side / 2 - 2, list(names), side)
        if column == 0:
            canvas.row_names(x, y + middles, names, side)
            canvas.text(
                x - 3, y - side / 2 - 2, "from \u2193  to \u2192", 7.5, ha="right", color=GREY
            )
        _cells(canvas, x, y, cell, matrix, scales[matrix.signed], bool(written))
    for signed, scale in scales.items():  # Each goes under a panel of its own with none below it.
        own = [k for k, m in enumerate(matrices) if m.signed == signed]
        row, column = divmod(next(k for k in own if k + across >= len(matrices)), across)
        _colour_bar(canvas, left + column * (width + _GAP), (row + 1) * (height + _GAP) - 6, scale)
    return canvas.figure


def _scale(matrix: Matrix, label: str) -> _Scale:
    if not matrix.signed:  # On a root scale, since staying put would leave all else white.
        return _Scale(SEQUENTIAL, PowerNorm(0.5, 0, 1), [0, 0.05, 0.25, 0.5, 1], label)
    reach = max(np.ceil(np.abs(np.nan_to_num(matrix.shares)).max() * 20) / 20, 0.05)
    return _Scale(DIVERGING, Normalize(-reach, reach), [-reach, 0, reach], "Percentage points")


def _cells(
    canvas: Canvas, x: float, y: float, cell: float, matrix: Matrix, scale: _Scale, written: bool
) -> None:
    def boxes(chosen: np.ndarray) -> list[tuple[float, ...]]:
        return [(x + j * cell, y + i * cell, cell, cell) for i, j in np.argwhere(chosen)]

    shares, n = matrix.shares, len(matrix.shares)
    visible = np.abs(shares) >= 0.001
    colours = scale.colours(scale.norm(shares[visible]))
    canvas.boxes(boxes(visible), colours, edgecolors="white", linewidths=0.4)
    for i in np.flatnonzero(np.isnan(shares).all(axis=1)):
        canvas.text(x + n * cell / 2, y + (i + 0.5) * cell, "\u2013", 7, ha="center", color=GREY)
    canvas.boxes([(x, y, n * cell, n * cell)], "none", edgecolors=PALE, linewidths=0.6)
    if matrix.marked is not None and matrix.marked.any():
        canvas.boxes(boxes(matrix.marked), "none", edgecolors=INK, linewidths=1.2)
    for (left, top, _, _), share, colour in zip(
        boxes(visible), shares[visible], colours, strict=True
    ):
        if written and abs(share) > 0.005:
            number, size = (
                _percent(share, matrix.signed),
                min((0.37 if matrix.signed else 0.42) * cell, 8),
            )
            canvas.text(
                left + cell / 2, top + cell / 2, number, size, ha="center", c=ink_on(colour)
            )


def _colour_bar(canvas: Canvas, x: float, y: float, scale: _Scale) -> None:
    steps = np.arange(55) / 55
    # Each step reaches to the end, under the later ones, so that no seams show.
    canvas.boxes([(x + s * _BAR, y, (1 - s) * _BAR, 6) for s in steps], scale.colours(steps))
    canvas.boxes([(x, y, _BAR, 6)], "none", edgecolors=PALE, linewidths=0.5)
    for tick in scale.ticks:
        number = _percent(tick, scale.ticks[0] < 0 and tick != 0)
        canvas.text(x + float(scale.norm(tick)) * _BAR, y + 13, number, 7, ha="center", color=GREY)
    canvas.text(x, y + 26, scale.label, 7.5, color=GREY)


def _percent(share: float, signed: bool) -> str:
    return f"{100 * share:{'+' if signed else ''}.0f}".replace("-", "\u2212")
