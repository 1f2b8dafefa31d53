"""Looks at a region around the moment at which it is spoken of."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from narratives.plots.style import GREY, GROUP_COLOURS, INK, panel, styled


@styled
def draw_lead(curve: pd.DataFrame, lead: float | None, ax: Axes | None = None) -> Figure:
    """`curve` has `time, share, low, high, others`. The `lead` is marked, if there is one."""
    figure, ax = panel(ax, 6.4, 3.3)
    marked, colour = GROUP_COLOURS
    ax.fill_between(curve["time"], curve["low"], curve["high"], color=colour, alpha=0.18, lw=0)
    ax.plot(curve["time"], curve["share"], color=colour, label="The speaker")
    ax.plot(curve["time"], curve["others"], "--", color=GREY, lw=1, label="Others, at that time")
    ax.axvline(0, color=INK, lw=0.7)
    top = min(1.08, 1.25 * curve["high"].max()) or 1
    if lead is not None:
        ax.axvline(-lead, color=marked, lw=1)
        text = f"The eyes arrive: lead {lead:.1f} s"
        side, step = ("right", -0.1) if lead >= 0 else ("left", 0.1)
        ax.text(step - lead, 0.97 * top, text, color=marked, ha=side, va="top", fontsize=8)
    ax.set(xlim=(-7, 7), ylim=(0, top), title="Looks at the region that is spoken of")
    ax.set(xlabel="Seconds from the start of the spoken pattern or concept", ylabel="Share of time")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper right")
    return figure
