"""Slices, and forward filtering with backward sampling over the transitions above them.

phi is drawn only where the filter reads it. A Dirichlet can be aggregated, so each state first
draws its own words and one lump for all the others; a word is broken off the lump when it is first
needed. The pieces of a symmetric Dirichlet are exchangeable, so that order changes nothing.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.random import Generator

from ihmm.kernels import kernel
from ihmm.kernels.lanes import WIDTH, above, load, store, where_at_least, zeros

UNDRAWN = -1.0


class Emissions(NamedTuple):
    """A partly drawn phi."""

    probability: np.ndarray  # (word, state), UNDRAWN until read
    lump: np.ndarray  # each state's mass on its undrawn words
    n_undrawn: np.ndarray
    eta: float


@kernel
def draw_slices(
    transitions: np.ndarray, states: np.ndarray, offsets: np.ndarray, rng: Generator
) -> np.ndarray:
    """u_t ~ Uniform(0, pi[z_(t-1), z_t]), never 0. A move is allowed where pi >= u_t."""
    slices = np.empty(len(states))
    for s in range(len(offsets) - 1):
        previous = len(transitions) - 1
        for t in range(offsets[s], offsets[s + 1]):
            slices[t] = (1.0 - rng.random()) * transitions[previous, states[t]]
            previous = states[t]
    return slices


@kernel
def draw_emissions(counts: np.ndarray, n_states: int, eta: float, rng: Generator) -> Emissions:
    """Draw phi where the counts are not 0. States past the counts' columns are new and empty."""
    n_words, n_used = counts.shape
    probability = np.full((n_words, n_states), UNDRAWN)
    n_undrawn = np.full(n_states, n_words)
    lump = np.ones(n_states)
    totals = np.zeros(n_used)
    for v in range(n_words):
        for k in range(n_used):
            if counts[v, k]:
                probability[v, k] = rng.standard_gamma(counts[v, k] + eta)
                totals[k] += probability[v, k]
                n_undrawn[k] -= 1
    for k in range(n_used):
        if n_undrawn[k] < n_words:
            lump[k] = rng.standard_gamma(eta * n_undrawn[k])
            totals[k] += lump[k]
            lump[k] /= totals[k]
    for v in range(n_words):
        for k in range(n_used):
            if counts[v, k]:
                probability[v, k] /= totals[k]
    return Emissions(probability, lump, n_undrawn, eta)


@kernel
def draw_the_rest(emissions: Emissions, rng: Generator) -> None:
    """Draw all that is undrawn, after which threads can share phi, since none writes to it."""
    probability, lump, n_undrawn, eta = emissions
    for v in range(len(probability)):
        for k in range(len(lump)):
            if probability[v, k] == UNDRAWN:
                n_undrawn[k] -= 1
                share = _beta(eta, eta * n_undrawn[k], rng)
                probability[v, k] = share * lump[k]
                lump[k] *= 1.0 - share


@kernel
def sample_paths(
    transitions: np.ndarray,
    emissions: Emissions,
    slices: np.ndarray,
    tokens: np.ndarray,
    offsets: np.ndarray,
    current: np.ndarray,
    rng: Generator,
) -> np.ndarray:
    """Draw every sequence's states given pi, phi and the slices."""
    n_states = len(transitions) - 1
    n_blocks = -(-n_states // WIDTH)
    rows = np.zeros((n_states + 1, n_blocks * WIDTH))
    peaks = np.zeros((n_states + 1, -(-n_blocks // WIDTH) * WIDTH))  # each block's largest entry
    for j in range(n_states + 1):
        for k in range(n_states):
            rows[j, k] = transitions[j, k]
            peaks[j, k // WIDTH] = max(peaks[j, k // WIDTH], transitions[j, k])
    states = current.copy()
    # Step i of a sequence holds the states live[bounds[i]:bounds[i + 1]] with their beliefs.
    # Step 0 is the start row, and step i + 1 belongs to the sequence's token i.
    live = np.empty(64 * n_states, np.uint32)
    belief = np.empty(len(live))
    bounds = np.zeros(np.diff(offsets).max() + 2, np.int64)
    live[0], belief[0], bounds[1] = n_states, 1.0, 1
    for s in range(len(offsets) - 1):
        first, last = offsets[s], offsets[s + 1]
        cuts, words, done = slices[first:last], tokens[first:last], 0
        while done < len(words):
            if bounds[done + 1] + n_states > len(live):
                live, belief = np.concatenate((live, live)), np.concatenate((belief, belief))
            done = _filter(rows, peaks, emissions, cuts, words, done, live, belief, bounds, rng)
        if bounds[done] < bounds[done + 1]:  # Else even the current path underflowed: keep it.
            _sample_backward(rows, cuts, live, belief, bounds, states[first:last], rng)
    return states


@kernel
def _filter(
    rows: np.ndarray,
    peaks: np.ndarray,
    emissions: Emissions,
    slices: np.ndarray,
    tokens: np.ndarray,
    begin: int,
    live: np.ndarray,
    belief: np.ndarray,
    bounds: np.ndarray,
    rng: Generator,
) -> int:
    """Filter one sequence from token `begin` until it ends or the buffers fill; return where."""
    probability, lump, n_undrawn, eta = emissions
    n_states = len(lump)
    sums = np.empty((1, WIDTH))

    def reach(table: np.ndarray, column: int, cut: float, previous: int, start: int) -> int:
        """Sum the beliefs of the states whose entry clears the cut; return `sums > 0` as bits."""
        total = zeros()
        for entry in range(np.uint64(previous), np.uint64(start)):
            total = total + where_at_least(load(table, live[entry], column), cut, belief[entry])
        store(sums, 0, 0, total)
        return above(total, 0.0)

    for i in range(begin, len(tokens)):
        previous, start = bounds[i], bounds[i + 1]
        if start + n_states > len(live):
            return i
        cut, word, end = slices[i], np.uint32(tokens[i]), np.uint64(start)
        for group in range(0, peaks.shape[1], WIDTH):
            blocks = reach(peaks, group, cut, previous, start)
            while blocks:
                column = (group + trailing_zeros(blocks)) * WIDTH
                blocks &= blocks - 1
                reached = reach(rows, column, cut, previous, start)
                while reached:
                    place = trailing_zeros(reached)
                    reached &= reached - 1
                    live[end], belief[end] = column + place, sums[0, np.uint64(place)]
                    end += np.uint64(1)
        total = 0.0
        for entry in range(np.uint64(start), end):
            state = live[entry]
            if probability[word, state] == UNDRAWN:
                n_undrawn[state] -= 1
                share = _beta(eta, eta * n_undrawn[state], rng)
                probability[word, state] = share * lump[state]
                lump[state] *= 1.0 - share
            belief[entry] *= probability[word, state]
            total += belief[entry]
        bounds[i + 2] = np.int64(end) if total > 1e-300 else start
        scale = 1.0 / total
        for entry in range(np.uint64(start), end):
            belief[entry] *= scale
    return len(tokens)


@kernel
def _beta(a: float, b: float, rng: Generator) -> float:
    """A Beta(a, b) draw. Numba's own rejects underflows, and never returns if both are tiny."""
    if b > 1.0:
        return rng.beta(a, b)
    if b == 0.0:
        return 1.0
    log_odds = rng.standard_exponential() / a - rng.standard_exponential() / b
    return 1.0 / (1.0 + np.exp(log_odds) * rng.standard_gamma(b + 1) / rng.standard_gamma(a + 1))


@kernel
def _sample_backward(
    rows: np.ndarray,
    slices: np.ndarray,
    live: np.ndarray,
    belief: np.ndarray,
    bounds: np.ndarray,
    path: np.ndarray,
    rng: Generator,
) -> None:
    """Fill `path`. A state counts with its belief alone if its move clears the next slice."""
    following, cut = np.uint32(0), 0.0  # Nothing follows the last token: any state is allowed.
    for i in range(len(path) - 1, -1, -1):
        start, end = np.uint64(bounds[i + 1]), np.uint64(bounds[i + 2])
        total = 0.0
        for entry in range(start, end):
            total += belief[entry] * (rows[live[entry], following] >= cut)
            belief[entry] = total
        threshold = rng.random() * total
        chosen = start
        for entry in range(start, end):
            chosen += np.uint64(belief[entry] <= threshold and belief[entry] < total)
        following, cut = live[chosen], slices[i]
        path[i] = following
