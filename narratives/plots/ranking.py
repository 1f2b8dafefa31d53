"""The features that weigh most in a classifier: patterns, topics and terms in one ranking."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from narratives.plots.style import GROUP_COLOURS, panel, shortened, styled, text_width

_LONGEST = 130  # characters
_FORMS = {"term": "\u201c{}\u201d", "measure": "{} (measure)"}


@styled
def draw_ranking(table: pd.DataFrame, title: str, measure: str, sides: list[str]) -> Figure:
    """`table` has `kind`, `feature` and `weight`, above 0 towards the second of `sides`."""
    names = [
        shortened(_FORMS.get(kind, "{}").format(feature), _LONGEST)
        for kind, feature in zip(table["kind"], table["feature"], strict=True)
    ]
    width = 3.8 + max(text_width(name, 8) for name in names) / 72
    figure, ax = panel(None, max(width, 6), 1.2 + 0.2 * len(table))
    colours = [GROUP_COLOURS[int(weight > 0)] for weight in table["weight"]]
    ax.barh(range(len(table)), table["weight"].abs(), 0.72, color=colours)
    ax.set_yticks(range(len(table)), names)
    ax.set(xlabel=measure, ylim=(len(table) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.tick_params(axis="y", length=0)
    ax.set_title(title, fontsize=9, pad=30)
    keys = [Patch(color=colour) for colour in GROUP_COLOURS]
    labels = [shortened(f"goes with {side}", 50) for side in sides]
    ax.legend(keys, labels, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, borderpad=0.1)
    return figure
