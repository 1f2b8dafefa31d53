"""Pupil Labs: Invisible and Neon (times in nanoseconds), and Core (places from the bottom left)."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export, Header, NotGaze
from narratives.gaze.formats.recorded import column
from narratives.gaze.trial import Fixations, Size, Trial
from narratives.messages import option
from narratives.tables.files import stem_of

NAME = "Pupil Labs"
_SURE = 0.6  # Core's own least confidence for a usable sample
_CORE_CAMERA = (1280, 720)
_MAPPED = "(gazeposition(onsurface|inreferenceimage)|fixation){}(normalized|px)"


def read(export: Export) -> list[Trial] | None:
    # A plain table may have timestamp_ns too, but not in brackets.
    cloud = any("timestamp [ns]" in line.lower() for line in export.top[:50])
    if cloud and (
        header := export.header("(start)?timestampns", "(gaze|fixation).*x(px|normalized)")
    ):
        return _cloud(export, header)
    stamp = "(start|gaze|world)?timestamp"
    header = export.header("normposx", stamp, "confidence|onsurf")
    if header := header or export.header("xnorm", stamp, "onsurf"):
        return _core(export, header)
    if (cloud and export.header("recordingid")) or export.header("pupiltimestamp", "eyeid"):
        raise NotGaze(
            f"{export} is from Pupil Labs, but has no gaze. Give fixations.csv or gaze.csv."
        )
    return None


def _cloud(export: Export, header: Header) -> list[Trial]:
    found_on = header.find("(gaze|fixation)detected(onsurface|inreferenceimage)")
    across, down = (header.find(_MAPPED.format(axis), f"gaze{axis}px") for axis in "xy")
    start, end = header.find("(start)?timestampns"), header.find("endtimestampns")
    roles = ("fixationid", "blinkid", "worn", "azimuthdeg")
    number, blink, worn, azimuth = map(header.find, roles)
    names = recorded.naming_columns(export, header, observer=header.find("recordingid"))
    wanted = [across, down, start, end, found_on, number, blink, worn, azimuth]
    section = header.find("sectionid") if found_on else None
    names = {"name": section, **names} if section else names
    table = export.table(header, wanted, names.values()).dropna(subset=start)
    # One recording's long id says less than the name of its folder.
    named = {
        f: table[n]
        for f, n in names.items()
        if table[n].nunique() > 1 or not n.lower().endswith("id")
    }
    x, y, time = column(table, across), column(table, down), column(table, start) / 1e9
    if "normalized" in str(across).lower():
        width, height = _surface(export)
        x, y = x * width, y * height
    x, nothing = np.where(column(table, found_on) == 0, np.nan, x), column(table, None)
    if end:
        fixations = Fixations.timed(x, y, time, column(table, end) / 1e9, nothing)
        found = recorded.of_fixations(export, named, fixations)
    else:
        lost = (column(table, worn) == 0) | ~np.isnan(column(table, blink))
        samples = recorded.seen(time, x, y, nothing, lost)
        found, marks = recorded.of_samples(export, named, samples), column(table, number)
        whole = recorded.seen(time, x, y, nothing)  # Pupil's own fixations reach into its blinks.
        for trial, rows in () if np.isnan(marks).all() else found:
            trial.fixations = recorded.marked(whole.at(rows), marks[rows])[0]
    degree = None if found_on else _slope(column(table, azimuth), x)
    onset = _recording_start(export) if len(found) == 1 and not found_on else None
    return [
        replace(
            trial, space="image" if found_on else "camera", pixels_per_degree=degree, onset=onset
        )
        for trial, _ in found
    ]


def _core(export: Export, header: Header) -> list[Trial]:
    across, down = (header.find(f"normpos{axis}", f"{axis}norm") for axis in "xy")
    start = header.find("starttimestamp", "gazetimestamp", "(world)?timestamp")
    duration, sure, surface = map(header.find, ("duration", "confidence", "onsurf"))
    number = header.find("fixationid", "id") if duration else None
    if header.find("diameter"):
        raise NotGaze(f"{export} has the pupil's place, not the gaze. Give gaze_positions.csv.")
    table = export.table(header, [across, down, start, duration, sure, number]).dropna(subset=start)
    if number:  # On a surface, a fixation has a row for each frame of the video.
        table = table.groupby(number, as_index=False).mean()
    table = table.sort_values(start, kind="stable")  # The two eyes' cameras take turns unevenly.
    width, height = size = _surface(export) if surface else _camera(export)
    x, y = column(table, across) * width, (1 - column(table, down)) * height
    time, nothing = column(table, start), column(table, None)
    if duration:
        end = time + column(table, duration) / 1000
        found = recorded.of_fixations(export, {}, Fixations.timed(x, y, time, end, nothing))
    else:
        export.reading.note(
            f"Samples with a confidence below {_SURE} count as lost in {{some}}.", [str(export)]
        )
        samples = recorded.seen(time, x, y, nothing, column(table, sure) < _SURE)
        found = recorded.of_samples(export, {}, samples)
    if not surface:
        return [replace(trial, space="camera", screen=size) for trial, _ in found]
    case = "".join(re.split("_on_surface_", stem_of(export.path), maxsplit=1)[1:])
    return [replace(trial, space="image", case=case) for trial, _ in found]


def _surface(export: Export) -> Size:
    """The pixels of the surface, which is the screen if one is given."""
    options = export.reading.gaze
    if size := (options.screen_pixels if options.image_at else None) or options.image_pixels:
        return size
    raise InputError(
        f"{export} has the gaze as fractions of a surface. If that is the image, give "
        f"{option('image_size')}; if it is a screen, {option('screen')} and {option('image_at')}.",
        parameter="image_size",
    )


def _camera(export: Export) -> Size:
    if not (size := export.reading.gaze.screen_pixels):
        export.reading.note(
            "The scene camera's picture was taken to be 1280x720 in {some}. If it was not, give "
            f"its size with {option('screen')}.",
            [str(export)],
        )
    return size or _CORE_CAMERA


def _slope(degrees: np.ndarray, pixels: np.ndarray) -> float | None:
    known = np.isfinite(degrees) & np.isfinite(pixels)
    if not known.any() or np.ptp(degrees[known]) < 2:
        return None
    return abs(float(np.polyfit(degrees[known], pixels[known], 1)[0]))


def _recording_start(export: Export) -> float | None:
    """When the recording, and so its sound, began, if the file of events is beside this one."""
    events = Export(export.path.with_name("events.csv"), export.reading)
    if export.reading.gaze.clock != "trial" or not events.path.is_file():
        return None
    if not (header := events.header("timestampns", "name")):
        return None
    time, name = header.find("timestampns"), header.find("name")
    table: pd.DataFrame = events.table(header, [time], [name])
    begun = column(table, time)[recorded.equals(table, name, "recording.begin")]
    return float(begun[0]) / 1e9 if begun.size else None
