"""One image's part of the tables, as its figures need it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.messages import some
from narratives.viewing.tables import ViewingTables

_HEAT_CELLS = 160  # along the longer side


class OneImage(NamedTuple):
    """The tables are those of `ViewingTables`, and are empty where it has none."""

    case: str
    size: tuple[int, int]
    degree: float
    picture: bytes | None
    fixations: pd.DataFrame
    regions: pd.DataFrame
    transitions: pd.DataFrame
    components: pd.DataFrame
    criteria: pd.DataFrame
    outlines: list[tuple[int, np.ndarray]]  # each of the user's shapes, after its region

    def heat(self) -> np.ndarray:
        """Fixations blurred by a degree, as (row, column), with 1 at the peak."""
        on, step = self.fixations.dropna(subset="region"), max(self.size) / _HEAT_CELLS
        blur = max(self.degree, step)
        across, down = (
            np.exp(-0.5 * ((np.arange(step / 2, end, step) - on[[axis]].to_numpy()) / blur) ** 2)
            for axis, end in zip("xy", np.maximum(self.size, step), strict=True)
        )
        heat = down.T @ across
        return heat / max(heat.max(), 1e-300)


def one_image(found: ViewingTables, case: object = None) -> OneImage:
    """By default the first."""
    name = found.images.index[0] if case is None else str(case)
    if name not in found.images.index:
        raise InputError(f"There is no image '{name}'. The images are {some(found.images.index)}.")
    image = found.images.loc[name]
    tables = found.fixations, found.regions, found.transitions, found.components, found.criteria
    fixations, regions, transitions, components, criteria = (
        pd.DataFrame() if table is None else table[table["case"] == name] for table in tables
    )
    outlines = []
    if found.outlines is not None:
        numbers = dict(zip(regions["name"], regions["region"], strict=True))
        shapes = found.outlines[found.outlines["case"].isin(["", name])].groupby(["shape", "name"])
        outlines = [(numbers[key[1]], rows[["x", "y"]].to_numpy()) for key, rows in shapes]
    size, degree = (int(image["width"]), int(image["height"])), float(image["pixels_per_degree"])
    parts = fixations, regions, transitions, components, criteria
    return OneImage(name, size, degree, found.pictures.get(name), *parts, outlines)
