"""An image's regions, and the moves between them."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Polygon

from narratives.plots.gaze.backdrop import backdrop, badges, dots, ellipses, outline
from narratives.plots.style import INK, styled
from narratives.viewing.single import OneImage

MOST_ARROWS = 15


@styled
def draw_regions(image: OneImage, ax: Axes | None = None) -> Figure:
    figure, ax = backdrop(image, f"Regions: {image.case}", ax)
    dots(ax, image.fixations, "region")
    ellipses(ax, image.regions.dropna(subset="correlation"))
    for number, corners in image.outlines:
        outline(ax, Polygon(corners), number)
    badges(ax, image.regions[["x", "y"]].to_numpy())
    return figure


@styled
def draw_moves(image: OneImage, ax: Axes | None = None) -> Figure:
    """The commonest moves to another region, each as wide as its count."""
    figure, ax = backdrop(image, f"Commonest transitions: {image.case}", ax, veil=0.55)
    places = image.regions[["x", "y"]].to_numpy()
    moves = image.transitions[image.transitions["from"] != image.transitions["to"]]
    for origin, target, count in moves.nlargest(MOST_ARROWS, "count")[
        ["from", "to", "count"]
    ].values:
        width = 0.4 + 2.6 * count / moves["count"].max()
        arrow = FancyArrowPatch(
            places[origin], places[target], arrowstyle="-|>", connectionstyle="arc3,rad=0.2"
        )
        arrow.set(linewidth=width, mutation_scale=6 + 2 * width, color=INK, alpha=0.8)
        arrow.shrinkA = arrow.shrinkB = 6
        ax.add_patch(arrow)
    badges(ax, places)
    return figure
