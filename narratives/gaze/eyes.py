"""One gaze from two eyes."""

from collections.abc import Mapping

import numpy as np

from narratives.errors import OptionError
from narratives.gaze.trial import Reading, Samples
from narratives.messages import option


def one_gaze(
    eyes: Mapping[str, Samples], source: str, reading: Reading, silent: bool = False
) -> Samples:
    """The chosen eye's samples, or the mean of "left" and "right", which share their times."""
    if chosen := reading.gaze.eye:
        return eyes[_recorded(chosen, eyes, source)]
    if len(eyes) == 1:
        return next(iter(eyes.values()))
    reading.note(
        f"The samples of the two eyes were averaged in {{some}}. To use one, give {option('eye')}.",
        [source] * (not silent),
    )
    left, right = eyes["left"], eyes["right"]
    return Samples(left.time, *map(_between, left[1:], right[1:]))


def better_eye(amounts: Mapping[str, float], source: str, reading: Reading) -> str:
    """The chosen eye, or of "left" and "right" the one with the greater amount of fixation."""
    if chosen := reading.gaze.eye:
        return _recorded(chosen, amounts, source)
    best = max(amounts, key=lambda eye: (amounts[eye], eye == "left"))
    if len(amounts) > 1:
        reading.note(
            f"Each eye has its own fixations. Those of the {best} eye, which was followed at least "
            f"as long, were used in {{some}}. To choose, give {option('eye')}.",
            [source],
        )
    return best


def _recorded(eye: str, eyes: Mapping[str, object], source: str) -> str:
    if eye not in eyes:
        raise OptionError("eye", f"is {eye}, but {source} has only the {' '.join(eyes)} eye.")
    return eye


def _between(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The mean. A lost eye is put at its last distance from the other, lest the mean jump."""
    half = (right - left) / 2
    lost = np.isnan(half)
    if lost.all():
        return np.where(np.isnan(left), right, left)
    places = np.flatnonzero(lost)
    borders = np.union1d(places - 1, places + 1).clip(0, len(half) - 1)
    if (borders := borders[~lost[borders]]).size:
        half[places] = np.interp(places, borders, half[borders])
    mean = left + half
    mean[places] = np.where(np.isnan(left[places]), right[places] - half[places], mean[places])
    return mean
