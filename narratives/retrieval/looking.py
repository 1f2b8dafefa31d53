"""From fixations to the weight of each place in an image.

An index keeps `case, observer, x, y, duration, degrees`. Places are fractions of the width and the
height, and `degrees` is what the longer side spans, so all still holds for a resized image.
"""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from narratives.errors import InputError, InputWarning
from narratives.gaze.record import Gaze
from narratives.gaze.scale import ASSUMPTION, assumed_pixels_per_degree
from narratives.images.attention import KERNEL, Spots
from narratives.messages import option, tell
from narratives.retrieval.names import cases_of

_MANY_OUTSIDE = 0.25
Sizes = Mapping[str, tuple[int, int]]


def experts_gaze(gaze: Gaze, sizes: Sizes, degrees: float | None = None) -> pd.DataFrame:
    """The fixations on the images of an index."""
    if not gaze.named_cases and len(sizes) > 1:
        raise InputError(
            f"{option('gaze')} does not say which image was looked at. Add a column called image."
        )
    fixations = gaze.fixations
    cases = cases_of(fixations["case"], sizes, option("gaze")) if gaze.named_cases else min(sizes)
    return on_images(fixations.assign(case=cases), sizes, gaze.pixels_per_degree, degrees)


def on_images(
    fixations: pd.DataFrame, sizes: Sizes, pixels_per_degree: float | None, degrees: float | None
) -> pd.DataFrame:
    """Those of `Gaze.fixations` that lie on their image. `degrees` holds without a scale."""
    known = fixations[fixations["case"].notna()]
    width, height = np.array([sizes[case] for case in known["case"]]).T
    scale = pixels_per_degree or assumed_pixels_per_degree(width, height)
    spans = np.maximum(width, height) / scale
    if pixels_per_degree is None:
        spans = spans if degrees is None else np.full(len(spans), degrees)
        tell(
            f"An image's longer side is taken to span {np.median(spans):.0f} degrees, "
            f"{ASSUMPTION if degrees is None else 'as elsewhere in the index'}. If that is far "
            f"off, give {option('pixels_per_degree')}."
        )
    placed = known[["case", "observer"]].assign(
        x=known["x"] / width,
        y=known["y"] / height,
        duration=known["duration"].astype(float),
        degrees=spans,
    )
    inside = placed["x"].between(0, 1) & placed["y"].between(0, 1)
    advice = "x and y must be pixels of the image's own file, from its top left corner."
    if not inside.any():
        raise InputError(f"No fixation in {option('gaze')} lies on its image. {advice}")
    if (outside := 1 - inside.mean()) > _MANY_OUTSIDE:
        message = f"{outside:.0%} of the fixations lie outside their image, and are left out."
        warnings.warn(f"{message} {advice}", InputWarning, stacklevel=2)
    elif len(placed) > 20 and placed.loc[inside, ["x", "y"]].quantile(0.95).max() < 0.5:
        message = "Nearly all fixations lie in the top left quarter of their image."
        warnings.warn(f"{message} {advice}", InputWarning, stacklevel=2)
    return placed[inside].reset_index(drop=True)


def spots_of(fixations: pd.DataFrame, size: tuple[int, int]) -> Spots:
    """Of one image. A fixation of unknown length counts as much as the usual one."""
    durations = fixations["duration"].to_numpy()
    known = durations > 0
    weights = np.where(known, durations, np.median(durations[known]) if known.any() else 1.0)
    spans = np.outer(fixations["degrees"], np.divide(size, max(size)))
    return Spots(fixations[["x", "y"]].to_numpy(), KERNEL / spans, weights)
