"""Open a tracker's export, which may be too long to hold in memory as text."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from narratives.errors import InputError
from narratives.gaze.trial import Reading
from narratives.storage.spreadsheets import unescape
from narratives.tables.columns import plain
from narratives.tables.files import decode, read_text, suffix_of
from narratives.tables.missing import MISSING
from narratives.tables.opening import read_sheet
from narratives.tables.table import is_footer

PIECE = 8_000_000  # bytes that are read at a time
_TOP = 400  # lines in which to look for a header
_FEW = 0.02  # of a column's cells; more that are no numbers show a fault in the whole file
_SEPARATORS = "\t,;|"
_WORKBOOKS = (".xlsx", ".xlsm", ".sav", ".zsav", ".dta", ".jsonl", ".ndjson")
_BLANKS = [*MISSING, ".", "-", "#N/A", "#NULL!", "UNDEFINED", "UNDEFINEDnull"]


class NotGaze(InputError):
    """The file holds no gaze at all, so that a folder can be read without it."""


@dataclass(frozen=True)
class Header:
    """A table's header: its place among the lines, its separator, and its cells as written."""

    line: int
    separator: str
    cells: list[str]

    def find(self, *patterns: str) -> str | None:
        """The first column whose `plain` name matches, trying the patterns in turn."""
        names = {plain(cell): cell for cell in reversed(self.cells)}
        found = (names[n] for p in patterns for n in reversed(names) if re.fullmatch(p, n))
        return next(found, None)


@dataclass(frozen=True)
class Export:
    """A file as text. A workbook is shown as if it had been saved with tabs."""

    path: Path
    reading: Reading

    def __str__(self) -> str:
        return str(self.path)

    @cached_property
    def top(self) -> list[str]:
        """The first lines."""
        return self._first.split("\n", _TOP)[:_TOP]

    @cached_property
    def is_long(self) -> bool:
        """Whether it is read in pieces, which UTF-16 and packed files cannot be cut into."""
        if suffix_of(self.path) in _WORKBOOKS or self.path.suffix.lower() == ".gz":
            return False
        try:
            with self.path.open("rb") as stream:
                start = stream.read(65_536)
        except OSError as error:
            raise InputError(f"{self} cannot be opened: {error.strerror}.") from error
        return self.path.stat().st_size > PIECE and b"\0" not in start and b"\n" in start

    def pieces(self) -> Iterator[str]:
        """The whole text, in pieces that end where lines do."""
        if not self.is_long:
            yield self._first
            return
        with self.path.open("rb") as stream:
            while data := stream.read(PIECE) + stream.readline():
                yield decode(data, self.path, self.reading.options.encoding)

    def header(self, *patterns: str) -> Header | None:
        """The first row that has a column for each pattern of `plain` names."""
        hint = re.compile(patterns[0])
        for place, line in enumerate(self.top):
            if len(line) > 100_000 or not hint.search(plain(line)):
                continue
            for separator in _SEPARATORS:
                header = Header(place, separator, split(line, separator))
                if all(header.find(pattern) for pattern in patterns):
                    return header
        return None

    def fact(self, name: str) -> list[str]:
        """The values in a line above the table such as "Subject: P01"."""
        pattern = re.compile(rf"[#\s\"]*{name}\s*:(.*)", re.IGNORECASE)
        match = next(filter(None, map(pattern.match, self.top)), None)
        parts = re.split(r"[\t;]|^\"?,|,(?=\")|,*$", match[1]) if match else []
        return [text for part in parts if (text := part.strip(' "'))]

    def table(
        self,
        header: Header,
        numbers: Iterable[str | None],
        texts: Iterable[str | None] = (),
        prepare: Callable[[str], str] = str,
    ) -> pd.DataFrame:
        """Some columns of the table below a header, as floats and as categories.

        `prepare` may take lines that are no rows out of each piece of text.
        """
        words = set(filter(None, texts))
        wanted = {header.cells.index(name): name for name in {*filter(None, numbers), *words}}
        parts = []
        for place, piece in enumerate(self.pieces()):
            if not place:
                piece = "".join(piece.split("\n", header.line + 1)[header.line + 1 :])
            piece = prepare(piece.replace(self.top[header.line] + "\n", ""))
            above, _, last = piece.rstrip("\n").rpartition("\n")
            if above and is_footer(split(last, header.separator) or [""]):
                self.reading.note("A last row of totals was left out: {some}.", [str(self)])
                piece = above
            parts.append(self._parsed(piece, header, wanted, words))
        return stack(parts)

    @cached_property
    def _first(self) -> str:
        if suffix_of(self.path) in _WORKBOOKS:
            stream = io.StringIO()
            rows = read_sheet(self.path, self.reading, self.reading.options.sheet).rows
            csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
            return stream.getvalue()
        if self.is_long:
            return next(self.pieces())
        return read_text(self.path, self.reading.options.encoding)

    def _parsed(
        self, text: str, header: Header, wanted: dict[int, str], words: Collection[str]
    ) -> pd.DataFrame:
        if not text.strip():  # One empty row gives the columns their types.
            text = header.separator * (len(header.cells) - 1)
        sample = text[:200_000]
        commas = header.separator != "," and len(re.findall(r"\d,\d", sample)) > len(
            re.findall(r"\d\.\d", sample)
        )
        try:
            cells = pd.read_csv(
                io.BytesIO(f"{header.separator * (len(header.cells) - 1)}x\n{text}".encode()),
                sep=header.separator,
                header=0,
                names=range(len(header.cells)),
                usecols=list(wanted),
                index_col=False,
                dtype={place: object for place, name in wanted.items() if name in words},
                na_values=[*_BLANKS, *self.reading.options.missing_values],
                keep_default_na=False,
                decimal="," if commas else ".",
                skipinitialspace=True,
                low_memory=False,
            )
        except ValueError as error:
            raise InputError(
                f"{self} cannot be read as a table ({error}). Export it again."
            ) from error
        cells = cells.rename(columns=wanted).dropna(how="all")
        typed = {
            name: _categories(column) if name in words else self._numbers(column)
            for name, column in cells.items()
        }
        return pd.DataFrame(typed)

    def _numbers(self, cells: pd.Series) -> pd.Series:
        if cells.dtype.kind != "O":
            return cells.astype(float)
        text = cells.dropna().astype(str).str.strip().str.lower()
        text = text[~text.isin([blank.lower() for blank in _BLANKS])]
        values = pd.to_numeric(
            text.replace({"true": "1", "false": "0"}).str.replace(",", "."), errors="coerce"
        )
        if (faulty := values.isna()).any():
            place = f"'{cells[faulty.idxmax()]}' in the column '{cells.name}' of {self}"
            if faulty.mean() > _FEW:
                raise InputError(
                    f"{place} is not a number. If a spreadsheet has changed the file, use the "
                    "tracker's export as it was."
                )
            self.reading.note(
                "A few cells are not numbers, and were read as empty: {some}.", [place]
            )
        return values.astype(float).reindex(cells.index)


def _categories(cells: pd.Series) -> pd.Series:
    trimmed = {cell: cell.strip() for cell in cells.dropna().unique() if cell != cell.strip()}
    return (cells.replace(trimmed) if trimmed else cells).astype("category")


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, trimmed."""
    rows = csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
    cells = next(rows, [])
    return [unescape(cell.strip()) for cell in cells]


def stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """The rows of several tables with the same columns. It empties the tables, to save memory."""
    columns = {}
    for name in list(parts[0]):
        cells = [part.pop(name) for part in parts]
        if all(isinstance(column.dtype, pd.CategoricalDtype) for column in cells):
            columns[name] = union_categoricals(
                [c.cat.set_categories(c.cat.categories.astype(object)) for c in cells]
            )
        else:
            columns[name] = np.concatenate([column.to_numpy() for column in cells])
    return pd.DataFrame(columns, copy=False)
