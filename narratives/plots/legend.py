"""What the figures of whole narratives share: a key to the patterns, and an axis of position."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from narratives.plots.canvas import NAME_SIZE, Canvas, names_width, short_name
from narratives.plots.style import GREY

WIDTH = 400.0  # points, of the part that shows the narratives
OTHERS = "#eef1f4"
_ROW = 14.0


def key_height(names: dict[int, str], others: bool) -> float:
    return _ROW * -(-(len(names) + others) // _columns(names))


def draw_key(canvas: Canvas, top: float, names: dict[int, str], others: bool) -> None:
    """The patterns down the columns, and then the colour of the `others`, if there are any."""
    rows = round(key_height(names, others) / _ROW)
    columns, places = np.divmod(np.arange(len(names) + 1), rows)
    xs, ys = columns * WIDTH / _columns(names), top + (places + 0.5) * _ROW
    canvas.badges(xs[:-1] + 6, ys[:-1], list(names))
    if others:
        canvas.boxes([(xs[-1], ys[-1] - 6, 12, 12)], OTHERS)
    shown = [*map(short_name, names.values()), *["other patterns"] * others]
    for x, y, name in zip(xs, ys, shown, strict=False):
        canvas.text(x + 16, y, name, NAME_SIZE)


def draw_axis(canvas: Canvas, left: float, y: float, n_steps: int | None) -> None:
    """Under `n_steps` positions, or if that is None under the whole way through a narrative."""
    width, places = WIDTH - left, np.linspace(0, 1, 5)
    labels: Sequence[str] = [f"{place:.0%}" for place in places]
    if n_steps:
        ticks = MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]).tick_values(0, n_steps)
        steps = [1, *(int(tick) for tick in ticks if 1 < tick <= n_steps)]
        places, labels = (np.array(steps) - 0.5) / n_steps, [f"{step:,}" for step in steps]
    for place, label in zip(places, labels, strict=True):
        canvas.boxes([(left + place * width - 0.3, y, 0.6, 3)], GREY)
        align = "right" if place > 0.98 else "center"
        canvas.text(left + place * width + 3 * (place > 0.98), y + 10, label, 7.5, ha=align)
    title = "Position in the narrative" if n_steps else "Way through the narrative, in tokens"
    canvas.text(left + width / 2, y + 22, title, ha="center")


def _columns(names: dict[int, str]) -> int:
    return max(int(WIDTH // max(names_width(names), 90)), 1)
