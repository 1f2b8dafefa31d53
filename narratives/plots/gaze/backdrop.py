"""What every figure over an image has: the picture, and marks that stand out on any picture."""

import io
from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Patch
from matplotlib.patheffects import withStroke
from PIL import Image

from narratives.plots.style import ink_on, panel, pattern_colour, shortened
from narratives.viewing.single import OneImage

_WIDTH = 4.2  # inches
_BLANK = "#f0f2f5"


def backdrop(
    image: OneImage, title: str, ax: Axes | None, veil: float = 0.35
) -> tuple[Figure, Axes]:
    """Axes in the image's pixels, with the picture paled by `veil`."""
    width, height = image.size
    figure, ax = panel(ax, _WIDTH, float(np.clip(_WIDTH * height / width, 1.5, 7)) + 0.25)
    if image.picture:
        picture = Image.open(io.BytesIO(image.picture))
        ax.imshow(picture, extent=(0, width, height, 0), alpha=1 - veil)
    else:
        ax.set_facecolor(_BLANK)
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal", xticks=[], yticks=[])
    ax.set_title(shortened(title, 60))
    ax.spines[:].set_visible(False)
    return figure, ax


def outline(ax: Axes, shape: Patch, number: int) -> None:
    halo = withStroke(linewidth=2.8, foreground="white")
    shape.set(fill=False, edgecolor=pattern_colour(number), linewidth=1.4, path_effects=[halo])
    ax.add_patch(shape)


def ellipses(ax: Axes, shapes: pd.DataFrame) -> None:
    """Each row's Gaussian, two standard deviations out."""
    rows = shapes[["x", "y", "sd_x", "sd_y", "correlation"]].to_numpy()
    for number, (x, y, sd_x, sd_y, correlation) in enumerate(rows):
        both = correlation * sd_x * sd_y
        variances, axes = np.linalg.eigh([[sd_x**2, both], [both, sd_y**2]])
        angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
        outline(ax, Ellipse((x, y), *(4 * np.sqrt(variances)), angle=angle), number)


def dots(ax: Axes, fixations: pd.DataFrame, column: str) -> None:
    """Fixations in the colour of their number in `column`."""
    on = fixations.dropna(subset=column)
    colours = [pattern_colour(number) for number in on[column]]
    size = float(np.clip(2000 / max(len(on), 1), 2, 10))
    ax.scatter(on["x"], on["y"], size, colours, linewidths=0, rasterized=len(on) > 1000)


def badges(ax: Axes, places: Iterable[Iterable[float]]) -> None:
    """The numbers from 0, each at its place, if it has one."""
    for number, (x, y) in enumerate(places):
        if np.isfinite(x):
            colour = pattern_colour(number)
            box = {"boxstyle": "circle,pad=0.2", "fc": colour, "ec": "white", "lw": 0.8}
            style = {"ha": "center", "va": "center", "bbox": box, "zorder": 5, "clip_on": True}
            ax.text(x, y, str(number), style, size=7, color=ink_on(colour))
