"""Slices, and forward filtering with backward sampling over the transitions above them.

phi is drawn only where the filter reads it. A Dirichlet can be aggregated, so each state first
draws its own words and one lump for all the others; a word is broken off the lump when it is first
needed. The pieces of a symmetric Dirichlet are exchangeable, so that order changes nothing.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.random import Generator

from ihmm.kernels import kernel
from ihmm.kernels.lanes import WIDTH, above, add_up, load, store, where_at_least, zeros

UNDRAWN = -1.0
SMALL_SHAPE = 0.15  # Up to here, one Beta draw by rejection costs less than two Gamma draws.


class Emissions(NamedTuple):
    """A partly drawn phi."""

    probability: np.ndarray  # (word, state), padded for lanes; UNDRAWN until read
    lump: np.ndarray  # each state's mass on its undrawn words
    n_undrawn: np.ndarray
    eta: float


class Beliefs(NamedTuple):
    """The filter's results for a stretch of tokens, in blocks of WIDTH states.

    Token i has the blocks from bounds[i] to bounds[i + 1]: those with a state that it can reach.
    They are in proportion to its distribution, and do not sum to 1.
    """

    blocks: np.ndarray  # (block, WIDTH)
    first_states: np.ndarray  # of each block
    bounds: np.ndarray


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
    probability = np.full((n_words, -(-n_states // WIDTH) * WIDTH), UNDRAWN)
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
    stretch: int,
    rng: Generator,
) -> np.ndarray:
    """Draw every sequence's states given pi, phi and the slices.

    Beliefs are held for `stretch` tokens at a time, so a longer sequence costs a second forward
    pass and no memory.
    """
    n_states = len(transitions) - 1
    n_blocks = -(-n_states // WIDTH)
    rows, peaks, arrivals = _lay_out(transitions)
    longest = 0
    for s in range(len(offsets) - 1):
        longest = max(longest, offsets[s + 1] - offsets[s])
    bounds = np.zeros(min(stretch, longest) + 1, np.int64)
    room = len(bounds) * n_blocks + 1  # The filter stores a block before it knows that it counts.
    beliefs = Beliefs(_aligned_zeros(room, WIDTH), np.empty(room, np.int64), bounds)
    entering = np.zeros((longest // stretch + 2, n_states + 1))  # the belief before each stretch
    entering[0, n_states] = 1.0
    states = current.copy()
    for s in range(len(offsets) - 1):
        n_parts = -(-(offsets[s + 1] - offsets[s]) // stretch)
        for visit in range(2 * n_parts - 1):  # out to the last part, and back
            number = min(visit, 2 * n_parts - 2 - visit)
            begin = offsets[s] + number * stretch
            end = min(begin + stretch, offsets[s + 1])
            cuts, words = slices[begin:end], tokens[begin:end]
            if not _filter(rows, peaks, emissions, cuts, words, entering, number, beliefs, rng):
                break  # Even the current path underflowed: keep it.
            if visit >= n_parts - 1:
                is_last = number == n_parts - 1
                following, cut = (n_states, 0.0) if is_last else (states[end], slices[end])
                _sample_backward(arrivals, cuts, beliefs, following, cut, states[begin:end], rng)
    return states


@kernel
def _lay_out(transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """pi padded for lanes; the peaks of its rows; and its transpose, with a last row of ones.

    peaks[j, b] is row j's largest entry in block b, from the fourth block on, and peaks[j, 0] is
    the largest of those.
    """
    n_states = len(transitions) - 1
    n_blocks = -(-n_states // WIDTH)
    rows = _aligned_zeros(n_states + 1, max(n_blocks, 3) * WIDTH)
    peaks = _aligned_zeros(n_states + 1, -(-n_blocks // WIDTH) * WIDTH)
    arrivals = np.ones((n_states + 1, n_blocks * WIDTH))
    for j in range(n_states + 1):
        for k in range(n_states):
            rows[j, k] = transitions[j, k]
            if j < n_states:
                arrivals[k, j] = transitions[j, k]
            if k >= 3 * WIDTH:
                peaks[j, k // WIDTH] = max(peaks[j, k // WIDTH], transitions[j, k])
                peaks[j, 0] = max(peaks[j, 0], transitions[j, k])
    return rows, peaks, arrivals


@kernel
def _aligned_zeros(n_rows: int, n_columns: int) -> np.ndarray:
    """A table that starts on a cache line, so that no load of lanes straddles two."""
    memory = np.zeros(n_rows * n_columns + 8)
    skip = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[skip : skip + n_rows * n_columns].reshape(n_rows, n_columns)


@kernel
def _filter(
    rows: np.ndarray,
    peaks: np.ndarray,
    emissions: Emissions,
    slices: np.ndarray,
    tokens: np.ndarray,
    entering: np.ndarray,
    number: int,
    beliefs: Beliefs,
    rng: Generator,
) -> bool:
    """Fill `beliefs` and the next row of `entering`, from row `number`. False on an underflow."""
    probability, lump, n_undrawn, eta = emissions
    blocks, first_states, bounds = beliefs
    # The states that the last token may be in, as bits. Their beliefs times `scale` sum to 1.
    live, belief = np.zeros(len(rows) // 64 + 1, np.int64), np.empty((1, len(rows) + WIDTH))
    scale = 1.0
    for k in range(len(rows)):
        belief[0, k] = entering[number, k]
        live[k // 64] |= np.int64(entering[number, k] > 0.0) << k % 64

    def cleared(table: np.ndarray, state: Any, column: int, cut: float) -> Any:
        """A state's belief, in the lanes where its row clears the cut."""
        return where_at_least(load(table, state, column), cut, belief[0, state])

    def reach(table: np.ndarray, column: int, cut: float) -> Any:
        total = zeros()
        for n in range(len(live)):
            bits = live[n]
            while bits:
                state, bits = np.uint64(64 * n + trailing_zeros(bits)), bits & (bits - 1)
                total = total + cleared(table, state, column, cut)
        return total

    def hold(total: Any, column: int, end: int) -> int:
        """Store a block if any of its states is reached, and return the new end."""
        store(blocks, end, 0, total)
        first_states[np.uint64(end)] = column
        return end + (above(total, 0.0) != 0)

    for i in range(len(tokens)):
        cut, word, start = slices[i], np.uint32(tokens[i]), bounds[i]
        # The largest states come first and are nearly always reached, so they share one loop.
        first, second, third, goes_further = zeros(), zeros(), zeros(), False
        for n in range(len(live)):
            bits = live[n]
            while bits:
                state, bits = np.uint64(64 * n + trailing_zeros(bits)), bits & (bits - 1)
                first = first + cleared(rows, state, 0, cut)
                second = second + cleared(rows, state, WIDTH, cut)
                third = third + cleared(rows, state, 2 * WIDTH, cut)
                goes_further |= peaks[state, 0] >= cut
        end = hold(third, 2 * WIDTH, hold(second, WIDTH, hold(first, 0, start)))
        for group in range(0, peaks.shape[1] if goes_further else 0, WIDTH):
            bits = above(reach(peaks, group, cut), 0.0) & ~np.int64(group == 0)
            while bits:
                column, bits = (group + trailing_zeros(bits)) * WIDTH, bits & (bits - 1)
                end = hold(reach(rows, column, cut), column, end)

        sums = zeros()
        for n in range(len(live)):
            live[n] = 0
        for block in range(np.uint64(start), np.uint64(end)):
            column, total = first_states[block], load(blocks, block, 0)
            bits = above(total * load(probability, word, column) * -1.0, 0.0)
            while bits:  # reached, and UNDRAWN
                state, bits = np.uint64(column + trailing_zeros(bits)), bits & (bits - 1)
                n_undrawn[state] -= 1
                share = _beta(eta, eta * n_undrawn[state], rng)
                probability[word, state] = share * lump[state]
                lump[state] *= 1.0 - share
            total = total * scale * load(probability, word, column)
            store(blocks, block, 0, total)
            store(belief, 0, column, total)
            live[np.uint64(column >> 6)] |= above(total, 0.0) << (column & 63)
            sums = sums + total
        chance = add_up(sums)
        if not chance > 1e-300:
            return False
        scale, bounds[i + 1] = 1.0 / chance, end

    for k in range(len(rows)):
        entering[number + 1, k] = belief[0, k] * scale if live[k // 64] >> k % 64 & 1 else 0.0
    return True


@kernel
def _beta(a: float, b: float, rng: Generator) -> float:
    """A Beta(a, b) draw. Numba's own rejects underflows, and never returns if both are tiny."""
    while a <= SMALL_SHAPE and b >= 2.0:
        # Propose from Beta(a, 1), and accept with chance (1 - x)^(b - 1) >= 1 - (b - 1) x.
        x, height = math.exp(-rng.standard_exponential() / a), rng.random()
        if height < 1.0 - (b - 1.0) * x or height < (1.0 - x) ** (b - 1.0):
            return x
    if b > 1.0:
        return rng.beta(a, b)
    if b == 0.0:
        return 1.0
    log_odds = rng.standard_exponential() / a - rng.standard_exponential() / b
    return 1.0 / (1.0 + np.exp(log_odds) * rng.standard_gamma(b + 1) / rng.standard_gamma(a + 1))


@kernel
def _sample_backward(
    arrivals: np.ndarray,
    slices: np.ndarray,
    beliefs: Beliefs,
    following: int,
    cut: float,
    path: np.ndarray,
    rng: Generator,
) -> None:
    """Fill `path`, given the state and the slice that come after it.

    A state counts with its belief alone if its move clears the next slice. A lane is picked first,
    and then a block.
    """
    blocks, first_states, bounds = beliefs
    sums = np.empty((1, WIDTH))

    def below(whole: float) -> float:
        threshold = rng.random() * whole
        return threshold if threshold < whole else 0.0  # A subnormal can round up.

    for i in range(len(path) - 1, -1, -1):
        start, end = np.uint64(bounds[i]), np.uint64(bounds[i + 1])
        total = zeros()
        for block in range(start, end):  # Each lane becomes its running sum over the blocks.
            moves = load(arrivals, following, first_states[block])
            total = total + where_at_least(moves, cut, load(blocks, block, 0))
            store(blocks, block, 0, total)
        store(sums, 0, 0, total)
        whole = 0.0
        for lane in range(WIDTH):
            whole += sums[0, lane]
            sums[0, lane] = whole
        place = np.uint64(trailing_zeros(above(load(sums, 0, 0), below(whole))))
        threshold, chosen = below(blocks[end - np.uint64(1), place]), start
        for block in range(start, end):
            chosen += np.uint64(blocks[block, place] <= threshold)
        following, cut = first_states[chosen] + np.int64(place), slices[i]
        path[i] = following
