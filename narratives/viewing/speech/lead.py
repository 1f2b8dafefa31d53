"""By how long the eyes lead the voice: when looks at an item's region rise most steeply."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from narratives.viewing.speech.coupling import LAGS, unit_sums
from narratives.viewing.speech.tracks import STEP, Group, Track, around

_REACH = 70  # steps either way
_TIMES = (np.arange(-_REACH, _REACH + 1) + 0.5) * STEP  # the middle of each step
_EARLIEST, _LATEST = -5.5, 2.0  # seconds from the onset at which the eyes may arrive
_FAVOURED = 1.5  # the z, among the other units, from which an item has a region
_GOING_ON = 15  # steps after a mention within which another, of the same region, only goes on
_RESAMPLES, _FEW = 500, 5


class Lead(NamedTuple):
    """The lead in seconds, its 95% interval, and the curve: `time, share, others, low, high`."""

    seconds: float
    low: float
    high: float
    curve: pd.DataFrame


def measure_lead(groups: Sequence[Group], best: int, rng: Generator) -> Lead | None:
    """The curve of looks at each item's region, and its steepest rise. None if no item has one.

    An item's region is the one that the other units favour at the lag `best`, so that a trial's
    own gaze never chooses what it is scored on. Only the mention that begins a remark on a
    region counts, since the eyes are there already for the rest.
    """
    by_trial: list[np.ndarray] = []
    by_observer: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((3, len(_TIMES))))
    for group in groups:
        sums = unit_sums(group, "excess", _REACH)[..., _REACH + round(LAGS[best] / STEP)]
        z = (sums.sum(axis=0) - sums) / np.sqrt(
            np.maximum((sums**2).sum(axis=0) - sums**2, 0) + 0.25
        )
        for track in group.tracks:
            own = z[track.unit, track.items]
            regions = own.argmax(axis=1)
            since = track.onsets[:, None] - track.onsets
            again = ((since > 0) & (since <= _GOING_ON) & (regions[:, None] == regions)).any(axis=1)
            if (kept := np.flatnonzero((own.max(axis=1) > _FAVOURED) & ~again)).size:
                by_trial.append(_summed(track, kept, regions[kept]))
                by_observer[track.observer] += by_trial[-1]
    if not by_trial:
        return None
    parts = np.array(list(by_observer.values()) if len(by_observer) >= _FEW else by_trial)
    weights = rng.multinomial(len(parts), np.full(len(parts), 1 / len(parts)), _RESAMPLES)
    totals = np.tensordot(np.vstack([np.ones(len(parts)), weights]), parts, 1)
    share, excess = (totals[:, n] / np.maximum(totals[:, 2], 1) for n in (0, 1))
    leads = arrival(excess)
    low, high = np.quantile(share[1:], [0.025, 0.975], axis=0)
    curve = pd.DataFrame(
        {
            "time": _TIMES,
            "share": share[0],
            "others": share[0] - excess[0],
            "low": low,
            "high": high,
        }
    )
    # No resample shows the error of putting both clocks on a grid of steps.
    ends = np.quantile(leads[1:], [0.025, 0.975]) + np.array([-STEP, STEP]) / 2
    return Lead(float(leads[0]), float(ends[0]), float(ends[1]), curve[totals[0, 2] > 0].round(4))


def pair_lead(group: Group, item: int, region: int) -> float:
    """The lead for one item and one region."""
    total = np.zeros((3, len(_TIMES)))
    for track in group.tracks:
        if (kept := np.flatnonzero(track.items == item)).size:
            total += _summed(track, kept, np.full(len(kept), region))
    return float(arrival(total[1] / total[2].max(), blur=3)[0])


def arrival(curves: np.ndarray, blur: float = 2) -> np.ndarray:
    """How long before the onset each curve rises most steeply; a parabola gives part of a step."""
    slopes = gaussian_filter1d(np.atleast_2d(curves), blur, axis=1, order=1, mode="nearest")
    allowed = (_TIMES > _EARLIEST) & (_TIMES < _LATEST)
    peaks = np.where(allowed, slopes, -np.inf).argmax(axis=1)
    left, middle, right = (slopes[np.arange(len(peaks)), peaks + n] for n in (-1, 0, 1))
    bend = np.minimum(left - 2 * middle + right, -1e-12)
    return -(_TIMES[peaks] + STEP * np.clip((left - right) / (2 * bend), -0.5, 0.5))


def _summed(track: Track, mentions: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """(3, times): the looks at each mention's region, their excess, and the mentions with gaze."""
    arrays = track.looks, track.excess, np.ones_like(track.looks)
    return np.array([around(a, track, _REACH)[mentions, regions].sum(axis=0) for a in arrays])
