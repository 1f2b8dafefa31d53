"""Recognise a table of concepts that this package wrote, and a user may have corrected."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from narratives.tables.table import Table

_WRITTEN = {"id", "position", "text", "concept", "unit", "negated", "start", "end"}
# `Tokenizer.tokenize` gives these too. It works them out again, so they are not labels.
_DERIVED = ["token", "unit_source", "segment", "char_start", "char_end"]


def is_audited(header: Iterable[str]) -> bool:
    """Whether a table has the columns that `narratives concepts` writes."""
    return {*header} >= _WRITTEN


def split_audited(table: Table) -> tuple[Table, np.ndarray]:
    """The table less its derived columns, and each row's value of `PREFILLED`."""
    cells = table.cells
    if "unit_source" not in cells:
        return table, np.full(len(cells), "yes")
    prefilled = np.where(cells["unit_source"] == "annotation", "", "yes")
    return replace(table, cells=cells.drop(columns=_DERIVED, errors="ignore")), prefilled
