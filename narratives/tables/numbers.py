"""Columns of text as labels, numbers and times."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from narratives.messages import option
from narratives.tables.context import Context
from narratives.tables.missing import MISSING, NO_NUMBER, blanked, without_codes
from narratives.tables.numerals import (
    TWO_WAYS,
    as_choices,
    bare,
    marks_of,
    numbers_among,
    plain_floats,
    shows_mark,
    to_float,
)
from narratives.tables.table import Table

_TRUTH = {"true": 1.0, "false": 0.0}
_CODE = re.compile(r"0\d+|\d{16,}")  # 007, or more digits than a float keeps
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)", re.ASCII)


def to_label(table: Table, cells: pd.Series, context: Context) -> pd.Series:
    """A column as numbers if all its values are numbers, and otherwise as text; NaN if missing."""
    cells = blanked(cells, context)
    places, distinct = pd.factorize(cells.to_numpy())
    present = np.array([cell not in MISSING for cell in distinct], dtype=bool)
    given = np.array([cell.lower() not in NO_NUMBER for cell in distinct], dtype=bool) & present
    spelt = distinct[given].tolist()
    values = np.full(len(distinct), np.nan)
    if spelt and all(cell.lower() in _TRUTH for cell in spelt):
        values[given] = [_TRUTH[cell.lower()] for cell in spelt]
    elif spelt and _are_numbers(table, cells, spelt, context):
        values[given] = _parse(table, cells, spelt, context)
        _check_percentages(table, cells, spelt, values[given])
    elif present.any():
        return cells.where(present[places])
    return to_measure(table, pd.Series(values[places], cells.index, name=cells.name), context)


def to_measure(table: Table, values: pd.Series, context: Context) -> pd.Series:
    """A column of floats less the user's missing values, and as integers if it can be."""
    kept = without_codes(values.to_numpy(), f"'{values.name}' of {table.source}", context)
    return narrow(pd.Series(kept, values.index, name=values.name))


def to_seconds(
    table: Table, cells: pd.Series, context: Context, per_second: float = 1
) -> np.ndarray:
    """A column of numbers or of clock times such as 1:02.5, as seconds; NaN where it is blank."""
    written = blanked(cells, context, counts_too=False).to_numpy()
    joined = "".join(written.tolist())
    spelt_out = "n" in joined.lower()  # as every word for a missing value has
    given = ~pd.Index(written, dtype=object).isin(MISSING) if spelt_out else written != ""
    seconds = np.full(len(cells), np.nan)
    if ":" in joined:
        clocks = np.array([bool(_CLOCK.fullmatch(cell)) for cell in written], dtype=bool)
        seconds[clocks] = _clock_seconds(written[clocks], table, context)
        given &= ~clocks
    seconds[given] = _parse(table, cells, written[given].tolist(), context) / per_second
    return seconds


def narrow(values: pd.Series) -> pd.Series:
    """Floats as integers, if all of them are whole and none is missing."""
    floats = values.to_numpy()
    whole = (np.rint(floats) == floats).all() and (np.abs(floats) < 2**53).all()
    return values.astype("int64") if whole else values


def is_decimal(mark: str, table: Table, context: Context) -> bool | None:
    """Whether a table's 1,234 or 1.234 has a decimal mark, if the options or its cells tell."""
    if context.options.decimal:
        return mark == {"point": ".", "comma": ","}[context.options.decimal]
    shown = table.decimal_marks
    return (
        True if shown == {mark} or (mark == "." and not shown and table.separator != ";") else None
    )


def _are_numbers(table: Table, cells: pd.Series, given: list[str], context: Context) -> bool:
    if any(map(_CODE.fullmatch, given)) or _are_choices(table, cells, given, context):
        return False
    if any(plain_floats(given, mark) is not None for mark in ".,"):
        return True
    numbers = set(numbers_among(given))
    if len(numbers) == len(given):
        return True
    if numbers and cells.isin(numbers).sum() * 2 > cells.isin(given).sum():
        word = next(cell for cell in given if cell not in numbers)
        context.note(
            "Labels that are mostly numbers are kept as text because of {some}. To use them as "
            f"numbers, correct or empty such cells, or name them with {option('missing')}.",
            [f"'{word}' in row {_row(cells, word)} of {table.source} ({cells.name})"],
        )
    return False


def _are_choices(table: Table, cells: pd.Series, given: list[str], context: Context) -> bool:
    """Whether 1,3 is two ticked boxes, as a survey exports them, rather than 1.3."""
    lists = as_choices(given)
    if not lists or max(map(len, lists)) > 2:
        return bool(lists)
    if context.options.decimal:
        return context.options.decimal == "point"
    rising = all(first < second for first, second in lists)
    halves = all(second == 5 for _, second in lists)
    if (table.separator in (";", "\t") and (halves or not rising)) or table.has_decimal_commas:
        return False
    place = ["{},{} in '{}' of {}".format(*lists[0], cells.name, table.source)]
    if rising and table.separator != ";":
        context.note(
            "Values that may be lists of choices are kept as text: {some}. If they are numbers, "
            f"give {option('decimal', 'comma')}.",
            place,
        )
        return True
    context.note(
        "Values that may be lists of choices were read as numbers with a decimal comma: {some}. "
        f"To keep them as text, give {option('decimal', 'point')}.",
        place,
    )
    return False


def _check_percentages(
    table: Table, cells: pd.Series, given: list[str], values: np.ndarray
) -> None:
    if "%" not in "".join(given):
        return
    for cell, value in zip(given, values, strict=True):
        if not cell.endswith("%") and 0 < value <= 1:
            raise table.error(
                _row(cells, cell),
                f"{cell} stands among percentages in the column '{cells.name}', and may mean "
                f"{value * 100:g}%. Write the whole column in one way.",
            )


def _clock_seconds(clocks: np.ndarray, table: Table, context: Context) -> np.ndarray:
    parts = [clock.replace(",", ".").split(":") for clock in clocks]
    long = np.array([len(part) == 3 for part in parts], dtype=bool)
    padded = np.array([["0", *part][-3:] for part in parts], dtype=float).reshape(-1, 3)
    seconds = padded @ [3600, 60, 1]
    # A spreadsheet takes a typed 23:50 for a time of day and shows it so, but 24:10 as 24:10:00.
    grown = long & (padded[:, 0] >= 24) & (padded[:, 2] == 0)
    if grown.any() and (grown.all() or not long.all()):
        seconds[grown] /= 60
        context.note(
            "Times of 24 hours or more were read as minutes and seconds, which a spreadsheet "
            "turns into hours and minutes: {some}.",
            [f"{clock} in {table.source}" for clock in islice(clocks[grown], 1)],
        )
    return np.array([round(value, 6) for value in seconds.tolist()])


def _parse(table: Table, cells: pd.Series, given: list[str], context: Context) -> np.ndarray:
    """The value of each of `given`, which are among the `cells`."""
    for mark in ".,":
        if (plain := plain_floats(given, mark)) is not None:
            first = next((cell for cell in given if mark in cell), "")
            if not TWO_WAYS.fullmatch(first) or _mark_in(first, table, cells, context) == mark:
                return plain
    values = []
    decided: dict[str, str] = {}
    for cell in given:
        mark = marks_of(cell)[:1]
        if not mark:
            raise table.error(
                _row(cells, cell),
                f"'{cell}' in the column '{cells.name}' is not a time such as 62.5 or 1:02.5. "
                "Correct it, or rename the column if it is a label.",
            )
        if TWO_WAYS.fullmatch(number := bare(cell)):
            if number[-4] not in decided:
                decided[number[-4]] = _mark_in(cell, table, cells, context)
            mark = decided[number[-4]]
        values.append(to_float(cell, mark))
    return np.array(values)


def _mark_in(cell: str, table: Table, cells: pd.Series, context: Context) -> str:
    """The decimal mark with which to read a number such as 1,234."""
    mark = bare(cell)[-4]
    if (mark == "." and table.typed) or shows_mark(cells.to_numpy(), mark):
        return mark
    if (decimal := is_decimal(mark, table, context)) is not None:
        return mark if decimal else ".,".replace(mark, "")
    raise table.error(
        _row(cells, cell),
        f"{cell} in the column '{cells.name}' may have a decimal mark or a thousands separator. "
        f"Say which mark is the decimal one with {option('decimal', 'point')} or "
        f"{option('decimal', 'comma')}.",
        parameter="decimal",
    )


def _row(cells: pd.Series, cell: str) -> object:
    return (cells == cell).idxmax()
