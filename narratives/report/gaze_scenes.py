"""What the gaze page's script draws from: each image's picture, regions and trials."""

import base64
from typing import Any

import numpy as np
import pandas as pd

from narratives.plots.style import ink_on, pattern_colour
from narratives.viewing.regions import SHAPE
from narratives.viewing.single import OneImage, one_image
from narratives.viewing.tables import ViewingTables

_MOST_VALUES = 8  # of a label whose groups can be shown
_COLOURS = 70  # after which they repeat


def scene_data(found: ViewingTables) -> dict[str, Any]:
    names, memberships = _groups(found)
    colours = [pattern_colour(number) for number in range(_COLOURS)]
    return {
        "scenes": [_scene(one_image(found, case), memberships) for case in found.images.index],
        "groups": names,
        "colours": [(colour, ink_on(colour)) for colour in colours],
        "drawn": found.outlines is not None,
    }


def _groups(found: ViewingTables) -> tuple[list[str], dict[str, list[int]]]:
    """The styles, the labels' values and the observers; and which of them each trial is in."""
    trials = found.trials
    styles = trials["observer"].map(found.styles.set_index("observer")["style"])
    labels = trials.drop(columns=["observer", "case", "trial"], errors="ignore")
    columns = [("gaze style", styles), *labels.items()]
    few = [(name, values) for name, values in columns if 1 < values.nunique() <= _MOST_VALUES]
    names: list[str] = []
    memberships: dict[str, list[int]] = {id: [] for id in trials.index}
    for name, values in [*few, ("observer", trials["observer"])]:
        for value, rows in values.groupby(values, observed=True):
            for id in rows.index:
                memberships[id].append(len(names))
            names.append(f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}")
    return names, memberships


def _scene(image: OneImage, memberships: dict[str, list[int]]) -> dict[str, Any]:
    rows, picture = image.fixations, image.picture
    firsts = np.flatnonzero(~rows["id"].duplicated())
    columns = rows["x"].round(1), rows["y"].round(1), rows["duration"], rows["region"].fillna(-1)
    parts = (np.split(column.to_numpy(float), firsts[1:]) for column in columns)
    trials = [
        {
            "id": id,
            "groups": memberships[id],
            "x": x,
            "y": y,
            "ms": None if np.isnan(seconds).any() else np.rint(1000 * seconds).astype(int),
            "region": regions.astype(int),
        }
        for id, x, y, seconds, regions in zip(rows["id"].iloc[firsts], *parts, strict=True)
    ]
    return {
        "name": image.case,
        "size": image.size,
        "degree": image.degree,
        "picture": picture and f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}",
        "regions": _records(image.regions, [*SHAPE, "name", "stability"]),
        "outlines": image.outlines,
        "components": _records(image.components, SHAPE),
        "criteria": image.criteria.reindex(columns=["aic", "bic"]).to_numpy().round(1),
        "trials": trials,
    }


def _records(table: pd.DataFrame, columns: list[str]) -> list[dict[Any, Any]]:
    kept = table.reindex(columns=columns).round(3)
    return kept.astype(object).where(kept.notna(), None).to_dict("records")
