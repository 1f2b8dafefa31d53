"""The one way in which a label is found by the name that a user gave."""

from collections.abc import Iterable
from difflib import get_close_matches

import pandas as pd

from narratives.errors import InputError
from narratives.messages import option, some


def label_name(columns: Iterable[object], name: str) -> str | None:
    """The column that a name means, in any letter case and with any spaces around it.

    A label whose name has another meaning in our tables is kept with "_label" added.
    """
    known = [str(column) for column in columns]
    if name in known:
        return name
    found = [column for column in known if _folded(column) == _folded(name)]
    found = found or [column for column in known if _folded(column) == f"{_folded(name)}_label"]
    if len(found) > 1:
        raise InputError(f"{name!r} could be the column {some(map(repr, found))}. Spell it as one.")
    return found[0] if found else None


def label_values(narratives: pd.DataFrame, name: str, parameter: str | None = None) -> pd.Series:
    """A column of `Corpus.narratives` under its own name, NaN where it is missing.

    `parameter` is the option that named it, for the error when it is unknown or empty.
    """
    columns = {str(column): _blank_as_missing(values) for column, values in narratives.items()}
    filled = {_folded(column): column for column, values in columns.items() if values.notna().any()}
    if (column := label_name(columns, name)) is None:
        close = get_close_matches(_folded(name), filled, n=1)
        listed = some(map(repr, filled.values()), 20)
        raise InputError(
            f"There is no column {name!r}."
            + (f" Did you mean {filled[close[0]]!r}?" if close else "")
            + (f" The columns are {listed}." if filled else " The input has no labels.")
            + (f" Add one with {option('labels')}." if not close else ""),
            parameter=parameter,
        )
    if columns[column].isna().all():
        raise InputError(
            f"The column {name!r} is empty. Choose one that has values.", parameter=parameter
        )
    return columns[column]


def _folded(name: object) -> str:
    return str(name).strip().casefold()


def _blank_as_missing(values: pd.Series) -> pd.Series:
    return values if pd.api.types.is_numeric_dtype(values) else values.mask(values == "")
