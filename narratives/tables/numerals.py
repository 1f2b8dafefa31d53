"""How numbers are spelt in different countries."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)"
        rf"(\{mark}\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_FULL_WIDTH = {ord(sign) + 0xFEE0: ord(sign) for sign in "0123456789.,%+-"}
_SIGNS = str.maketrans("\u2212\u2009\u202f\u2019", "-  '") | _FULL_WIDTH
_NO_LETTER = re.compile(r"[^A-DF-Za-df-z]+")
_CHOICES = re.compile(r"[1-9]\d?(,[1-9]\d?)*", re.ASCII)


def bare(cell: str) -> str:
    """A number less its percent sign, and with the digits and signs of ASCII."""
    return cell.translate(_SIGNS).removesuffix("%").rstrip()


def marks_of(cell: str) -> str:
    """The decimal marks with which a cell is a number: none, one or both."""
    number = bare(cell)
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(number))


def numbers_among(cells: Iterable[str]) -> list[str]:
    """The cells that are numbers with either decimal mark."""
    return list(filter(marks_of, filter(_NO_LETTER.fullmatch, cells)))


def to_float(cell: str, mark: str) -> float:
    """The value of a cell that is a number with this decimal mark."""
    return float(bare(cell).translate(_TO_PYTHON[mark]))


def plain_floats(cells: Sequence[str], mark: str) -> np.ndarray | None:
    """Convert at once cells that hold only digits, signs and this decimal mark; else None."""
    lines = "\n".join(cells)
    if not lines.isascii() or lines.encode().translate(None, f"0123456789eE+-\n{mark}".encode()):
        return None
    numbers = lines.replace(",", ".").split("\n") if mark == "," and cells else cells
    try:
        return np.array(numbers, dtype=float) if len(numbers) == len(cells) else None
    except ValueError:
        return None


def shows_mark(cells: Iterable[str], mark: str) -> bool:
    """Whether some cell is a number with this decimal mark, and only with this."""
    doubtful = (cell for cell in cells if mark in cell and not TWO_WAYS.fullmatch(cell))
    return any(marks_of(cell) == mark for cell in filter(_NO_LETTER.fullmatch, doubtful))


def as_choices(cells: Iterable[str]) -> list[list[int]]:
    """The cells that list several codes, as 1,3 does; none unless all could be ticked boxes."""
    lists = []
    for cell in filter(None, cells):
        codes = list(map(int, cell.split(","))) if _CHOICES.fullmatch(cell) else []
        if not codes or len(set(codes)) < len(codes):
            return []
        if len(codes) > 1:
            lists.append(codes)
    return lists
