"""A second table of numbers about the narratives, such as measures of gaze."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.options import ReadOptions
from narratives.tables.context import Context
from narratives.tables.joining import (
    choose_keys,
    key_columns,
    key_names,
    loosely,
    narrative_keys,
    pair_rows,
    repeated_row,
)
from narratives.tables.numerals import numbers_among
from narratives.tables.opening import Source
from narratives.tables.redcap import layout_columns, record_column
from narratives.tables.table import Table
from narratives.tables.typed import read_typed

OBSERVER = "observer"


def read_features(
    source: Source, corpus: Corpus, options: ReadOptions, *, amounts: bool = True
) -> pd.DataFrame:
    """Numbers, indexed like the narratives; all NaN for one that the table lacks.

    `amounts` are to be added up, so none may be negative, or blank beside others in its row.
    """
    context = Context(options)
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else str(source)

    def no_measures(header: Sequence[str]) -> list[str]:
        keys = [*key_names(header, name, context).values(), layout_columns(header)]
        return [*chain.from_iterable(keys), record_column(header) or "", OBSERVER]

    table = read_typed(source, context, no_measures)
    known = narrative_keys(corpus)
    given, _ = key_columns(table, known, context)
    if OBSERVER in table.cells and "speaker" not in given:
        given = _as_trials(given, table.cells[OBSERVER], known)
    keys = choose_keys(table, list(given), known, corpus.numbered, option("with_"))
    if (row := repeated_row(given[keys])) is not None:
        raise table.error(
            row,
            f"this {' and '.join(keys)} has an earlier row too. {option('with_')} takes one row a "
            "narrative: sum or average its rows first.",
        )
    pairs = pair_rows(table, given[keys], known, option("with_"), context)
    if pairs["row"].duplicated().any():
        effect = "draws them into one cluster" if amounts else "gives them the same measures"
        context.note(
            f"Several narratives share a row of {{some}}, so it {effect} whatever they say.",
            [f"{table.source} (joined by {' and '.join(keys)})"],
        )
    measures = table.cells.columns.difference(no_measures(list(table.cells)), sort=False)
    numbers = _numbers(table, list(measures), context)
    _check_numbers(table, numbers, amounts)
    features = numbers.loc[pairs["row"]].set_axis(pairs["narrative"]).reindex(known.index)
    features.index = corpus.narratives.index
    if not (features > 0 if amounts else features.notna()).any(axis=None):
        raise InputError(f"{table.source} holds only zeros and blanks for these narratives.")
    context.warn()
    return features


def _as_trials(given: pd.DataFrame, observers: pd.Series, known: pd.DataFrame) -> pd.DataFrame:
    """An observer is the speaker of that name. Ids of trials count only if narratives have them."""
    given = given.assign(speaker=observers)
    if "id" in given and set(map(loosely, given["id"])).isdisjoint(map(loosely, known["id"])):
        given = given.drop(columns="id")
    return given[[role for role in known if role in given]]


def _numbers(table: Table, names: list[str], context: Context) -> pd.DataFrame:
    columns = {}
    for name in names:
        values = table.cells[name]
        # The row numbers that pandas and R write have no heading.
        counts_rows = name == "column 1" and values.dtype.kind == "i" and values.diff().min() > 0
        if values.dtype.kind in "if" and values.notna().any() and not counts_rows:
            columns[name] = values.astype(float)
            continue
        filled = values.dropna().astype(str)
        numeric = filled.isin(numbers_among(filled.unique().tolist()))
        if len(filled) / 2 <= numeric.sum() < len(filled):
            row = numeric.idxmin()
            raise table.error(
                row,
                f"'{filled[row]}' in the column '{name}' is not a number. Correct it, or name "
                f"it with {option('missing')}.",
            )
        context.note(
            f"Columns of {option('with_')} that hold no measure are left out ({{n}}): {{some}}.",
            [name],
        )
    if not columns:
        raise InputError(f"{table.source} has no column of numbers, only {some(table.cells, 20)}.")
    return pd.DataFrame(columns)


def _check_numbers(table: Table, numbers: pd.DataFrame, amounts: bool) -> None:
    blank = numbers.isna()
    faults = {
        "is negative or infinite. Topics add up amounts: give counts, durations or shares, not "
        f"centred scores. Name a code such as -99 with {option('missing')}.": (numbers < 0)
        | np.isinf(numbers),
        "is blank. Write 0 if there was none of it, or empty the whole row if nothing was "
        "measured.": blank[~blank.all(axis=1)],
    }
    if not amounts:
        faults = {"is infinite. Correct it, or leave it blank.": np.isinf(numbers)}
    for problem, faulty in faults.items():
        if faulty.any(axis=None):
            row = faulty.any(axis=1).idxmax()
            raise table.error(row, f"the column '{faulty.loc[row].idxmax()}' {problem}")
