"""Join a table of labels to the narratives."""

from pathlib import Path

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.messages import option
from narratives.readers.adjustments.spelling import one_spelling
from narratives.readers.roles import label_name
from narratives.tables.columns import column_named
from narratives.tables.context import Context
from narratives.tables.joining import (
    choose_keys,
    key_columns,
    loosely,
    narrative_keys,
    offer_speaker,
    pair_rows,
)
from narratives.tables.numbers import narrow, to_label
from narratives.tables.opening import read_sheet
from narratives.tables.redcap import layout_columns, record_column
from narratives.tables.table import Table, to_table


def join_labels(corpus: Corpus, path: Path, numbered: bool, context: Context) -> Corpus:
    """Add the labels in a file by id, or else by speaker and case, averaging several raters."""
    table = to_table(read_sheet(path, context), context)
    known = narrative_keys(corpus)
    given, used = key_columns(table, known, context)
    for role in given.columns.difference(["id"]):
        given[role] = one_spelling(given[role], context)
    if layout := layout_columns(table.cells):
        used += [*layout, record_column(table.cells) or ""]
    keys = choose_keys(table, list(given), known, numbered, option("labels"))
    rater = column_named("rater", [name for name in table.cells if name not in used], table.source)
    names = table.cells.columns.difference([*used, rater], sort=False)
    labels = {name: to_label(table, table.cells[name], context) for name in names}
    if layout and "id" in keys:
        _note_repeated_fields(labels, given["id"], rater, context)
    else:
        _check_repeats(table, given[keys], rater, context)
    pairs = pair_rows(table, given[keys], known, option("labels"), context)

    if "speaker" not in given and (known["speaker"] == "").all() and offer_speaker(table):
        context.note(
            f"There is no speaker column in {{some}}.{offer_speaker(table)}", [table.source]
        )

    narratives = corpus.narratives.copy()
    for role in given.columns.difference(["id", *keys]):
        values = _per_narrative(given[role].where(given[role] != ""), pairs, narratives, context)
        old = narratives[role]
        other = values.notna() & (old != "") & (old.map(loosely) != values.fillna("").map(loosely))
        if role == "case" and other.any():
            name = other.idxmax()
            raise InputError(
                f"{table.source} says that '{name}' is about case '{values[name]}', and the "
                f"narratives say '{old[name]}'. Correct it, or delete the id column from the "
                "labels to join by speaker and case."
            )
        context.note(
            f"The {role} in {option('labels')} replaced another {role} for some narratives "
            "({n}): {some}.",
            narratives.index[other],
        )
        narratives[role] = old.mask(other | (old == ""), values.fillna("")).astype(str)
    for name, values in labels.items():
        if label_name(name) in narratives:
            raise InputError(
                f"{table.source} and the narratives both have a column '{name}'. "
                "Rename it in one of them."
            )
        narratives[label_name(name)] = _per_narrative(values, pairs, narratives, context)
    return Corpus(narratives, corpus.segments)


def _check_repeats(table: Table, keys: pd.DataFrame, rater: str | None, context: Context) -> None:
    """Make sure that rows with the same key are several raters, and not something else."""
    by = " and ".join(keys)
    named = keys[(keys != "").all(axis=1)]
    if rater:
        repeated = named.assign(rater=table.cells[rater]).duplicated()
        remedy = "Delete one of the rows, or add the column that tells them apart: id or speaker."
        if repeated.any():
            raise table.error(
                repeated.idxmax(), f"this {rater} has rated this {by} twice. {remedy}"
            )
    elif (repeated := named.duplicated()).any():
        if list(keys) in (["case"], ["speaker"]):
            raise table.error(
                repeated.idxmax(),
                f"this {by} has an earlier row too. Call the columns speaker and case if the rows "
                "are different narratives, or add a column called rater to have them averaged."
                + (offer_speaker(table) if by == "case" else ""),
            )
        context.note(
            f"Rows of {option('labels')} that are about the same narrative were taken for several "
            "raters, and averaged ({n}): {some}.",
            map(" ".join, named[repeated].to_numpy()),
        )


def _note_repeated_fields(
    labels: dict[str, pd.Series], ids: pd.Series, rater: str | None, context: Context
) -> None:
    """A REDCap record has many rows, but that matters only where a field is filled in several."""
    context.note(
        f"Fields of {option('labels')} that a record has in several events or repeats were "
        "averaged: {some}. To use one event, export only that.",
        [
            name
            for name, values in labels.items()
            if not rater and values.dtype.kind in "if" and values.groupby(ids).nunique().max() > 1
        ],
    )


def _per_narrative(
    values: pd.Series, pairs: pd.DataFrame, narratives: pd.DataFrame, context: Context
) -> pd.Series:
    """The mean of each narrative's numbers, or the text on which its rows agree."""
    numeric = values.dtype.kind in "if"
    values = values if numeric else one_spelling(values, context)
    groups = values.loc[pairs["row"]].groupby(narratives.index[pairs["narrative"]].to_numpy())
    if numeric:
        return narrow(groups.mean().reindex(narratives.index))
    agreed = groups.nunique() <= 1
    context.note(
        f"The raters' text in '{values.name}' differs and cannot be averaged, so it is left "
        "missing ({n}): {some}. Use numbers to have it averaged.",
        agreed.index[~agreed],
    )
    text = groups.first()[agreed].dropna().astype(str)
    return text.reindex(narratives.index)
