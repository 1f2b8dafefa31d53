"""A table of codes with a row for each sequence and a column for each step."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from narratives.data.codes import WIDE_CELLS
from narratives.data.corpus import Corpus
from narratives.data.segments import segment_frame
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.readers.roles import find_roles
from narratives.readers.rows import to_corpus
from narratives.tables.columns import chosen_names, header_score, plain
from narratives.tables.context import Context
from narratives.tables.missing import MISSING, blanked
from narratives.tables.table import Table

_NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")
_BLANK = MISSING | {"%", "*"}  # TraMineR's marks for "after the end" and for "missing"
_RENAME = "Give the steps' columns one name and a number, as in step1, step2 and step3."


def wide_corpus(table: Table, name: str, context: Context) -> tuple[Corpus, bool]:
    """As `to_corpus`. A blank before a sequence's last code is a step that has no code."""
    if WIDE_CELLS in table.cells:
        raise InputError(
            f"{table.source} has a column '{WIDE_CELLS}', which is what {option('wide', True)} "
            "calls the steps. Rename it, or leave that option out if each row is one step."
        )
    steps = _steps(table, context)
    others = table.cells.drop(columns=steps)
    context.note(
        f"The steps are the columns {steps[0]} to {steps[-1]}. These describe a whole sequence: "
        "{some}.",
        [column for column in others if not _has_role(column, context)],
    )
    heads = replace(table, cells=others.assign(**{WIDE_CELLS: "step"}))
    _check_ids(heads, context)
    corpus, numbered = to_corpus(heads, name, context)

    cells = table.cells[steps].apply(blanked, args=(context,))
    grid = cells.mask(cells.isin(_BLANK), "").to_numpy()
    within = np.logical_or.accumulate((grid != "")[:, ::-1], axis=1)[:, ::-1]
    owners = corpus.narratives.iloc[within.nonzero()[0]]
    segments = segment_frame(
        len(owners), id=owners.index.array, speaker=owners["speaker"].array, unit=grid[within]
    )
    return Corpus(corpus.narratives, segments), numbered


def _steps(table: Table, context: Context) -> list[str]:
    """The numbered columns in their order; failing those, all that have no role."""
    free = [column for column in table.cells if not _has_role(column, context)]
    blank = set(map(str.lower, _BLANK))
    values = {column: set(table.cells[column].str.lower()) - blank for column in free}
    uses = Counter(value for own in values.values() for value in own)
    steps = _numbered(free)
    if steps:  # A label may be numbers like the codes, but hardly the same words.
        words = {value for column in steps for value in values[column] if not value.isdigit()}
        unsure = [c for c in free if c not in steps and values[c] and values[c] <= words]
        unsure = unsure if len(words) > 2 else []
    else:
        steps = free
        unsure = [c for c in free if values[c] and all(uses[value] == 1 for value in values[c])]
    if steps and all(column in uses and not column.isdigit() for column in steps):
        raise InputError(f"{table.source} seems to have no header row. {_RENAME}")
    if unsure or len(steps) < 2:
        raise InputError(
            f"{table.source}: it is not clear whether these columns are steps: "
            f"{some(unsure or table.cells, 10)}. {_RENAME}"
        )
    return steps


def _numbered(columns: list[str]) -> list[str]:
    """The most columns that differ only in a number, in its order; none if there is a tie."""
    families: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for column in columns:
        if match := _NUMBERED.fullmatch(column):
            stem = plain(match[1]), plain(match[3])
            families.setdefault(stem, []).append((int(match[2]), column))
    sizes = sorted([1, 1, *map(len, families.values())])
    if sizes[-1] == sizes[-2]:
        return []
    largest = next(family for family in families.values() if len(family) == sizes[-1])
    return [column for _, column in sorted(largest)]


def _has_role(column: str, context: Context) -> bool:
    return plain(column) in chosen_names(context.options) or bool(
        header_score([column], context.options)
    )


def _check_ids(heads: Table, context: Context) -> None:
    """Two rows with one id would be joined, and a move counted from one into the other."""
    ids = heads.cells[find_roles(heads, context).id]
    if ids.shape[1] and (again := ids.duplicated() & (ids != "").all(axis=1)).any():
        raise heads.error(
            again.idxmax(),
            f"the id '{'_'.join(ids[again].iloc[0])}' is used above too, and each row is its own "
            f"sequence. Join two columns with {option('id_column', 'id+session')}, or rename the "
            "column to speaker if it names a person.",
            parameter="id_column",
        )
