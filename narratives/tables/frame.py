"""A pandas DataFrame that a Python user already holds."""

from typing import Any

import pandas as pd

from narratives.tables.files import tidy
from narratives.tables.table import Sheet


def read_sheet(frame: pd.DataFrame) -> Sheet:
    """Read the columns, and the index if it has a name. Rows are numbered from 0, as by `iloc`."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    values = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = [[_cell(value) for value in row] for row in [list(frame.columns), *values]]
    return Sheet("the DataFrame", rows, first_row=-1, typed=True)


def _cell(value: Any) -> str:
    if isinstance(value, pd.Timedelta):
        value = value.total_seconds()
    # One missing value makes pandas hold a column of whole numbers as floats.
    return str(value).removesuffix(".0") if isinstance(value, float) else tidy(str(value))
