"""The columns of a plain table as numbers, and as each eye's gaze."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from narratives.gaze.eyes import better_eye, one_gaze
from narratives.gaze.formats import units
from narratives.gaze.formats.names import TEXT
from narratives.gaze.trial import Reading, Samples
from narratives.messages import option, some
from narratives.tables.numerals import marks_of
from narratives.tables.table import Table

_EYES = ("left", "right")


@dataclass(frozen=True)
class Columns:
    """A table's columns by their roles."""

    table: Table
    cells: pd.DataFrame
    roles: dict[str, str]

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def numbers(self, role: str) -> np.ndarray:
        """A role's values, which are all NaN if the table lacks it."""
        if role not in self.roles:
            return np.broadcast_to(np.nan, len(self.cells))
        cells = self.cells[self.roles[role]]
        if cells.dtype.kind == "O":
            if words := [cell for cell in cells.dropna().unique() if not marks_of(cell)]:
                raise self.table.error(
                    (cells == words[0]).idxmax(),
                    f"'{words[0]}' in the column '{cells.name}' is not a number. Correct it, or "
                    f"give {option('missing', words[0])} if it means that the value was lost.",
                )
            cells = cells.str.replace(",", ".")
        return cells.to_numpy(dtype=float, na_value=np.nan)

    def only(self, kept: np.ndarray) -> "Columns":
        return self if kept.all() else Columns(self.table, self.cells[kept], self.roles)


def rows_of_one_eye(columns: Columns, reading: Reading) -> Columns:
    """The rows of one eye, if each eye has its own."""
    if "eye" not in columns:
        return columns
    cells = columns.cells[columns.roles["eye"]]
    spelt = {
        cell: eye for cell in cells.unique() for eye in _EYES if str(cell).lower() in (eye, eye[0])
    }
    eyes = cells.map(spelt)
    keys = [columns.cells[columns.roles[role]] for role in TEXT if role in columns]
    both = eyes.groupby(keys or np.zeros(len(eyes))).transform("nunique").to_numpy() > 1
    if not both.any():
        return columns
    best = better_eye(eyes[both].value_counts().to_dict(), columns.table.source, reading)
    return columns.only(~both | (eyes == best).to_numpy())


def joint_gaze(
    columns: Columns, time: np.ndarray, lost: np.ndarray | bool, reading: Reading
) -> Samples:
    """Each row's place and pupil size, from one eye's columns or two."""
    eyes = {
        eye: Samples(time, *_gaze(columns, eye, lost, reading)) for eye in _eyes(columns, reading)
    }
    return eyes[""] if "" in eyes else one_gaze(eyes, columns.table.source, reading)


def _eyes(columns: Columns, reading: Reading) -> list[str]:
    """The eyes that have columns of their own, or "" for the columns x and y."""
    eyes = [eye for eye in _EYES if f"{eye} x" in columns and f"{eye} y" in columns]
    joint = "x" in columns and "y" in columns
    return [""] if joint and not (eyes and reading.gaze.eye) else eyes


def _gaze(
    columns: Columns, eye: str, lost: np.ndarray | bool, reading: Reading
) -> tuple[np.ndarray, ...]:
    """An eye's x, y and pupil size, NaN where it was lost."""
    source, prefix = columns.table.source, f"{eye} ".lstrip()
    x, y = columns.numbers(f"{prefix}x"), columns.numbers(f"{prefix}y")
    lost = lost | ~np.isfinite(x) | ~np.isfinite(y)
    if reading.gaze.origin != "centre":
        lost |= (x == y) & ((x == 0) | (x == -1) | (x <= -9999))
    x, y = np.where(lost, np.nan, x), np.where(lost, np.nan, y)
    kind = units.units_of(x, y, columns.roles[f"{prefix}x"], source, reading)
    choices = (
        [f"{prefix}pupil"],
        ["pupil"],
        ["left pupil", "right pupil"],
        ["pupil width", "pupil height"],
    )
    roles = next((c for c in choices if all(role in columns for role in c)), ["pupil"])
    if len(roles) > 1:
        named = " and ".join(columns.roles[role] for role in roles)
        reading.note("The pupil's size is the mean of {some}.", [named])
    sizes = [np.where((size := columns.numbers(role)) > 0, size, np.nan) for role in roles]
    return *units.to_pixels(x, y, kind, reading), sum(sizes[1:], sizes[0]) / len(sizes)


def flagged(columns: Columns, reading: Reading) -> np.ndarray:
    """The samples that a column of validity or of blinks marks as lost."""
    lost = np.zeros(len(columns.cells), dtype=bool)
    for role in ("valid", "blink"):
        cells = columns.cells.get(columns.roles.get(role))
        if cells is None:
            continue
        if cells.dtype.kind == "O":
            marked = (cells.str.lower() == ("invalid" if role == "valid" else "yes")).to_numpy()
        elif role == "valid":  # Tobii's codes run from 0, which is sure, to 4, which is lost.
            marked = (cells >= 2 if cells.max() != 1 else cells == 0).to_numpy()
        else:
            marked = (cells > 0).to_numpy()
        values = some(map(str, cells[marked].unique()))
        reading.note(
            "Samples count as lost where {some}.", [f"'{cells.name}' is {values}"] * bool(values)
        )
        lost |= marked
    return lost
