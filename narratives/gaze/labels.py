"""What holds for whole trials: the files' own columns, and a table of labels."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from narratives.errors import InputError
from narratives.gaze.formats.names import roles_of
from narratives.gaze.naming import case_name
from narratives.gaze.record import COLUMNS
from narratives.gaze.trial import VARIES, Reading, Trial
from narratives.messages import option, some
from narratives.options import GazeOptions
from narratives.tables.joining import loosely
from narratives.tables.numbers import narrow
from narratives.tables.opening import Source
from narratives.tables.typed import read_typed

_KEYS = ("observer", "case", "trial")
_WORDS = 3  # spaces in a cell, on average, from which it is running text
_MOSTLY = 0.8  # of the trials; a column that is steady in as many was probably meant as a label


def own_labels(trials: Sequence[Trial], ids: Sequence[str], reading: Reading) -> pd.DataFrame:
    """A column for each label that changes within no trial."""
    columns = {}
    for name in dict.fromkeys(name for trial in trials for name in trial.labels):
        values = [trial.labels.get(name) for trial in trials]
        changing = [id for id, value in zip(ids, values, strict=True) if value is VARIES]
        steady = {value for value in values if value is not VARIES}
        if not changing:
            columns[f"{name}_label" if name in (*COLUMNS, "trial") else name] = _typed(values, ids)
        elif len(changing) <= (1 - _MOSTLY) * len(ids) and len(steady) > 1:
            reading.note(
                f"The column '{name}' is no label, because it changes within {{some}}.", changing
            )
    return pd.DataFrame(columns, pd.Index(ids, name="id", dtype=str))


def join_labels(trials: pd.DataFrame, source: Source, reading: Reading) -> pd.DataFrame:
    """The trials with the columns of a table whose rows are by observer, case or trial."""

    def key_columns(header: Sequence[str]) -> dict[str, str]:
        roles = roles_of(header, option("labels"), GazeOptions())
        return {role: roles[role] for role in _KEYS if role in roles and role in trials}

    table = read_typed(
        source, replace(reading, expected=(*_KEYS, "image")), lambda h: key_columns(h).values()
    )
    if not (keys := key_columns(list(table.cells))):
        raise InputError(
            f"{table.source} needs a column called observer or case, or both, to be used as "
            f"{option('labels')}. Its header seems to be {some(table.cells, 20)}."
        )
    theirs = _keys(table.cells[list(keys.values())])
    ours = _keys(trials[list(keys)])
    by = " and ".join(keys)
    if (again := theirs.duplicated()).any():
        raise table.error(again.idxmax(), f"this {by} has an earlier row too. Keep one of them.")
    if not (matched := ours.isin(theirs)).any():
        raise InputError(
            f"No row of {table.source} matches a trial by {by}. It has {some(theirs, 3)}, and the "
            f"gaze has {some(ours.unique(), 3)}."
        )
    reading.note(f"Trials with no row in {table.source} ({{n}}): {{some}}.", trials.index[~matched])
    added = table.cells.drop(columns=list(keys.values())).set_axis(theirs).reindex(ours)
    # The transcripts may serve as the table of labels, but what they say is no label.
    spoken = "text" in added and added["text"].dropna().astype(str).str.count(" ").mean() > _WORDS
    added = added.drop(columns=["id", *["text"] * bool(spoken)], errors="ignore")
    added = added.set_axis(trials.index)
    if twice := [name for name in added if name in (*trials, *COLUMNS)]:
        raise InputError(
            f"{table.source} and the gaze both have a column '{twice[0]}'. Rename it in one."
        )
    return trials.join(added)


def _keys(cells: pd.DataFrame) -> pd.Series:
    rows = cells.astype(str).itertuples(index=False)
    return pd.Series([" ".join(loosely(case_name(c)) for c in row) for row in rows], cells.index)


def _typed(values: list[object], ids: Sequence[str]) -> pd.Series:
    """Numbers, if every file has the label as a number, and else text."""
    if any(isinstance(value, str) for value in values):
        values = [v if isinstance(v, str | None) else f"{v:.15g}" for v in values]
        return pd.Series(values, ids, dtype=object)
    return narrow(pd.Series(values, ids, dtype=float))
