"""ELAN's export as tab-delimited text: a row for each annotation, or a column for each tier."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.tiers import Tier, read_tiers
from narratives.readers.formats.turns.stamps import seconds
from narratives.tables.columns import plain
from narratives.tables.context import Context

_TIME = re.compile(
    r"[0-9]{1,2}:\d\d:\d\d(?:[.,]\d{1,3}|:\d\d)|[0-9]{1,9}(?:[.,]\d{1,3})?", re.ASCII
)
_TIME_COLUMN = re.compile(r".+ - (?:hh:mm:ss\.ms|ss\.msec|msec|PAL(?:-50fps)?|NTSC)", re.IGNORECASE)
_MEDIA = ("#", '"#')  # the lines that name the recordings
_TOP = 10_000  # characters in which the first row ends

Rows = list[list[str]]


def recognises(top: str) -> bool:
    """Whether a file that begins so may be one of these."""
    return _separator(top) is not None


def parse(text: str, source: str, context: Context) -> list[Speech] | None:
    """The speech of the tiers, or None if the rows are not ELAN's after all."""
    if not (separator := _separator(text)):
        return None
    rows = list(_rows(text, separator))
    header = rows.pop(0) if any(map(_TIME_COLUMN.fullmatch, rows[0])) else []
    if not rows:
        return None
    width = max(len(header), len(rows[0]))
    rows = [row + [""] * (width - len(row)) for row in rows]
    if header:
        timed = [n for n, name in enumerate(header) if _TIME_COLUMN.fullmatch(name)]
    else:
        timed = _time_columns(rows[0])
        timed = timed[:-1] if timed[-1] == len(rows[0]) - 1 else timed
    for number, row in enumerate(rows, start=1):
        if not all(_TIME.fullmatch(row[n]) for n in timed):
            if number <= 2 and not header:
                return None
            raise InputError(
                f"{source}: the row '{' '.join(row)[:60].strip()}' lacks the times that the other "
                "rows have. Export the file from ELAN again."
            )
    times = _spans(rows, timed)
    if times is None:
        return None
    rest = [n for n in range(timed[-1] + 1, width) if not _names_file(rows, n, source)]
    tiers: dict[str, Tier] = {}
    for row, (start, end) in zip(rows, times, strict=True):
        if timed[0] == 0:
            labels = [(header[n], "", row[n]) for n in rest if n < len(header)]
        else:
            labels = [(row[0], row[1] if timed[0] > 1 else "", row[n]) for n in rest[:1]]
        for name, participant, label in labels:
            tier = tiers.setdefault(name, Tier(name, [], participant=participant))
            if label:
                tier.spans.append((start, end, label))
    for tier in tiers.values():
        # A value may be repeated on each row of the annotations that depend on it.
        tier.spans[:] = sorted(dict.fromkeys(tier.spans), key=lambda span: span[0])
    return read_tiers(list(tiers.values()), source, context, elan=True)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """The rows, less empty ones, a title, and the lines that name the recordings."""
    lines = (line for line in text.split("\n") if line.strip("` ") and not line.startswith(_MEDIA))
    rows = filter(any, (_cells(line, separator) for line in lines))
    return dropwhile(lambda row: sum(map(bool, row)) < 2, rows)


def _cells(line: str, separator: str) -> list[str]:
    """ELAN quotes no cell, though one may open with a quote; a spreadsheet quotes whole cells."""
    cell = rf'{separator}(?:"((?:[^"]|"")*+)"(?={separator}|$)|([^{separator}]*))'
    found = re.findall(cell, separator + line)
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in found]


def _separator(text: str) -> str | None:
    for separator in "\t,;":
        cells = next(_rows(text[:_TOP], separator), [])
        if sum(bool(_TIME_COLUMN.fullmatch(cell[:100])) for cell in cells) > 1:
            return None if any(plain(cell) == "id" for cell in cells) else separator
        timed = _time_columns(cells)
        if len(timed) > 1 and timed[0] in (1, 2) and cells[0] and len(cells) > timed[0] + 2:
            exact = any(not cells[n].isdigit() for n in timed)
            if separator == "\t" or exact:
                return separator
    return None


def _time_columns(cells: list[str]) -> list[int]:
    """The first run of cells that are times, less a participant who is known by a number."""
    timed: list[int] = []
    for place, cell in enumerate(cells):
        if place and _TIME.fullmatch(cell):
            timed.append(place)
        elif timed:
            break
    if len(timed) > 2 and timed[0] == 1 and cells[1].isdigit() and not cells[2].isdigit():
        return timed[1:]
    return timed


def _spans(rows: Rows, timed: list[int]) -> list[tuple[float, float]] | None:
    """Start, end and duration come in that order, each in all the formats that were ticked."""
    columns = [_seconds([row[n] for row in rows]) for n in timed]
    starts = columns[0]
    for column in columns[1:]:
        pairs = list(zip(starts, column, strict=True))
        if any(abs(start - other) > 0.001 for start, other in pairs):
            ends = all(start <= other for start, other in pairs)
            return pairs if ends else [(start, round(start + long, 3)) for start, long in pairs]
    return None


def _seconds(cells: list[str]) -> list[float]:
    """ELAN writes seconds with a decimal mark, so a column of whole numbers is milliseconds."""
    whole = all(map(str.isdigit, cells))
    return [int(cell) / 1000 if whole else seconds(cell) for cell in cells]


def _names_file(rows: Rows, column: int, source: str) -> bool:
    files = {row[column] for row in rows}
    if not all(name.lower().endswith(".eaf") for name in files):
        return False
    if len(files) > 1:
        raise InputError(
            f"{source} holds the annotations of {len(files):,} ELAN files. Give the folder with "
            "the .eaf files instead."
        )
    return True
