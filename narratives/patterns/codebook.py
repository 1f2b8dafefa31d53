"""The patterns as a table that a researcher edits."""

from collections import Counter

import numpy as np
import pandas as pd

from narratives.data.codes import code_key
from narratives.errors import InputError
from narratives.messages import some
from narratives.options import ReadOptions
from narratives.patterns.assignment import Assignment
from narratives.tables.cells import NO, YES
from narratives.tables.context import Context
from narratives.tables.opening import Source, read_table
from narratives.tables.table import Table


def codebook_table(
    original: Assignment,
    first_names: list[str],
    shown_as: np.ndarray,
    names: list[str],
    words: list[list[str]],
) -> pd.DataFrame:
    """One row for each original pattern. Applying it as it stands changes no pattern."""
    # One name for several merges them, so patterns that only happen to share one are told apart.
    uses = Counter(code_key(name) for name in names)
    apart = [f"{name} ({k})" if uses[code_key(name)] > 1 else name for k, name in enumerate(names)]
    return pd.DataFrame(
        {
            "pattern": np.arange(len(shown_as)),
            "name": [apart[k] if k >= 0 else first_names[j] for j, k in enumerate(shown_as)],
            "keep": np.where(shown_as >= 0, "yes", "no"),
            "share": original.shares.round(4),
            "original_name": first_names,
            "words": [", ".join(own) for own in words],
        }
    )


def read_codebook(
    source: Source, first_names: list[str], shares: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Each original pattern's new number or -1, and the new names. An empty name is the first."""
    context = Context(ReadOptions(), expected=("pattern", "name", "keep"))
    table = read_table(source, context)
    for column in ("pattern", "name"):
        if column not in table.cells:
            raise InputError(
                f"{table.source} has no column '{column}'; the header seems to be "
                f"{some(table.cells, 10)}. Start from the table that `narratives codebook` prints."
            )
    cells = table.cells.loc[_rows(table, len(first_names))]
    _check_fit(table.source, cells, first_names)
    answers = cells.get("keep", pd.Series("", cells.index)).str.lower()
    if (unknown := ~answers.isin((*YES, *NO, ""))).any():
        raise table.error(
            unknown.idxmax(), f"keep is '{answers[unknown].iloc[0]}'. Write yes or no."
        )
    context.warn()

    kept = np.flatnonzero(~answers.isin(NO))
    if not len(kept):
        raise InputError(f"{table.source} keeps no pattern. Set keep to yes for at least one.")
    given = [" ".join(cells["name"].iloc[k].split()) or first_names[k] for k in kept]
    groups = pd.factorize(pd.Series([code_key(name) for name in given]))[0]
    order = np.arange(groups.max() + 1)
    if len(order) < len(kept):  # The largest comes first, as in any fit.
        order = np.argsort(-np.bincount(groups, shares[kept]), kind="stable")
    shown_as = np.full(len(first_names), -1)
    shown_as[kept] = np.argsort(order)[groups]
    return shown_as, [given[np.argmax(groups == group)] for group in order]


def _rows(table: Table, n_patterns: int) -> list[int]:
    """The row of each pattern."""
    rows: dict[int, int] = {}
    for row, cell in table.cells["pattern"].items():
        number = cell.removesuffix(".0").removesuffix(",0")
        if not (number.isascii() and number.isdigit() and int(number) < n_patterns):
            raise table.error(
                row, f"there is no pattern '{cell}'; they go from 0 to {n_patterns - 1}."
            )
        if rows.setdefault(int(number), row) != row:
            raise table.error(row, f"pattern {number} has a row above too. Keep one of them.")
    if absent := [str(k) for k in range(n_patterns) if k not in rows]:
        raise InputError(
            f"{table.source} has no row for pattern {some(absent)}. Every pattern needs one: to "
            "leave a pattern out, set its keep to no."
        )
    return [rows[k] for k in range(n_patterns)]


def _check_fit(source: str, cells: pd.DataFrame, first_names: list[str]) -> None:
    """Another fit's numbers mean other patterns. A spreadsheet may have garbled a name or two."""
    listed = cells.get("original_name", pd.Series(first_names))
    if (
        np.mean([code_key(a) == code_key(b) for a, b in zip(listed, first_names, strict=True)])
        < 0.5
    ):
        raise InputError(
            f"{source} is the codebook of another fit: its original_name column does not match "
            "these patterns. Print this fit's codebook, and edit that."
        )
