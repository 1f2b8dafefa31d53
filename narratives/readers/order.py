"""Put the rows of a table in the order in which they were spoken."""

import numpy as np
import pandas as pd

from narratives.tables.context import Context
from narratives.tables.missing import MISSING
from narratives.tables.table import Table


def is_order(cells: pd.Series) -> bool:
    """Whether a column called position may count rows, rather than naming, say, a job."""
    return all(cell in MISSING or not np.isnan(_as_count(cell)) for cell in cells.unique())


def spoken_order(
    table: Table,
    found: dict[str, str],
    codes: np.ndarray,
    said: np.ndarray,
    starts: np.ndarray,
    context: Context,
) -> np.ndarray:
    """The rows grouped by narrative, and sorted by position or time where they are out of order."""
    order = np.argsort(codes, kind="stable")
    keys = {}
    if "position" in found:
        keys["position"] = table.cells[found["position"]].map(_as_count).to_numpy(dtype=float)
    keys["start"] = starts
    unsettled = np.ones(codes.max() + 1, dtype=bool)
    faults: dict[int, tuple[int, str]] = {}
    for role, key in keys.items():
        known = order[said[order] & ~np.isnan(key[order])]
        backwards = known[1:][(np.diff(key[known]) < 0) & (np.diff(codes[known]) == 0)]
        # A key can sort a narrative only if every row has one; positions must not repeat either.
        usable = np.ones_like(unsettled)
        usable[codes[said & np.isnan(key)]] = False
        if role == "position":
            repeated = pd.DataFrame({"code": codes[known], "key": key[known]}).duplicated()
            usable[codes[known[repeated.to_numpy()]]] = False
        for row in backwards[(unsettled & ~usable)[codes[backwards]]]:
            faults.setdefault(codes[row], (row, found[role]))
        settled = unsettled & usable
        if settled[codes[backwards]].any():
            order = order[np.lexsort((np.where(settled[codes], key, 0)[order], codes[order]))]
            context.note("Rows were out of order, and were sorted by {some}.", [found[role]])
        unsettled &= ~usable
    for code, (row, column) in faults.items():
        if unsettled[code]:
            raise table.error(
                table.cells.index[row],
                f"the rows of this narrative are not in the order of '{column}', which is blank "
                "or repeats in some of them. Give each row its own value, or put the rows in "
                "spoken order and delete that column.",
            )
    return order


def _as_count(cell: str) -> float:
    """A position, which may be 2.5 for a row put between two others; NaN if it is no number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
