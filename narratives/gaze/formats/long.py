"""Read a plain table of millions of samples a piece at a time, with its text as categories."""

from dataclasses import replace

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.formats.export import Export, stack
from narratives.gaze.trial import Reading
from narratives.tables import delimited
from narratives.tables.frame import as_cell
from narratives.tables.header import find_header
from narratives.tables.long import TextColumns, read_long
from narratives.tables.missing import named_numbers
from narratives.tables.table import Table, column_name

_LONG = 100_000  # rows


def read_in_pieces(export: Export, as_text: TextColumns) -> Table | None:
    """What `read_typed` gives; None if the file is short, or anything in it needs a closer look."""
    if not export.is_long:
        return None
    reading, top = export.reading, "\n".join(export.top)
    try:
        rows = delimited.parse(top, str(export), reading.options, reading.expected).rows
    except InputError:
        return None
    place, _ = find_header(rows, reading.options, reading.expected)
    header = export.top[place] + "\n"
    trial, tables, held = replace(reading, notes={}), [], ""
    for piece in export.pieces():
        # Each piece waits for the next, so that the last is never too short to be read quickly.
        if held and len(piece) > 2 * delimited.TOP:
            tables.append(_compact(read_long(held, str(export), as_text, trial)))
            held = header
        held += piece
    tables.append(_compact(read_long(held, str(export), as_text, trial)))
    whole = [table for table in tables if table]
    shapes = {tuple((n, kind.kind == "O") for n, kind in t.cells.dtypes.items()) for t in whole}
    by_row = any("row " in place for places in trial.notes.values() for place in places)
    if len(whole) < len(tables) or by_row or len({tuple(dict(shape)) for shape in shapes}) > 1:
        return None
    for message, places in trial.notes.items():
        reading.note(message, places)
    first = whole[0].cells.index[0]
    cells = stack([table.cells for table in whole])
    return replace(whole[0], cells=cells.set_axis(np.arange(len(cells)) + first))


def of_long_frame(frame: pd.DataFrame, as_text: TextColumns, reading: Reading) -> Table | None:
    """A long DataFrame's numbers as they are, without the detour through text; None if short."""
    names = [column_name(str(name)) for name in frame.columns]
    if len(frame) < _LONG or len(set(names)) < len(names) or any(frame.index.names):
        return None
    texts, columns = as_text(names), {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if cells.dtype.kind == "m":
            cells = cells.dt.total_seconds()
        if name not in texts and cells.dtype.kind in "biuf":
            values = cells.to_numpy(dtype=float, na_value=np.nan)
            columns[name] = np.where(np.isin(values, named_numbers(reading)), np.nan, values)
            continue
        codes, distinct = pd.factorize(cells)
        spelt = [*(as_cell(value).strip() for value in distinct), "" if name in texts else None]
        columns[name] = pd.Categorical(spelt).take(codes % len(spelt))
    return Table("the DataFrame", pd.DataFrame(columns, copy=False), typed=True, separator="")


def _compact(table: Table | None) -> Table | None:
    if table is None:
        return None
    texts = [name for name, kind in table.cells.dtypes.items() if kind.kind == "O"]
    return replace(table, cells=table.cells.astype(dict.fromkeys(texts, "category")))
