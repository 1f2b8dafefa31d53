"""The transitions in which two groups differ, as a graph."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.canvas import cut_to
from narratives.plots.network import Arrow, Network
from narratives.plots.style import GROUP_COLOURS, INK, styled, text_width

_THINNEST, _THICKEST = 1.8, 5.5  # points


@styled
def draw_difference(
    edges: pd.DataFrame,
    names: dict[int, str],
    sizes: np.ndarray,
    title: str,
    notes: list[str],
    sides: list[str],
    ax: Axes | None = None,
) -> Figure:
    """`edges` has `from`, `to`, `difference` and `label`.

    `sides` says what a difference below and above zero means, and is empty if it has no sign.
    """
    network = Network(names, sizes, title, notes, ax)
    colours = GROUP_COLOURS if sides else (INK, INK)
    edges = edges.sort_values("difference", key=abs, ascending=False)
    largest = max(edges["difference"].abs().max(), 0.05)
    network.draw(
        [
            Arrow(
                a,
                b,
                max(_THICKEST * abs(size) / largest, _THINNEST),
                colours[size > 0],
                size < 0,
                text,
            )
            for a, b, size, text in edges[["from", "to", "difference", "label"]].itertuples(
                index=False
            )
        ]
    )
    canvas, x, y = network.canvas, 0.0, network.foot
    for side, colour, fill in zip(sides, colours, ("white", colours[1]), strict=False):
        canvas.boxes([(x, y - 2, 18, 4)], fill, edgecolors=colour, linewidths=0.8)
        canvas.text(x + 22, y, shown := cut_to(side, 170, 7.5), 7.5)
        x += 32 + text_width(shown, 7.5)
    return canvas.figure
