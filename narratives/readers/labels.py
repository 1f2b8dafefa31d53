"""Join a table of labels to the narratives."""

import re
from pathlib import Path

import pandas as pd

from narratives.corpus import Corpus
from narratives.errors import InputError
from narratives.readers.columns import chosen_columns, column_named, label_name
from narratives.readers.context import Context, some
from narratives.readers.formats import SUFFIXES, read_sheet
from narratives.readers.numbers import narrow, to_label
from narratives.readers.spelling import one_spelling
from narratives.readers.table import Table, to_table

_ENDING = re.compile(rf"({'|'.join(map(re.escape, SUFFIXES))})(\.gz)?$")


def join_labels(corpus: Corpus, path: Path, numbered: bool, context: Context) -> Corpus:
    """Add the labels in a file by id, or else by speaker and case, averaging several raters."""
    table = to_table(read_sheet(path, context), context)
    given, used = _key_columns(table, context)
    known = corpus.narratives.reset_index()[["id", "speaker", "case"]].astype(object)
    keys = _choose_keys(table, list(given), known, numbered)
    rater = column_named("rater", [name for name in table.cells if name not in used], table.source)
    _check_repeats(table, given[keys], rater, context)

    rows = pd.DataFrame({key: _respell(given[key], known[key], context) for key in keys})
    pairs = known[keys].reset_index(names="narrative").merge(rows.reset_index(names="row"), on=keys)
    pairs = pairs[(pairs[keys] != "").all(axis=1)]
    _report_unmatched(table, given[keys], known, pairs, context)

    narratives = corpus.narratives.copy()
    for role in given.columns.difference(["id", *keys]):
        values = _per_narrative(given[role].where(given[role] != ""), pairs, narratives, context)
        old = narratives[role]
        other = (
            values.notna() & (old != "") & (old.map(_loosely) != values.fillna("").map(_loosely))
        )
        if role == "case" and other.any():
            name = other.idxmax()
            raise InputError(
                f"{table.source} says that '{name}' is about case '{values[name]}', and the "
                f"narratives say '{old[name]}'. Correct it, or delete the id column from the "
                "labels to join by speaker and case."
            )
        context.note(
            f"The {role} in --labels replaced another {role} for some narratives ({{n}}): "
            "{some}.",
            narratives.index[other],
        )
        narratives[role] = old.mask(other | (old == ""), values.fillna("")).astype(str)
    for name in table.cells.columns.difference([*used, rater], sort=False):
        if label_name(name) in narratives:
            raise InputError(
                f"{table.source} and the narratives both have a column '{name}'. "
                "Rename it in one of them."
            )
        values = to_label(table, table.cells[name], context)
        narratives[label_name(name)] = _per_narrative(values, pairs, narratives, context)
    return Corpus(narratives, corpus.segments)


def _key_columns(table: Table, context: Context) -> tuple[pd.DataFrame, list[str]]:
    """Each row's id, speaker and case, as far as the table has them, and the columns they took."""
    header = list(table.cells)
    given, used = pd.DataFrame(index=table.cells.index), []
    for role in ("id", "speaker", "case"):
        names = chosen_columns(role, header, context.options) or [
            name for name in [column_named(role, header, table.source)] if name
        ]
        if names:
            parts = zip(*(table.cells[name] for name in names), strict=True)
            given[role] = pd.Series(list(map("_".join, parts)), given.index, dtype=object)
            used += names
    return given, used


def _choose_keys(table: Table, roles: list[str], known: pd.DataFrame, numbered: bool) -> list[str]:
    if "id" in roles and not numbered:
        return ["id"]
    keys = [role for role in roles if role != "id"]
    if not keys and numbered and roles:
        raise InputError(
            f"{table.source} gives labels by id, but the narratives have only row numbers. "
            "Name their ids with --id-column."
        )
    if not keys:
        raise InputError(
            f"{table.source} needs a column called id, or columns called speaker and case, to be "
            f"used as --labels. Its header seems to be {some(table.cells, 20)}."
        )
    for key in keys:
        if (known[key] == "").all():
            raise InputError(
                f"{table.source} gives labels by {' and '.join(keys)}, but no narrative has a "
                f"{key}. Give --{key}-column, or take it from the file names with --name-pattern."
            )
    return keys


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
                "are different narratives, or add a column called rater to have them averaged.",
            )
        context.note(
            "Rows of --labels that are about the same narrative were taken for several raters, "
            "and averaged ({n}): {some}.",
            map(" ".join, named[repeated].to_numpy()),
        )


def _respell(given: pd.Series, known: pd.Series, context: Context) -> pd.Series:
    """Spell keys as the narratives do, where only one of them can be meant."""
    exact = set(known)
    candidates: dict[str, list[str]] = {}
    for name in exact:
        for spelling in {_loosely(name), _loosely(name.rpartition("/")[2])}:
            candidates.setdefault(spelling, []).append(name)
    respelt = {
        name: matches[0]
        for name in given.unique()
        if name not in exact and len(matches := candidates.get(_loosely(name), [])) == 1
    }
    # If the table has both 7 and 007, they are two things.
    present = set(given)
    respelt = {old: new for old, new in respelt.items() if new not in present}
    context.note(
        "Keys in --labels were matched in spite of letter case, leading zeros, a folder or a file "
        "ending ({n}): {some}.",
        [f"{old} to {new}" for old, new in respelt.items()],
    )
    return given.map(lambda name: respelt.get(name, name)).astype(object)


def _loosely(name: str) -> str:
    return re.sub(r"(?<![\d.])0+(?=\d)", "", _ENDING.sub("", name.casefold()))


def _report_unmatched(
    table: Table, given: pd.DataFrame, known: pd.DataFrame, pairs: pd.DataFrame, context: Context
) -> None:
    keys = list(given)
    if pairs.empty:
        raise InputError(
            f"No row of {table.source} matches a narrative by {' and '.join(keys)}. It has "
            f"{some(map(' '.join, given.to_numpy()), 3) or 'no rows'}, and the narratives have "
            f"{some(map(' '.join, known[keys].to_numpy()), 3)}."
        )
    spare = given.drop(pairs["row"].unique())
    context.note(
        f"Rows of {table.source} that match no narrative ({{n}}): {{some}}.",
        [f"row {row} ({' '.join(key)})" for row, *key in spare.itertuples()],
    )
    context.note(
        f"Narratives with no row in {table.source} ({{n}}): {{some}}.",
        known["id"].drop(pairs["narrative"].unique()),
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
