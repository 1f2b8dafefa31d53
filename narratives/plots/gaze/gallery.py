"""The figures of a study's gaze."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.plots.gaze.lead import draw_lead
from narratives.plots.gaze.looks import draw_heat, draw_paths
from narratives.plots.gaze.mixture import draw_mixture
from narratives.plots.gaze.regions import draw_moves, draw_regions
from narratives.plots.gaze.timeline import draw_timeline
from narratives.plots.style import new_figure, styled
from narratives.viewing.single import one_image
from narratives.viewing.tables import ViewingTables


class GazePlots:
    """What `Viewing.plot` is. A figure of one image is by default of the first."""

    def __init__(self, found: ViewingTables) -> None:
        self._found = found

    def heat_map(self, case: object = None, ax: Axes | None = None) -> Figure:
        """The fixations, blurred by a degree."""
        return draw_heat(one_image(self._found, case), ax)

    def scan_paths(self, case: object = None, ax: Axes | None = None) -> Figure:
        """Each trial's path, for up to 30 trials that are spread over the table."""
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

    def lead(self, ax: Axes | None = None) -> Figure:
        """With speech: looks at a region around the moment at which it is spoken of."""
        if (curve := self._found.speech.get("curve")) is None:
            raise InputError(
                f"There is no such curve. It needs {option('speech')}, and a pattern or concept "
                "that several observers speak of while looking at the same region."
            )
        return draw_lead(curve, self._found.speech["lead"], ax)

    def timeline(self, trial: str | None = None, ax: Axes | None = None) -> Figure:
        """With speech: a trial's gaze and speech on one time axis; by default a typical trial's."""
        if (mentions := self._found.speech.get("mentions")) is None:
            raise InputError(f"There is no speech to draw. Give {option('speech')}.")
        counts = mentions["id"].value_counts(sort=False).sort_values(kind="stable")
        trial = counts.index[len(counts) // 2] if trial is None else trial
        if trial not in counts:
            raise InputError(f"'{trial}' is no trial with speech. Those are {some(counts.index)}.")
        names = self._found.regions.set_index(["case", "region"])["name"]
        looks = self._found.fixations[self._found.fixations["id"] == trial]
        title = "Gaze and speech of {observer} on {case}".format(**looks.iloc[0])
        looks = looks.join(names, on=["case", "region"])
        return draw_timeline(looks, mentions[mentions["id"] == trial], title, ax)
