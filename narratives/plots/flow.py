"""The strong transitions as a graph."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.network import MOST_IN_A_RING, Arrow, Network
from narratives.plots.style import GREY, darkened, pattern_colour, styled

_THICKEST = 7.0, 5.0  # points, for a share of 1: in a ring, and in a column


@styled
def draw_flow(
    edges: pd.DataFrame, names: dict[int, str], sizes: np.ndarray, note: str, ax: Axes | None = None
) -> Figure:
    """Patterns in the order of `names`, with their shares of the tokens as `sizes`.

    `edges` has `from`, `to` and `share`.
    """
    network = Network(names, sizes, "Where a change of pattern leads", [note], ax)
    thickest = _THICKEST[len(names) > MOST_IN_A_RING]
    rows = edges.sort_values("share")[["from", "to", "share"]].itertuples(index=False)
    shade = str if network.ring else darkened  # Past ten patterns, some colours are pale.
    network.draw([Arrow(a, b, thickest * share, shade(pattern_colour(a))) for a, b, share in rows])
    canvas, y = network.canvas, network.foot
    for place, share in enumerate((0.2, 0.5, 1.0)):
        canvas.boxes([(58 * place, y - share * thickest / 2, 22, share * thickest)], GREY)
        canvas.text(58 * place + 26, y, f"{share:.0%}", 7.5, color=GREY)
    canvas.text(176, y, "of the changes out of a pattern", 7.5, color=GREY)
    return canvas.figure
