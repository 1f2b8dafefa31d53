"""Where the observers looked: as a heat map, and as paths."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.gaze.backdrop import backdrop
from narratives.plots.style import pattern_colour, styled
from narratives.viewing.single import OneImage

MOST_PATHS = 30


@styled
def draw_heat(image: OneImage, ax: Axes | None = None) -> Figure:
    figure, ax = backdrop(image, f"Heat map: {image.case}", ax, veil=0.15)
    heat = image.heat()
    colours = colormaps["YlOrRd"](heat)
    colours[..., 3] = 0.85 * np.sqrt(heat)
    ax.imshow(colours, extent=(0, *image.size, 0), interpolation="bilinear")
    return figure


@styled
def draw_paths(image: OneImage, ax: Axes | None = None) -> Figure:
    """A dot's area is the fixation's duration, and a square marks where a trial began."""
    trials = [rows for _, rows in image.fixations.groupby("id", sort=False)]
    which = f"{MOST_PATHS} of the scan paths" if len(trials) > MOST_PATHS else "Scan paths"
    figure, ax = backdrop(image, f"{which}: {image.case}", ax)
    n = min(len(trials), MOST_PATHS)
    for number, rows in enumerate(trials[k * len(trials) // n] for k in range(n)):
        colour, sizes = pattern_colour(number), 60 * rows["duration"].fillna(0.2).clip(0.05, 2)
        ax.plot(rows["x"], rows["y"], color=colour, lw=0.7, marker="s", ms=4, markevery=[0])
        ax.scatter(rows["x"], rows["y"], sizes, colour, alpha=0.7, linewidths=0)
    return figure
