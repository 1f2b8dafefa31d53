"""ROC or calibration curves in the unit square, one panel a classifier."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from narratives.plots.style import GREY, INK, PALE, PALETTE, new_figure, shortened, styled

_LINES = {
    "tfidf": (PALETTE[1], "-"),
    "lda": (PALETTE[5], "-."),
    "hmm": (PALETTE[4], "-."),
    "ihmm": (PALETTE[0], "-"),
    "tfidf+ihmm": (PALETTE[2], "-"),
    "tfidf+lda+ihmm": (INK, "--"),
    "length": (GREY, ":"),
    "speaker": (GREY, "--"),
    "measures": (PALETTE[3], "-"),
}
_BESIDE_MEASURES = (0, (5, 1, 1, 1, 1, 1))  # the dashes; the colour is that of the other features


class Curve(NamedTuple):
    features: str
    label: str
    x: np.ndarray
    y: np.ndarray


@styled
def draw_curves(
    panels: Mapping[str, list[Curve]], x_label: str, y_label: str, *, dots: bool
) -> Figure:
    """`panels` are by title. With `dots`, each point is marked."""
    most = max(map(len, panels.values()))
    figure = new_figure(4.0 * len(panels), 4.1 + 0.17 * most)
    axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for ax, (title, curves) in zip(axes, panels.items(), strict=True):
        ax.plot([0, 1], [0, 1], color=PALE, linewidth=1)
        for features, label, x, y in curves:
            colour, dashes = _LINES[others := features.removesuffix("+measures")]
            line = {
                "color": colour,
                "linestyle": dashes if others == features else _BESIDE_MEASURES,
                "linewidth": 1.2,
                "markersize": 3,
            }
            ax.plot(x, y, marker="o" * dots, label=label, clip_on=False, **line)
        ax.set(xlim=(0, 1), ylim=(0, 1), title=title)
        ax.set(xlabel=shortened(x_label, 56), ylabel=shortened(y_label, 56))
        ax.legend(loc="upper left", bbox_to_anchor=(0, -0.15), borderaxespad=0, labelspacing=0.3)
    return figure
