"""The tables of regions, whether the model found them or the user drew them."""

import re
import warnings
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from narratives.errors import InputWarning
from narratives.gaze.areas import ELSEWHERE, Area, locate
from narratives.messages import option, some
from narratives.viewing.fitting import ImageFit

SHAPE = ["x", "y", "sd_x", "sd_y", "correlation"]
_MERE_NUMBER = re.compile(r"(aoi|ia|roi|area|region|rectangle|polygon|[ar])?[\W_]*\d+", re.I)


def found_regions(
    fixations: pd.DataFrame, inside: np.ndarray, fits: Mapping[str, ImageFit]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The fixations with their `region` and the mixture's `component`, and the regions."""
    labels, tables = np.full((2, len(fixations)), -1), []
    rows = fixations.groupby("case").indices
    for case, (regions, mixture, _) in fits.items():
        labels[0, rows[case]] = regions.labels
        labels[1, rows[case][inside[rows[case]]]] = mixture.labels
        numbers = range(len(regions.means))
        named = {"case": case, "region": numbers, "name": [f"region {k}" for k in numbers]}
        shapes = _shapes(regions.means, regions.covariances)
        tables.append(pd.DataFrame(named | shapes | {"stability": regions.stability}))
    region, component = (pd.Series(row, dtype="Int64").mask(row < 0) for row in labels)
    fixations = fixations.assign(region=region, component=component)
    return fixations, _with_use(pd.concat(tables, ignore_index=True), fixations)


def mixture_tables(fits: Mapping[str, ImageFit]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each component of each image, and one for each size that was tried."""
    components, curves = [], []
    for case, (_, mixture, _) in fits.items():
        n, sizes = len(mixture.weights), np.arange(len(mixture.criteria)) + 1
        named = {"case": case, "component": range(n), "weight": mixture.weights}
        timed = {"duration": mixture.means[:, 2] if mixture.means.shape[1] > 2 else np.nan}
        components.append(pd.DataFrame(named | _shapes(mixture.means, mixture.covariances) | timed))
        aic, bic = mixture.criteria.T
        curve = {"case": case, "components": sizes, "aic": aic, "bic": bic, "chosen": sizes == n}
        curves.append(pd.DataFrame(curve))
    return pd.concat(components, ignore_index=True), pd.concat(curves, ignore_index=True)


def drawn_regions(
    fixations: pd.DataFrame, inside: np.ndarray, areas: list[Area]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same as `found_regions`, with `area` for `component`. The last is always "elsewhere"."""
    names, numbers = np.full(len(fixations), None, object), np.full(len(fixations), -1)
    listed, bare = [], []
    for case, rows in fixations.groupby("case", sort=False).indices.items():
        own, rows = [area for area in areas if area.case in ("", case)], rows[inside[rows]]
        order = pd.Index([*dict.fromkeys(a.name for a in own if a.name != ELSEWHERE), ELSEWHERE])
        names[rows] = locate(fixations[["x", "y"]].to_numpy()[rows], own)
        numbers[rows] = order.get_indexer(names[rows])
        listed += [(case, number, name) for number, name in enumerate(order)]
        bare += [] if own else [case]
    if bare:
        message = f"Images that {option('areas')} gives no area, so that all is '{ELSEWHERE}'"
        warnings.warn(f"{message} ({len(bare):,}): {some(bare)}.", InputWarning, stacklevel=2)
    elif (names[inside] == ELSEWHERE).all():
        message = "No fixation is in any area. Areas are in the image's pixels, from the top left."
        warnings.warn(message, InputWarning, stacklevel=2)
    region = pd.Series(numbers, dtype="Int64").mask(numbers < 0)
    fixations = fixations.assign(region=region, area=names)
    groups = fixations.groupby(["case", "region"])
    centres = groups.agg(x=("x", "mean"), y=("y", "mean"), sd_x=("x", "std"), sd_y=("y", "std"))
    table = pd.DataFrame(listed, columns=["case", "region", "name"])
    table = table.join(centres, on=["case", "region"]).assign(correlation=np.nan, stability=np.nan)
    return fixations, _with_use(table, fixations)


def are_shared(areas: Iterable[Area]) -> bool:
    """Whether a name means one thing on several images. A number given image by image does not."""
    named = pd.DataFrame({(a.name, a.case) for a in areas}, columns=["name", "case"])
    recurs = named["name"].duplicated(keep=False) & ~named["name"].str.fullmatch(_MERE_NUMBER)
    shared = recurs | (named["case"] == "")
    numbered = named["name"].duplicated(keep=False) & ~shared
    return bool(not numbered.any() and ((named["case"] == "").any() or shared.mean() >= 0.5))


def _shapes(means: np.ndarray, covariances: np.ndarray) -> dict[str, np.ndarray]:
    sd_x, sd_y = np.sqrt(covariances[:, 0, 0]), np.sqrt(covariances[:, 1, 1])
    values = means[:, 0], means[:, 1], sd_x, sd_y, covariances[:, 0, 1] / (sd_x * sd_y)
    return dict(zip(SHAPE, values, strict=True))


def _with_use(regions: pd.DataFrame, fixations: pd.DataFrame) -> pd.DataFrame:
    use = fixations.groupby(["case", "region"]).agg(
        fixations=("id", "size"), observers=("observer", "nunique"), duration=("duration", "mean")
    )
    table = regions.join(use, on=["case", "region"])
    table[["fixations", "observers"]] = table[["fixations", "observers"]].fillna(0).astype(int)
    return table.assign(
        share=table["fixations"] / table.groupby("case")["fixations"].transform("sum")
    )
