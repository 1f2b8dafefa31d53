"""A table inside a JSON record, with its types."""

from typing import Any

import pandas as pd


def to_columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A table as JSON values, less its index."""
    # pandas' own to_json rounds floats, and read_json turns ids such as 007 into numbers.
    columns = []
    for name, column in frame.items():
        values = column.astype(object).where(column.notna(), None).tolist()
        columns.append({"name": name, "dtype": str(column.dtype), "values": values})
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = {"categories": column.cat.categories.tolist(), "ordered": column.cat.ordered}
            columns[-1]["dtype"] = levels
    return columns


def from_columns(columns: list[dict[str, Any]]) -> pd.DataFrame:
    """The table that `to_columns` was given."""
    if len({len(column["values"]) for column in columns}) != 1:
        raise ValueError("the columns differ in length")
    series = {}
    for column in columns:
        dtype = column["dtype"]
        if isinstance(dtype, dict):
            dtype = pd.CategoricalDtype(**dtype)
        values = [float("nan") if value is None else value for value in column["values"]]
        series[column["name"]] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(series)
