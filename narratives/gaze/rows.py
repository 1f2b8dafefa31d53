"""Tell which rows of a table are one trial, and what holds for all of them."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.trial import VARIES, Reading, Trial
from narratives.messages import option


def split_trials(
    names: Mapping[str, pd.Series],
    sequence: np.ndarray,
    source: str,
    reading: Reading,
    labels: pd.DataFrame | None = None,
    counted: bool = False,
) -> list[tuple[Trial, np.ndarray]]:
    """Each trial of a table, with the places of its rows in their order.

    Args:
        names: The columns that give a `Trial` its `observer`, `case`, `name` or `id`.
        sequence: What puts a trial's rows in order, such as their times. None is missing.
        source: How messages name the file.
        reading: Takes the notes.
        labels: Columns that may hold for whole trials.
        counted: Whether `sequence` counts the rows, so that no value comes twice in a trial.
    """
    if not len(sequence):
        return []
    coded = {role: _coded(cells) for role, cells in names.items()}
    keys = np.zeros(len(sequence), dtype=np.int64)
    for codes, values in coded.values():
        keys = pd.factorize(keys * len(values) + codes)[0]
    by_key = np.argsort(keys, kind="stable")
    people = coded["observer"][0] if "observer" in coded else np.zeros(len(keys), dtype=np.int8)
    # Rows that take turns between the cases were sorted so, and are not viewings of one row each.
    in_blocks = np.count_nonzero(np.diff(keys)) * 2 < len(keys)
    found = []
    for rows in np.split(by_key, np.flatnonzero(np.diff(keys[by_key])) + 1):
        given = {role: values[codes[rows[0]]] for role, (codes, values) in coded.items()}
        place = f"{' '.join(filter(None, given.values())) or 'the one trial'} in {source}"
        parts = _restarts(rows, sequence, counted, place, reading)
        if in_blocks and len(parts) == 1:
            parts = _returns(parts[0], sequence, people)
        if len(parts) > 1 and given.get("case") != "":
            reading.note(
                "Where the count or the clock starts again, or an image comes back, a new trial "
                "was begun ({n}): {some}.",
                [place],
            )
        found += [(Trial(**given), part) for part in parts]
    found.sort(key=lambda pair: pair[1].min())
    if labels is not None:
        _add_labels(found, labels)
    return found


def _coded(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A number for each cell, and the text for each number."""
    codes, values = pd.factorize(cells, use_na_sentinel=False)
    texts = ["" if pd.isna(value) else str(value).strip() for value in values]
    texts = [re.sub(r"^(\d+)[.,]0$", r"\1", text) for text in texts]  # as pandas may write 7
    again, distinct = pd.factorize(np.array(texts, dtype=object))
    return again.astype(np.int32)[codes], distinct.tolist()


def _restarts(
    rows: np.ndarray, sequence: np.ndarray, counted: bool, place: str, reading: Reading
) -> list[np.ndarray]:
    """The rows cut where they start again from the beginning, or else sorted."""
    values = sequence[rows]
    back = np.flatnonzero(np.diff(values) <= 0 if counted else np.diff(values) < 0) + 1
    if not back.size:
        return [rows]
    firsts, lasts = values[np.r_[0, back]], values[np.r_[back - 1, -1]]
    if counted:
        repeats = len(np.unique(values)) < len(values)
        if repeats and (firsts == firsts[0]).all() and (lasts > firsts).mean() > 0.5:
            return np.split(rows, back)
        if repeats:
            raise InputError(
                f"Two fixations of {place} have the same number. If they are of different "
                f"viewings, name the column that says so with {option('trial_column')}. If they "
                "are the same, delete one.",
                parameter="trial_column",
            )
    elif np.ptp(firsts) < (lasts - firsts).min() / 2:
        return np.split(rows, back)
    reading.note("Rows were out of order, and were sorted ({n}): {some}.", [place])
    return [rows[np.argsort(values, kind="stable")]]


def _returns(rows: np.ndarray, sequence: np.ndarray, people: np.ndarray) -> list[np.ndarray]:
    """The rows cut where the observer looked at something else in between."""
    cuts = np.flatnonzero(np.diff(rows) > 1)
    left, back = rows[cuts], rows[cuts + 1]
    away = (sequence[left] < sequence[left + 1]) & (sequence[back - 1] < sequence[back])
    away &= (people[left] == people[left + 1]) & (sequence[left + 1] <= sequence[back - 1])
    return np.split(rows, cuts[away] + 1)


def _add_labels(found: list[tuple[Trial, np.ndarray]], labels: pd.DataFrame) -> None:
    rows = np.concatenate([part for _, part in found])
    starts = np.cumsum([0, *(len(part) for _, part in found[:-1])])
    for name, cells in labels.items():
        codes, values = pd.factorize(cells)
        codes = codes.astype(np.int32)[rows]
        highest = np.maximum.reduceat(codes, starts)
        lowest = np.minimum.reduceat(np.where(codes < 0, len(values), codes), starts)
        for (trial, _), low, high in zip(found, lowest, highest, strict=True):
            if high >= 0:
                trial.labels[str(name)] = values[high] if low == high else VARIES
