"""A case's relatedness matrix, and the cases' scores against another measure."""

import pandas as pd
from matplotlib.figure import Figure

from narratives.agreement.matrix import CaseMatrix
from narratives.plots.grid import shaded
from narratives.plots.style import INK, PALETTE, new_figure, shortened, styled


@styled
def draw_relatedness(matrix: CaseMatrix, case: str) -> Figure:
    """Concepts by concepts. A row also gives the number of narratives that affirm its concept."""
    names = [shortened(name, 32) for name in matrix.scores]
    rows = [f"{name} ({count})" for name, count in zip(names, matrix.mentions, strict=True)]
    figure, ax = shaded(matrix.scores.to_numpy(), rows, names, "Relatedness", top=1)
    if matrix.target is not None:
        for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
            labels[0].set_fontweight("bold")
        ax.axhline(0.5, color=INK, linewidth=0.6)
        ax.axvline(0.5, color=INK, linewidth=0.6)
    drawn = int((matrix.mentions > 0).sum())
    ax.set_title(f"Case {shortened(case, 24)}: {drawn} of {matrix.n_concepts:,} terms")
    return figure


@styled
def draw_against(cases: pd.DataFrame, correlations: pd.DataFrame) -> Figure:
    """One panel for each row of `rank_correlations`, with a point a case."""
    across = min(len(correlations), 3)
    down = -(-len(correlations) // across)
    figure = new_figure(3 * across + 0.4, 2.5 * down)
    for place, row in enumerate(correlations.itertuples()):
        ax = figure.add_subplot(down, across, place + 1)
        ax.scatter(cases[row.against], cases[row.score], 16, PALETTE[0], alpha=0.7, linewidths=0)
        ax.set(xlabel=shortened(row.against, 36), ylabel=row.score)
        if pd.notna(row.spearman):
            ax.set_title(f"Spearman {row.spearman:.2f}, Kendall {row.kendall:.2f}", size=9)
    return figure
