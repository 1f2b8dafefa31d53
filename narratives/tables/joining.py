"""Match the rows of another table to the narratives, by id or by speaker and case."""

import re

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables.columns import chosen_columns, column_named
from narratives.tables.context import Context
from narratives.tables.files import SUFFIXES
from narratives.tables.table import Table

_ENDING = re.compile(rf"({'|'.join(map(re.escape, SUFFIXES))})(\.gz)?$")


def narrative_keys(corpus: Corpus) -> pd.DataFrame:
    """Each narrative's id, speaker and case, indexed by its place."""
    return corpus.narratives.reset_index()[["id", "speaker", "case"]].astype(object)


def key_columns(table: Table, context: Context) -> tuple[pd.DataFrame, list[str]]:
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


def choose_keys(
    table: Table, roles: list[str], known: pd.DataFrame, numbered: bool, flag: str
) -> list[str]:
    """The id, or else speaker and case. `numbered` ids are row numbers, and are no keys."""
    if "id" in roles and not numbered:
        return ["id"]
    keys = [role for role in roles if role != "id"]
    if not keys and numbered and roles:
        raise InputError(
            f"{table.source} has its rows by id, but the narratives have only row numbers. Name "
            f"their ids with {option('id_column')}.",
            parameter="id_column",
        )
    if not keys:
        raise InputError(
            f"{table.source} needs a column called id, or columns called speaker and case, to be "
            f"used as {flag}. Its header seems to be {some(table.cells, 20)}."
        )
    for key in keys:
        if (known[key] == "").all():
            raise InputError(
                f"{table.source} has its rows by {' and '.join(keys)}, but no narrative has a "
                f"{key}. Give {option(key + '_column')}, or take it from the file names with "
                f"{option('name_pattern')}.",
                parameter="name_pattern",
            )
    return keys


def pair_rows(
    table: Table, given: pd.DataFrame, known: pd.DataFrame, flag: str, context: Context
) -> pd.DataFrame:
    """Each `narrative` of `known` with each `row` of `given` that has its keys."""
    keys = list(given)
    rows = pd.DataFrame({key: _respell(given[key], known[key], flag, context) for key in keys})
    pairs = known[keys].reset_index(names="narrative").merge(rows.reset_index(names="row"), on=keys)
    pairs = pairs[(pairs[keys] != "").all(axis=1)]
    _report_unmatched(table, given, known, pairs, context)
    return pairs


def _respell(given: pd.Series, known: pd.Series, flag: str, context: Context) -> pd.Series:
    """Spell keys as the narratives do, where only one of them can be meant."""
    exact = set(known)
    candidates: dict[str, list[str]] = {}
    for name in exact:
        for spelling in {loosely(name), loosely(name.rpartition("/")[2])}:
            candidates.setdefault(spelling, []).append(name)
    respelt = {
        name: matches[0]
        for name in given.unique()
        if name not in exact and len(matches := candidates.get(loosely(name), [])) == 1
    }
    # If the table has both 7 and 007, they are two things.
    present = set(given)
    respelt = {old: new for old, new in respelt.items() if new not in present}
    context.note(
        f"Keys in {flag} were matched in spite of letter case, leading zeros, a folder or a file "
        "ending ({n}): {some}.",
        [f"{old} to {new}" for old, new in respelt.items()],
    )
    return given.map(lambda name: respelt.get(name, name)).astype(object)


def loosely(name: str) -> str:
    """A key less its letter case, leading zeros and file ending."""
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
