"""Match the rows of another table to the narratives, by id or by speaker and case."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables.columns import chosen_columns, column_named, person_column
from narratives.tables.context import Context
from narratives.tables.files import SUFFIXES
from narratives.tables.redcap import record_column
from narratives.tables.table import Table

_ENDING = re.compile(
    rf"\.(({'|'.join(suffix[1:] for suffix in SUFFIXES)})(\.gz)?|(?<=\d\.)0|)(?=\0|\Z)"
)
_LEADING_ZEROS = re.compile(r"0(?<![\d.]0)0*(?=\d)")


def narrative_keys(corpus: Corpus) -> pd.DataFrame:
    """Each narrative's id, speaker and case, indexed by its place."""
    return corpus.narratives.reset_index()[["id", "speaker", "case"]].astype(object)


def key_names(header: Sequence[str], source: str, context: Context) -> dict[str, list[str]]:
    """The columns that make up the id, the speaker and the case, as far as a header has them."""
    named = {
        role: chosen_columns(role, header, context.options)
        or [name for name in [column_named(role, header, source)] if name]
        for role in ("id", "speaker", "case")
    }
    return {role: names for role, names in named.items() if names}


def key_columns(
    table: Table, known: pd.DataFrame, context: Context
) -> tuple[pd.DataFrame, list[str]]:
    """Each row's id, speaker and case, as far as the table has them, and the columns they took."""
    cells = table.cells
    named = key_names(list(cells), table.source, context)
    record = record_column(cells)
    # A record is the narrative, unless speaker and case name it or the ids are of something else.
    if record and "id" not in named and len(named) < 2 and [record] not in named.values():
        ids = set(_all_loosely(known["id"].tolist()))
        if not named or not ids.isdisjoint(_all_loosely(cells[record].tolist())):
            named = {"id": [record]} | named
    given = pd.DataFrame(index=cells.index)
    for role, (first, *rest) in named.items():
        given[role] = cells[first]
        for name in rest:
            given[role] += "_" + cells[name]
    return given, [name for names in named.values() for name in names]


def offer_speaker(table: Table) -> str:
    """A sentence for a table that has no speaker, if one of its columns may be that."""
    person = person_column(table.cells)
    if not person:
        return ""
    return (
        f" If '{person}' names who spoke, call that column speaker or give "
        f"{option('speaker_column', person)}."
    )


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
            f"{offer_speaker(table)}"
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


def repeated_row(keys: pd.DataFrame) -> object | None:
    """The first row whose keys are all filled in, and are those of an earlier row."""
    again = keys[keys.duplicated()]
    return next(iter(again.index[(again != "").all(axis=1)]), None)


def pair_rows(
    table: Table, given: pd.DataFrame, known: pd.DataFrame, flag: str, context: Context
) -> pd.DataFrame:
    """Each `narrative` of `known` with each `row` of `given` that has its keys."""
    keys = list(given)
    ours, theirs = np.zeros(len(known), dtype=int), np.zeros(len(given), dtype=int)
    named = np.ones(len(known), dtype=bool)
    for key in keys:
        names = pd.Index(known[key], dtype=object)
        codes, names = (np.arange(len(names)), names) if names.is_unique else names.factorize()
        places = _places(given[key], names, flag, context)
        # A key that no narrative has is a digit that none of them has either.
        ours, theirs = ours * (len(names) + 1) + codes, theirs * (len(names) + 1) + places
        named &= codes != names.get_indexer([""])[0]
    narratives = pd.DataFrame({"narrative": known.index, "key": ours})[named]
    pairs = narratives.merge(pd.DataFrame({"row": given.index, "key": theirs}), on="key")
    _report_unmatched(table, given, known, pairs, context)
    return pairs[["narrative", "row"]]


def _places(given: pd.Series, known: pd.Index, flag: str, context: Context) -> np.ndarray:
    """Where each key is in `known`, in any spelling that can mean only one; else past its end."""
    places = known.get_indexer(given)
    unknown = places < 0
    if not unknown.any():
        return places
    candidates: dict[str, set[int]] = {}
    for names in (known.tolist(), [name.rpartition("/")[2] for name in known]):
        for place, spelling in enumerate(_all_loosely(names)):
            candidates.setdefault(spelling, set()).add(place)
    # If the table has both 7 and 007, they are two things.
    taken = set(places[~unknown].tolist())
    free = {name: min(found) for name, found in candidates.items() if len(found) == 1}
    free = {name: place for name, place in free.items() if place not in taken}
    spelt = given.to_numpy()[unknown]
    past = len(known)
    places[unknown] = [free.get(name, past) for name in _all_loosely(spelt.tolist())]
    # So are 7 and 07.
    found = pd.DataFrame({"place": places[unknown], "spelt": spelt})[places[unknown] < past]
    shared = found.drop_duplicates()["place"]
    places[unknown & np.isin(places, shared[shared.duplicated()])] = past
    matched = places[unknown] < past
    context.note(
        f"Keys in {flag} were matched in spite of letter case, leading zeros, a folder or a file "
        "ending ({n}): {some}.",
        map("{} to {}".format, spelt[matched], known[places[unknown][matched]]),
    )
    return places


def loosely(name: str) -> str:
    """A key less its letter case, leading zeros and file ending, and the .0 of a float."""
    return _LEADING_ZEROS.sub("", _ENDING.sub("", unicodedata.normalize("NFKC", name).casefold()))


def _all_loosely(names: list[str]) -> list[str]:
    together = loosely("\0".join(names)).split("\0")
    return together if len(together) == len(names) else list(map(loosely, names))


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
    spare = given[~given.index.isin(pairs["row"])]
    more = f" and {len(spare) - 5:,} more" if len(spare) > 5 else ""
    context.note(
        f"Rows of {table.source} that match no narrative ({len(spare):,}): {{some}}{more}.",
        [f"row {row} ({' '.join(key)})" for row, *key in spare.head(5).itertuples()],
    )
    context.note(
        f"Narratives with no row in {table.source} ({{n}}): {{some}}.",
        known["id"][~known.index.isin(pairs["narrative"])].tolist(),
    )
