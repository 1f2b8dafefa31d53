"""From a table of narratives to their cases."""

import pandas as pd

from narratives.errors import InputError
from narratives.messages import option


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
            f"with {option('case_column')}, or take them from the file names with "
            f"{option('name_pattern')}.",
            parameter="case_column",
        )
    return cases
