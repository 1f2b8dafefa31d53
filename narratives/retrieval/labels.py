"""A table with a row for each image. Its columns score a search, and never rank."""

from collections.abc import Collection

import pandas as pd

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.options import ReadOptions
from narratives.readers.adjustments.spelling import one_spelling
from narratives.retrieval.names import cases_of, find_cases
from narratives.tables.columns import plain
from narratives.tables.context import Context
from narratives.tables.numbers import to_label
from narratives.tables.opening import Source, read_table
from narratives.tables.table import Table

_KEYS = ("case", "image", "stimulus", "file", "filename", "caseid", "imageid", "imgid", "id")


def read_labels(source: Source, cases: Collection[str], options: ReadOptions) -> pd.DataFrame:
    """Indexed by the cases that have a row."""
    shared = {name: getattr(options, name) for name in ("encoding", "decimal", "missing")}
    context = Context(ReadOptions(**shared), expected=_KEYS)
    table = read_table(source, context)
    key = _key_column(table, cases)
    named = cases_of(table.cells[key], cases, table.source).dropna()
    rows = table.cells.drop(columns=key).loc[named.index].assign(case=named).drop_duplicates()
    if (again := rows["case"].duplicated()).any():
        raise table.error(
            again.idxmax(),
            f"the image {rows['case'][again].iloc[0]} has an earlier row, with other values. Here "
            f"{option('labels')} takes one row for each image.",
        )
    labels = pd.DataFrame(index=rows.index)
    for name in rows.columns.drop("case"):
        values = to_label(table, table.cells[name], context)
        labels[name] = values if values.dtype.kind in "if" else one_spelling(values, context)
    context.warn()
    return labels.set_axis(pd.Index(rows["case"].tolist(), name="case"))


def add_labels(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The new values, blanks too, replace the old ones of their cases and columns."""
    every = old.index.union(new.index)
    joined = old.reindex(every)
    for name, values in new.items():
        others = old[name].drop(new.index, errors="ignore").dropna() if name in old else values[:0]
        both = pd.concat([others, values]) if len(others) else values
        if both.dtype.kind not in "if":
            both = one_spelling(both.map(_as_text, na_action="ignore"), Context(ReadOptions()))
        joined[name] = both.reindex(every)
    return joined


def _as_text(value: object) -> str:
    """Patient 7 of a table of numbers is patient 7 of a table that also has 7b."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _key_column(table: Table, cases: Collection[str]) -> str:
    """Of the columns with a key's name, the one with most images; or else of all the columns."""
    counts = {name: len(find_cases(cells, cases)) for name, cells in table.cells.items()}
    named = [name for key in _KEYS for name in counts if plain(name) == key]
    # Where images are numbered, any column of numbers would match a few of them.
    clear = [n for n in counts if counts[n] > min(len(cases), len(table.cells)) / 2]
    if choices := [name for name in named if counts[name]] or clear[:1] or named:
        return max(choices, key=counts.__getitem__)
    raise InputError(
        f"{table.source} needs a column called case or image, with names such as "
        f"{some(cases, 3)}. Its header seems to be {some(table.cells, 20)}."
    )
