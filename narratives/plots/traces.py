"""The chains' traces."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.style import new_figure, styled

_MOST_POINTS = 1000  # a line
_TITLES = {
    "log_joint": "Log joint probability",
    "n_states": "States in use",
    "effective_states": "Effective number of states",
    "self_transitions": "Share of self-transitions",
}


@styled
def draw_traces(traces: Mapping[str, np.ndarray], r_hat: pd.Series) -> Figure:
    """One panel for each quantity, given as (chain, draw)."""
    rows = -(-len(traces) // 2)
    n_chains, n_draws = next(iter(traces.values())).shape
    figure = new_figure(7.2, 0.5 + 1.5 * rows)
    axes = figure.subplots(rows, 2, squeeze=False).ravel()
    colours = colormaps["viridis"](np.linspace(0, 0.88, n_chains))  # They are not patterns.
    draws = np.arange(0, n_draws, -(-n_draws // _MOST_POINTS))
    for ax, (name, values) in zip(axes, traces.items(), strict=False):
        ax.set_prop_cycle(color=colours)
        lines = ax.plot(draws + 1, values[:, draws].T, lw=0.8, marker="o" * (n_draws < 3))
        verdict = f" (R-hat {r_hat[name]:.2f})" if name in r_hat else ""
        ax.set_title(_TITLES.get(name, name) + verdict, fontsize=9)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5], min_n_ticks=1))
        ax.yaxis.set_major_locator(MaxNLocator(4, integer=name == "n_states", min_n_ticks=1))
    for ax in axes[max(len(traces) - 2, 0) : len(traces)]:
        ax.set_xlabel("Draw, after the warm-up")
    for ax in axes[len(traces) :]:
        ax.remove()
    if n_chains <= 8:
        names = [f"chain {chain}" for chain in range(n_chains)]
        figure.legend(lines, names, loc="outside upper right", ncols=n_chains, columnspacing=1)
    return figure
