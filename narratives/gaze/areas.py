"""A user's own areas of interest: reading rectangles and polygons, and what falls in them."""

import re
from collections.abc import Collection, Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np
import pandas as pd
from skimage.measure import points_in_poly

from narratives.errors import InputError
from narratives.messages import some
from narratives.options import ReadOptions
from narratives.tables.columns import plain
from narratives.tables.context import Context
from narratives.tables.joining import loosely
from narratives.tables.opening import Source
from narratives.tables.table import Table
from narratives.tables.typed import read_typed

ELSEWHERE = "elsewhere"
_NAMES = {
    "area": ("area", "areaname", "aoi", "aoiname", "name", "label", "region", "roi"),
    "case": ("case", "caseid", "image", "stimulus"),
    "left": ("left", "xmin", "x1"),
    "top": ("top", "ymin", "y1"),
    "right": ("right", "xmax", "x2"),
    "bottom": ("bottom", "ymax", "y2"),
    "width": ("width", "w"),
    "height": ("height", "h"),
    "x": ("x",),
    "y": ("y",),
    "points": ("points", "polygon", "vertices", "corners"),
}
_TEXT = ("area", "case", "points")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_FORMS = (
    "Give left, top, right and bottom; or left, top, width and height; or points, such as "
    "'10 10; 90 10; 50 80'; or a row with x and y for each corner."
)


class Area(NamedTuple):
    """One shape. Several may have one name."""

    name: str
    case: str  # "" for every image
    corners: np.ndarray  # (corner, 2), in the image's pixels

    @property
    def size(self) -> float:
        x, y = self.corners.T
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def read_areas(source: Source, cases: Collection[str]) -> list[Area]:
    """The shapes in a table, for those of its images that are among `cases`."""
    context = Context(ReadOptions(), expected=tuple(n for names in _NAMES.values() for n in names))
    table = read_typed(source, context, lambda h: [n for r, n in _roles(h).items() if r in _TEXT])
    roles = _roles(list(table.cells))
    if "area" not in roles or table.cells.empty:
        raise InputError(
            f"{table.source} needs a column called area, and a row for each area. Its header "
            f"seems to be {some(table.cells, 20)}."
        )
    cells = pd.DataFrame({role: table.cells[name] for role, name in roles.items()})
    cells = cells.reindex(columns=list(_NAMES))
    cells[list(_TEXT)] = cells[list(_TEXT)].astype(object).fillna("")
    for role in _NAMES.keys() - _TEXT:
        numbers = pd.to_numeric(cells[role], errors="coerce")
        if (faulty := cells[role].notna() & ~np.isfinite(numbers)).any():
            raise table.error(faulty.idxmax(), f"'{roles[role]}' is not a number.")
        cells[role] = numbers
    areas = _shapes(table, cells)
    if max(np.abs(area.corners).max() for area in areas) <= 1:
        raise InputError(f"{table.source} has no number above 1. Give areas in the image's pixels.")
    named = _matched({area.case for area in areas} - {""}, cases) | {"": ""}
    context.note(
        "Areas of images that nobody looked at are left out ({n}): {some}.",
        [area.case for area in areas if area.case not in named],
    )
    if not (kept := [area._replace(case=named[area.case]) for area in areas if area.case in named]):
        raise InputError(
            f"No image in {table.source} is in the gaze. It has "
            f"{some(dict.fromkeys(area.case for area in areas))}, and the gaze has {some(cases)}."
        )
    context.warn()
    return kept


def locate(places: np.ndarray, areas: Sequence[Area]) -> np.ndarray:
    """The name of each place's area. An edge is inside; of several, the smallest or first wins."""
    names = np.full(len(places), ELSEWHERE, object)
    for area in sorted(areas, key=lambda area: area.size)[::-1]:
        names[points_in_poly(places, area.corners)] = area.name
    return names


def _roles(header: Sequence[str]) -> dict[str, str]:
    given = {plain(name): name for name in header}
    found = {role: [given[n] for n in names if n in given] for role, names in _NAMES.items()}
    return {role: names[0] for role, names in found.items() if names}


def _shapes(table: Table, cells: pd.DataFrame) -> list[Area]:
    shapes: dict[object, tuple[str, str, list[list[float]]]] = {}  # by their first row
    begun = None  # the polygon whose corners come a row at a time
    for row, given in cells.iterrows():
        name, case = str(given["area"]).strip(), str(given["case"]).strip()
        if not name:
            raise table.error(row, "the area has no name.")
        corners = _corners(table, row, given)
        if len(corners) == 1 and begun is not None and shapes[begun][:2] == (name, case):
            shapes[begun][2].extend(corners)
        else:
            shapes[row], begun = (name, case, corners), row if len(corners) == 1 else None
    areas = {row: Area(name, case, np.array(each)) for row, (name, case, each) in shapes.items()}
    for row, area in areas.items():
        if not area.size > 0:
            raise table.error(row, f"the area '{area.name}' encloses nothing. {_FORMS}")
    return list(areas.values())


def _corners(table: Table, row: object, given: pd.Series) -> list[list[float]]:
    if points := str(given["points"]).strip():
        numbers = [float(number) for number in _NUMBER.findall(points)]
        if len(numbers) % 2 or len(numbers) < 6:
            raise table.error(row, f"a polygon needs three or more pairs of x and y. {_FORMS}")
        for corner in points.split(";") if points.strip("; ").count(";") > 1 else ():
            if len(_NUMBER.findall(corner)) not in (0, 2):  # as with decimal commas
                raise table.error(
                    row, f"the corner '{corner.strip()}' is not an x and a y. Use decimal points."
                )
        return np.reshape(numbers, (-1, 2)).tolist()
    left, top = given[["left", "top"]].astype(float).fillna({"left": given["x"], "top": given["y"]})
    ends = {"right": left + given["width"], "bottom": top + given["height"]}
    right, bottom = given[["right", "bottom"]].astype(float).fillna(ends)
    if given.drop(["x", "y", *_TEXT]).isna().all() and not np.isnan(left + top):
        return [[left, top]]
    if np.isnan(left + top + right + bottom):
        raise table.error(row, f"the area has no whole shape. {_FORMS}")
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def _matched(names: set[str], cases: Collection[str]) -> dict[str, str]:
    """The case that each name means, in spite of letter case, a folder or a file's ending."""
    known = {loosely(case): case for case in cases}
    found = {
        name: name
        if name in cases
        else known.get(loosely(name)) or known.get(loosely(PureWindowsPath(name).stem))
        for name in names
    }
    return {name: case for name, case in found.items() if case}
