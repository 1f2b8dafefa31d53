"""Bring a plain table's times to seconds, and its places to pixels from the top left."""

import re

import numpy as np

from narratives.errors import InputError, OptionError
from narratives.gaze.formats.names import PER_SECOND, unit_of
from narratives.gaze.trial import Reading, Size
from narratives.messages import option
from narratives.tables.columns import plain

# In seconds. Neither range is as wide as the thousandfold between units, so one unit fits at most.
SAMPLE_STEP, FIXATION_STEP = (0.0004, 0.11), (0.02, 15.0)
_WORDS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}


def typical_step(values: np.ndarray) -> float:
    """The median rise from one row to the next; NaN if there is none."""
    steps = np.diff(values[:200_000])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else np.nan


def fitting_unit(typical: float, span: tuple[float, float]) -> str | None:
    """The unit in which a typical value lies within a span of seconds."""
    return next((u for u, n in PER_SECOND.items() if span[0] <= typical / n <= span[1]), None)


def per_second(
    name: str, typical: float, span: tuple[float, float], source: str, reading: Reading
) -> float:
    """How many of a column's units make a second: by its name, the options, or its values."""
    fitting, place = fitting_unit(typical, span), [f"'{name}' of {source}"]
    if stated := unit_of(name) or reading.gaze.time_unit:
        if fitting not in (stated, None):
            reading.note(
                f"Times were read as {_WORDS[stated]}, as told, but look like {_WORDS[fitting]}: "
                "{some}.",
                place,
            )
        return PER_SECOND[stated]
    if fitting is None and typical > 0:
        raise InputError(
            f"{source}: the unit of '{name}', whose usual step is {typical:g}, cannot be told. "
            f"Give {option('time_unit')}, or end the column's name in _s or _ms.",
            parameter="time_unit",
        )
    if fitting not in ("s", None):
        reading.note(
            f"Times were read as {_WORDS[fitting or 's']}, the only unit in which they make "
            f"sense: {{some}}. To say so, give {option('time_unit', fitting)}.",
            place,
        )
    return PER_SECOND[fitting or "s"]


def units_of(x: np.ndarray, y: np.ndarray, name: str, source: str, reading: Reading) -> str:
    """What x and y are, by the options or the column's name. Doubtful pixels are reported."""
    options = reading.gaze
    known = np.isfinite(x) & np.isfinite(y) & ((x != 0) | (y != 0))
    x, y = x[known][:200_000], y[known][:200_000]
    if not options.origin and x.size > 10 and min(np.mean(x < 0), np.mean(y < 0)) > 0.25:
        reading.note(
            "Much of the gaze in {some} has x or y below zero. If zero is the middle of the "
            f"screen, give {option('origin', 'centre')}; if such values mean that the eye was "
            f"lost, name them with {option('missing')}.",
            [source],
        )
    if options.units:
        return options.units
    if re.search("(deg|degrees|dva)$", plain(name)):
        return "degrees"
    if x.size and np.mean((np.abs(x) <= 1.5) & (np.abs(y) <= 1.5)) > 0.9 and (x % 1).any():
        if not (options.screen or options.image_size):
            raise InputError(
                f"{source}: x and y are no more than about 1, so they seem to be fractions and "
                f"not pixels. Give the size of what they are fractions of, with {option('screen')} "
                f"or {option('image_size')}; or give {option('units', 'pixels')}.",
                parameter="units",
            )
        whole = "screen" if options.screen else "image"
        reading.note(f"x and y were read as fractions of the {whole} in {{some}}.", [source])
        return "fractions"
    return "pixels"


def to_pixels(
    x: np.ndarray, y: np.ndarray, units: str, reading: Reading
) -> tuple[np.ndarray, np.ndarray]:
    """Places in pixels from the top left of the screen, if one is given, or else of the image."""
    options = reading.gaze
    if units == "fractions":
        width, height = _extent("units", units, reading)
        x, y = x * width, y * height
    elif units == "degrees":
        if not options.pixels_per_degree or not options.origin:
            raise InputError(
                f"Gaze in degrees needs {option('pixels_per_degree')} and {option('origin')}.",
                parameter="origin" if options.pixels_per_degree else "pixels_per_degree",
            )
        x, y = x * options.pixels_per_degree, y * options.pixels_per_degree
    if options.origin in (None, "top-left"):
        return x, y
    width, height = _extent("origin", str(options.origin), reading)
    return (x + width / 2, height / 2 - y) if options.origin == "centre" else (x, height - y)


def _extent(parameter: str, value: str, reading: Reading) -> Size:
    if size := reading.gaze.screen_pixels or reading.gaze.image_pixels:
        return size
    raise OptionError(
        parameter, f"is {value}, which needs {option('screen')} or {option('image_size')} too."
    )
