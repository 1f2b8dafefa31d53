"""One viewing as a file holds it: what every format is read into."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from narratives.options import GazeOptions
from narratives.tables.context import Context

Size: TypeAlias = tuple[int, int]
VARIES = object()  # the value of a would-be label that changes within the trial


@dataclass(frozen=True)
class Reading(Context):
    """One reading of gaze: a `Context` that has the options for gaze too."""

    gaze: GazeOptions = field(default_factory=GazeOptions)


class Samples(NamedTuple):
    """Raw gaze in the order of time: seconds, pixels and the file's pupil size; NaN if lost."""

    time: np.ndarray
    x: np.ndarray
    y: np.ndarray
    pupil: np.ndarray

    def at(self, places: np.ndarray | slice) -> "Samples":
        return Samples(*(values[places] for values in self))


class Fixations(NamedTuple):
    """Fixations in their order: seconds and pixels; NaN for what is unknown."""

    x: np.ndarray
    y: np.ndarray
    start: np.ndarray
    end: np.ndarray
    duration: np.ndarray
    pupil: np.ndarray

    @classmethod
    def timed(
        cls, x: np.ndarray, y: np.ndarray, start: np.ndarray, end: np.ndarray, pupil: np.ndarray
    ) -> "Fixations":
        return cls(x, y, start, end, end - start, pupil)

    def at(self, places: np.ndarray | slice) -> "Fixations":
        return Fixations(*(values[places] for values in self))


class Box(NamedTuple):
    """Where an image was on the screen.

    Attributes:
        x: Its left edge, or if `centred` its middle.
        y: Its top edge, or its middle.
        size: Its width and height there; None if it was shown at its own size.
    """

    x: float
    y: float
    size: tuple[float, float] | None = None
    centred: bool = False


@dataclass
class Trial:
    """One observer on one image. A format fills in what it knows.

    Attributes:
        observer: Who looked; "" if the file does not say.
        case: The image; "" if the file does not say.
        name: What the file calls the trial.
        id: The file's own id for it.
        labels: What else holds for the whole trial.
        samples: The raw gaze.
        fixations: The fixations that the file marks; None if it marks none.
        onset: When the trial began.
        space: What the pixels are pixels of.
        screen: The screen's size.
        box: The image's place on it.
        size: The image's own size.
        pixels_per_degree: In the file's pixels.
        rate: The samples a second, where the file says so but holds none.
    """

    observer: str = ""
    case: str = ""
    name: str = ""
    id: str = ""
    labels: dict[str, object] = field(default_factory=dict)
    samples: Samples | None = None
    fixations: Fixations | None = None
    onset: float | None = None
    space: Literal["image", "screen", "camera"] = "screen"
    screen: Size | None = None
    box: Box | None = None
    size: Size | None = None
    pixels_per_degree: float | None = None
    rate: float | None = None
