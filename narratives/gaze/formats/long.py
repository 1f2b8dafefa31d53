"""Read a plain table of millions of samples a piece at a time, with its text as categories."""

from dataclasses import replace

import numpy as np

from narratives.errors import InputError
from narratives.gaze.formats.export import Export, stack
from narratives.tables import delimited
from narratives.tables.header import find_header
from narratives.tables.long import TextColumns, read_long
from narratives.tables.table import Table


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


def _compact(table: Table | None) -> Table | None:
    if table is None:
        return None
    texts = [name for name, kind in table.cells.dtypes.items() if kind.kind == "O"]
    return replace(table, cells=table.cells.astype(dict.fromkeys(texts, "category")))
