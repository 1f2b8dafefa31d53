"""Simulated studies of Markov chains, with and without styles."""

from typing import NamedTuple

import numpy as np


class Design(NamedTuple):
    styles: int = 1
    apart: float = 0.8  # the deviation of a style's log odds from the common ones
    lengths: tuple[int, int] = (20, 40)
    narrative: float = 0.0  # the same for each narrative's own habits
    speaker: float = 0.0
    case: float = 0.0
    continuum: float = 0.0  # the same, along one direction
    by_speaker: bool = False
    named: bool = False  # whether speakers and cases are known
    n_speakers: int = 12
    n_cases: int = 10
    n_states: int = 5


NULLS = {
    "one chain": Design(),
    "lengths from 3 to 200": Design(lengths=(3, 200)),
    "narratives vary": Design(narrative=0.6),
    "speakers and cases vary": Design(speaker=0.5, case=0.5, named=True),
    "speakers vary, by speaker": Design(speaker=0.5, by_speaker=True, n_speakers=24),
    "narratives lie along a range": Design(continuum=0.6),
}
PLANTED = {
    "two styles": Design(2),
    "two styles, half as far apart": Design(2, apart=0.4),
    "three styles": Design(3),
    "two styles; speakers and cases vary": Design(2, speaker=0.3, case=0.3, named=True),
    "two styles of speaker": Design(2, 0.5, speaker=0.3, by_speaker=True, n_speakers=24),
}


class Simulated(NamedTuple):
    starts: np.ndarray
    moves: np.ndarray
    clusters: tuple[np.ndarray, ...]
    styles: np.ndarray

    def placed(self, found):
        """The share of units whose style is the commonest in the style that they were given."""
        hits = [np.bincount(self.styles[found == k]).max() for k in np.unique(found)]
        return sum(hits) / len(found)


def simulate(design, rng):
    """Each speaker describes each case."""
    n, n_units = design.n_states, design.n_speakers * design.n_cases
    speakers, cases = np.divmod(np.arange(n_units), design.n_cases)
    owners = speakers if design.by_speaker else np.arange(n_units)
    styles = rng.permutation(owners.max() + 1) % design.styles

    def habits(of, size):
        return size * rng.normal(size=(of.max() + 1, n + 1, n))[of]

    odds = np.exp(
        rng.normal(size=(n + 1, n))
        + habits(styles[owners], design.apart * (design.styles > 1))
        + habits(np.arange(n_units), design.narrative)
        + habits(speakers, design.speaker)
        + habits(cases, design.case)
        + design.continuum * rng.normal(size=(n_units, 1, 1)) * rng.normal(size=(n + 1, n))
    )
    limits = np.cumsum(odds / odds.sum(axis=2, keepdims=True), axis=2)[..., :-1]
    lengths = np.exp(rng.uniform(*np.log(design.lengths), n_units)).round()
    counts, states = np.zeros((owners.max() + 1, n + 1, n)), np.full(n_units, n)
    for step in range(int(lengths.max())):
        following = (limits[np.arange(n_units), states] < rng.random((n_units, 1))).sum(axis=1)
        np.add.at(counts, (owners, states, following), step < lengths)
        states = following
    return Simulated(counts[:, n], counts[:, :n], (speakers, cases) * design.named, styles)
