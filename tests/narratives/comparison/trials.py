"""Small simulated studies for all of a comparison's tests, of two groups, three, or a trend.

Speakers, cases and narratives have habits, the order drifts along a narrative, and the next
pattern depends on the last two. The label changes nothing unless the world says so.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.comparison.battery import compare_sequences
from narratives.comparison.sequences import Sequences
from narratives.data.groups import halves


@dataclass(frozen=True)
class World:
    kind: str = "two"  # or "three" or "trend"
    follows: str = "chance"  # or "speaker", "case" or "talk"
    noise: float = 0.6  # in the label; with 0 it belongs to whole speakers or cases
    high: float = 0.5  # of two groups, the share of the high one
    longer: float = 1.0  # the high group's length, as a multiple
    talk: float = 0.0  # how much longer narratives differ in their order
    own: float = 0.2  # how much narratives differ
    shared: float = 0.4  # how much speakers and cases do; with 0 they are unknown
    memory: float = 0.4  # how much the pattern before last matters
    drift: float = 0.3  # how much the position does
    rarest: float = 1.0  # the last pattern's weight
    n_speakers: int = 16
    n_cases: int = 14
    n_patterns: int = 6
    length: int = 30
    # What the label does. Of three groups, only the last is changed.
    use: float = 1.0  # times the odds of moving into pattern 1, from anywhere
    start: bool = False  # High narratives start in pattern 1, and not in 0.
    run: tuple[int, ...] = (0, 1)
    odds: float = 1.0  # times the odds of completing that run


NULLS = {
    "is given at random": {},
    "is high in a tenth of the narratives": {"high": 0.1},
    "is given at random, and half of 12 patterns are rare": {"n_patterns": 12, "rarest": 0.01},
    "is given at random to very unlike narratives": {"own": 1.0, "shared": 0.0},
    "is given at random to 24 narratives": {"n_speakers": 6, "n_cases": 4, "shared": 0.0},
    "doubles the length": {"longer": 2.0, "length": 20},
    "is higher in long narratives, whose order differs": {"follows": "talk", "talk": 0.3},
    "is higher for some speakers": {"follows": "speaker"},
    "belongs to whole speakers": {"follows": "speaker", "noise": 0.0},
    "is higher in some cases": {"follows": "case"},
    "belongs to whole cases": {"follows": "case", "noise": 0.0},
}


class Trial(NamedTuple):
    world: World
    levels: np.ndarray
    doses: np.ndarray  # how much of the label's effects each narrative gets
    lengths: np.ndarray
    cases: np.ndarray
    speakers: np.ndarray
    weights: np.ndarray  # (narrative, from, to), before the label's effects
    drift: np.ndarray  # (from, to)
    memory: np.ndarray  # (before, from, to)

    def chances(self, place, doses):
        """Of the move to a position, as (narrative, from, to) and not yet adding up to 1."""
        weights = self.weights * (place / 15) ** self.drift
        weights[:, :, 1] *= self.world.use ** doses[:, None]
        if len(self.world.run) == 2:
            weights[:, *self.world.run] *= self.world.odds**doses
        return weights

    def walk(self, rng, forced=None):
        """With `forced` as (from, to, part), that part of the high group's moves go there."""
        run, rows = self.world.run, np.arange(len(self.lengths))
        states = np.zeros((len(rows), self.lengths.max() + 2), np.int64)  # after two empty places
        states[:, :2], states[:, 2] = -1, self.world.start * (self.doses > 0.5)
        for t in range(3, states.shape[1]):
            now = states[:, t - 1]
            weights = (
                self.chances(t - 2, self.doses)[rows, now] * self.memory[states[:, t - 2], now]
            )
            if len(run) > 2:
                begun = (states[:, t - len(run) + 1 : t] == run[:-1]).all(axis=1)
                weights[:, run[-1]] *= self.world.odds ** (self.doses * begun)
            weights /= weights.sum(axis=1, keepdims=True)
            if forced:
                origin, target, part = forced
                moved = (part * self.doses * (now == origin))[:, None]
                weights = np.maximum(
                    weights + moved * (np.eye(weights.shape[1])[target] - weights), 0
                )
            sums = weights.cumsum(axis=1)
            states[:, t] = (sums < rng.random((len(rows), 1)) * sums[:, -1:]).sum(axis=1)
        kept = np.arange(states.shape[1] - 2) < self.lengths[:, None]
        return Sequences(states[:, 2:][kept][None], self.lengths, self.world.n_patterns)

    def truth(self):
        """How the shares of moves and of use differ if all are high, not low. Needs no memory."""
        n, shares = self.world.n_patterns, []
        for dose in (0.0, 1.0):
            now = np.eye(n)[np.zeros(len(self.lengths), int)]
            moves, use = np.zeros((n, n)), now.sum(axis=0)
            for place in range(1, self.lengths.max()):
                weights = self.chances(place, np.full(len(now), dose))
                flow = now[..., None] * weights / weights.sum(axis=2, keepdims=True)
                now = flow.sum(axis=1) * (place < self.lengths)[:, None]
                moves, use = moves + flow[place < self.lengths].sum(axis=0), use + now.sum(axis=0)
            shares.append(((moves / moves.sum(axis=1, keepdims=True)).ravel(), use / use.sum()))
        return [high - low for low, high in zip(*shares, strict=True)]

    def test(self, sequences, rng, n_permutations=99, brief=False):
        known = self.levels, self.cases, self.speakers
        trend = self.world.kind == "trend"
        tests = compare_sequences(sequences, *known, n_permutations, rng, trend=trend, brief=brief)
        assert not tests.design.obstacle
        return tests

    def frame(self, sequences):
        """A row for each token, for `fit(frame, states="code")`."""
        columns = {"case": self.cases, "speaker": self.speakers, "label": self.levels}
        frame = pd.DataFrame({"id": np.arange(len(self.lengths)), **columns})
        codes = np.array(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ1234"))[sequences.draws[0]]
        return frame.loc[frame.index.repeat(self.lengths)].assign(code=codes).reset_index(drop=True)


def trial(world, rng):
    cases, speakers = np.divmod(np.arange(world.n_cases * world.n_speakers), world.n_speakers)
    size, n = len(cases), world.n_patterns
    usual_lengths = rng.poisson(world.length * rng.lognormal(0, 0.3, size)) + 2
    talk = (np.log(usual_lengths) - np.log(usual_lengths).mean()) / np.log(usual_lengths).std()
    leaning = {
        "chance": rng.normal(size=size),
        "talk": talk,
        "speaker": rng.normal(size=world.n_speakers)[speakers],
        "case": rng.normal(size=world.n_cases)[cases],
    }[world.follows]
    levels, doses = labelled(leaning + world.noise * rng.normal(size=size), world.kind, world.high)
    lengths = np.round(usual_lengths * world.longer**doses).astype(int).clip(2)

    usual = rng.dirichlet(np.ones(n), n) + 0.5 * np.eye(n) + 0.01
    usual[[0, 1, 2], [1, 2, 3]] = 0.3
    logs = np.log(usual * np.geomspace(1, world.rarest, n))
    logs = logs + world.talk * talk[:, None, None] * rng.normal(size=(n, n))
    for owners, spread in (
        (np.arange(size), world.own),
        (speakers, world.shared),
        (cases, world.shared),
    ):
        logs += rng.normal(0, spread, (owners.max() + 1, n, n))[owners]
    names = (each.astype(str) if world.shared else np.full(size, "") for each in (cases, speakers))
    drift, memory = rng.normal(0, world.drift, (n, n)), rng.lognormal(0, world.memory, (n, n, n))
    return Trial(world, levels, doses, lengths, *names, np.exp(logs), drift, memory)


def labelled(numbers, kind, high=0.5):
    """The levels, and the doses. A trend's doses are 1 apart between its halves."""
    if kind == "trend":
        upper = halves(numbers)
        low, top = numbers[~upper].mean(), numbers[upper].mean()
        return numbers, (numbers - low) / (top - low)
    cuts = np.quantile(numbers, [1 - high] if kind == "two" else [0.25, 0.65])
    levels = np.searchsorted(cuts, numbers)
    return levels, 1.0 * (levels == len(cuts))


def findings(tests):
    """Whether each kind of test found anything."""
    overall = {"order": tests.order.overall, "use": tests.use.overall}
    single = {"transition": tests.transitions, "pattern": tests.use, "motif": tests.motifs}
    least = {name: evidence.p_adjusted.min(initial=1) for name, evidence in single.items()}
    return pd.Series(overall | least) <= 0.05


def tried(world, rng, n_permutations=99):
    made = trial(world, rng)
    return made.test(made.walk(rng), rng, n_permutations)


def found_in(world, n, rng):
    """In how many of `n` studies each kind of test found anything."""
    return sum(findings(tried(world, rng)).astype(int) for _ in range(n))
