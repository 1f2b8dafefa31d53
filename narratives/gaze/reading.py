"""Read gaze from a file, a folder or a DataFrame."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.gaze.files import read_path
from narratives.gaze.formats import names, plain
from narratives.gaze.labels import join_labels, own_labels
from narratives.gaze.naming import name_cases, note_near_names, trial_ids
from narratives.gaze.record import COLUMNS, UNNAMED, Gaze
from narratives.gaze.settling import Settled, settle
from narratives.gaze.trial import Fixations, Reading, Size, Trial
from narratives.messages import option
from narratives.options import GazeOptions
from narratives.tables.opening import Source

_MUCH_LOST, _MUCH_OUTSIDE = 0.25, 0.2


def read_gaze(
    source: Source | Gaze,
    options: GazeOptions = GazeOptions(),
    image_sizes: Mapping[str, Size] | None = None,
    labels: Source | None = None,
    may_be_empty: bool = False,
) -> Gaze:
    """Fixations in the image's pixels and in seconds. What was assumed is issued as warnings.

    Args:
        source: A table or a tracker's export, a folder of them, or a DataFrame.
        options: What the files do not say.
        image_sizes: The width and height of each case's image.
        labels: A table of labels, by observer, case or both.
        may_be_empty: Whether gaze without a single fixation is a result, and not a mistake.
    """
    if isinstance(source, Gaze):
        return source
    options.check()
    reading = Reading(options.for_tables, expected=names.expected(options), gaze=options)
    sizes, settled = image_sizes or {}, []
    for name, kind, trials in _files(source, reading):
        for trial in name_cases(trials, sizes, name, reading):
            one = settle(trial, sizes, name, reading)
            settled.append(one._replace(quality={"format": kind, **one.quality}))
    shown = "the DataFrame" if isinstance(source, pd.DataFrame) else str(source)
    if not settled:
        raise InputError(f"There is no gaze in {shown}: it has neither samples nor fixations.")
    gaze = _gathered(settled, labels, reading)
    if gaze.fixations.empty and not may_be_empty:
        raise InputError(
            f"There is no fixation in {shown}. The command fixations shows how much was recorded, "
            "and how much of it was lost."
        )
    _note_quality(gaze.quality, reading)
    note_near_names(gaze.quality, reading)
    reading.warn()
    return gaze


def _files(source: Source, reading: Reading) -> Iterable[tuple[str, str, list[Trial]]]:
    if isinstance(source, pd.DataFrame):
        trials = plain.read(source, reading)
        for trial in trials:
            trial.observer = trial.observer or "observer"
        return [("the DataFrame", "table", trials)]
    if not isinstance(source, str | PathLike):
        raise InputError(f"Give a file, a folder or a DataFrame, not this {type(source).__name__}.")
    if source == "" or not (path := Path(source).expanduser()).exists():
        raise InputError(f"There is no file or folder '{source}'.")
    return read_path(path, reading)


def _gathered(settled: list[Settled], labels: Source | None, reading: Reading) -> Gaze:
    ids, repeats = trial_ids([one.trial for one in settled])
    who = pd.DataFrame(
        [(one.trial.observer, one.trial.case) for one in settled],
        pd.Index(ids, name="id"),
        ["observer", "case"],
    )
    counts = np.array([len(one.fixations.x) for one in settled])
    fixations = who.reset_index().iloc[np.repeat(np.arange(len(ids)), counts)]
    fixations = fixations.reset_index(drop=True)
    fixations["order"] = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts) + 1
    for place, name in enumerate(Fixations._fields):
        # Rounding takes away what arithmetic added, so that 0.3 is not written 0.30000000000000004.
        fixations[name] = np.concatenate([one.fixations[place] for one in settled]).round(6)
    trials = who.assign(trial=repeats) if any(repeats) else who
    trials = trials.join(own_labels([one.trial for one in settled], ids, reading))[counts > 0]
    if labels is not None and len(trials):
        trials = join_labels(trials, labels, reading)
    quality = who.reset_index().join(pd.DataFrame([one.quality for one in settled]).round(4))
    degrees = [one.pixels_per_degree for one in settled if one.pixels_per_degree]
    return Gaze(
        fixations[list(COLUMNS)],
        trials,
        quality,
        image_sizes={one.trial.case: one.size for one in settled if one.size},
        pixels_per_degree=float(np.median(degrees)) if degrees else None,
        named_cases=bool((who["case"] != UNNAMED).any()),
    )


def _note_quality(quality: pd.DataFrame, reading: Reading) -> None:
    ids = quality["id"]
    reading.note("Trials with no fixation ({n}): {some}.", ids[quality["fixations"] == 0])
    poor = quality[quality["lost"] > _MUCH_LOST]
    reading.note(
        "Trials in which over a quarter of the samples were lost ({n}): {some}.",
        map("{} ({:.0%})".format, poor["id"], poor["lost"]),
    )
    placed = quality.dropna(subset="outside")
    if len(placed) and (
        (share := np.average(placed["outside"], weights=placed["fixations"])) > _MUCH_OUTSIDE
    ):
        reading.note(
            f"{{some}} of the fixations lie off the image. Check {option('image_size')}, "
            f"{option('screen')} and {option('image_at')}.",
            [f"{share:.0%}"],
        )
