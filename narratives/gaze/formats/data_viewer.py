"""EyeLink Data Viewer's fixation and sample reports."""

import re

import numpy as np
import pandas as pd

from narratives.gaze.eyes import better_eye, one_gaze
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export, Header
from narratives.gaze.formats.names import CASE_NAMES
from narratives.gaze.formats.recorded import column
from narratives.gaze.naming import case_name
from narratives.gaze.trial import Fixations, Samples, Trial
from narratives.tables.table import column_name

NAME = "EyeLink Data Viewer"
# The program's own columns. The others are the experiment's trial variables.
_OWN = re.compile(
    r"(current|previous|next|last|left|right|average|sample|target|resolution|ip|video|grouping)"
    r"[_ ]|trial[_ ](index|label|start.time|fixation.total)$|(data.file|eye.(used|tracked))$"
    r"|timestamp$|recording.session.label$|$",
    re.IGNORECASE,
)
_EYES = ("left", "right")


def read(export: Export) -> list[Trial] | None:
    fixed = export.header("currentfixx", "currentfixy")
    header = fixed or export.header("(left|right|average)gazex", "timestamp", "trial(index|label)")
    if not header:
        return None
    names = recorded.naming_columns(
        export,
        header,
        observer=header.find("recordingsessionlabel", "datafile"),
        case=header.find(*CASE_NAMES),
        trial=header.find("trialindex", "triallabel"),
    )
    variables = [cell for cell in header.cells if not _OWN.match(cell)]
    found = (_fixations if fixed else _samples)(export, header, names, variables)
    trials = [trial for trial, _ in found]
    for trial in trials:
        trial.labels = {name: recorded.as_label(value) for name, value in trial.labels.items()}
        trial.observer = re.sub(r"(?i)\.edf$", "", trial.observer)
    return recorded.trials_as_cases(trials, export)


def _parts(
    table: pd.DataFrame, names: dict[str, str], variables: list[str]
) -> tuple[dict[str, pd.Series], pd.DataFrame]:
    """The columns that name the trials, and those that may be labels."""
    files = [
        name
        for name in variables
        if len(cells := table[name].cat.categories) and all(case_name(c) != c for c in cells)
    ]
    names = {"case": files[0], **names} if len(files) == 1 else names
    labels = table[[name for name in variables if name not in names.values()]]
    labels = labels.rename(columns=column_name)
    return {field: table[name] for field, name in names.items()}, labels


def _fixations(
    export: Export, header: Header, names: dict[str, str], variables: list[str]
) -> recorded.Found:
    roles = ("x", "y", "start", "end", "duration", "pupil")
    wanted = [header.find(f"currentfix{role}(ms)?") for role in roles]
    eye = header.find("eyeused")
    table = export.table(header, wanted, [*names.values(), *variables, eye])
    sides = {side: recorded.equals(table, eye, side) for side in _EYES}
    if eye and names and (table.groupby(list(names.values()))[eye].nunique() > 1).any():
        amounts = {side: float(rows.sum()) for side, rows in sides.items()}
        table = table[sides[better_eye(amounts, str(export), export.reading)]]
    x, y, start, end, duration, pupil = (column(table, name) for name in wanted)
    duration = np.where(np.isnan(duration), end - start, duration)
    start = np.where(np.isnan(start), end - duration, start)
    end = np.where(np.isnan(end), start + duration, end)
    fixations = Fixations(x, y, start / 1000, end / 1000, duration / 1000, pupil)
    named, labels = _parts(table, names, variables)
    found = recorded.of_fixations(export, named, fixations, labels)
    for trial, _ in found:
        trial.onset = 0.0  # The report counts from the start of the trial.
    return found


def _samples(
    export: Export, header: Header, names: dict[str, str], variables: list[str]
) -> recorded.Found:
    roles = ("gazex", "gazey", "pupilsize", "inblink", "fixindex")
    sides = [side for side in _EYES if header.find(f"{side}gazex")] or ["average"]
    wanted = {side: [header.find(side + role) for role in roles] for side in sides}
    stamp = header.find("timestamp")
    numbers = [stamp, *(name for side in sides for name in wanted[side])]
    table = export.table(header, numbers, [*names.values(), *variables]).dropna(subset=stamp)
    eyes: dict[str, Samples] = {}
    marks = {}
    for side in sides:
        x, y, pupil, blink, marks[side] = (column(table, name) for name in wanted[side])
        if not np.isnan(x).all() or (side == sides[-1] and not eyes):
            eyes[side] = recorded.seen(column(table, stamp) / 1000, x, y, pupil, blink == 1)
    amounts = {side: float(np.isfinite(marks[side]).sum()) for side in eyes}
    named, labels = _parts(table, names, variables)
    if any(amounts.values()) and not export.reading.gaze.detect:
        side = better_eye(amounts, str(export), export.reading)
        return recorded.of_samples(export, named, eyes[side], marks[side], labels)
    samples = one_gaze(eyes, str(export), export.reading)
    return recorded.of_samples(export, named, samples, labels=labels)
