"""Read the numbers of a long delimited file with pandas' parser, which makes no text of them.

The top of the file is read as any table is. It shows the header, the decimal mark and which columns
are plain numbers. If the rest holds anything that pandas might read otherwise than `to_table` and
`to_label` would, nothing is returned, and the caller reads the whole file in the usual way.
"""

import io
import re
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.tables import delimited
from narratives.tables.context import Context
from narratives.tables.header import find_header
from narratives.tables.missing import MISSING, NO_NUMBER
from narratives.tables.numbers import is_decimal, to_label, to_measure
from narratives.tables.numerals import as_choices, plain_floats
from narratives.tables.table import (
    TOTALS,
    Table,
    clean_column,
    column_name,
    is_footer,
    note_footer,
    to_table,
)

TextColumns = Callable[[Sequence[str]], Collection[str]]
_NO_MARK = "\x1f"  # so that pandas takes whole numbers only
_BLANKS = MISSING | NO_NUMBER | {"None", "#N/A", "#NULL!"}


def read_long(text: str, source: str, as_text: TextColumns, context: Context) -> Table | None:
    """The table that `read_typed` describes, or None if the file is short or not plain."""
    if len(text) <= delimited.TOP:
        return None
    trial = replace(context, notes={})
    try:
        table = _read(text, source, as_text, trial)
    except InputError:  # which the rest of the file may settle
        return None
    for message, places in trial.notes.items() if table else ():
        context.note(message, places)
    return table


def _read(text: str, source: str, as_text: TextColumns, context: Context) -> Table | None:
    head = text[: text.rfind("\n", 0, delimited.TOP) + 1]
    sheet = delimited.parse(head, source, context.options, context.expected)
    top = to_table(sheet, context)
    place, _ = find_header(sheet.rows, context.options, context.expected)
    header = [column_name(cell) for cell in sheet.rows[place]]
    names = [name or f"column {n}" for n, name in enumerate(header, start=1)]
    mark = next((mark for mark in ".," if is_decimal(mark, top, context)), _NO_MARK)
    kept = as_text(list(top.cells))
    blanks = _BLANKS | set(context.options.missing_values)
    plain = [
        name
        for name, cells in top.cells.items()
        if name not in kept and _is_plain(top, cells[~cells.isin(blanks)], mark, context)
    ]
    if not plain or sheet.notes or not 1 < len(names) == len(set(names)):
        return None
    first_row = top.cells.index[0]
    spans = [1 + "".join(row).count("\n") for row in sheet.rows[: first_row - 1]]
    *above, data = text.split("\n", sum(spans))
    # Where files were put end to end, the header comes again. An empty line keeps the count.
    header_line = "\n" + above[sum(spans[:place])]
    data = data.replace(f"{header_line}\n", "\n\n").rstrip("\n")
    last_line = data.rfind("\n") + 1
    last = [cell.strip() for cell in data[last_line:].split(sheet.separator)]
    has_footer = len(last) == len(names) and is_footer(last)
    data = data[:last_line] if has_footer else data
    body = _parse(data, names, dict.fromkeys(plain, blanks), sheet.separator, mark)
    if body is None:
        return None
    if has_footer:
        note_footer(first_row + len(body), source, context)
    if (body := _whole_rows(body, data, header, sheet.separator)) is None:
        return None
    body.index += first_row
    columns = {}
    for name, column in body.items():
        if name in plain:
            columns[name] = to_measure(top, column, context)
            continue
        cleaned = clean_column(column.to_numpy(), body.index.to_numpy(), name, source, context)
        cells = pd.Series(cleaned, body.index, dtype=object, name=name)
        if name in top.cells:
            columns[name] = cells if name in kept else to_label(top, cells, context)
        elif cleaned.any():
            return None
    if TOTALS.fullmatch(str(columns[top.cells.columns[0]].iloc[-1])):  # in quotes, say
        return None
    return replace(top, cells=pd.DataFrame(columns, copy=False))


def _is_plain(top: Table, cells: pd.Series, mark: str, context: Context) -> bool:
    given = cells.tolist()
    if not given or plain_floats(given, mark) is None:
        return False
    if as_choices(given) and not top.has_decimal_commas:
        return False
    return to_label(top, cells, replace(context, notes={})).dtype.kind in "if"


def _parse(
    data: str, names: list[str], blanks: dict[str, frozenset[str]], separator: str, mark: str
) -> pd.DataFrame | None:
    """Every line, with floats in the columns that have `blanks` and text in the others."""
    edge = rf'[{separator}\n"]'
    if '"' in data and re.search(rf'"(?<!{edge}")(?<! ")(?<=.")(?!{edge}|$)|" ', data):
        return None  # pandas is silent about text after a closing quote
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            body = pd.read_csv(
                io.BytesIO(data.encode()),
                sep=separator,
                decimal=mark,
                names=names,
                index_col=False,
                dtype={name: float if name in blanks else object for name in names},
                na_values={name: list(spellings) for name, spellings in blanks.items()},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except (ValueError, pd.errors.ParserWarning):
        return None
    return None if any(np.isinf(body[name].to_numpy()).any() for name in blanks) else body


def _whole_rows(
    body: pd.DataFrame, data: str, header: list[str], separator: str
) -> pd.DataFrame | None:
    """The rows that are not empty; None if pandas has silently filled out a short one."""
    texts = [name for name, kind in body.dtypes.items() if kind.kind == "O"]
    numbers = [
        name for name, given in zip(body, header, strict=True) if given and name not in texts
    ]
    empty = np.flatnonzero(body[numbers].isna().all(axis=1))
    for name in set(texts) & set(header):
        empty = empty[[not cell.strip() for cell in body[name].to_numpy()[empty]]]
    separators = data.count(separator)
    if empty.size:
        lines = data.split("\n")
        dropped = "".join(lines[place] for place in empty) if len(lines) == len(body) else "?"
        if dropped.strip(f'{separator} "'):
            return None
        separators -= dropped.count(separator)
        body = body.drop(empty)
    if '"' in data:
        separators -= sum("".join(body[name].tolist()).count(separator) for name in texts)
    return body if separators == len(body) * (len(header) - 1) else None
