"""What the readers of trackers' tables share: from columns to trials."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from narratives.gaze.detection import mean_over
from narratives.gaze.formats.export import Export, Header
from narratives.gaze.formats.names import chosen
from narratives.gaze.naming import case_name
from narratives.gaze.quality import usual_step
from narratives.gaze.rows import split_trials
from narratives.gaze.trial import Fixations, Samples, Size, Trial
from narratives.messages import option

Found = list[tuple[Trial, np.ndarray]]
_FIELDS = {"observer": "observer", "case": "case", "trial": "name"}


def naming_columns(export: Export, header: Header, **usual: str | None) -> dict[str, str]:
    """The columns for a `Trial`'s observer, case and name: the user's choice, or else the usual."""
    found = {
        field: chosen(role, header.cells, str(export), export.reading.gaze) or usual.get(role)
        for role, field in _FIELDS.items()
    }
    return {field: name for field, name in found.items() if name}


def column(table: pd.DataFrame, name: str | None) -> np.ndarray:
    """A column's numbers, which are all NaN if the export lacks it."""
    return table[name].to_numpy(dtype=float) if name else np.full(len(table), np.nan)


def equals(table: pd.DataFrame, name: str | None, *words: str) -> np.ndarray:
    """Where a column of text has one of some words, which are given in lower case."""
    if not name:
        return np.zeros(len(table), dtype=bool)
    cells = table[name]
    return cells.isin([c for c in cells.unique() if str(c).strip().lower() in words]).to_numpy()


def seen(
    time: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    pupil: np.ndarray,
    lost: np.ndarray | bool = False,
) -> Samples:
    """Samples with NaN where they are `lost`, half missing or at (0, 0)."""
    lost = lost | np.isnan(x) | np.isnan(y) | ((x == 0) & (y == 0))
    x, y = np.where(lost, np.nan, x), np.where(lost, np.nan, y)
    return Samples(time, x, y, np.where(pupil > 0, pupil, np.nan))


def mean_size(*sizes: np.ndarray) -> np.ndarray:
    """The mean of those pupil sizes that are above zero."""
    counts = np.sum([size > 0 for size in sizes], axis=0)
    totals = np.sum([np.where(size > 0, size, 0) for size in sizes], axis=0)
    return totals / np.where(counts, counts, np.nan)


def of_samples(
    export: Export,
    names: Mapping[str, pd.Series],
    samples: Samples,
    marks: np.ndarray | None = None,
    labels: pd.DataFrame | None = None,
) -> Found:
    """Trials with their samples, and with the tracker's fixations if it `marks` any."""
    found = split_trials(names, samples.time, str(export), export.reading, labels)
    has_marks = marks is not None and not np.isnan(marks).all()
    for trial, rows in found:
        trial.samples = samples.at(rows)
        if has_marks and marks is not None:
            trial.fixations = marked(trial.samples, marks[rows])[0]
    return found


def of_fixations(
    export: Export,
    names: Mapping[str, pd.Series],
    fixations: Fixations,
    labels: pd.DataFrame | None = None,
) -> Found:
    """Trials with their fixations, in the order of time if that is known."""
    timed = not np.isnan(fixations.start).any()
    sequence = fixations.start if timed else np.arange(len(fixations.x))
    lost = (fixations.x == 0) & (fixations.y == 0)
    fixations = fixations._replace(x=np.where(lost, np.nan, fixations.x))
    found = split_trials(names, sequence, str(export), export.reading, labels)
    for trial, rows in found:
        trial.fixations = fixations.at(rows)
    return found


def marked(samples: Samples, marks: np.ndarray) -> tuple[Fixations, np.ndarray, np.ndarray]:
    """A fixation for each run of samples with one mark, and its first and last sample.

    A mark is the fixation's number, or NaN. A fixation ends one step after its last sample.
    """
    inside, changes = ~np.isnan(marks), np.diff(marks) != 0
    first = np.flatnonzero(inside & np.r_[True, changes])
    last = np.flatnonzero(inside & np.r_[changes, True])
    x, y, pupil = (mean_over(values, first, last) for values in samples[1:])
    end = samples.time[last] + np.nan_to_num(usual_step(samples.time))
    end[:-1] = np.minimum(end[:-1], samples.time[first[1:]])
    return Fixations.timed(x, y, samples.time[first], end, pupil), first, last


def shown_at(times: np.ndarray, messages: list[tuple[float, str]]) -> pd.Series | None:
    """For each time, the image that the last message named; None if no message names one."""
    images = sorted((time, text) for time, text in messages if case_name(text) != text)
    if not images:
        return None
    names = pd.Series(["", *(text for _, text in images)], dtype="category")
    return names.iloc[np.searchsorted([time for time, _ in images], times, "right")]


def trials_as_cases(trials: list[Trial], export: Export) -> list[Trial]:
    """The trials, each with its own name for a case if the export names no image."""
    if trials and not any(trial.case for trial in trials) and any(t.name for t in trials):
        if not export.reading.gaze.name_pattern or "<case>" not in export.reading.gaze.name_pattern:
            export.reading.note(
                "No image is named in {some}, so each trial's name or number stands for its image. "
                "That is wrong if observers saw the images in different orders: then name the "
                f"column or trial variable that has the image with {option('case_column')}.",
                [str(export)],
            )
        for trial in trials:
            trial.case = trial.name
    return trials


def size_in(texts: list[str]) -> Size | None:
    """A width and a height, however they are parted."""
    numbers = [round(float(n)) for n in re.findall(r"\d+(?:\.\d+)?", " ".join(texts))]
    return (numbers[0], numbers[1]) if len(numbers) == 2 and min(numbers) > 0 else None


def as_label(cell: object) -> object:
    """A label's value as a number, if it is written as one."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip().strip('"')
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})([.,]\d+)?", text):
        return float(text.replace(",", "."))
    return {"true": 1.0, "false": 0.0, "": None, ".": None}.get(text.lower(), text)
