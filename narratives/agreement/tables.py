"""The user's own tables of relatedness and of definitions."""

from collections.abc import Callable

import pandas as pd

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.tables.context import Context
from narratives.tables.numbers import to_label
from narratives.tables.opening import Source, read_table
from narratives.tables.table import Table

PAIR_COLUMNS = ("first", "second", "relatedness")


def read_definitions(source: Source) -> dict[str, str]:
    """Each concept's definition; several rows for one concept are joined."""
    cells = _read(source, ("concept", "definition"), Context(ReadOptions())).cells
    return dict(cells.groupby("concept", sort=False)["definition"].agg(". ".join))


def read_pairs(source: Source, key: Callable[[str], str]) -> dict[tuple[str, str], float]:
    """The score of each pair in both orders, under the `key` of each of its names."""
    context = Context(ReadOptions())
    table = _read(source, PAIR_COLUMNS, context)
    cells = table.cells[list(PAIR_COLUMNS)]
    numbers = pd.to_numeric(to_label(table, cells["relatedness"], context), errors="coerce")
    scores: dict[tuple[str, str], float] = {}
    for (row, first, second, written), score in zip(cells.itertuples(), numbers, strict=True):
        if not first or not second:
            raise table.error(row, "a concept is blank. Fill it in, or delete the row.")
        if not 0 <= score <= 1 or written.endswith("%"):
            raise table.error(row, f"the relatedness is {written!r}. Give a number from 0 to 1.")
        pair = key(first), key(second)
        if pair[0] == pair[1]:
            if score != 1:
                context.note(
                    "A concept and its synonyms have a relatedness of 1, whatever the table says "
                    "in {some}.",
                    [f"row {row} of {table.source}"],
                )
        elif scores.setdefault(pair, score) != score:
            raise table.error(
                row,
                f"{first!r} and {second!r} have {score:g} here, but they or their synonyms have "
                f"{scores[pair]:g} in an earlier row. Give a pair one score.",
            )
        scores[pair] = scores[pair[::-1]] = 1.0 if pair[0] == pair[1] else score
    context.warn()
    return scores


def _read(source: Source, columns: tuple[str, ...], context: Context) -> Table:
    table = read_table(source, context)
    if not set(columns) <= set(table.cells) or table.cells.empty:
        raise InputError(f"{table.source} needs the header {','.join(columns)}, and rows below it.")
    return table
