"""Numbers and times, as they are written in different countries."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from narratives.messages import option
from narratives.tables.context import Context
from narratives.tables.table import Table

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"})
_NO_NUMBER = frozenset({"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "\u2013", "?", "."})
_TRUTH = {"true": 1.0, "false": 0.0}

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)"
        rf"(\{mark}\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_CODE = re.compile(r"0\d+|\d{16,}")  # 007, or more digits than a float keeps
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)", re.ASCII)
_FULL_WIDTH = {ord(sign) + 0xFEE0: ord(sign) for sign in "0123456789.,%+-"}
_SIGNS = str.maketrans("\u2212\u2009\u202f\u2019", "-  '") | _FULL_WIDTH


def to_label(table: Table, cells: pd.Series, context: Context) -> pd.Series:
    """A column as numbers if all its values are numbers, and otherwise as text; NaN if missing."""
    present = [cell for cell in cells.unique() if cell not in MISSING]
    given = [cell for cell in present if cell.lower() not in _NO_NUMBER]
    if given and all(cell.lower() in _TRUTH for cell in given):
        return narrow(cells.str.lower().map(_TRUTH).astype(float))
    words = [cell for cell in given if not is_number(cell)]
    if words or (present and not given) or any(map(_CODE.fullmatch, given)):
        if words and cells.isin(words).sum() * 2 < cells.isin(given).sum():
            context.note(
                "Labels that are mostly numbers are kept as text because of {some}. "
                "Correct or empty such cells to use them as numbers.",
                [f"'{words[0]}' in row {_row(cells, words[0])} of {table.source} ({cells.name})"],
            )
        return cells.where(cells.isin(present))
    values = _parse(table, cells, given, context)
    shares = [cell for cell in given if not cell.endswith("%") and 0 < values[cell] <= 1]
    if shares and any(cell.endswith("%") for cell in given):
        raise table.error(
            _row(cells, shares[0]),
            f"{shares[0]} stands among percentages in the column '{cells.name}', and may mean "
            f"{values[shares[0]] * 100:g}%. Write the whole column in one way.",
        )
    return narrow(cells.map(values).astype(float))


def to_seconds(table: Table, cells: pd.Series, context: Context) -> np.ndarray:
    """A column of seconds or of clock times such as 1:02.5; NaN where it is blank."""
    if (plain := _plain_seconds(cells)) is not None:
        return plain
    given = [cell for cell in cells.unique() if cell not in MISSING]
    clocks = {}
    for cell in given:
        if ":" in cell and (match := _CLOCK.fullmatch(cell)):
            hours, minutes, seconds = match.groups("0")
            whole = int(hours) * 3600 + int(minutes) * 60
            clocks[cell] = round(whole + float(seconds.replace(",", ".")), 6)
    values = _parse(table, cells, [cell for cell in given if cell not in clocks], context)
    return cells.map(values | clocks).to_numpy(dtype=float)


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return bool(_marks(_bare(cell)))


def narrow(values: pd.Series) -> pd.Series:
    """Floats as integers, if all of them are whole and none is missing."""
    whole = (values.abs() < 2**53).all() and (values % 1 == 0).all()
    return values.astype("int64") if whole else values


def _plain_seconds(cells: pd.Series) -> np.ndarray | None:
    """Convert at once a column of digits with one decimal mark, as a long table has; else None."""
    lines = "\n".join(cells.tolist())
    for mark in ".,":
        if re.fullmatch(rf"[0-9{mark}\n]*", lines) and _shows_mark(cells.head(1000), mark):
            with suppress(ValueError):
                numbers = [float(cell or "nan") for cell in lines.replace(",", ".").split("\n")]
                return np.array(numbers) if len(numbers) == len(cells) else None
    return None


def _parse(table: Table, cells: pd.Series, given: list[str], context: Context) -> dict[str, float]:
    values = {}
    decided: dict[str, str] = {}
    for cell in given:
        number = _bare(cell)
        mark = "." if cell.isascii() and cell.isdigit() else _marks(number)[:1]
        if not mark:
            raise table.error(
                _row(cells, cell),
                f"'{cell}' in the column '{cells.name}' is not a time such as 62.5 or 1:02.5. "
                "Correct it, or rename the column if it is a label.",
            )
        if _TWO_WAYS.fullmatch(number):
            if number[-4] not in decided:
                decided[number[-4]] = _decimal_mark(table, cells, cell, context)
            mark = decided[number[-4]]
        values[cell] = float(number.translate(_TO_PYTHON[mark]))
    return values


def _decimal_mark(table: Table, cells: pd.Series, cell: str, context: Context) -> str:
    """Decide whether the mark in a number such as 1,234 is the decimal mark."""
    mark = _bare(cell)[-4]
    if (mark == "." and table.typed) or _shows_mark(cells, mark):
        return mark
    if context.options.decimal:
        return "." if context.options.decimal == "point" else ","
    shown = {m for m in ".," if any(_shows_mark(column, m) for _, column in table.cells.items())}
    if shown == {mark} or (mark == "." and not shown and not table.semicolons):
        return mark
    raise table.error(
        _row(cells, cell),
        f"{cell} in the column '{cells.name}' may have a decimal mark or a thousands separator. "
        f"Say which mark is the decimal one with {option('decimal', 'point')} or "
        f"{option('decimal', 'comma')}.",
    )


def _shows_mark(cells: pd.Series, mark: str) -> bool:
    """Whether some number in a column can be read only with this decimal mark."""
    return any(mark in cell and _marks(_bare(cell)) == mark for cell in cells.unique())


def _marks(number: str) -> str:
    """The decimal marks with which a text is a number."""
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(number))


def _bare(cell: str) -> str:
    return cell.translate(_SIGNS).removesuffix("%").rstrip()


def _row(cells: pd.Series, cell: str) -> object:
    return (cells == cell).idxmax()
