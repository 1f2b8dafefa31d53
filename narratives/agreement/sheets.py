"""Coders' columns in a table, and the blind sheet that a second coder fills in."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator

from narratives.agreement.coders import coder_agreement
from narratives.data.codes import code_key
from narratives.errors import InputError, InputWarning, Notice, OptionError
from narratives.messages import option, some
from narratives.tables.columns import chosen_columns, column_named, plain
from narratives.tables.context import Context
from narratives.tables.missing import MISSING, blanked
from narratives.tables.table import Table, column_name

MOST_CODES, MOST_CODERS = 200, 20
_FEWEST_NARRATIVES = 5  # to resample


def coders_columns(
    table: Table, columns: Sequence[str], context: Context
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each coder's cells, "" for none; and whichever of `id`, `row` and `text` the table has."""
    header, cells = list(table.cells), table.cells.reset_index(drop=True)
    found = []
    for name in columns:
        alike = [c for c in header if c == column_name(name)]
        if not (alike := alike or [c for c in header if plain(c) == plain(name)]):
            raise OptionError(
                "columns", f"names '{name}', but {table.source} has only {some(header, 20)}."
            )
        found.append(alike[0])
    if len(set(found)) < len(found):
        raise OptionError("columns", "names one column twice.")
    codes = pd.DataFrame(
        {
            name: blanked(cells[column].mask(cells[column].isin(MISSING), ""), context)
            for name, column in zip(columns, found, strict=True)
        }
    )
    rest, keys = [c for c in header if c not in found], cells[[]].copy()
    for role in ("id", "text"):
        chosen = chosen_columns(role, header, context.options)
        if not chosen and (asked := getattr(context.options, f"{role}_column")):
            raise OptionError(f"{role}_column", f"is '{asked}', which {table.source} lacks.")
        if parts := chosen or [name for name in [column_named(role, rest, table.source)] if name]:
            keys[role] = ["_".join(row) for row in cells[parts].to_numpy()]
    if "row" in rest:
        keys["row"] = pd.to_numeric(cells["row"], errors="coerce")
    return codes, keys


def agreement_table(codes: pd.DataFrame, ids: pd.Series | None, rng: Generator) -> pd.DataFrame:
    """`coder_agreement` of the rows that at least two have coded, the commonest code first."""
    for name in codes.columns[(codes == "").all()]:
        raise InputError(f"The column '{name}' has no codes. Fill it in, or name another.")
    kept = ((codes != "").sum(axis=1) > 1).to_numpy()
    if not kept.any():
        raise InputError(f"No row has a code from two of {some(codes.columns)}.")
    if lone := int(np.sum((codes != "").sum(axis=1) == 1)):
        _say(f"{lone:,} rows have a code from only one coder, and are left out.", Notice)
    numbers, names = _numbered(codes[kept])
    units = np.arange(kept.sum())
    narratives = units[:0] if ids is None else pd.factorize(ids[kept])[0]
    if narratives.max(initial=-1) + 1 >= _FEWEST_NARRATIVES:
        units = narratives
    else:
        why = f"There is no id column (see {option('id_column')})"
        why = why if ids is None else f"There are fewer than {_FEWEST_NARRATIVES} narratives"
        _say(f"{why}, so the intervals resample single rows, and may be too narrow.", Notice)
    if len(names) == 1:
        _say(f"Every row has the code {names[0]!r}, so kappa and alpha have no value.")
    return coder_agreement(numbers, names, units, rng).round(6)


def blind_sheet(rows: pd.DataFrame, size: int, rng: Generator) -> pd.DataFrame:
    """`size` whole narratives in a random order, from `id`, `row`, `speaker` and `text`."""
    ids = rows.loc[rows["text"] != "", "id"].unique()
    if not len(ids):
        raise InputError("There is no text, so there is nothing for a coder to read.")
    if len(ids) < size:
        _say(f"The sheet has all {len(ids):,} narratives that there are to draw from.", Notice)
    drawn = np.asarray(ids, object)[rng.permutation(len(ids))[:size]]
    sheet = rows.set_index("id").loc[drawn].reset_index()
    # In a dialogue the coder must know who speaks. A lone narrator's name may give a label away.
    talks = sheet.groupby("id")["speaker"].transform("nunique") > 1
    sheet["speaker"] = sheet["speaker"].where(talks, "")
    return sheet[["id", "row", *["speaker"] * bool(talks.any()), "text"]].assign(code="")


def _numbered(codes: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    uses = pd.Series(codes.to_numpy(object).ravel()).value_counts().drop("", errors="ignore")
    spellings: dict[str, list[str]] = {}
    for spelling in uses.index:
        spellings.setdefault(code_key(spelling), []).append(spelling)
    if len(spellings) > MOST_CODES:
        raise OptionError(
            "columns",
            f"hold {len(spellings):,} different codes, and the limit is {MOST_CODES}. Check them.",
        )
    if mixed := [" = ".join(map(repr, each)) for each in spellings.values() if len(each) > 1]:
        _say(
            f"Codes that differ only in letter case, spacing or a full stop are one: {some(mixed)}."
        )
    ranked = sorted(spellings.values(), key=lambda each: (-uses[each].sum(), code_key(each[0])))
    number = {"": -1} | {spelling: n for n, each in enumerate(ranked) for spelling in each}
    numbers = codes.map(number.get).to_numpy(np.int64)
    own = [set(column) - {-1} for column in numbers.T.tolist()]
    for place, name in enumerate(codes):
        if len(ranked) > 1 and own[place].isdisjoint(set().union(*own[:place], *own[place + 1 :])):
            _say(f"'{name}' shares no code with the others. Check that they are spelt alike.")
            break
    return numbers, [each[0] for each in ranked]


def _say(message: str, category: type[Warning] = InputWarning) -> None:
    warnings.warn(message, category, stacklevel=5)
