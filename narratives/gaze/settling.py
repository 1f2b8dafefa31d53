"""From a trial as its file holds it to fixations on the image, and the recording's quality."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from narratives.gaze.detection import detect
from narratives.gaze.placing import Placement, place
from narratives.gaze.quality import measure
from narratives.gaze.trial import Fixations, Reading, Size, Trial
from narratives.messages import option

USUAL_PIXELS_PER_DEGREE = 35.0  # a 24-inch screen of 1920 x 1080, at 55 cm


class Settled(NamedTuple):
    """A trial less its samples, its fixations on the image, and its row of the quality table."""

    trial: Trial
    fixations: Fixations
    size: Size | None
    pixels_per_degree: float | None
    quality: dict[str, object]


def settle(trial: Trial, sizes: Mapping[str, Size], source: str, reading: Reading) -> Settled:
    """Find a trial's fixations if need be, and put them on its image and on the chosen clock."""
    options = reading.gaze
    degree = options.pixels_per_degree or trial.pixels_per_degree
    found, by = _fixations(trial, degree, source, reading)
    placed = np.isfinite(found.x) & np.isfinite(found.y)
    if not placed.all():
        reading.note("Fixations with no place, or at (0, 0), were left out in {some}.", [source])
        found = found.at(placed)
    where = place(trial, options.image_pixels or sizes.get(trial.case), source, reading)
    quality = {"fixations_by": by, **measure(trial, found, degree)}
    x, y = (found.x - where.left) * where.across, (found.y - where.top) * where.down
    zero = _onset(trial, found, source, reading) if options.clock == "trial" else 0.0
    found = found._replace(x=x, y=y, start=found.start - zero, end=found.end - zero)
    quality["outside"] = _outside(found, where)
    bare = replace(trial, samples=None, fixations=None)
    return Settled(bare, found, where.size, degree * where.scale if degree else None, quality)


def _fixations(
    trial: Trial, degree: float | None, source: str, reading: Reading
) -> tuple[Fixations, str]:
    options = reading.gaze
    if trial.samples is None or (trial.fixations is not None and not options.detect):
        if options.detect:
            reading.note(
                "There are no samples in {some}, so its own fixations were used.", [source]
            )
        return trial.fixations or Fixations(*np.empty((6, 0))), "file"
    if degree is None and not np.isnan(trial.samples.x).all():
        reading.note(
            f"To detect fixations in {{some}}, a degree was taken to be "
            f"{USUAL_PIXELS_PER_DEGREE:g} pixels, as on a desktop screen. If it was far from that, "
            f"give {option('pixels_per_degree')}.",
            [source],
        )
    return detect(trial.samples, degree or USUAL_PIXELS_PER_DEGREE, options.shortest), "detection"


def _onset(trial: Trial, found: Fixations, source: str, reading: Reading) -> float:
    if trial.onset is not None:
        return trial.onset
    if trial.samples is not None and len(trial.samples.time):
        return float(trial.samples.time[0])
    if np.isnan(found.start).all():
        return 0.0
    reading.note(
        "Nothing in {some} says when a trial began, so times count from its first fixation.",
        [source],
    )
    return float(np.nanmin(found.start))


def _outside(found: Fixations, where: Placement) -> float:
    """The share of the fixations that lie off the image."""
    if not where.size or not len(found.x):
        return np.nan
    width, height = where.size
    return float(np.mean((found.x < 0) | (found.x > width) | (found.y < 0) | (found.y > height)))
