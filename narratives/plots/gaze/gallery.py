"""The figures of a study's gaze."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.errors import InputError
from narratives.plots.gaze.looks import draw_heat, draw_paths
from narratives.plots.gaze.mixture import draw_mixture
from narratives.plots.gaze.regions import draw_moves, draw_regions
from narratives.plots.style import new_figure, styled
from narratives.viewing.single import one_image
from narratives.viewing.tables import ViewingTables


class GazePlots:
    """What `Viewing.plot` is. Each method draws one image, by default the first."""

    def __init__(self, found: ViewingTables) -> None:
        self._found = found

    def heat_map(self, case: object = None, ax: Axes | None = None) -> Figure:
        """The fixations, blurred by a degree."""
        return draw_heat(one_image(self._found, case), ax)

    def scan_paths(self, case: object = None, ax: Axes | None = None) -> Figure:
        """Each trial's path, for up to 30 trials."""
        return draw_paths(one_image(self._found, case), ax)

    def regions(self, case: object = None, ax: Axes | None = None) -> Figure:
        """The regions, two standard deviations out, or the user's areas."""
        return draw_regions(one_image(self._found, case), ax)

    def transitions(self, case: object = None, ax: Axes | None = None) -> Figure:
        """The commonest moves between regions."""
        return draw_moves(one_image(self._found, case), ax)

    @styled
    def overview(self, case: object = None) -> Figure:
        """Those four in one figure."""
        image = one_image(self._found, case)
        figure = new_figure(8.4, min(max(8.4 * image.size[1] / image.size[0], 3), 11) + 0.5)
        panels = draw_heat, draw_paths, draw_regions, draw_moves
        for draw, ax in zip(panels, figure.subplots(2, 2).flat, strict=True):
            draw(image, ax)
        return figure

    def mixture(self, case: object = None) -> Figure:
        """The published four panels: the image, AIC and BIC, the components, and the points."""
        image = one_image(self._found, case)
        if image.components.empty:
            raise InputError(
                f"'{image.case}' has no mixture: areas were given, or no fixation is on it."
            )
        return draw_mixture(image)
