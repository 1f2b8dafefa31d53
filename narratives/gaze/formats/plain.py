"""A table of fixations or of samples, with columns such as x and y."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from narratives.gaze.formats import units
from narratives.gaze.formats.export import Export, NotGaze
from narratives.gaze.formats.long import of_long_frame, read_in_pieces
from narratives.gaze.formats.names import PER_SECOND, TEXT, roles_of, unit_of
from narratives.gaze.formats.plain_columns import Columns, flagged, joint_gaze, rows_of_one_eye
from narratives.gaze.rows import split_trials
from narratives.gaze.trial import Fixations, Reading, Trial
from narratives.messages import option, some
from narratives.tables.missing import MISSING
from narratives.tables.typed import read_typed

_MOST_FIXATIONS = 2000  # in a trial; more rows without times are likelier to be samples


def read(source: Export | pd.DataFrame, reading: Reading) -> list[Trial]:
    """The trials of a table in any format."""
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else str(source)

    def as_text(header: Sequence[str]) -> list[str]:
        found = _roles(list(header), name, reading)
        return [found[role] for role in TEXT if role in found]

    if isinstance(source, pd.DataFrame):
        table = of_long_frame(source, as_text, reading) or read_typed(source, reading, as_text)
    else:
        table = read_in_pieces(source, as_text) or read_typed(source.path, reading, as_text)
    columns = rows_of_one_eye(
        Columns(table, table.cells, _roles(list(table.cells), name, reading)), reading
    )
    trials = (
        _samples(columns, reading)
        if _are_samples(columns, reading)
        else _fixations(columns, reading)
    )
    for trial in trials:
        trial.space = "screen" if reading.gaze.screen else "image"
    return trials


def _roles(header: list[str], source: str, reading: Reading) -> dict[str, str]:
    roles = roles_of(header, source, reading.gaze)
    if not any({f"{eye}x", f"{eye}y"} <= set(roles) for eye in ("", "left ", "right ")):
        raise NotGaze(
            f"{source} is no tracker's export that is known here, and has no columns called x and "
            f"y. Its header seems to be {some(header, 20)}. Name the columns with "
            f"{option('x_column')} and {option('y_column')}.",
            parameter="x_column",
        )
    return roles


def _are_samples(columns: Columns, reading: Reading) -> bool:
    if "time" not in columns:
        return bool(reading.gaze.rate) and "start" not in columns and "duration" not in columns
    for role in ("duration", "end", "start"):  # Among samples, these repeat from row to row.
        if (
            role in columns
            and np.count_nonzero(np.diff(columns.numbers(role)) != 0) * 2 >= len(columns.cells) - 1
        ):
            return False
    times = columns.numbers("time")[:200_000]
    step = units.typical_step(times)
    if unit := unit_of(columns.roles["time"]) or reading.gaze.time_unit:
        return step / PER_SECOND[unit] <= units.SAMPLE_STEP[1]
    if not units.fitting_unit(step, (0.11, 0.9)):
        return bool(step > 0)
    steady = np.nanmedian(np.abs(np.diff(times) - step)) < step / 10
    return bool(steady and units.fitting_unit(step, units.SAMPLE_STEP))


def _samples(columns: Columns, reading: Reading) -> list[Trial]:
    source = columns.table.source
    if "time" in columns:
        columns = _complete(columns, ["time"], "time", reading)
        time = columns.numbers("time")
        step, name = units.typical_step(time), columns.roles["time"]
        time = time / units.per_second(name, step, units.SAMPLE_STEP, source, reading)
    else:
        time = np.arange(len(columns.cells)) / (reading.gaze.rate or 1)
    found = _split(columns, time, False, reading)
    samples = joint_gaze(columns, time, flagged(columns, reading), reading)
    for trial, rows in found:
        own = samples.at(slice(rows[0], rows[-1] + 1) if (np.diff(rows) == 1).all() else rows)
        trial.samples = own if "time" in columns else own._replace(time=time[: len(rows)])
    return [trial for trial, _ in found]


def _fixations(columns: Columns, reading: Reading) -> list[Trial]:
    source = columns.table.source
    if "event" in columns:
        kinds = columns.cells[columns.roles["event"]].astype(str).str.lower()
        if (marked := kinds.str.startswith("fix").to_numpy(dtype=bool)).any():
            reading.note(
                "Events other than fixations were left out: {some}.",
                sorted(set(kinds[~marked].dropna())),
            )
            columns = columns.only(marked)
    begins = "start" if "start" in columns else "time"
    key = next(
        (
            role
            for role in ("order", begins)
            if role in columns and not np.isnan(columns.numbers(role)).all()
        ),
        None,
    )
    columns = _complete(columns, [key] if key else [], str(key), reading)
    start, end, duration = _times(columns, begins, reading)
    _, x, y, pupil = joint_gaze(columns, start, False, reading)
    fixations = Fixations(x, y, start, end, duration, pupil)
    found = _split(
        columns, columns.numbers(key) if key else np.arange(len(x)), key == "order", reading
    )
    for trial, rows in found:
        trial.fixations = fixations.at(rows)
        if len(rows) > _MOST_FIXATIONS and np.isnan(duration).all():
            reading.note(
                "Each row of {some} was read as a fixation. If the rows are samples, give "
                f"{option('time_column')} or {option('rate')}.",
                [source],
            )
    return [trial for trial, _ in found]


def _times(columns: Columns, begins: str, reading: Reading) -> tuple[np.ndarray, ...]:
    """The start, end and duration of each fixation in seconds, each completed from the others."""
    start, end, duration = (columns.numbers(role) for role in (begins, "end", "duration"))
    source, roles = columns.table.source, columns.roles

    def seconds(role: str, values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        if np.isnan(values).all():
            return values
        typical = np.median(lengths[lengths > 0]) if (lengths > 0).any() else np.nan
        return values / units.per_second(roles[role], typical, units.FIXATION_STEP, source, reading)

    alike = "end" in roles and begins in roles and unit_of(roles["end"]) == unit_of(roles[begins])
    steps = end - start if alike and (end > start).any() else None
    start = seconds(begins, start, np.diff(start) if steps is None else steps)
    end = seconds("end", end, np.diff(end) if steps is None else steps)
    duration = seconds("duration", duration, duration)
    duration = np.where(np.isnan(duration), end - start, duration)
    if (duration < 0).any():
        raise columns.table.error(
            columns.cells.index[np.argmax(duration < 0)],
            "this fixation ends before it starts. Correct it, or empty the cell.",
        )
    start = np.where(np.isnan(start), end - duration, start)
    return start, np.where(np.isnan(end), start + duration, end), duration


def _complete(columns: Columns, roles: list[str], what: str, reading: Reading) -> Columns:
    """The rows that have a value for these roles."""
    gaps = np.zeros(len(columns.cells), dtype=bool)
    for role in roles:
        gaps |= np.isnan(columns.numbers(role))
    reading.note(
        f"Rows with no {what} ({{n}}) were left out: {{some}}.",
        [f"row {row} of {columns.table.source}" for row in columns.cells.index[gaps]],
    )
    return columns.only(~gaps)


def _split(
    columns: Columns, sequence: np.ndarray, counted: bool, reading: Reading
) -> list[tuple[Trial, np.ndarray]]:
    names = {role: columns.cells[columns.roles[role]] for role in TEXT if role in columns}
    for role, cells in list(names.items()):
        blank = [
            cell
            for cell in cells.unique()
            if cell in MISSING and (role != "observer" or cell != "NA")
        ]
        gaps = cells.isin(blank) if blank else None
        if gaps is not None and gaps.all():
            del names[role]
        elif gaps is not None and role == "observer":
            raise columns.table.error(
                gaps.idxmax(), f"'{cells.name}' is empty. Fill it in on every row."
            )
        elif gaps is not None:
            names[role] = cells.mask(gaps, "")
    if "id" in names and names["id"].is_unique:  # It numbers the rows.
        del names["id"]
    elif "id" in names and "observer" not in names:
        reading.note(
            "The column 'id' was taken for the observer in {some}.", [columns.table.source]
        )
        names["observer"] = names.pop("id")
    if "trial" in names:
        names["name"] = names.pop("trial")
    labels = columns.cells.drop(columns=list(columns.roles.values()))
    return split_trials(names, sequence, columns.table.source, reading, labels, counted)
