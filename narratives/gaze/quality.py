"""How good a recording is."""

from itertools import islice

import numpy as np
import pandas as pd

from narratives.gaze.trial import Fixations, Trial
from narratives.messages import option

_MOST_TOLD = 40
_GAP = 2.5  # steps between two samples, beyond which some are missing


def usual_step(time: np.ndarray) -> float:
    """The seconds from one sample to the next, gaps apart; NaN if there are not two samples."""
    steps = np.diff(time)
    if not (steps > 0).any():
        return np.nan
    # The mean, since a clock of whole milliseconds at 300 Hz steps by 3, 3 and 4.
    return float(steps[steps <= _GAP * np.quantile(steps[steps > 0], 0.75)].mean())


def measure(trial: Trial, found: Fixations, pixels_per_degree: float | None) -> dict[str, float]:
    """A trial's count of fixations, length in seconds, rate, share lost, and precision."""
    quality = dict.fromkeys(("seconds", "rate", "lost", "precision", "precision_pixels"), np.nan)
    if trial.samples is not None and (step := usual_step(trial.samples.time)) > 0:
        time, x, y, _ = trial.samples
        steps = np.diff(time)
        unwritten = np.round(steps[steps > _GAP * step] / step - 1).sum()
        pixels = _precision(time, x, y, found)
        quality = {
            "seconds": time[-1] - time[0] + step,
            "rate": 1 / step,
            "lost": (np.isnan(x).sum() + unwritten) / (len(time) + unwritten),
            "precision": pixels / (pixels_per_degree or np.nan),
            "precision_pixels": pixels,
        }
    elif len(found.x):
        quality |= {"seconds": found.end[-1] - found.start[0], "rate": trial.rate or np.nan}
    return {"fixations": len(found.x), **quality}


def _precision(time: np.ndarray, x: np.ndarray, y: np.ndarray, found: Fixations) -> float:
    """The root mean square distance from sample to sample, in the median fixation."""
    squares = np.diff(x) ** 2 + np.diff(y) ** 2
    sums, counts = (np.r_[0, np.cumsum(v)] for v in (np.nan_to_num(squares), ~np.isnan(squares)))
    first = np.searchsorted(time, found.start).clip(max=len(squares))
    last = (np.searchsorted(time, found.end, "right") - 1).clip(min=first)
    usable = counts[last] > counts[first]
    means = (sums[last] - sums[first])[usable] / (counts[last] - counts[first])[usable]
    return float(np.sqrt(np.median(means))) if means.size else np.nan


def summary(quality: pd.DataFrame) -> list[str]:
    """The table of quality in words: a line for the whole, and one for each observer."""
    detected = (quality["fixations_by"] == "detection").mean()
    how = {0: "as the files mark them", 1: "detected in the samples"}.get(detected, "some detected")
    lines = [
        f"Read {', '.join(quality['format'].unique())}. "
        f"Observers: {quality['observer'].nunique():,}; trials: {len(quality):,}; "
        f"fixations: {quality['fixations'].sum():,}, {how}."
    ]
    sampled = quality.dropna(subset="lost").groupby("observer", sort=False)
    for observer, own in islice(sampled, _MOST_TOLD):
        lost = np.average(own["lost"], weights=own["seconds"])
        precision = ""
        for name, unit in (("precision_pixels", "pixels"), ("precision", "degrees")):
            if own[name].notna().any():
                precision = f", precision {own[name].median():.2g} {unit}"
        rate, seconds = own["rate"].median(), own["seconds"].sum()
        lines.append(f"{observer}: {seconds:,.1f} s at {rate:,.0f} Hz, {lost:.1%} lost{precision}.")
    if len(sampled) > _MOST_TOLD:
        lines.append(f"For the other observers, and each trial, give {option('quality')}.")
    return lines
