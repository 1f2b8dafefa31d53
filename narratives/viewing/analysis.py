"""From a study's fixations to its regions, sequences and styles."""

import warnings

import numpy as np
import pandas as pd

from narratives.data.provenance import SIMULATED, SOURCE, versions
from narratives.errors import Notice
from narratives.gaze.areas import Area
from narratives.gaze.record import Gaze
from narratives.gaze.visits import kinds_of_move
from narratives.messages import tell
from narratives.viewing import fitting, regions, scenes
from narratives.viewing.styles import find_styles
from narratives.viewing.tables import ViewingTables, shared_codes


def analyse(
    gaze: Gaze,
    areas: list[Area],
    other: Gaze | None,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = False,
) -> ViewingTables:
    """With `areas`, those are the regions, and the models are fitted only to score `other`."""
    images, fixations = scenes.describe_scenes(gaze), gaze.fixations
    inside = scenes.on_image(fixations, images)
    scenes.check_coverage(fixations, inside)
    _say_what_is_lacking(gaze)
    held_out = None if other is None else fitting.choose_held_out(other, fixations[inside])
    fits, extras = {}, {}
    if not areas or held_out is not None:
        fits = fitting.fit_images(fixations, inside, images, held_out, seed, jobs, progress)
    if held_out is not None:
        extras["scores"] = fitting.score_table(fits, held_out)
    if areas:
        fixations, table = regions.drawn_regions(fixations, inside, areas)
        extras["outlines"] = _outlines(areas)
    else:
        fixations, table = regions.found_regions(fixations, inside, fits)
        extras["components"], extras["criteria"] = regions.mixture_tables(fits)
    fixations = fixations.assign(move=kinds_of_move(fixations))
    basis = _basis(len(images), areas)
    styles = find_styles(
        fixations, shared_codes(fixations, basis), basis, np.random.default_rng(seed)
    )
    settings = {
        "seed": int(seed),
        "assumed_degree": not gaze.pixels_per_degree,
        "simulated": SOURCE in gaze.trials and SIMULATED in set(gaze.trials[SOURCE]),
        "software": versions("numpy", "scikit-learn"),
    }
    return ViewingTables(
        fixations, gaze.trials, images, table, basis, *styles, **extras, settings=settings
    )


def _basis(n_images: int, areas: list[Area]) -> str:
    if n_images == 1:
        return "areas" if areas else "regions"
    if areas and regions.are_shared(areas):
        return "areas"
    if areas:
        message = (
            "The areas are numbered image by image, or most of their names occur on one image "
            "only, so none is taken to be the same thing on two images. To compare areas across "
            "images, give them names in common, such as 'lesion'."
        )
        warnings.warn(message, Notice, stacklevel=3)
    return "moves"


def _say_what_is_lacking(gaze: Gaze) -> None:
    if not gaze.has_durations:
        tell(
            "Durations are not known for every fixation, so the mixture uses place alone. Where "
            "they lack, dwell is blank and the grid has 0."
        )
    if not gaze.has_pupil:
        tell("There are no pupil sizes, so those 294 columns of features.csv are 0.")


def _outlines(areas: list[Area]) -> pd.DataFrame:
    rows = [(a.case, a.name, shape, *xy) for shape, a in enumerate(areas) for xy in a.corners]
    return pd.DataFrame(rows, columns=["case", "name", "shape", "x", "y"])
