"""Test whether gaze and speech go together in time, as a whole and pair by pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from narratives.viewing.speech.tracks import ADJUSTED, SHIFT, STEP, Group, around

DRAWS = 999
BEFORE = 20  # steps before an onset that count as before it
REACH = 150  # steps either way in which to look for clocks that are set apart
LAGS = np.arange(-REACH, REACH + 1) * STEP  # the time of the gaze, from the onset of speech
NEAR = (LAGS > -4.05) & (LAGS < 2.05)  # where eyes and voice can plausibly agree best
_BLUR = 3  # steps
_FLOOR = 0.25  # added to a pair's variance, so that a few looks at a rare region make no star


class Overall(NamedTuple):
    """Whether trials agree on what is looked at around each item.

    Attributes:
        p: For lags near the onset.
        best: The place in `LAGS`, among those, at which looking best tells the items apart.
        offset: The lag at which they agree, if it is too long to be anything but the clocks'.
    """

    p: float
    best: int
    offset: float | None


def unit_sums(group: Group, field: str, reach: int = REACH, swings: bool = False) -> np.ndarray:
    """(units, items, regions, lags): a track's array, summed over each item's mentions.

    With `swings`, less its mean over the shifts, which takes out the trial's own drift.
    """
    sums = np.zeros((group.n_units, len(group.items), len(group.regions), 2 * reach + 1), "f4")
    for track in group.tracks:
        blurred = gaussian_filter1d(getattr(track, field), _BLUR, axis=0)
        if swings:
            blurred -= uniform_filter1d(blurred, 2 * SHIFT + 1, axis=0)
        for item, gaze in zip(track.items, around(blurred, track, reach), strict=True):
            sums[track.unit, item] += gaze
    return sums


def overall_test(groups: Sequence[Group], rng: Generator) -> Overall:
    """Sum, over pairs of units, the products of what they looked at beyond shifted speech.

    Without coupling each unit's part is as likely to have the other sign, which gives the null.
    The gaze must pass as it is and less each mean of the others: taking a mean away removes what
    the time in the trial explains, but brings in the others' gaze.
    """
    agreement, told_apart = np.zeros((3, DRAWS + 1, len(LAGS))), np.zeros(len(LAGS))
    for group in groups:
        signs = np.vstack([np.ones(group.n_units), rng.choice([-1, 1], (DRAWS, group.n_units))])
        first, second = np.triu_indices(group.n_units, 1)
        flips = (signs[:, first] * signs[:, second]).astype("f4")
        for total, field in zip(agreement, (*ADJUSTED, "looks"), strict=True):
            total += flips @ _products(unit_sums(group, field, swings=True))[:, first, second].T
        told_apart += _products(unit_sums(group, "excess"))[:, first, second].sum(axis=1)
    near, anywhere = agreement[..., NEAR].max(axis=2), agreement.max(axis=2)
    p, p_anywhere = (float((one >= one[:, :1]).mean(axis=1).max()) for one in (near, anywhere))
    best = int(np.where(NEAR, told_apart, -np.inf).argmax())
    # What shows near the onset may be only the skirt of a peak that lies elsewhere.
    if p_anywhere <= 0.01 and anywhere[0, 0] > 1.5 * near[0, 0]:
        return Overall(1.0, best, float(LAGS[agreement[0, 0].argmax()]))
    return Overall(p, best, None)


def _products(sums: np.ndarray) -> np.ndarray:
    """(lags, units, units), with every pair of item and region on one scale."""
    sums /= np.sqrt(np.einsum("uirl,uirl->ir", sums, sums) / len(LAGS) + _FLOOR)[..., None]
    flat = np.ascontiguousarray(sums.reshape(len(sums), -1, len(LAGS)).transpose(2, 0, 1))
    return flat @ flat.transpose(0, 2, 1)


def pair_tests(groups: Sequence[Group], rng: Generator) -> pd.DataFrame:
    """A row for each group, item, region and window, against speech shifted in each trial.

    `p_adjusted` is how often the greatest z of all the rows reaches the row's, under the shifts.
    Of the two adjustments for drift, the one that leaves the row less evidence counts.
    """
    by_clock, by_pace = (_pair_tests(groups, field, rng) for field in ADJUSTED)
    weaker = by_clock.where(by_clock["z"] <= by_pace["z"], by_pace, axis=0)
    return weaker.assign(p_adjusted=np.maximum(by_clock["p_adjusted"], by_pace["p_adjusted"]))


def _pair_tests(groups: Sequence[Group], field: str, rng: Generator) -> pd.DataFrame:
    tables, greatest = [], np.full(DRAWS, -np.inf)
    for number, group in enumerate(groups):
        shape = len(group.items), len(group.regions), 2
        share, excess, variance = np.zeros((3, *shape))
        shifted = np.zeros((DRAWS, *shape), "f4")
        for track in group.tracks:
            spoken, places = np.unique(track.items, return_inverse=True)
            adding = (places == np.arange(len(spoken))[:, None]).astype("f4")
            each = _windows(getattr(track, field), track.onsets, track.lengths)
            sums = np.einsum("im,smrw->sirw", adding, each, optimize=True)
            sums -= sums.mean(axis=0)
            np.add.at(share, track.items, _windows(track.looks, track.onsets, track.lengths)[SHIFT])
            excess[spoken] += sums[SHIFT]
            variance[spoken] += sums.var(axis=0)
            shifted[:, spoken] += sums[rng.integers(len(sums), size=DRAWS)]
        spread = np.sqrt(variance + _FLOOR)
        greatest = np.maximum(greatest, (shifted / spread).reshape(DRAWS, -1).max(axis=1))
        item, region, window = np.indices(shape).reshape(3, -1)
        mentions = group.items["mentions"].to_numpy()[item]
        columns = {
            "group": number,
            "place": item,
            "code": region,
            "window": np.array(["before", "during"])[window],
            "share": share.ravel() / mentions,
            "expected": ((share - excess).ravel() / mentions).clip(0, 1),
            "z": (excess / spread).ravel(),
        }
        tables.append(pd.DataFrame(columns))
    table = pd.concat(tables, ignore_index=True)
    reached = DRAWS - np.searchsorted(np.sort(greatest), table["z"] - 1e-6)
    return table.assign(p_adjusted=(1 + reached) / (1 + DRAWS))


def _windows(values: np.ndarray, onsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(shifts, mentions, regions, 2): the mean before each mention and during it.

    The trial is mirrored at its ends, so that a shift stays near the same time in it.
    """
    margin = 2 * SHIFT + BEFORE
    totals = np.cumsum(
        np.pad(values, ((margin + 1, margin), (0, 0)), "symmetric"), axis=0, dtype=float
    )
    at = onsets + margin + np.arange(-SHIFT, SHIFT + 1)[:, None]
    before = (totals[at] - totals[at - BEFORE]) / BEFORE
    during = (totals[at + lengths] - totals[at]) / lengths[:, None]
    return np.stack([before, during], axis=-1).astype("f4")
