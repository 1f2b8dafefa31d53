"""The styles' matrices, over the evidence for their number."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.canvas import Canvas
from narratives.plots.matrix import Matrix, draw_matrices
from narratives.plots.style import GREY, INK, PALE, new_figure, styled

_LEFT, _WIDTH, _ROW, _TOP = 110.0, 170.0, 15.0, 42.0  # points


@styled
def draw_styles(
    matrices: Sequence[Matrix], names: dict[int, str], label: str, curve: pd.DataFrame
) -> Figure:
    """`curve` has a row a model: `name`, `chosen`, and `gain` with `gain_low` and `gain_high`."""
    figure = new_figure(1, 1, layout=None)
    axes = [figure.add_axes((0, 0, 1, 1)) for _ in range(1 + bool(matrices))]
    if matrices:
        draw_matrices(matrices, names, label, axes[0])
    _draw_curve(curve, axes[-1])
    sizes = np.array([[np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())] for ax in axes])
    width, height = sizes[:, 0].max(), sizes[:, 1].sum()
    figure.set_size_inches(width / 72, height / 72)
    for ax, (across, down), below in zip(axes, sizes, sizes[:, 1].cumsum(), strict=True):
        ax.set_position((0, 1 - below / height, across / width, down / height))
    return figure


def _draw_curve(curve: pd.DataFrame, ax: Axes) -> None:
    bottom = _TOP + _ROW * len(curve)
    canvas = Canvas(ax, _LEFT + _WIDTH + 44, bottom + 24)
    canvas.text(0, 5, "How many styles predict held-out data best", 9)
    canvas.text(
        0, 18, "Gain in log likelihood for 100 moves, over one style. A 95% interval", 7.5, c=GREY
    )
    canvas.text(0, 29, "is of the difference from the best of the rows above it.", 7.5, c=GREY)
    over_one = 100 * (curve["held_out"] - curve["held_out"].iloc[0]).to_numpy()
    reach = 100 * (curve["gain_high"] - curve["gain"]).to_numpy()
    least, most = (over_one - reach).min(), (over_one + reach).max()
    scale = _WIDTH / max(most - least, 1e-9)
    xs, zero = _LEFT + (over_one - least) * scale, _LEFT - least * scale
    ys = _TOP + (np.arange(len(curve)) + 0.5) * _ROW
    canvas.boxes([(zero - 0.3, _TOP, 0.6, bottom - _TOP), (_LEFT, bottom, _WIDTH, 0.6)], PALE)
    canvas.boxes(np.c_[xs - reach * scale, ys - 0.5, 2 * reach * scale, np.ones(len(ys))], INK)
    fills = np.where(curve["chosen"], INK, "white").tolist()
    dots = [(x - 2.5, y - 2.5, 5, 5) for x, y in zip(xs, ys, strict=True)]
    canvas.boxes(dots, fills, edgecolors=INK, linewidths=0.7)
    for y, name, chosen in zip(ys, curve["name"], curve["chosen"], strict=True):
        canvas.text(_LEFT - 8, y, name, ha="right")
        if chosen:
            canvas.text(_LEFT + _WIDTH + 8, y, "chosen", weight="bold")
    canvas.text(zero, bottom + 9, "0", 7.5, ha="center", color=GREY)
    for value, x in ((least, _LEFT), (most, _LEFT + _WIDTH)):
        if abs(x - zero) > 24:
            shown = f"{value:+.2g}".replace("-", "\u2212")
            canvas.text(x, bottom + 9, shown, 7.5, ha="center", color=GREY)
