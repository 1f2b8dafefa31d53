"""From a table of narratives to their cases."""

import pandas as pd

from narratives.errors import InputError


def require_columns(table: pd.DataFrame, name: str, *columns: str) -> None:
    """Refuse an argument that is not a table with these columns."""
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise InputError(f"{name} must be a DataFrame with the columns {', '.join(columns)}.")


def known_cases(narratives: pd.DataFrame) -> pd.Series:
    """The case of each narrative that has one, by id."""
    require_columns(narratives, "narratives", "case")
    cases = narratives["case"]
    if not cases.index.is_unique:
        raise InputError("narratives must have one row a narrative, indexed by its id.")
    cases = cases[cases.notna() & (cases != "")]
    if cases.empty:
        raise InputError(
            "No narrative has a case, and agreement is measured within cases. Name their column "
            "with --case-column, or take them from the file names with --name-pattern."
        )
    return cases


def label_column(narratives: pd.DataFrame, name: str, option: str) -> pd.Series:
    """The column that an option names, in any letter case, with NaN where it is blank."""
    found = [column for column in narratives if str(column).casefold() == name.casefold()]
    if not found:
        raise InputError(
            f"{option} must name a column, and there is no {name!r}. The narratives have "
            f"{', '.join(map(str, narratives.columns))}. Add a column with --labels."
        )
    column = narratives[name if name in found else found[0]]
    column = column.mask(column == "")
    if column.isna().all():
        raise InputError(f"{option} names the column {name!r}, which is empty.")
    return column
