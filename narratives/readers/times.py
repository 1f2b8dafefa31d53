"""The times of a table's rows, in seconds whatever the table counts in."""

import numpy as np
import pandas as pd

from narratives.tables.columns import per_second
from narratives.tables.context import Context
from narratives.tables.numbers import to_seconds
from narratives.tables.table import Table

# Seconds a word, in the median row. Speech takes about 0.4, or 400 if the times are milliseconds.
_AS_MILLISECONDS = (100, 10_000)
_SLOW_TOKEN, _SLOW_SPEECH, _SLOW_WITH_SILENCE = 4, 15, 60
_ENOUGH_ROWS = 5_000


def read_times(
    table: Table, found: dict[str, str], codes: np.ndarray, words: str | None, context: Context
) -> dict[str, np.ndarray]:
    """The `start` and `end` of each row, as far as the table has them.

    Args:
        table: The rows.
        found: The column of each role.
        codes: The number of each row's narrative.
        words: The column whose words fill these times, if there is one.
        context: Where doubts are reported.
    """
    columns: dict[str, pd.Series] = {
        role: table.cells[found[role]] for role in ("start", "end") if role in found
    }
    stated = {role: per_second(found[role]) for role in columns}
    units = {role: stated[role] or max(filter(None, stated.values()), default=1) for role in stated}
    times = {role: to_seconds(table, columns[role], context, units[role]) for role in columns}
    if "start" in times and "end" in times and (wrong := times["end"] < times["start"]).any():
        raise table.error(table.cells.index[wrong.argmax()], "it ends before it starts.")
    if not times or not words:
        return times
    pace, single = _pace(times, codes, table.cells[words])
    if any(":" in "".join(cells.tolist()) for cells in columns.values()):
        moments = np.concatenate(list(times.values()))
        if pace > _SLOW_TOKEN and not (moments % 60 > 0).any():
            context.note(
                "The times in {some} are all whole minutes, and make a word last too long. A "
                "spreadsheet may have turned 1:02 into 01:02:00; if so, write 0:01:02.",
                [table.source],
            )
        return times
    speech = words != found.get("concept")
    least, most = _AS_MILLISECONDS
    if least <= pace <= most and not any(stated.values()) and speech:
        context.note(
            "The times in {some} were read as milliseconds, since as seconds they would give each "
            "word minutes. Call the columns start_ms and end_ms to say so, or start_s "
            "and end_s if they are seconds.",
            [table.source],
        )
        return {role: seconds / 1000 for role, seconds in times.items()}
    # Without ends, a row seems to last through the silence that follows it.
    slow = (_SLOW_TOKEN if single else _SLOW_SPEECH) if len(times) > 1 else _SLOW_WITH_SILENCE
    if pace > slow:
        context.note(
            "The times in {some} make a word last too long. Call the columns start_ms and end_ms "
            "if they are milliseconds, or delete them if they are not times.",
            [table.source],
        )
    return times


def _pace(times: dict[str, np.ndarray], codes: np.ndarray, texts: pd.Series) -> tuple[float, bool]:
    """The seconds that a word lasts in the median row, and whether that row is a single word."""
    if len(times) > 1:
        lengths = times["end"] - times["start"]
    else:
        ((role, moments),) = times.items()
        order = np.lexsort((moments, codes))
        gaps = np.where(np.diff(codes[order]) == 0, np.diff(moments[order]), np.nan)
        lengths = np.full(len(codes), np.nan)
        lengths[order[:-1] if role == "start" else order[1:]] = gaps
    rows = np.flatnonzero((lengths > 0) & (texts.to_numpy() != ""))
    if not rows.size:
        return np.nan, False
    rows = rows[:: 1 + len(rows) // _ENOUGH_ROWS]
    words = np.array([len(text.split()) for text in texts.to_numpy()[rows]])
    return float(np.median(lengths[rows] / words)), bool(np.median(words) == 1)
