"""The data files of SPSS and Stata."""

import io
from pathlib import Path
from typing import Any

import pandas as pd

from narratives.errors import InputError
from narratives.messages import option
from narratives.tables.columns import header_score
from narratives.tables.context import Context
from narratives.tables.files import read_bytes, suffix_of
from narratives.tables.frame import as_cell, as_cells
from narratives.tables.missing import blanked
from narratives.tables.table import Sheet


def read_sheet(path: Path, context: Context) -> Sheet:
    """Read the variables, blank where the file declares a value missing. Rows count from 1.

    A variable whose every value has a label holds those labels, and NAME_code its numbers. One that
    has only some, as a scale has at its ends, holds the numbers.
    """
    data, about = _load(path, context)
    taken = {name.lower() for name in data}
    columns = {}
    for name, values in data.items():
        kind = about.readstat_variable_types[name]
        short = kind == "float" and values.dtype.kind == "f"
        cells = as_cells(values.astype("float32") if short else values)
        if kind != "string":
            cells = [cell.removesuffix(" 00:00:00") for cell in cells]
        columns[name] = cells
        labels = about.variable_value_labels.get(name, {})
        if labelled := _labelled(cells, labels, context):
            columns[name] = labelled
            numbers = f"{name.lower()}_code"
            has_role = header_score([name], context.options)
            if kind != "string" and not has_role and numbers not in taken:
                columns[numbers] = cells
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return Sheet(str(path), rows, first_row=0, typed=True)


def _load(path: Path, context: Context) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    stata = suffix_of(path) == ".dta"
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    stream = io.BytesIO(read_bytes(path))
    try:
        return read(stream, encoding=context.options.encoding)
    except Exception as error:  # whatever the parser and its decoding of text and dates raise
        raise InputError(
            f"{path} is damaged, has a password, or is not a data file of "
            f"{'Stata' if stata else 'SPSS'} ({error}). Open it and save it again; an old file "
            f"may need {option('encoding')}."
        ) from error


def _labelled(cells: list[str], labels: dict[Any, str], context: Context) -> list[str]:
    """The cells' labels; none unless each value has one of its own."""
    names = {as_cell(value): as_cell(label).strip() for value, label in labels.items()}
    if not names:
        return []
    cells = blanked(pd.Series(cells, dtype=object), context).tolist()
    used = set(cells) - {""}
    if not used or len({names.get(cell, "") for cell in used} - {""}) < len(used):
        return []
    return [names[cell] if cell else "" for cell in cells]
