"""The published figure of the mixture: the image, AIC and BIC, the components, and the points."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.plots.gaze.backdrop import backdrop, badges, dots, ellipses
from narratives.plots.style import GREY, GROUP_COLOURS, new_figure, pattern_colour, styled
from narratives.viewing.single import OneImage


@styled
def draw_mixture(image: OneImage) -> Figure:
    """Without durations, the last panel's third axis is each fixation's place in its trial."""
    figure = new_figure(7.4, 5.8)
    shown = "The image" if image.picture else "No picture was given"
    backdrop(image, f"a. {shown}: {image.case}", figure.add_subplot(221), veil=0)
    _curves(figure.add_subplot(222), image)
    _, ax = backdrop(image, "c. The components", figure.add_subplot(223))
    dots(ax, image.fixations, "component")
    ellipses(ax, image.components)
    badges(ax, image.components[["x", "y"]].to_numpy())
    _cloud(figure.add_subplot(224, projection="3d"), image)
    return figure


def _curves(ax: Axes, image: OneImage) -> None:
    sizes = image.criteria["components"]
    for name, marker, colour in zip(("aic", "bic"), "so", GROUP_COLOURS, strict=True):
        ax.plot(sizes, image.criteria[name], marker=marker, ms=4, color=colour, label=name.upper())
    ax.axvline(len(image.components), color=GREY, lw=0.8, ls=":", label="chosen by BIC")
    ax.set(xticks=sizes, xlabel="Components", ylabel="Criterion (lower is better)")
    ax.set_title("b. How many components")
    ax.legend()


def _cloud(ax: Any, image: OneImage) -> None:
    on = image.fixations.dropna(subset="component")
    timed = image.components["duration"].notna().all()
    colours = [pattern_colour(number) for number in on["component"]]
    heights = on["duration" if timed else "order"]
    ax.scatter(on["x"], on["y"], heights, s=6, c=colours, linewidths=0, rasterized=len(on) > 1000)
    ax.set(xlim=(0, image.size[0]), ylim=(image.size[1], 0), xlabel="x (pixels)")
    ax.set(ylabel="y (pixels)", zlabel="Duration (s)" if timed else "Place in the trial")
    ax.locator_params(nbins=4, prune="upper")
    ax.tick_params(pad=-1)
    ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = -2
    ax.set_box_aspect(None, zoom=0.85)
    ax.set_title("d. The fixations")
