"""A pandas DataFrame that a Python user already holds."""

from typing import Any

import numpy as np
import pandas as pd

from narratives.tables.files import tidy
from narratives.tables.table import Sheet


def read_sheet(frame: pd.DataFrame) -> Sheet:
    """Read the columns, and the index if it has a name. Rows are numbered from 0, as by `iloc`."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = [[as_cell(name), *as_cells(column)] for name, column in frame.items()]
    rows = list(map(list, zip(*columns, strict=True)))
    return Sheet("the DataFrame", rows, first_row=-1, typed=True)


def as_cells(column: pd.Series) -> list[str]:
    """A column's values as a file would spell them; blank where they are missing."""
    # As a Python float, a single-precision 0.1 is 0.10000000149.
    values = list(column.to_numpy()) if column.dtype == np.float32 else column.tolist()
    blank = column.isna().tolist()
    return ["" if gap else as_cell(value) for value, gap in zip(values, blank, strict=True)]


def as_cell(value: Any) -> str:
    """One value as a file would spell it."""
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, pd.Timedelta):
        value = value.total_seconds()
    # One missing value makes pandas hold a column of whole numbers as floats.
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return tidy(str(value))
