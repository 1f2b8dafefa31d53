"""Find fixations in raw samples, with thresholds that follow the recording's noise.

Gaze is moving between two samples if its speed there stands out of the noise. What is left is cut
where the mean place steps, which shows the saccades that noise hides from speed. Pieces that only
noise or a short loss parts are joined, and pieces that are too short are dropped.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from narratives.gaze.quality import usual_step
from narratives.gaze.trial import Fixations, Samples


@dataclass(frozen=True)
class Settings:
    """The detector's constants, in degrees and seconds.

    Attributes:
        smoothing: Speed is taken between the mean places over this long on either side.
        peak: A movement reaches this many times the median speed,
        edge: and lasts while it is above this many times that.
        slowest: The least peak of a movement, however quiet the recording.
        settling: A lull shorter than this is part of the movements around it.
        near: Pieces whose ends are closer than this are one fixation,
        gap: if they are no further apart in time than this.
        step: The least change of mean place that ends a fixation,
        window: between this long before and after.
    """

    smoothing: float = 0.008
    peak: float = 5.0
    edge: float = 3.0
    slowest: float = 20.0
    settling: float = 0.01
    near: float = 0.3
    gap: float = 0.075
    step: float = 0.7
    window: float = 0.1


_SACCADE = (0.021, 0.0022)  # seconds, and seconds a degree: the main sequence
_BLOCK = 5.0  # seconds over which the noise is taken to be steady
_SURE = 4.5  # standard errors; noise alone gets so far in two dimensions once in 25,000 times


def detect(
    samples: Samples,
    pixels_per_degree: float,
    shortest: float,
    settings: Settings = Settings(),
) -> Fixations:
    """The fixations among one trial's samples. Each reaches half a step past its outer samples."""
    step = usual_step(samples.time)
    seen = ~np.isnan(samples.x)
    if np.count_nonzero(seen) < 2 or not step > 0:
        return Fixations(*np.empty((6, 0)))
    time, x, y, pupil = samples if seen.all() else samples.at(seen)
    totals = np.r_[0, np.cumsum((x + 1j * y) / pixels_per_degree)]  # A place is x + iy, in degrees.
    noise = _local_median(np.abs(np.diff(totals, 2)), step) / np.sqrt(4 * np.log(2))
    moving = _moving(time, totals, step, settings)
    first, last = _runs(~moving)
    first, last = _joined(first, last, time, totals, noise, step, settings)
    first, last = _cut(first, last, totals, noise, step, settings)
    start = np.maximum(time[first] - step / 2, samples.time[0])
    end = np.minimum(time[last] + step / 2, samples.time[-1])
    if len(start) > 1:  # On an uneven clock, half a usual step may be too far.
        end[:-1] = np.minimum(end[:-1], (time[last[:-1]] + time[first[1:]]) / 2)
        start[1:] = np.maximum(start[1:], end[:-1])
        start, end = _parted(start, end, first, last, totals, noise, step, settings)
    kept = end - start >= shortest - 1e-9
    first = np.maximum(first, np.minimum(np.searchsorted(time, start), last))
    last = np.minimum(last, np.maximum(np.searchsorted(time, end, "right") - 1, first))
    x, y, pupil = (mean_over(values, first[kept], last[kept]) for values in (x, y, pupil))
    return Fixations.timed(x, y, start[kept], end[kept], pupil)


def mean_over(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The mean of the known values from each `first` to each `last`, inclusive."""
    sums, counts = (np.r_[0, np.cumsum(v)] for v in (np.nan_to_num(values), ~np.isnan(values)))
    known = counts[last + 1] - counts[first]
    return (sums[last + 1] - sums[first]) / np.where(known, known, np.nan)


def _moving(time: np.ndarray, totals: np.ndarray, step: float, settings: Settings) -> np.ndarray:
    """For each sample but the last, whether the eye moves or is lost before the next."""
    width = max(1, round(settings.smoothing / step))
    speed = np.abs(_shifts(totals, width)[0]) / (width * step)
    usual = _local_median(speed, step)
    usual = np.maximum(usual, settings.slowest / settings.peak)
    broken = np.diff(time) > max(2.5 * step, settings.gap)
    moving = (speed > settings.edge * usual) | broken
    first, last = _runs(moving)
    peaks = np.r_[0, np.cumsum((speed > settings.peak * usual) | broken)]
    # Runs of intervals go from sample `first` to sample `last`. An eye wobbles after a saccade.
    apart = time[first[1:]] - time[last[:-1]] >= settings.settling
    first, last = _merged(first, last, apart)
    real = peaks[last] > peaks[first]
    marks = np.zeros(len(time), dtype=np.int8)
    marks[first[real]] += 1
    marks[last[real]] -= 1
    return np.cumsum(marks[:-1], dtype=np.int8) > 0


def _joined(
    first: np.ndarray,
    last: np.ndarray,
    time: np.ndarray,
    totals: np.ndarray,
    noise: np.ndarray,
    step: float,
    settings: Settings,
) -> tuple[np.ndarray, np.ndarray]:
    """The pieces, joined where the gaze goes on at the same place."""
    width = max(2, round(2 * settings.settling / step))
    ends, begins = last[:-1] + 1, first[1:]
    before, after = np.minimum(width, ends - first[:-1]), np.minimum(width, last[1:] + 1 - begins)
    shift = (totals[begins + after] - totals[begins]) / after
    shift -= (totals[ends] - totals[ends - before]) / before
    error = noise[last[:-1]] * np.sqrt(1 / before + 1 / after)
    apart = np.abs(shift) > np.maximum(settings.near, 3 * error)
    apart |= time[begins] - time[ends - 1] > settings.gap + step
    return _merged(first, last, apart)


def _cut(
    first: np.ndarray,
    last: np.ndarray,
    totals: np.ndarray,
    noise: np.ndarray,
    step: float,
    settings: Settings,
) -> tuple[np.ndarray, np.ndarray]:
    """The pieces, cut where the mean place steps further than noise would take it."""
    width = max(3, round(settings.window / step))
    pieces: list[tuple[int, int]] = []
    for low, high in zip(first.tolist(), (last + 1).tolist(), strict=True):
        shift, error = _shifts(totals[low : high + 1], width)
        size = np.abs(shift)
        score = np.where(size > settings.step, size / error, 0.0)
        score[score <= _SURE * noise[low : high - 1]] = 0
        cuts = []
        for begin, stop in zip(*_runs(score > 0), strict=True) if score.any() else ():
            while (part := score[begin:stop]).any():
                cuts.append(best := begin + int(part.argmax()))
                score[max(0, best - width + 1) : best + width] = 0
        pieces += pairwise([low, *(low + cut + 1 for cut in sorted(cuts)), high])
    bounds = np.array(pieces, dtype=np.int64).reshape(-1, 2)
    return bounds[:, 0], bounds[:, 1] - 1


def _parted(
    start: np.ndarray,
    end: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    totals: np.ndarray,
    noise: np.ndarray,
    step: float,
    settings: Settings,
) -> tuple[np.ndarray, np.ndarray]:
    """Where noise hides a saccade's slow ends, the fixations leave it the time that it takes."""
    width = max(1, round(settings.smoothing / step))
    hidden = noise[last[:-1]] * np.sqrt(2 / width) / (width * step) > settings.slowest / 2
    places = (totals[last + 1] - totals[first]) / (last + 1 - first)
    takes = _SACCADE[0] + _SACCADE[1] * np.abs(np.diff(places))
    lacking = hidden * np.maximum(takes - (start[1:] - end[:-1]), 0) / 2
    return start + np.r_[0, lacking], end - np.r_[lacking, 0]


def _shifts(totals: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Between each two samples, the mean of `width` after less that of `width` before.

    Also its standard error for a noise of 1. `totals` are the running sums of the samples.
    """
    count = len(totals) - 1
    before = np.minimum(np.arange(1, count, dtype=np.float32), width)
    padded = np.r_[np.full(width, totals[0]), totals, np.full(width, totals[-1])]
    shift = (padded[2 * width + 1 : 2 * width + count] - totals[1:-1]) / before[::-1]
    shift -= (totals[1:-1] - padded[1:count]) / before
    return shift, np.sqrt(1 / before + 1 / before[::-1])


def _local_median(values: np.ndarray, step: float) -> np.ndarray:
    """For each value, the median of those within a few seconds."""
    blocks = np.array_split(values, max(1, round(len(values) * step / _BLOCK)))
    return np.repeat([np.median(block) for block in blocks], [len(block) for block in blocks])


def _runs(marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of marks begins, and the place after its last."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _merged(
    first: np.ndarray, last: np.ndarray, apart: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Runs made one with the next, unless the two are `apart`."""
    return (first[np.r_[True, apart]], last[np.r_[apart, True]]) if len(first) else (first, last)
