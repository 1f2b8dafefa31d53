"""Forward and forward-backward passes of a finite HMM. A negative token is a missing observation.

The tables are laid out for lanes. `moves` is square, with the start as one more state, which
nothing enters; `words` is (word, state), with a last row of ones for missing observations.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ihmm.kernels import kernel
from ihmm.kernels.lanes import WIDTH, above, add_up, load, padded, store, zeros


class Tables(NamedTuple):
    moves: np.ndarray
    reversed_moves: np.ndarray
    words: np.ndarray
    n_states: int
    least: float  # A state whose chance at a token is no higher leads nowhere. 0 is exact.


def lay_out(transitions: np.ndarray, emissions: np.ndarray, least: float = 0.0) -> Tables:
    """`transitions` is (K + 1, K), its last row starting a sequence; `emissions` is (word, K)."""
    n_words, n = emissions.shape
    moves, words = np.zeros((padded(n + 1),) * 2), np.zeros((n_words + 1, padded(n + 1)))
    moves[: n + 1, :n], words[:-1, :n], words[-1] = transitions, emissions, 1.0
    return Tables(moves, moves.T.copy(), words, n, least)


@kernel
def _in_order(n: int) -> np.ndarray:
    states = np.empty(n, np.uint32)
    for k in range(n):
        states[k] = k
    return states


@kernel
def _list_live(beliefs: np.ndarray, row: int, least: float, live: np.ndarray) -> int:
    """Put the states whose belief is over `least` first in `live`, and return their number."""
    n_live = 0
    for c in range(0, beliefs.shape[1], WIDTH):
        bits = above(load(beliefs, row, c), least)
        while bits:
            live[np.uint64(n_live)], bits = c + trailing_zeros(bits), bits & (bits - 1)
            n_live += 1
    return n_live


@kernel
def _filter(tables: Tables, tokens: np.ndarray, beliefs: np.ndarray) -> float:
    """From row 0 of `beliefs`, fill row i + 1 for each token i. Return the log-likelihood."""
    moves, _, words, n_states, least = tables
    log_likelihood, product = 0.0, 1.0
    live, n_live = _in_order(len(moves)), n_states + 1
    for i in range(len(tokens)):
        word = tokens[i] if tokens[i] >= 0 else len(words) - 1
        if least:
            n_live = _list_live(beliefs, i, least, live)
        sums = zeros()
        for c in range(0, len(moves), WIDTH):
            block = zeros()
            for n in range(np.uint64(n_live)):
                block = block + load(moves, live[n], c) * beliefs[i, live[n]]
            block = block * load(words, word, c)
            store(beliefs, i + 1, c, block)
            sums = sums + block
        chance = add_up(sums)
        for c in range(0, len(moves), WIDTH):
            store(beliefs, i + 1, c, load(beliefs, i + 1, c) * (1.0 / chance))
        if product < 1e-100 or chance < 1e-100:  # One logarithm serves many tokens.
            log_likelihood, product = log_likelihood + math.log(product), 1.0
        product *= chance if tokens[i] >= 0 else 1.0
    return log_likelihood + math.log(product)


@kernel
def _smooth(
    tables: Tables, tokens: np.ndarray, beliefs: np.ndarray, carry: np.ndarray, flows: np.ndarray
) -> None:
    """Turn rows 1 onwards of `beliefs` from filtered into smoothed distributions.

    Row 0 of `carry` is the backward message, and row 1 is room to work in. Unless `flows` has no
    rows, each move's expected count over its probability is added to it.
    """
    moves, reversed_moves, words, n_states, least = tables
    live, n_live = _in_order(len(moves)), n_states
    for i in range(len(tokens) - 1, -1, -1):
        word = tokens[i] if tokens[i] >= 0 else len(words) - 1
        joint, onward = zeros(), zeros()
        for c in range(0, len(moves), WIDTH):
            joint = joint + load(beliefs, i + 1, c) * load(carry, 0, c)
            onward = onward + load(words, word, c) * load(carry, 0, c)
        to_marginal, to_message = 1.0 / add_up(joint), 1.0 / add_up(onward)
        for c in range(0, len(moves), WIDTH):
            store(beliefs, i + 1, c, load(beliefs, i + 1, c) * load(carry, 0, c) * to_marginal)
            store(carry, 1, c, load(words, word, c) * load(carry, 0, c) * to_message)
        if least:
            n_live = _list_live(beliefs, i + 1, least, live)
        joint = zeros()
        for c in range(0, len(moves), WIDTH):
            block = zeros()
            for n in range(np.uint64(n_live)):
                block = block + load(reversed_moves, live[n], c) * carry[1, live[n]]
            store(carry, 0, c, block)
            joint = joint + block * load(beliefs, i, c)
        if len(flows):
            to_count = 1.0 / add_up(joint)
            for j in range(n_states + 1):
                for c in range(0, len(moves), WIDTH):
                    flow = load(carry, 1, c) * (beliefs[i, j] * to_count)
                    store(flows, j, c, load(flows, j, c) + flow)


@kernel
def _set_row(table: np.ndarray, row: int, source: np.ndarray, source_row: int) -> None:
    for c in range(0, table.shape[1], WIDTH):
        store(table, row, c, load(source, source_row, c))


@kernel
def log_likelihoods(
    tables: Tables, tokens: np.ndarray, offsets: np.ndarray, stretch: int
) -> np.ndarray:
    """One log-likelihood a sequence. Beliefs are held for `stretch` tokens at a time."""
    result = np.zeros(len(offsets) - 1)
    beliefs = np.empty((stretch + 1, len(tables.moves)))
    for s in range(len(result)):
        for k in range(len(tables.moves)):
            beliefs[0, k] = k == tables.n_states
        for begin in range(offsets[s], offsets[s + 1], stretch):
            part = tokens[begin : min(begin + stretch, offsets[s + 1])]
            result[s] += _filter(tables, part, beliefs)
            _set_row(beliefs, 0, beliefs, len(part))
    return result


@kernel
def smooth(
    tables: Tables,
    tokens: np.ndarray,
    offsets: np.ndarray,
    stretch: int,
    best: np.ndarray,
    marginals: np.ndarray,
    flows: np.ndarray,
    word_counts: np.ndarray,
) -> float:
    """Return the log-likelihood, and fill whichever of the last four arrays have rows.

    They are each token's most probable state; its distribution, as (token, K); and the expected
    counts, laid out like the tables, those of the moves still to be multiplied by `moves`.
    Beliefs are held for `stretch` tokens at a time, so a longer sequence costs a second forward
    pass and no memory.
    """
    n_states, width = tables.n_states, len(tables.moves)
    beliefs, carry = np.empty((stretch + 1, width)), np.empty((2, width))
    entering = np.zeros((len(tokens) // stretch + 1, width))
    entering[0, n_states] = 1.0
    log_likelihood = 0.0
    for s in range(len(offsets) - 1):
        n_parts = -(-(offsets[s + 1] - offsets[s]) // stretch)
        for k in range(width):
            carry[0, k] = k < n_states
        for visit in range(2 * n_parts - 1):  # out to the last part, and back
            number = min(visit, 2 * n_parts - 2 - visit)
            begin = offsets[s] + number * stretch
            part = tokens[begin : min(begin + stretch, offsets[s + 1])]
            _set_row(beliefs, 0, entering, number)
            found = _filter(tables, part, beliefs)
            if visit < n_parts - 1:
                _set_row(entering, number + 1, beliefs, stretch)
                continue
            log_likelihood += found
            _smooth(tables, part, beliefs, carry, flows)
            for i in range(len(part)):
                if len(best):
                    top, highest = 0, 0.0
                    for k in range(n_states):
                        if beliefs[i + 1, k] > highest:
                            top, highest = k, beliefs[i + 1, k]
                    best[begin + i] = top
                if len(marginals):
                    for k in range(n_states):
                        marginals[begin + i, k] = beliefs[i + 1, k]
                if len(word_counts) and part[i] >= 0:
                    for c in range(0, width, WIDTH):
                        count = load(word_counts, part[i], c) + load(beliefs, i + 1, c)
                        store(word_counts, part[i], c, count)
    return log_likelihood
