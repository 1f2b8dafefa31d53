"""A label's distribution, for all narratives or for two sets of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from narratives.plots.style import panel, shortened, styled


@styled
def draw_histogram(
    table: pd.DataFrame,
    label: str,
    title: str,
    colours: Sequence[str],
    *,
    stacked: bool,
    ax: Axes | None = None,
) -> Figure:
    """`table` has a row for each value, interval or text, and a column for each set of narratives.

    It holds counts if they are `stacked`, and otherwise shares, which stand side by side.
    """
    figure, ax = panel(ax, 5.2, 2.9 + 0.15 * table.shape[1] * (table.shape[1] > 1))
    index = table.index
    if isinstance(index, pd.IntervalIndex):
        places, room = index.mid.to_numpy(), 0.92 * index.length[0]
    elif pd.api.types.is_numeric_dtype(index):
        places = index.to_numpy(float)
        room = 0.8 * (np.diff(places).min() if len(places) > 1 else 1)
        if len(places) <= 6 and np.ptp(places) < 16 * room:
            ax.set_xticks(places, [f"{place:g}" for place in places])
    else:
        places, room = np.arange(len(index), dtype=float), 0.8
        texts = [shortened(value, 18) for value in index]
        crowded = len(texts) * max(map(len, texts)) > 48
        ax.set_xticks(places, texts, rotation=90 * crowded)

    n, base, bars = table.shape[1], np.zeros(len(table)), []
    for k, (heights, colour) in enumerate(zip(table.to_numpy().T, colours, strict=True)):
        xs = places if stacked else places + room * ((k + 0.5) / n - 0.5)
        bars.append(ax.bar(xs, heights, room if stacked else room / n, bottom=base, color=colour))
        base = base + heights * stacked
    ax.set_ylim(0, 1.05 * max(base.max(initial=0), table.to_numpy().max(initial=0)) or 1)
    ax.set(xlabel=shortened(label, 60), ylabel="Narratives" if stacked else "Share of the set")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=stacked, steps=[1, 2, 5, 10]))
    if not stacked:
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(title, fontsize=9, pad=6 + 13 * n * (n > 1))
    if n > 1:
        place: dict[str, Any] = {
            "loc": "lower left",
            "bbox_to_anchor": (0, 1),
            "borderaxespad": 0.3,
            "borderpad": 0.2,
        }
        ax.legend(bars, [shortened(name, 64) for name in table], fontsize=8, **place)
    return figure
