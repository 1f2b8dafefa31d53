"""Recognise a table of concepts that this package wrote, and a user may have corrected."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from narratives.data.segments import CONTEXT, CONTEXTS, PREFILLED
from narratives.tables.table import Table

_WRITTEN = {"id", "position", "text", "concept", "unit", "negated", "start", "end"}
# `Tokenizer.tokenize` gives these too. It works them out again, so they are not labels.
_DERIVED = ["token", "unit_source", "segment", "char_start", "char_end"]


def is_audited(header: Iterable[str]) -> bool:
    """Whether a table has the columns that `narratives concepts` writes."""
    return {*header} >= _WRITTEN


def split_audited(table: Table) -> tuple[Table, dict[str, np.ndarray]]:
    """The table less the columns that are no labels, and further columns for its segments."""
    cells, further = table.cells, {PREFILLED: np.full(len(table.cells), "yes")}
    if "unit_source" in cells:
        further[PREFILLED] = np.where(cells["unit_source"] == "annotation", "", "yes")
        cells = cells.drop(columns=_DERIVED, errors="ignore")
    # A column of that name with none of our values is a label of the user's.
    if CONTEXT in cells and cells[CONTEXT].isin(["", *CONTEXTS]).any():
        further[CONTEXT], cells = cells[CONTEXT].to_numpy(), cells.drop(columns=CONTEXT)
    return replace(table, cells=cells), further
