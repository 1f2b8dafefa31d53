"""What a user can say about how to read their gaze."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args, get_origin

from narratives.errors import OptionError
from narratives.options.reading import ReadOptions

_SIZE = re.compile(r"\s*(\d{1,6})\s*[x\u00d7*,]\s*(\d{1,6})\s*", re.IGNORECASE)
_PLACES = {"centre": "centre", "center": "centre", "fit": "fit", "fill": "fill"}


@dataclass(frozen=True, kw_only=True)
class GazeOptions:
    """How to read gaze. What a file says of itself need not be given.

    Attributes:
        pixels_per_degree: How many of the file's pixels make a degree of visual angle. On a
            desktop screen it is about 35.
        image_size: The image's width and height in its own pixels, such as 800x600.
        screen: The screen's width and height in pixels, such as 1920x1080. For a plain table, it
            says that the gaze is in the screen's pixels and not the image's.
        image_at: Where the image was on the screen: centre (at its own size), fit (as large as
            fits), fill (stretched), or LEFT,TOP,WIDTH,HEIGHT in the screen's pixels.
        units: What x and y are in a plain table; by default pixels. A fraction is of the screen,
            or else of the image.
        origin: Where x and y are zero in a plain table; by default the top left. From the bottom
            left and the centre, y runs upwards.
        time_unit: The unit of times whose columns do not end in one, as time_ms does.
        rate: Samples a second, for a table of samples that has no times.
        clock: Count times as the recording does, or from the start of each trial.
        eye: The eye to use, where two were recorded. By default samples are averaged, and a
            tracker's fixations are those of the eye that it followed for longer.
        detect: Detect fixations in the samples even if the tracker has marked its own.
        shortest: The shortest fixation to detect, in seconds.
        observer_column: The column with who looked, if it is not called "observer".
        case_column: The column or trial variable with the image, if it is not called "case",
            "image" or "stimulus".
        trial_column: The column that tells one viewing from the next, if it is not called "trial".
        x_column: The column with the horizontal place, if it is not called "x".
        y_column: The column with the vertical place, if it is not called "y".
        time_column: The column with the time of a sample or the start of a fixation.
        pupil_column: The column with the pupil's size, if it is not called "pupil".
        name_pattern: A regular expression that takes observer and case from each file's name,
            such as `(?P<observer>.+)_(?P<case>.+)` for dr01_img07.asc.
        sheet: The sheet to read from an Excel workbook that has several tables.
        encoding: The encoding of text files that are not UTF-8, UTF-16 or Windows-1252.
        decimal: The decimal mark, for numbers such as 1,234 that can be read in two ways.
        missing: Further values that mean "lost" in a plain table, such as -32768.
    """

    pixels_per_degree: float | None = None
    image_size: str | None = None
    screen: str | None = None
    image_at: str | None = None
    units: Literal["pixels", "fractions", "degrees"] | None = None
    origin: Literal["top-left", "bottom-left", "centre"] | None = None
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    rate: float | None = None
    clock: Literal["recording", "trial"] = "recording"
    eye: Literal["left", "right"] | None = None
    detect: bool = False
    shortest: float = 0.05
    observer_column: str | None = None
    case_column: str | None = None
    trial_column: str | None = None
    x_column: str | None = None
    y_column: str | None = None
    time_column: str | None = None
    pupil_column: str | None = None
    name_pattern: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    missing: list[str] | None = None

    @property
    def image_pixels(self) -> tuple[int, int] | None:
        """`image_size` as numbers."""
        return _size("image_size", self.image_size)

    @property
    def screen_pixels(self) -> tuple[int, int] | None:
        """`screen` as numbers."""
        return _size("screen", self.screen)

    @property
    def image_place(self) -> str | tuple[float, ...] | None:
        """`image_at` as a word, or as two or four numbers."""
        if self.image_at is None:
            return None
        text = str(self.image_at).strip("()[] ").lower()
        if text in _PLACES:
            return _PLACES[text]
        parts = re.split(r"\s*[,x]\s*", text)
        if len(parts) in (2, 4) and all(re.fullmatch(r"-?\d{1,6}(\.\d+)?", p) for p in parts):
            numbers = tuple(map(float, parts))
            if min(numbers[2:], default=1) > 0:
                return numbers
        raise OptionError(
            "image_at",
            f"is '{self.image_at}'. Give centre, fit, fill, or LEFT,TOP,WIDTH,HEIGHT as in "
            "560,240,800,600.",
        )

    @property
    def for_tables(self) -> ReadOptions:
        """The options that any table is read with."""
        return ReadOptions(
            sheet=self.sheet, encoding=self.encoding, decimal=self.decimal, missing=self.missing
        )

    def check(self) -> None:
        """Find mistakes before any file is read."""
        _ = self.image_pixels, self.screen_pixels, self.image_place
        for name, most in (("pixels_per_degree", 10_000), ("rate", 100_000), ("shortest", 2)):
            value = getattr(self, name)
            usable = isinstance(value, Real) and math.isfinite(value) and 0 < float(value) <= most
            if not usable and (value is not None or name == "shortest"):
                unit = " of seconds" * (name == "shortest")
                raise OptionError(name, f"is {value!r}. Give a number{unit} above 0, up to {most}.")
        for name, kind in GazeOptions.__annotations__.items():
            listed = next((k for k in (kind, *get_args(kind)) if get_origin(k) is Literal), None)
            if listed and (value := getattr(self, name)) not in (*get_args(listed), None):
                raise OptionError(name, f"is {value!r}. Give one of {', '.join(get_args(listed))}.")


def _size(parameter: str, given: object) -> tuple[int, int] | None:
    if given is None:
        return None
    match = _SIZE.fullmatch(str(given).strip("()[]"))
    if not match or not int(match[1]) * int(match[2]):
        raise OptionError(parameter, f"is '{given}'. Give width and height, as in 800x600.")
    return int(match[1]), int(match[2])
