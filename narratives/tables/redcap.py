"""REDCap's exports, in which a record has a row for each event and each repeat of a form."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from narratives.tables.columns import plain
from narratives.tables.context import Context
from narratives.tables.table import Table

# As an export of raw data spells them, and as an export of labels does.
_EVENT = ("redcapeventname", "eventname")
_REPEATS = ("redcaprepeatinstrument", "repeatinstrument", "redcaprepeatinstance", "repeatinstance")


def record_column(header: Iterable[str]) -> str | None:
    """The column that names the record: record_id, or the first if a project has renamed it."""
    names = {plain(name): name for name in header}
    own = [name for name in names if name.startswith("redcap") or name in _REPEATS]
    first = next((names[name] for name in names if name not in own and name != "column1"), None)
    return names.get("recordid") or (first if own else None)


def layout_columns(header: Iterable[str]) -> list[str]:
    """The columns that tell the rows of one record apart."""
    header = list(header)
    found = [name for name in header if plain(name) in (*_EVENT, *_REPEATS)]
    return found if record_column(header) else []


def rows_with(table: Table, column: str, context: Context) -> Table:
    """The rows in which `column` is filled, each with what its record's other rows say.

    A record that has no such row keeps its first.
    """
    cells, record = table.cells, record_column(table.cells)
    layout = layout_columns(cells)
    if not record or not layout:
        return table
    filled = cells[column] != ""
    keep = filled | (~filled.groupby(cells[record]).transform("any") & ~cells[record].duplicated())
    kept, others = cells[keep].copy(), cells[~keep]
    events = [name for name in layout if plain(name) in _EVENT]
    for name in cells.columns.difference([record, column, *layout], sort=False):
        # What holds only for the repeats that have the text is not handed on to their fellows.
        given = others[(others[name] != "") & ~_same_form(others, cells[filled], layout)]
        for keys in ([record, *events], [record]) if len(given) else ():
            values = given[[*keys, name]].drop_duplicates().drop_duplicates(keys, keep=False)
            found = kept[keys].merge(values, how="left", on=keys)[name].fillna("").to_numpy()
            kept[name] = kept[name].mask(kept[name] == "", found).astype(object)
        context.note(
            "Fields that have several values in a record, on other rows than its text, were left "
            "missing: {some}. Give them in a table of labels to have them averaged.",
            [name] if (kept[record].isin(given[record]) & (kept[name] == "")).any() else [],
        )
    return replace(table, cells=kept)


def _same_form(rows: pd.DataFrame, filled: pd.DataFrame, layout: list[str]) -> pd.Series:
    """Which rows are repeats of a form that `filled` has."""
    forms = [name for name in layout if plain(name).endswith("instrument")]
    if not forms:
        return pd.Series(False, rows.index)
    return rows[forms[0]].isin(set(filled[forms[0]]) - {""})
