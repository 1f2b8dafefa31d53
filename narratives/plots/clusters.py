"""Clusters of narratives: against the cases, and by their terms."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.grid import MOST_NAMED, shaded
from narratives.plots.style import GREY, styled


@styled
def draw_confusion(confusion: pd.DataFrame) -> Figure:
    """Cases by clusters, where -1 is no cluster."""
    counts = confusion.to_numpy()
    clusters = ["none" if cluster < 0 else cluster for cluster in confusion]
    figure, ax = shaded(
        counts, list(confusion.index), clusters, "Narratives", top=counts.max(), written="{}"
    )
    figure.axes[1].yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(xlabel="Cluster", ylabel="Case")
    return figure


@styled
def draw_sorted_matrix(matrix: pd.DataFrame) -> Figure:
    """Narratives by terms, indexed by cluster and id, with a line between clusters."""
    values = matrix.to_numpy()
    height = float(np.clip(0.09 * len(values), 2, 7))
    top = float(np.quantile(values[values > 0], 0.9))  # A few large weights would pale the rest.
    label = "Tf-idf weight"
    figure, ax = shaded(values, [], list(matrix), label, top=top, height=height)
    clusters, starts, sizes = np.unique(
        matrix.index.get_level_values("cluster"), return_index=True, return_counts=True
    )
    if len(clusters) <= MOST_NAMED:
        ax.hlines(starts[1:] - 0.5, -0.5, values.shape[1] - 0.5, color=GREY, linewidth=0.4)
        roomy = sizes * height / len(values) >= 0.085  # inches
        ax.set_yticks((starts + (sizes - 1) / 2)[roomy], clusters[roomy], fontsize=7.5)
    ax.set(xlabel="Term", ylabel="Narratives, by cluster")
    return figure
