"""SMI: the events and samples of iView and BeGaze, and BeGaze's raw data and event statistics."""

import math
import re

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.eyes import better_eye, one_gaze
from narratives.gaze.formats import recorded
from narratives.gaze.formats.export import Export, Header, split
from narratives.gaze.formats.recorded import column, equals
from narratives.gaze.trial import Fixations, Samples, Trial

NAME = "SMI"
_EYES = {"left": "(l|left)", "right": "(r|right)", "averaged": "(b|binocular)"}
_MESSAGE = re.compile(r"# ?Message: *([^\t;\"]*?)[,\s]*(?:[\t;\"]|$)")


def read(export: Export) -> list[Trial] | None:
    if header := export.header("eventtype", "locationx", "locationy", "start", "end"):
        found = _events(export, header)
    elif header := export.header("[lrb]porxpx|pointofregard.*xpx", "time|recordingtimems"):
        found = _samples(export, header)
    elif header := export.header("(fixation|visualintake)positionxpx", "eventstart.*ms"):
        found = _statistics(export, header)
    else:
        return None
    screen = recorded.size_in(export.fact("calibration area"))
    millimetres = recorded.size_in(export.fact(r"stimulus dimension \[mm\]"))
    distance = "".join(export.fact(r"head distance \[mm\]"))
    rate = "".join(export.fact("sample rate"))
    trials = [trial for trial, _ in found]
    for trial in trials:
        trial.observer = trial.observer or " ".join(export.fact("subject"))
        trial.screen, trial.rate = screen, float(rate) if rate.isdigit() else None
        if screen and millimetres and distance.isdigit():
            across = 2 * int(distance) * math.tan(math.radians(0.5))
            trial.pixels_per_degree = across * screen[0] / millimetres[0] or None
    if not any(trial.case for trial in trials):
        for trial in trials:
            trial.case = " ".join(export.fact("stimulus"))
    return recorded.trials_as_cases(trials, export)


def _events(export: Export, header: Header) -> recorded.Found:
    messages: list[tuple[float, str]] = []

    def fixations_only(text: str) -> str:
        for line in re.findall(r'(?im)^"?User ?Event\b.*', text):
            cells = split(line, header.separator)
            if (said := _MESSAGE.search(line)) and cells[3:] and cells[3].isdigit():
                messages.append((int(cells[3]) / 1e6, said[1]))
        return "\n".join(re.findall(r'(?im)^"?Fixation\b.*', text))

    kind = header.find("eventtype")
    roles = ("locationx", "locationy", "start", "end", "avgpupilsizex", "avgpupilsizey")
    wanted = [header.find(role) for role in roles]
    names = recorded.naming_columns(export, header, trial=header.find("trial"))
    table = export.table(header, wanted, [kind, *names.values()], fixations_only)
    rows = {eye: equals(table, kind, f"fixation {eye[0].replace('a', 'b')}") for eye in _EYES}
    table = _better_rows(export, table, rows, column(table, wanted[3]) - column(table, wanted[2]))
    x, y, start, end, *pupil = (column(table, name) for name in wanted)
    fixations = Fixations.timed(x, y, start / 1e6, end / 1e6, recorded.mean_size(*pupil))
    named = {field: table[name] for field, name in names.items()}
    if (shown := recorded.shown_at((start + end) / 2e6, messages)) is not None:
        named.setdefault("case", shown)
    found = recorded.of_fixations(export, named, fixations)
    for trial, places in found:
        middle = fixations.start[places[0]] + fixations.duration[places[0]] / 2
        own = trial.case or " ".join(export.fact("stimulus"))
        begun = [time for time, text in messages if time <= middle and text.lower() == own.lower()]
        trial.onset = max(begun, default=None)
    return found


def _samples(export: Export, header: Header) -> recorded.Found:
    messages: list[tuple[float, str]] = []

    def samples_only(text: str) -> str:
        if "MSG" not in text:
            return text
        pattern = re.compile(r'(?m)^"?(\d+)[^\w\n]+MSG\b.*')
        for line in pattern.finditer(text):
            if said := _MESSAGE.search(line[0]):
                messages.append((int(line[1]) / 1e6, said[1]))
        return pattern.sub("", text)

    stamp = str(header.find("time", "recordingtimems"))
    wanted = {
        eye: [
            *(header.find(f"{e}por{a}px", f"pointofregard{e}{a}px") for a in "xy"),
            header.find(f"{e}(mapped|pupil)diametermm", f"pupildiameter{e}mm", f"{e}dia(x)?px"),
        ]
        for eye, e in _EYES.items()
        if header.find(f"{e}porxpx", f"pointofregard{e}xpx")
    }
    kinds = {e: header.find(f"{_EYES[e]}eventinfo", f"category{_EYES[e]}") for e in _EYES}
    group, names = header.find("categorygroup"), _names(export, header)
    numbers = [stamp, *(name for columns in wanted.values() for name in columns)]
    table = export.table(header, numbers, [*names.values(), *kinds.values(), group], samples_only)
    table = table[table[stamp].notna() & (equals(table, group, "eye") | (group is None))]
    time = column(table, stamp) / (1e3 if "ms" in stamp.lower() else 1e6)
    eyes: dict[str, Samples] = {}
    for eye, columns in wanted.items():
        x, y, pupil = (column(table, name) for name in columns)
        eyes[eye] = recorded.seen(time, x, y, pupil, equals(table, kinds[eye], "blink"))
    if len(eyes) > 1 and "averaged" in eyes:
        eyes = eyes if export.reading.gaze.eye else {"averaged": eyes["averaged"]}
    named = {field: table[name] for field, name in names.items()}
    if (shown := recorded.shown_at(time, messages)) is not None:
        named.setdefault("case", shown)
    # With one eye recorded, BeGaze may put the events under the other's name.
    spare = next(filter(None, kinds.values()), None) if len(eyes) == 1 else None
    marks = {e: equals(table, kinds[e] or spare, "fixation", "visual intake") for e in eyes}
    if export.reading.gaze.detect or not any(marked.any() for marked in marks.values()):
        return recorded.of_samples(export, named, one_gaze(eyes, str(export), export.reading))
    amounts = {eye: float(marked.sum()) for eye, marked in marks.items()}
    eye = better_eye(amounts, str(export), export.reading)
    return recorded.of_samples(export, named, eyes[eye], np.where(marks[eye], 1.0, np.nan))


def _statistics(export: Export, header: Header) -> recorded.Found:
    clock = "trial" if header.find("eventstarttrialtimems") else ".*"
    roles = (f"eventstart{clock}timems", f"eventend{clock}timems", "eventdurationms")
    wanted = [
        header.find(role)
        for role in (
            "(fixation|visualintake)positionxpx",
            "(fixation|visualintake)positionypx",
            *roles,
        )
    ]
    wanted.append(header.find("(fixation|visualintake)averagepupil(diametermm|sizexpx)"))
    side, names = header.find("eyelr"), _names(export, header)
    if not wanted[1]:
        raise InputError(f"{export} lacks Fixation Position Y. Export it with that column.")
    table = export.table(header, wanted, [side, *names.values()]).dropna(subset=wanted[0])
    rows = {eye: equals(table, side, eye.replace("averaged", "binocular")) for eye in _EYES}
    table = _better_rows(export, table, rows, np.ones(len(table)))
    x, y, start, end, duration, pupil = (column(table, name) for name in wanted)
    end = np.where(np.isnan(end), start + duration, end)
    named = {field: table[name] for field, name in names.items()}
    found = recorded.of_fixations(
        export, named, Fixations.timed(x, y, start / 1e3, end / 1e3, pupil)
    )
    for trial, _ in found:
        trial.onset = 0.0 if clock == "trial" else None
    return found


def _names(export: Export, header: Header) -> dict[str, str]:
    usual = {"observer": "participant|subject", "case": "stimulus", "trial": "trial"}
    return recorded.naming_columns(export, header, **{r: header.find(p) for r, p in usual.items()})


def _better_rows(
    export: Export, table: pd.DataFrame, rows: dict[str, np.ndarray], weights: np.ndarray
) -> pd.DataFrame:
    """The fixations of one eye."""
    amounts = {eye: float(np.nansum(weights[own])) for eye, own in rows.items() if own.any()}
    return table[rows[better_eye(amounts, str(export), export.reading)]] if amounts else table
