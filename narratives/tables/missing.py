"""What stands in a cell for a value that is missing."""

from string import ascii_lowercase

import numpy as np
import pandas as pd

from narratives.messages import option
from narratives.tables.context import Context
from narratives.tables.numerals import marks_of, numbers_among, to_float

MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"})
# In lower case. Among words, these are words.
NO_NUMBER = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "\u2013", "?", "."}
    | {f".{letter}" for letter in ascii_lowercase}  # as Stata writes them
)

_NINES = [10**digits - 1 for digits in range(2, 7)]
_LARGE_CODES = [code for n in _NINES for code in (n, n - 1, n - 2, n // 9 * 8, n // 9 * 7)]
_USUAL_CODES = np.array([*_LARGE_CODES, *(-code for code in _LARGE_CODES), -9, -8, -7, -1])


def named_numbers(context: Context) -> list[float]:
    """The numbers among the user's own missing values."""
    return [to_float(code, ".") for code in numbers_among(context.options.missing_values)]


def blanked(cells: pd.Series, context: Context, counts_too: bool = True) -> pd.Series:
    """Text with the user's own missing values made blank, however a number is spelt.

    Without `counts_too`, codes such as 99 stay: they are as likely to be a case or a time.
    """
    codes = {c.casefold() for c in context.options.missing_values if counts_too or not c.isdigit()}
    if not codes:
        return cells
    distinct = cells.unique().tolist()
    found = [cell for cell in distinct if cell.casefold() in codes]
    if numbers := {to_float(code, ".") for code in numbers_among(codes)}:
        found += [c for c in numbers_among(distinct) if to_float(c, marks_of(c)[0]) in numbers]
    return cells.mask(cells.isin(found), "")


def without_codes(values: np.ndarray, place: str, context: Context) -> np.ndarray:
    """Numbers with NaN for the user's missing values. Report others that seem to be such codes."""
    if named := named_numbers(context):
        values = np.where(np.isin(values, named), np.nan, values)
    extremes = [ends.reduce(values, initial=np.nan) for ends in (np.fmin, np.fmax)]
    if not np.isin(extremes, _USUAL_CODES).any():
        return values
    usual = np.isin(values, _USUAL_CODES)
    for code in np.unique(values[usual]):
        others = values[~np.isnan(values) & ~(usual & (np.abs(values) > abs(code) * 0.7))]
        if others.size and _stands_apart(code, others.min(), others.max()):
            context.note(
                "Numbers that look like codes for a missing value were read as they stand: "
                f"{{some}}. If they are codes, name them, as in {option('missing', '-99,999')}.",
                [f"{code:g} in {place}"],
            )
    return values


def _stands_apart(code: float, least: float, most: float) -> bool:
    if code == -1:  # which is also a step on many short scales
        return least >= 0 and most >= 10
    return code < 0 <= least or abs(code) > 3 * max(-least, most)
