"""Each feature set's AUC, and its difference from tf-idf, with their intervals."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from narratives.plots.style import GREY, INK, PALE, PALETTE, new_figure, styled

_MARKS = {"lasso": ("o", INK), "forest": ("s", PALETTE[0])}
_AXES = {"auc": ("AUC (0.5 is chance)", 0.5), "difference": ("AUC less that of tfidf", 0.0)}


@styled
def draw_scores(scores: pd.DataFrame, labels: dict[str, str]) -> Figure:
    """`scores` is the table of that name, and `labels` says what to call each feature set."""
    places = {name: place for place, name in enumerate(labels)}
    shown = list(_AXES) if "tfidf" in places and len(places) > 1 else ["auc"]
    figure = new_figure(2 + 2.8 * len(shown), 1.0 + 0.36 * len(places))
    axes = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    by_classifier = scores.groupby("classifier", sort=False)
    for ax, name in zip(axes, shown, strict=True):
        label, nothing = _AXES[name]
        ax.axvline(nothing, color=GREY, linewidth=0.8, linestyle="--")
        for k, (classifier, rows) in enumerate(by_classifier):
            marker, colour = _MARKS[str(classifier)]
            rows = rows if name == "auc" else rows[rows["features"] != "tfidf"]
            ys = rows["features"].map(places) + 0.3 * (k - (len(by_classifier) - 1) / 2)
            ax.hlines(ys, rows[f"{name}_low"], rows[f"{name}_high"], colour, linewidth=1.2)
            ax.plot(rows[name], ys, marker, color=colour, markersize=4, label=classifier)
        for place in range(1, len(places)):
            ax.axhline(place - 0.5, color=PALE, linewidth=0.5, zorder=0)
        ax.set_xlabel(label)
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        ax.tick_params(axis="y", length=0)
    axes[0].set_yticks(range(len(labels)), list(labels.values()))
    axes[0].set_ylim(len(places) - 0.5, -0.5)
    axes[0].legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    return figure
