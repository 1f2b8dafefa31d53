"""Both models on every image, each image by itself, and their scores on other observers."""

import warnings
import zlib
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from narratives.errors import InputError, InputWarning
from narratives.gaze.mixtures import MOST_COMPONENTS, Mixture, fit_mixture
from narratives.gaze.record import Gaze
from narratives.gaze.regions import Regions, fit_model, regions_of
from narratives.messages import option, some
from narratives.messages.progress import bar
from narratives.patterns.refusals import refusals_as_input_errors

MODELS = ("gaussian", "mixture", "ihmm")
_WORTH_PROCESSES = 24  # images; with fewer, starting the processes takes longer than the work


class ImageFit(NamedTuple):
    regions: Regions
    mixture: Mixture
    log_densities: list[float]  # summed over the held-out fixations, for each of MODELS


def fit_images(
    fixations: pd.DataFrame,
    inside: np.ndarray,
    scenes: pd.DataFrame,
    held_out: pd.DataFrame | None,
    seed: int,
    jobs: int,
    progress: bool | None,
) -> dict[str, ImageFit]:
    """By case, for those with a fixation on the image.

    An image's seed comes from its name, so neither `jobs` nor the other images change its fit.
    """
    timed = ["duration"] if fixations["duration"].notna().all() else []
    masked = fixations.assign(x=fixations["x"].where(inside), y=fixations["y"].where(inside))
    others = {} if held_out is None else dict(list(held_out.groupby("case")))
    tasks = {
        case: delayed(_fit_image)(
            _trials(own),
            np.ascontiguousarray(own[["x", "y", *timed]].dropna()),
            _trials(others[case]) if case in others else [],
            scenes.loc[case, ["width", "height", "pixels_per_degree"]].tolist(),
            [seed, zlib.crc32(case.encode(errors="replace"))],
        )
        for case, own in masked.groupby("case", sort=False)
        if own["x"].notna().any()
    }
    parallel = Parallel(jobs if len(tasks) >= _WORTH_PROCESSES else 1, return_as="generator")
    with refusals_as_input_errors():
        fits = bar(parallel(tasks.values()), "Regions", "images", progress, total=len(tasks))
        return dict(zip(tasks, fits, strict=True))


def choose_held_out(other: Gaze, fixations: pd.DataFrame) -> pd.DataFrame:
    """The fixations of `other` that can be scored by models of `fixations`."""
    rows, cases = other.fixations, fixations["case"].unique()
    if not other.named_cases and len(cases) == 1:
        rows = rows.assign(case=cases[0])
    known = rows["case"].isin(cases)
    if not known.any():
        raise InputError(
            f"No image in {option('score')} is in the gaze that is fitted. It has "
            f"{some(rows['case'].unique())}, and the gaze has {some(cases)}.",
            parameter="score",
        )
    if not known.all():
        message = f"Images in {option('score')} that have no regions are left out of the scores"
        warnings.warn(f"{message}: {some(rows['case'][~known].unique())}.", InputWarning, 2)
    keys = ["case", "x", "y"]
    if len(rows[keys].merge(fixations[keys].drop_duplicates())) > known.sum() / 2:
        message = (
            f"Most fixations in {option('score')} are among those that were fitted, so the scores "
            "flatter the models. Give other observers' gaze."
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return rows[known]


def score_table(fits: dict[str, ImageFit], held_out: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean log density for a fixation."""
    sums = np.sum([fit.log_densities for fit in fits.values()], axis=0)
    return pd.DataFrame(
        {"model": MODELS, "log_density": sums / len(held_out), "fixations": len(held_out)}
    )


def _trials(fixations: pd.DataFrame) -> list[np.ndarray]:
    firsts = np.flatnonzero(~fixations["id"].duplicated())
    # Sending a strided view to a process changes its layout, and with it the order of sums.
    return np.split(np.ascontiguousarray(fixations[["x", "y"]], float), firsts[1:])


def _fit_image(
    trials: list[np.ndarray],
    points: np.ndarray,
    held_out: list[np.ndarray],
    scene: list[float],
    seed: list[int],
) -> ImageFit:
    (width, height, degree), streams = scene, np.random.default_rng(seed).spawn(3)
    with _thread_pools().limit(limits=1):  # Sums over threads would depend on their number.
        model = fit_model(trials, (width, height), degree, streams[0])
        mixture, scores = fit_mixture(points, degree, streams[1]), [0.0] * len(MODELS)
        if held_out:
            # Components that were spent on durations would handicap the mixture in a test of place.
            sizes = 1, MOST_COMPONENTS
            rivals = (fit_mixture(points[:, :2], degree, streams[2], most) for most in sizes)
            scores = [rival.log_density(np.concatenate(held_out)).sum() for rival in rivals]
            scores.append(model.score_samples(held_out).sum())
        return ImageFit(regions_of(model, trials, degree), mixture, scores)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
