"""Several weighted tokens a step: p(step | k) = product over v of phi[v, k] ** weight[v]."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from ihmm import limits, vocabulary
from ihmm.errors import ParameterError
from ihmm.kernels import bags
from ihmm.layout import is_ordered
from ihmm.priors import LARGEST, SMALLEST, Gamma

Place = Callable[[int], str]  # where a step is, for a message
MOST_WIDTHS = 8  # of the slice around eta
LOG_ETAS = math.log(SMALLEST) - 1, math.log(LARGEST) + 1


@dataclass(frozen=True)
class Bags:
    """Each step is several tokens: a list of them, or a dict from each token to its weight.

    A weight of 2 is the token twice. Weights under 1 temper the evidence, so that a long step
    does not drown the transitions. An empty bag, or None, is a missing step. The model's `eta`
    is the prior, and `emissionprob_` is each state's distribution over `vocabulary_`.

    >>> from ihmm import Bags, InfiniteHMM
    >>> visit = [["any", "pain", "?"], {"no": 1.0, "pain": 0.5}] * 20
    >>> model = InfiniteHMM(emissions=Bags(), n_warmup=50, n_draws=20, random_state=0).fit([visit])
    >>> model.n_states_, model.vocabulary_
    (2, ['?', 'any', 'no', 'pain'])
    """


@dataclass(frozen=True, eq=False)
class BagSteps:
    """Step t has `words[bounds[t]:bounds[t + 1]]`, each once, with those `amounts` above 0.

    A tally is the summed weights as (word, K), and the parameters are phi in the same shape.
    """

    vocabulary: list[Hashable]
    bounds: np.ndarray
    words: np.ndarray
    amounts: np.ndarray
    n_unseen: int = 0  # tokens that were left out, since the vocabulary lacks them

    @property
    def size(self) -> int:
        return len(self.words)

    @property
    def n_rows(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def observed(self) -> np.ndarray:
        return np.diff(self.bounds) > 0

    def read_more(self, steps: list[Any], place: Place) -> "BagSteps":
        """Other steps, in this vocabulary."""
        return _encode(_count_all(steps, place), self.vocabulary)

    def unpack(self) -> list[dict[Hashable, float]]:
        tokens = [self.vocabulary[word] for word in self.words.tolist()]
        pairs = zip(tokens, self.amounts.tolist(), strict=True)
        return [dict(islice(pairs, n)) for n in np.diff(self.bounds).tolist()]

    def tally(self, states: np.ndarray, n_states: int) -> np.ndarray:
        return bags.tally(self.bounds, self.words, self.amounts, states, self.n_rows, n_states)

    def log_evidence(self, tally: np.ndarray, eta: float) -> float:
        return bags.log_evidence(tally[tally > 0], tally.sum(axis=0), self.n_rows, eta)

    def merge_gains(self, tally: np.ndarray, eta: float, n_candidates: int) -> np.ndarray:
        return bags.merge_gains(tally, eta, n_candidates)

    def draw_log_likelihoods(self, tally: np.ndarray, eta: float, rng: Generator) -> np.ndarray:
        """(step, K) under one draw of phi, which is made in logs since small shapes underflow."""
        shapes = tally + eta
        logs = np.log(rng.standard_gamma(shapes + 1)) - rng.exponential(size=tally.shape) / shapes
        logs -= logs.max(axis=0)
        logs -= np.log(np.exp(logs).sum(axis=0))
        return bags.add_rows(self.bounds, self.words, self.amounts, logs)

    def predictive(self, tally: np.ndarray, eta: float) -> np.ndarray:
        return (tally + eta) / (tally.sum(axis=0) + self.n_rows * eta)

    def pool(self, tally: np.ndarray, eta: float) -> tuple[np.ndarray, ...]:
        """What one draw adds to the sums that `average` takes. The last state is left out."""
        return (tally[:, :-1] + eta,)

    def average(self, *sums: np.ndarray) -> np.ndarray:
        return sums[0] / sums[0].sum(axis=0)

    def log_likelihoods(self, phi: np.ndarray) -> np.ndarray:
        return bags.add_rows(self.bounds, self.words, self.amounts, np.log(phi))

    def simulate(self, phi: np.ndarray, states: np.ndarray, rng: Generator) -> list[Any]:
        """Lists of tokens. The model has no lengths, so they are those of random training bags."""
        ends = np.append(0, np.cumsum(np.ceil(self.amounts), dtype=np.int64))
        lengths = rng.choice(np.diff(ends[self.bounds])[self.observed], len(states))
        limits.check_entries(int(lengths.sum()), "lengths")
        owners = np.repeat(states, lengths)
        words = np.empty(len(owners), np.int64)
        for k, column in enumerate(phi.T):
            words[owners == k] = rng.choice(len(column), np.count_nonzero(owners == k), p=column)
        tokens = (self.vocabulary[word] for word in words.tolist())
        return [list(islice(tokens, n)) for n in lengths.tolist()]

    def describe(self, phi: np.ndarray) -> dict[str, Any]:
        return {"vocabulary": list(self.vocabulary), "emissionprob": phi.T.copy()}


def read(steps: list[Any], place: Place) -> BagSteps:
    """Training steps, with their own vocabulary."""
    counted = _count_all(steps, place)
    words = vocabulary.arrange(dict.fromkeys(token for bag in counted for token in bag))
    if not words:
        raise ParameterError("sequences", "holds no tokens at all; at least one bag must have one.")
    return _encode(counted, words)


def draw_eta(tallies: list[np.ndarray], eta: float, prior: Gamma, rng: Generator) -> float:
    """One slice-sampling step on log eta, under a Gamma prior (Neal, 2003).

    The auxiliary tables that serve tokens need whole counts.
    """
    tables = [(tally[tally > 0], tally.sum(axis=0), len(tally)) for tally in tallies]

    def log_density(at: float) -> float:
        if not LOG_ETAS[0] < at < LOG_ETAS[1]:
            return -math.inf
        value = math.exp(at)
        evidence = sum(bags.log_evidence(*table, value) for table in tables)
        return prior.shape * at - prior.rate * value + evidence

    start = math.log(eta)
    level = log_density(start) - rng.exponential()
    width = min(2.0, 8 / math.sqrt(1 + sum(len(table[0]) for table in tables)))
    low = start - width * rng.random()
    high, to_left = low + width, int(rng.integers(MOST_WIDTHS))
    for _ in range(to_left):
        if log_density(low) < level:
            break
        low -= width
    for _ in range(MOST_WIDTHS - 1 - to_left):
        if log_density(high) < level:
            break
        high += width
    while log_density(proposal := rng.uniform(low, high)) < level:
        low, high = (proposal, high) if proposal < start else (low, proposal)
    return math.exp(proposal)


def _count_all(steps: list[Any], place: Place) -> list[dict[Hashable, float]]:
    counted, n_entries = [], 0
    for t, step in enumerate(steps):
        try:
            counted.append(_count(step))
        except ParameterError as error:
            raise ParameterError(place(t), error.problem) from None
        n_entries += len(counted[-1])
        limits.check_entries(n_entries, "sequences")
    return counted


def _count(step: Any) -> dict[Hashable, float]:
    """A step as a dict of the tokens whose weight is above 0."""
    if step is None:
        return {}
    if not isinstance(step, Mapping):
        # A pandas Series could be the tokens or their weights.
        if not (is_ordered(step) or isinstance(step, Set)) or hasattr(step, "items"):
            hint = " Split a text first: text.split()." * isinstance(step, str)
            raise ParameterError(
                "step",
                f"is of type {type(step).__name__}, but a bag is a list of tokens, a dict of their "
                f"weights, or None; and sequences is a list of lists of bags.{hint}",
            )
        try:
            step = Counter(islice(step, limits.MOST_TOKENS + 1))
        except TypeError as error:
            problem = f"holds a token that cannot be hashed ({error}). Use strings or numbers."
            raise ParameterError("step", problem) from None
        if step.total() > limits.MOST_TOKENS:
            raise ParameterError("step", f"holds more than {limits.MOST_TOKENS:,} tokens.")
    for token, weight in step.items():
        if type(token) is not str and vocabulary.is_missing(token):
            raise ParameterError("step", f"holds {token!r}, a missing value. Remove it.")
        is_number = isinstance(weight, float | int | Real)  # The first two are quick to check.
        if not (is_number and 0 <= weight <= limits.MOST_WEIGHT):
            raise ParameterError(
                "step",
                f"gives {token!r} the weight {weight!r}. A weight is a number from 0 to "
                f"{limits.MOST_WEIGHT:,}.",
            )
    return {token: float(weight) for token, weight in step.items() if weight >= SMALLEST}


def _encode(counted: Iterable[dict[Hashable, float]], words: list[Hashable]) -> BagSteps:
    numbers = {word: number for number, word in enumerate(words)}
    entries: list[tuple[int, float]] = []
    bounds, n_given = [0], 0
    for bag in counted:  # sorted, so that the order within a set or a dict changes nothing
        entries += sorted((numbers[token], w) for token, w in bag.items() if token in numbers)
        bounds.append(len(entries))
        n_given += len(bag)
    columns = np.reshape(entries, (-1, 2)).T
    arrays = np.array(bounds, np.int64), columns[0].astype(np.int32), columns[1].copy()
    return BagSteps(words, *arrays, n_given - len(entries))
