"""Tobii Pro Lab's data export, and the files of Tobii Studio 2 and 3."""

import re

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.eyes import one_gaze
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export, Header
from narratives.gaze.formats.names import PER_SECOND, unit_of
from narratives.gaze.formats.recorded import column, equals
from narratives.gaze.formats.tobii_columns import (
    EYES,
    FIXATION,
    GAZE,
    NUMBERS,
    TEXTS,
    TIME,
    Points,
    points_in,
    snapshots_in,
)
from narratives.gaze.formats.units import typical_step
from narratives.gaze.quality import usual_step
from narratives.gaze.rows import split_trials
from narratives.gaze.trial import Box, Fixations, Samples, Size, Trial
from narratives.messages import option
from narratives.tables.columns import plain

NAME = "Tobii"


def read(export: Export) -> list[Trial] | None:
    signs = "fixationindex|eyemovementtype|gazeeventtype|validity(left|right)|participantname"
    header = export.header(TIME, signs + "|mappedeyemovementtype.*", ".*(fixation|gaze).*x.*")
    # A bare "timestamp" is Studio 2's only beside that program's own names.
    if not header or not header.find("recordingtimestamp.*|mappedfixationpointx|gazepointxleft"):
        return None
    if snapshots := snapshots_in(header):
        export.reading.note(
            "The gaze in {some} is that which was mapped onto snapshots, in their pixels.",
            [str(export)],
        )
        trials = [t for name in snapshots for t in _on_snapshot(export, header, name)]
        if any(trial.fixations is None or len(trial.fixations.x) for trial in trials):
            return trials
    fixed, gaze = points_in(header, FIXATION), points_in(header, GAZE)
    if not (fixed.x or gaze.x or header.find(NUMBERS["left x"], NUMBERS["right x"])):
        if not header.find("(fixation|gaze)point.*"):
            return None
        raise InputError(f"{export} has no gaze in pixels. Export it with Gaze point X and Y.")
    roles = {role: header.find(pattern) for role, pattern in (NUMBERS | TEXTS).items()}
    return _trials(export, header, roles, fixed, gaze, None)


def _on_snapshot(export: Export, header: Header, snapshot: str) -> list[Trial]:
    def mapped(what: str) -> str | None:
        return header.find(f"mapped{what}(mcspx)?{re.escape(plain(snapshot))}(mcspx)?")

    roles = dict.fromkeys(NUMBERS | TEXTS, None) | {
        role: header.find(pattern)
        for role, pattern in (NUMBERS | TEXTS).items()
        if role in ("sensor", "event", "left pupil", "right pupil")
    }
    roles |= {"kind": mapped("eyemovementtype"), "number": mapped("eyemovementtypeindex")}
    fixed, gaze = (Points(mapped(f"{w}x"), mapped(f"{w}y")) for w in ("fixation", "gazedata"))
    return _trials(export, header, roles, fixed, gaze, snapshot)


def _trials(
    export: Export,
    header: Header,
    roles: dict[str, str | None],
    fixed: Points,
    gaze: Points,
    snapshot: str | None,
) -> list[Trial]:
    stimulus = header.find("presentedmedianame", "presentedstimulusname", "(media|stimuli)name")
    names = recorded.naming_columns(
        export,
        header,
        observer=header.find("participant(name)?"),
        case=None if snapshot else stimulus,
        trial=header.find("recordingname"),
    )
    stamp = str(header.find(TIME))
    numbers = [stamp, *fixed[:2], *gaze[:2], *(roles[role] for role in NUMBERS)]
    table = export.table(header, filter(None, numbers), [*names.values(), *map(roles.get, TEXTS)])
    worn = bool(equals(table, roles["sensor"], "gyroscope", "accelerometer").any())
    worn |= bool(header.find("gazepoint3d.*", "recordingmedia.*")) and not stimulus
    table = table[_are_gaze(table, roles, fixed) & table[stamp].notna()]
    if snapshot:
        table = table.dropna(subset=roles["kind"] or gaze.x or fixed.x)
    _check_thousands(export, table, {stamp: 1000, fixed.x: 10, fixed.y: 10})
    cells = {role: column(table, roles[role]) for role in NUMBERS}
    time = column(table, stamp) / _per_second(export, header, stamp, column(table, stamp))
    samples = _samples(export, table, roles, cells, gaze, time)
    x, y = column(table, fixed.x), column(table, fixed.y)
    marks = np.where(np.isnan(cells["number"]), x * 1e5 + y, cells["number"])
    if roles["kind"]:
        marks = np.where(equals(table, roles["kind"], "fixation"), marks, np.nan)
    has_samples = bool(gaze.x or roles["left x"] or roles["right x"])
    has_marks = not np.isnan(marks).all() or not has_samples
    found = split_trials({f: table[n] for f, n in names.items()}, time, str(export), export.reading)
    for trial, rows in found:
        _describe(trial, export, table.iloc[rows[0]], roles, snapshot, worn)
        corner = trial.box or Box(0, 0)
        own, trial.onset = samples.at(rows), time[rows[0]] if has_samples or stimulus else 0.0
        if gaze.from_corner:
            own = own._replace(x=own.x + corner.x, y=own.y + corner.y)
        trial.samples = own if has_samples else None
        if has_marks:
            places = own._replace(x=x[rows], y=y[rows]) if fixed.x else own
            if fixed.from_corner:
                places = places._replace(x=places.x + corner.x, y=places.y + corner.y)
            trial.fixations = _fixations(places, marks[rows], cells["duration"][rows] / 1000)
        used = fixed if has_marks and fixed.x and not export.reading.gaze.detect else gaze
        if used.from_corner and not trial.box and not worn:
            trial.space = "image"
            export.reading.note(
                "The gaze in {some} counts from the image's corner, at the size at which it was "
                f"shown. If that was not its own, give {option('image_at', '0,0,WIDTH,HEIGHT')}.",
                [str(export)],
            )
    return [trial for trial, _ in found]


def _are_gaze(table: pd.DataFrame, roles: dict[str, str | None], fixed: Points) -> np.ndarray:
    """The rows of the eye tracker, and not of events, the mouse or the glasses' other sensors."""
    if (tracked := equals(table, roles["sensor"], "eye tracker")).any():
        return tracked
    if validity := roles["left validity"] or roles["right validity"]:
        return table[validity].notna().to_numpy()
    return table[roles["event"]].isna().to_numpy() if roles["event"] else np.ones(len(table), bool)


def _check_thousands(export: Export, table: pd.DataFrame, limits: dict[str | None, int]) -> None:
    """Tobii writes these as whole numbers, so that 1.213 is a spreadsheet's 1213."""
    for name, limit in limits.items():
        values = column(table, name)
        if (broken := values[values % 1 > 0]).size and broken.max() < limit:
            raise InputError(
                f"{export}: {broken[0]:g} in the column '{name}' seems to have a thousands "
                "separator. Use the tracker's export as it was, or save it without them."
            )


def _per_second(export: Export, header: Header, name: str, stamps: np.ndarray) -> float:
    """Studio counts milliseconds. Pro Lab counts those or microseconds, and may not say which."""
    if unit := unit_of(name) or export.reading.gaze.time_unit:
        return PER_SECOND[unit]
    if header.find("fixationindex", "gazeeventtype"):
        return PER_SECOND["ms"]
    unit = "us" if typical_step(stamps) > 700 else "ms"
    export.reading.note(
        f"Times were read as {'micro' if unit == 'us' else 'milli'}seconds, to judge by their "
        f"steps, in {{some}}. To say so, give {option('time_unit', unit)}.",
        [str(export)],
    )
    return PER_SECOND[unit]


def _samples(
    export: Export,
    table: pd.DataFrame,
    roles: dict[str, str | None],
    cells: dict[str, np.ndarray],
    gaze: Points,
    time: np.ndarray,
) -> Samples:
    """The program's own mean of the eyes, unless one eye is asked for or there is no mean."""
    lost = {e: equals(table, roles[f"{e} validity"], "invalid", "2", "3", "4") for e in EYES}
    if gaze.x and not export.reading.gaze.eye:
        pupil = recorded.mean_size(cells["left pupil"], cells["right pupil"])
        neither = lost["left"] & lost["right"]
        return recorded.seen(time, column(table, gaze.x), column(table, gaze.y), pupil, neither)
    eyes = {
        e: recorded.seen(time, cells[f"{e} x"], cells[f"{e} y"], cells[f"{e} pupil"], lost[e])
        for e in EYES
        if roles[f"{e} x"]
    }
    pupil = recorded.mean_size(cells["left pupil"], cells["right pupil"])
    neutral = {"averaged": recorded.seen(time, cells["left x"], cells["left y"], pupil)}
    return one_gaze(eyes or neutral, str(export), export.reading)


def _fixations(places: Samples, marks: np.ndarray, durations: np.ndarray) -> Fixations:
    """Each lasts as long as the file says, unless its image, or the file, ends before that."""
    before, after = pd.Series(marks).ffill().to_numpy(), pd.Series(marks).bfill().to_numpy()
    marks = np.where(before == after, before, np.nan)  # Lost samples within one have no number.
    found, first, last = recorded.marked(places, marks)
    listed = (first == last).all()  # A list of fixations has one row for each.
    stated = durations[first]
    whole = stated <= found.duration + (np.inf if listed else 1.5 * usual_step(places.time))
    unknown = listed & np.isnan(stated)
    end = np.where(whole, found.start + stated, np.where(unknown, np.nan, found.end))
    return Fixations.timed(found.x, found.y, found.start, end, found.pupil)


def _describe(
    trial: Trial,
    export: Export,
    row: pd.Series,
    roles: dict[str, str | None],
    snapshot: str | None,
    worn: bool,
) -> None:
    """Fill in what a trial's first row, and the lines above the table, say of it."""

    def size(prefix: str) -> Size | None:
        return recorded.size_in([str(row.get(roles[prefix + s])) for s in ("width", "height")])

    trial.observer = trial.observer or " ".join(export.fact("(?:participant|subject)"))
    if snapshot:
        trial.case, trial.space = snapshot, "image"
        return
    written = [str(row.get(roles["screen"])), *export.fact("(?:recording|screen) resolution")]
    trial.screen, trial.size = size("screen ") or recorded.size_in(written), size("own ")
    left, top = (row.get(roles[side], np.nan) for side in ("left", "top"))
    if (shown := size("")) and not np.isnan(left + top):
        trial.box = Box(left, top, shown)
    trial.space = "camera" if worn else "screen"
