"""How many narratives of each class were put into each."""

import numpy as np
from matplotlib.figure import Figure

from narratives.plots.style import SEQUENTIAL, ink_on, panel, shortened, styled


@styled
def draw_confusion(counts: np.ndarray, label: str, names: tuple[str, str], title: str) -> Figure:
    """`counts` is (actual, predicted). Each cell is shaded by its share of the row."""
    figure, ax = panel(None, 4.4, 3.2)
    shares = counts / counts.sum(axis=1, keepdims=True)
    ax.pcolormesh(shares, cmap=SEQUENTIAL, vmin=0, vmax=1, edgecolors="white", linewidth=2)
    for (row, column), share in np.ndenumerate(shares):
        text, ink = f"{counts[row, column]:,}\n{share:.0%} of the row", ink_on(SEQUENTIAL(share))
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
    classes, label = [shortened(name, 16) for name in names], shortened(label, 26)
    ax.set_xticks([0.5, 1.5], classes)
    ax.set_yticks([0.5, 1.5], classes)
    ax.set(xlabel=f"{label}: predicted", ylabel=f"{label}: actual", ylim=(2, 0))
    ax.set_title(title, fontsize=9)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure
