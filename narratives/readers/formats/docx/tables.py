"""Word's tables, whose rows need not have the same cells."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from narratives.options import ReadOptions
from narratives.readers.formats.docx.text import Reader, setting, within
from narratives.tables.columns import NAMES, names_speech, plain
from narratives.tables.table import find_header

_WIDEST = 63  # Word's own limit on columns
_TIMES = ("time", "timestamp", "timecode", "timespan")
_COUNTS = ("", "no", "nr", "line", "turn")
_SAID = (*NAMES["text"], "content", "dialogue", "speech")


class Cell(NamedTuple):
    """A cell, the columns of the grid that it covers, and whether it is merged with that above."""

    text: str
    columns: range
    continues: bool


def read_cells(table: Any, reader: Reader) -> list[list[Cell]]:
    """The rows that were not deleted. A cell merged with the one above has that one's text."""
    rows: list[list[Cell]] = []
    for row in within(table, "tr"):
        if setting(row, "trPr", "del") is not None:
            continue
        above = {cell.columns.start: cell.text for cell in rows[-1]} if rows else {}
        place, cells = _count(setting(row, "trPr", "gridBefore")), []
        for cell in within(row, "tc"):
            columns = range(place, place + (_count(setting(cell, "tcPr", "gridSpan")) or 1))
            place = columns.stop
            text = "\n".join(text for text, _ in reader.paragraphs(within(cell, "p"))).strip()
            merged = not text and setting(cell, "tcPr", "vMerge") in ("", "continue")
            cells.append(Cell(above.get(columns.start, "") if merged else text, columns, merged))
        rows.append(cells)
    return rows


def header_of(rows: list[list[Cell]], options: ReadOptions) -> int | None:
    """The place of a header such as a CSV file has, if there is one."""
    texts = [[cell.text for cell in row] for row in rows]
    place, score = find_header(texts, options)
    return place if score and names_speech(texts[place], options) else None


def aligned(rows: list[list[Cell]], header: list[Cell], options: ReadOptions) -> list[list[str]]:
    """The rows, with a cell for each of the header's. Speech that is merged down is given once."""
    heading = {column: n for n, cell in enumerate(header) for column in cell.columns}
    speech = {n for n, cell in enumerate(header) if names_speech([cell.text], options)}
    result = []
    for row in rows:
        texts = [""] * len(header)
        for cell in row:
            over = [heading[column] for column in cell.columns if column in heading]
            n = max(over, key=over.count, default=None)
            if n is None:
                texts.append(cell.text)
            elif not (cell.continues and n in speech):
                texts[n] = f"{texts[n]} {cell.text}".strip()
        result.append(texts)
    return result


def dialogue(rows: list[list[Cell]], options: ReadOptions) -> list[list[Cell]] | None:
    """The time, speaker and speech of each row, if a header names these and nothing else."""
    if not rows or options.id_column or options.case_column or options.speaker_column:
        return None
    names = [plain(cell.text) for cell in rows[0]]
    kinds = (_TIMES, NAMES["speaker"], _SAID)
    time, speaker, said = ([n for n, name in enumerate(names) if name in kind] for kind in kinds)
    known = len(time + speaker + said) + sum(name in _COUNTS for name in names)
    body = [row for row in rows[1:] if [plain(cell.text) for cell in row] != names]
    if len(said) != 1 or known != len(names) or any(len(row) != len(names) for row in body):
        return None
    # With no times, a table in which nobody speaks twice may have a narrative in each row.
    voices = [row[n].text for row in body for n in speaker]
    if not time and len(set(voices)) == len(voices):
        return None
    return [[row[n] for n in time + speaker + said] for row in body]


def turn_lines(rows: list[list[Cell]]) -> Iterator[str]:
    """A table that only lays out a dialogue, with a name, a time or both before each turn."""
    numbers = [row[0].text.rstrip(".") for row in rows if len(row) > 1]
    numbered = len(set(numbers)) == len(numbers) > 1 and all(map(str.isdigit, numbers))
    for row in filter(None, rows):
        before = [cell.text for cell in row[numbered:-1] if cell.text]
        last = "" if row[-1].continues else row[-1].text
        if before and len(before[-1].split()) <= 3:
            label = " ".join(" ".join(before).split()).removesuffix(":")
            yield from f"{label}: {last}".splitlines()
        else:
            yield from "\n".join([*before, last]).splitlines()


def _count(value: str | None) -> int:
    return min(int(value), _WIDEST) if value and value.isdecimal() else 0
