"""A table of numbers as shaded cells with named rows and columns."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.style import PALE, SEQUENTIAL, ink_on, new_figure, shortened, text_width

MOST_NAMED = 72  # rows or columns; more names could not be read
_MOST_WRITTEN = 32
_NAME_SIZE, _LONGEST_NAME = 7.5, 40


def shaded(
    values: np.ndarray,
    rows: Sequence[object],
    columns: Sequence[object],
    label: str,
    *,
    top: float,
    written: str | None = None,
    height: float | None = None,
) -> tuple[Figure, Axes]:
    """Shade from 0 to `top`, and write the cells in the format `written` if they are few.

    With a `height` in inches, the rows are squeezed into it, and the caller names them.
    """
    rows, columns = ([shortened(name, _LONGEST_NAME) for name in axis] for axis in (rows, columns))
    n_rows, n_columns = values.shape
    cell = float(np.clip(5.5 / max(n_columns, 1 if height else n_rows), 0.125, 0.36))
    width = cell * min(n_columns, MOST_NAMED)
    height = height or cell * min(n_rows, MOST_NAMED)
    left, below = (
        max(text_width(name, _NAME_SIZE) for name in axis) / 72
        if 0 < len(axis) <= MOST_NAMED
        else 0
        for axis in (rows, columns)
    )
    upright = below < 0.9 * cell
    left, below, bar = left + 0.6, 0.55 + (0.1 if upright else below), max(min(height, 1.8), 1.2)
    size = left + width + 1.0, below + max(height, bar) + 0.4
    figure = new_figure(max(size[0], 4), size[1], layout=None)
    inches = np.tile(figure.get_size_inches(), 2)
    ax = figure.add_axes(tuple(np.array([left, size[1] - 0.4 - height, width, height]) / inches))
    key = figure.add_axes(
        tuple(np.array([left + width + 0.15, size[1] - 0.4 - bar, 0.1, bar]) / inches)
    )

    # Cells smaller than a pixel are averaged, since picking some would lose the others. Few
    # columns are widened first, or they would be blurred too.
    smoothing = "nearest" if max(values.shape) <= 400 else "auto"
    pixels = values if smoothing == "nearest" else values.repeat(max(600 // n_columns, 1), axis=1)
    extent = (-0.5, n_columns - 0.5, n_rows - 0.5, -0.5)
    image = ax.imshow(
        pixels, SEQUENTIAL, vmin=0, vmax=top, aspect="auto", interpolation=smoothing, extent=extent
    )
    beyond = "max" if values.max() > top * (1 + 1e-9) else "neither"
    figure.colorbar(image, key, label=label, extend=beyond).outline.set_edgecolor(PALE)
    for axis, names, turn in ((ax.yaxis, rows, 0), (ax.xaxis, columns, 90 * (not upright))):
        names = names if len(names) <= MOST_NAMED else []
        axis.set_ticks(range(len(names)), names, fontsize=_NAME_SIZE, rotation=turn)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=PALE)
    if written and max(values.shape) <= _MOST_WRITTEN:
        for (row, column), value in np.ndenumerate(values):
            if (text := written.format(value)).strip("0.%"):
                ink, points = ink_on(SEQUENTIAL(value / top)), min(7.5, 30 * cell)
                ax.text(column, row, text, ha="center", va="center", size=points, color=ink)
    return figure, ax
