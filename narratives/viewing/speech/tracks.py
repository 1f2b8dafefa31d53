"""Gaze as a track over time, less what the time in the trial would lead one to expect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

STEP = 0.1  # seconds
SHIFT = 50  # steps either way by which speech is shifted, and beyond which a change is drift
LEAST_TRIALS = 3  # in which an item must be spoken, to be tested
ADJUSTED = ("excess", "paced")  # A finding must hold with either kind of drift taken out.
_MOST_ITEMS, _MOST_UNITS = 200, 64
_ENOUGH_OBSERVERS = 8
_BRIDGED = 0.3  # seconds up to the next fixation that count as part of the last
_Name = tuple[str, str, float]


class Track(NamedTuple):
    """One trial. The arrays of gaze are (steps, regions), and the others have a row a mention.

    Attributes:
        looks: 1 where the eyes are on a region.
        excess: That less the other observers' mean, so long into a trial of this image.
        paced: The looks less the others' mean at the same share of the way through their trials.
        items: What was spoken, by its place in the group's `items`.
        onsets: The step in which it began.
        lengths: How many steps it lasted.
        unit: Tracks of different units are independent.
        observer: Who looked.
    """

    looks: np.ndarray
    excess: np.ndarray
    paced: np.ndarray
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
        said, places = said[places >= 0], places[places >= 0]
        spoken, (begun, ended) = said.groupby("id").indices, said[["start", "end"]].to_numpy().T
        observers = own.loc[own["id"].isin(list(spoken)), "observer"].unique().tolist()
        by_observer = len(observers) >= _ENOUGH_OBSERVERS
        tracks: list[Track] = []
        for _, image in own.assign(code=codes).groupby("case", sort=False):
            for (id, observer, zero), (looks, excess, paced) in _gaze(image, len(regions)):
                if (rows := spoken.get(id)) is None:
                    continue
                unit = (observers.index(observer) if by_observer else len(tracks)) % _MOST_UNITS
                onsets = ((begun[rows] - zero) / STEP).round().astype(int).clip(0, len(looks) - 1)
                lengths = ((ended - begun)[rows] / STEP).round().astype(int).clip(3, SHIFT)
                words = places[rows], onsets, lengths
                tracks.append(Track(looks, excess, paced, *words, unit, observer))
        yield Group(str(case), items.reset_index(), list(regions), tracks)


def around(values: np.ndarray, track: Track, reach: int) -> np.ndarray:
    """(mentions, regions, lags): the gaze from `reach` steps before each onset to as many after."""
    padded = np.zeros((len(values) + 2 * reach, values.shape[1]), values.dtype)
    padded[reach:-reach] = values
    return padded[track.onsets[:, None] + np.arange(2 * reach + 1)].transpose(0, 2, 1)


def _gaze(image: pd.DataFrame, n: int) -> Iterator[tuple[_Name, list[np.ndarray]]]:
    """Each trial's id, observer and first moment; and its looks, excess and paced excess."""
    image = image.sort_values("start", kind="stable")
    columns = "start", "end", "code", "observer"
    start, end, codes, observers = (image[name].to_numpy() for name in columns)
    trials = image.groupby("id").indices
    names = [(id, observers[rows[0]], start[rows[0]]) for id, rows in trials.items()]
    tracks = [_looks(start[rows], end[rows], codes[rows], n) for rows in trials.values()]
    total = np.zeros((max(map(len, tracks)), n), np.float32)
    present = np.zeros((len(total), 1), np.float32)
    for looks in tracks:
        total[: len(looks)] += looks
        present[: len(looks)] += 1
    stretched = [_stretched(looks, len(total)) for looks in tracks]
    in_step = np.sum(stretched, axis=0)
    for name, looks, own in zip(names, tracks, stretched, strict=True):
        others = present[: len(looks)] - 1
        usual = (total[: len(looks)] - looks) / np.maximum(others, 1)
        # Where nobody else is still looking, the trial's own mean thereabouts has to serve.
        alone = uniform_filter1d(looks, 2 * SHIFT + 1, axis=0)
        paced = _stretched(in_step - own, len(looks)) / (len(tracks) - 1) if tracks[1:] else alone
        yield name, [looks, looks - np.where(others > 0, usual, alone), looks - paced]


def _stretched(values: np.ndarray, length: int) -> np.ndarray:
    return values[((np.arange(length) + 0.5) * len(values) / length).astype(int)]


def _looks(start: np.ndarray, end: np.ndarray, codes: np.ndarray, n: int) -> np.ndarray:
    start, end = start - start[0], end - start[0]
    times = (np.arange(int(end.max() / STEP) + 1) + 0.5) * STEP
    latest = np.searchsorted(start, times, "right") - 1
    codes = np.where(times <= end[latest] + _BRIDGED, codes[latest], -1)
    return (codes[:, None] == np.arange(n)).astype(np.float32)
