"""Gazepoint's all_gaze and fixations files, whose places are fractions of the screen."""

import numpy as np

from narratives.errors import InputError
from narratives.gaze.eyes import one_gaze
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export
from narratives.gaze.formats.recorded import column
from narratives.gaze.rows import split_trials
from narratives.gaze.trial import Fixations, Samples, Size, Trial
from narratives.messages import option

NAME = "Gazepoint"
_POINTS = [f"{kind}pog{part}" for kind in "fblr" for part in "xyv"]
_PUPILS = [f"{eye}{part}" for eye in "lr" for part in ("pmm", "pmmv", "pd", "pv")]
_NUMBERS = (*_POINTS, *_PUPILS, "fpogs", "fpogd", "fpogid", "cnt", "saccademag")


def read(export: Export) -> list[Trial] | None:
    if not (header := export.header("[fb]pogx", "[fb]pogy", r"time\d*|fpogs")):
        return None
    names = recorded.naming_columns(export, header, case=header.find("medianame", "mediaid"))
    wanted = {role: header.find(role) for role in _NUMBERS}
    wanted["time"] = header.find(r"time\d*", "fpogs")
    table = export.table(header, wanted.values(), names.values()).dropna(subset=wanted["time"])
    cells = {role: column(table, name) for role, name in wanted.items()}
    named = {field: table[name] for field, name in names.items()}
    found = split_trials(named, cells["time"], str(export), export.reading)
    if not found:
        return []
    marks = np.where(cells["fpogv"] != 0, cells["fpogid"], np.nan)
    lasts = [_last_rows(marks, rows) for _, rows in found]
    width, height = screen = _screen(export, cells, lasts)
    samples = _samples(export, cells, screen)
    # In the file of fixations each row is one; among samples a fixation has many rows.
    has_samples = sum(map(len, lasts)) * 2 <= len(table)
    for (trial, rows), last in zip(found, lasts, strict=True):
        trial.screen, trial.onset = screen, 0.0
        trial.samples = samples.at(rows) if has_samples else None
        if not np.isnan(marks).all():
            start = cells["fpogs"][last]
            pupil = [_mean(samples.pupil[rows[marks[rows] == marks[row]]]) for row in last]
            x, y = cells["fpogx"][last] * width, cells["fpogy"][last] * height
            end = start + cells["fpogd"][last]
            trial.fixations = Fixations.timed(x, y, start, end, np.array(pupil))
    return [trial for trial, _ in found]


def _last_rows(marks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each fixation's last valid row, which has its final place and duration."""
    valid = rows[~np.isnan(marks[rows])]
    return valid[np.diff(marks[valid], append=np.inf) != 0]


def _mean(values: np.ndarray) -> float:
    return np.nan if np.isnan(values).all() else float(np.nanmean(values))


def _samples(export: Export, cells: dict[str, np.ndarray], screen: Size) -> Samples:
    size, valid = ("pd", "pv") if np.isnan(cells["lpmm"]).all() else ("pmm", "pmmv")
    pupils = {e: np.where(cells[e + valid] == 0, np.nan, cells[e + size]) for e in "lr"}
    pupils["b"] = recorded.mean_size(*pupils.values())

    def gaze(kind: str) -> Samples:
        x, y = cells[f"{kind}pogx"] * screen[0], cells[f"{kind}pogy"] * screen[1]
        return recorded.seen(cells["time"], x, y, pupils[kind], cells[f"{kind}pogv"] == 0)

    if not export.reading.gaze.eye:
        return gaze("b")
    eyes = {e: gaze(e[0]) for e in ("left", "right") if not np.isnan(cells[f"{e[0]}pogx"]).all()}
    return one_gaze(eyes or {"averaged": gaze("b")}, str(export), export.reading)


def _screen(export: Export, cells: dict[str, np.ndarray], lasts: list[np.ndarray]) -> Size:
    """The screen's size: as given, or else the one at which the saccades have their lengths."""
    options = export.reading.gaze
    if options.screen_pixels:
        return options.screen_pixels
    # length^2 = (dx width)^2 + (dy height)^2, which is linear in the squares of width and height
    steps = [
        np.c_[np.diff(cells["fpogx"][r]), np.diff(cells["fpogy"][r]), cells["saccademag"][r[1:]]]
        for r in lasts
    ]
    squares = np.concatenate([np.empty((0, 3)), *steps]) ** 2
    squares = squares[(squares[:, 2] > 0) & np.isfinite(squares).all(axis=1)]
    for _ in range(3 if len(squares) >= 3 else 0):
        solved = np.linalg.lstsq(squares[:, :2], squares[:, 2])[0].clip(1)
        misfit = np.abs(np.sqrt(squares[:, :2] @ solved) - np.sqrt(squares[:, 2]))
        if misfit.max() < 0.1 and len(squares) >= 3 and solved.min() > 100**2:
            width, height = np.sqrt(solved).round().astype(int).tolist()
            export.reading.note(
                f"The screen was {width}x{height}, to judge by the saccades' lengths in {{some}}.",
                [str(export)],
            )
            return width, height
        squares = squares[misfit <= np.quantile(misfit, 0.7)]  # Rows may have been deleted.
    if options.image_pixels:
        export.reading.note(
            "The image was taken to fill the screen in {some}. If it did not, give "
            f"{option('screen')}.",
            [str(export)],
        )
        return options.image_pixels
    raise InputError(
        f"{export} has the gaze as fractions of the screen, and not the screen's size. Give it, as "
        f"in {option('screen', '1920x1080')}.",
        parameter="screen",
    )
