"""Gaze as a track over time, less what the time in the trial would lead one to expect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

STEP = 0.1  # seconds
SHIFT = 50  # steps either way by which speech is shifted, and beyond which a change is drift
LEAST_TRIALS = 3  # in which an item must be spoken, to be tested
_MOST_ITEMS, _MOST_UNITS = 200, 64
_ENOUGH_OBSERVERS = 8
_BRIDGED = 0.3  # seconds up to the next fixation that count as part of the last


class Track(NamedTuple):
    """One trial. The arrays of gaze are (steps, regions), and the others have a row a mention.

    Attributes:
        looks: 1 where the eyes are on a region.
        excess: That less the other observers' mean, so long into a trial of this image.
        swings: The excess less its mean over the shifts, which takes out this trial's own drift.
        items: What was spoken, by its place in the group's `items`.
        onsets: The step in which it began.
        lengths: How many steps it lasted.
        unit: Tracks of different units are independent.
        observer: Who looked.
    """

    looks: np.ndarray
    excess: np.ndarray
    swings: np.ndarray
    items: np.ndarray
    onsets: np.ndarray
    lengths: np.ndarray
    unit: int
    observer: str


class Group(NamedTuple):
    """The trials that share their regions: those of one image, or with areas all of them."""

    case: str
    items: pd.DataFrame
    regions: list[object]
    tracks: list[Track]

    @property
    def n_units(self) -> int:
        return 1 + max(track.unit for track in self.tracks)


def groups_of(fixations: pd.DataFrame, mentions: pd.DataFrame, column: str) -> Iterator[Group]:
    """The groups in which something is spoken often enough. `column` is "region" or "area"."""
    parts = [("", fixations)] if column == "area" else fixations.groupby("case", sort=False)
    for case, own in parts:
        said = mentions[mentions["id"].isin(own["id"])]
        counts = said.groupby(["kind", "item"], sort=False)["id"].agg(
            mentions="size", trials="nunique"
        )
        items = counts[counts["trials"] >= LEAST_TRIALS].nlargest(_MOST_ITEMS, "trials")
        codes, regions = pd.factorize(own[column], sort=True)
        if items.empty or not len(regions):
            continue
        places = items.index.get_indexer(pd.MultiIndex.from_frame(said[["kind", "item"]]))
        spoken = dict(iter(said.assign(place=places)[places >= 0].groupby("id")))
        observers = own.loc[own["id"].isin(list(spoken)), "observer"].unique().tolist()
        tracks: list[Track] = []
        for _, image in own.assign(code=codes).groupby("case", sort=False):
            for rows, looks, excess in _gaze(image, len(regions)):
                if (words := spoken.get(rows["id"].iloc[0])) is None:
                    continue
                observer = rows["observer"].iloc[0]
                many = len(observers) >= _ENOUGH_OBSERVERS
                unit = (observers.index(observer) if many else len(tracks)) % _MOST_UNITS
                onsets = np.rint((words["start"].to_numpy() - rows["start"].min()) / STEP)
                lengths = np.rint((words["end"] - words["start"]).to_numpy() / STEP)
                steps = (
                    onsets.astype(int).clip(0, len(looks) - 1),
                    lengths.astype(int).clip(3, SHIFT),
                )
                swings = excess - uniform_filter1d(excess, 2 * SHIFT + 1, axis=0)
                tracks.append(
                    Track(looks, excess, swings, words["place"].to_numpy(), *steps, unit, observer)
                )
        yield Group(str(case), items.reset_index(), list(regions), tracks)


def around(values: np.ndarray, track: Track, reach: int) -> np.ndarray:
    """(mentions, regions, lags): the gaze from `reach` steps before each onset to as many after."""
    padded = np.pad(values, ((reach, reach), (0, 0)))
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0)[track.onsets]


def _gaze(image: pd.DataFrame, n: int) -> Iterator[tuple[pd.DataFrame, np.ndarray, np.ndarray]]:
    """Each trial's fixations, looks and excess."""
    trials = [rows for _, rows in image.groupby("id", sort=False)]
    tracks = [_looks(rows, n) for rows in trials]
    total = np.zeros((max(map(len, tracks)), n), np.float32)
    present = np.zeros((len(total), 1), np.float32)
    for looks in tracks:
        total[: len(looks)] += looks
        present[: len(looks)] += 1
    for rows, looks in zip(trials, tracks, strict=True):
        others = present[: len(looks)] - 1
        usual = (total[: len(looks)] - looks) / np.maximum(others, 1)
        # Where nobody else is still looking, the trial's own mean thereabouts has to serve.
        alone = uniform_filter1d(looks, 2 * SHIFT + 1, axis=0)
        yield rows, looks, looks - np.where(others > 0, usual, alone)


def _looks(rows: pd.DataFrame, n: int) -> np.ndarray:
    rows = rows.sort_values("start")
    start, end = (rows[name].to_numpy() - rows["start"].iloc[0] for name in ("start", "end"))
    times = (np.arange(int(end.max() / STEP) + 1) + 0.5) * STEP
    latest = np.searchsorted(start, times, "right") - 1
    codes = np.where(times <= end[latest] + _BRIDGED, rows["code"].to_numpy()[latest], -1)
    return (codes[:, None] == np.arange(n)).astype(np.float32)
