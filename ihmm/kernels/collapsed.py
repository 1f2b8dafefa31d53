"""Single-site Gibbs sampling with pi and phi integrated out.

For a token of word v between states j and l, with its own counts removed,

    p(k) ~ (n_jk + alpha beta_k + kappa [j = k])
           * (n_kl + alpha beta_l + kappa [k = l] + [j = k = l]) / (n_k. + alpha + kappa + [j = k])
           * (c_kv + eta) / (c_k. + V eta)

and a new state has beta_rest for beta_k and no counts. A sequence's last token has no middle line.

Only the token's own state, j and l are touched by the brackets or by removing the token. So those
three are worked out one by one, all the others in lanes, and the counts change only if it moves.
"""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from ihmm.kernels import kernel
from ihmm.kernels.lanes import WIDTH, add_up, load, store, without, zeros

GOES_ON, ENDS, SHARED = range(3)  # rows of `factors`


@kernel
def resample_tokens(
    states: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    emissions: np.ndarray,
    tokens: np.ndarray,
    is_first: np.ndarray,
    begin: int,
    end: int,
    alpha: float,
    gamma: float,
    kappa: float,
    eta: float,
    rng: Generator,
) -> int:
    """Redraw the states of tokens `begin` to `end`, updating the first four arrays in place.

    Past the last token it goes on from the first. The slots for states must be padded for lanes;
    those of weight 0 are free. When none is left, stop, and return the place to go on from;
    otherwise return `end`. `is_first` has one entry more than there are tokens, which is True.
    """
    n_words, n_slots = emissions.shape
    smoothing = n_words * eta
    # Transposed, to read along memory. The last row, all ones, serves a sequence's last token.
    arrivals = np.ones((n_slots + 1, n_slots), np.int32)
    sizes, departures = np.zeros(n_slots, np.int64), np.zeros(n_slots, np.int64)
    for k in range(n_slots):
        sizes[k] += transitions[n_slots, k]
        for j in range(n_slots):
            arrivals[k, j] = transitions[j, k]
            departures[j] += transitions[j, k]
            sizes[k] += transitions[j, k]
    factors = np.zeros((3, n_slots))
    odds = np.zeros((1, n_slots))
    n_free = 0

    def refresh(k: Any) -> None:
        factors[ENDS, k] = 1.0 / (sizes[k] + smoothing)
        factors[GOES_ON, k] = factors[ENDS, k] / (departures[k] + alpha + kappa)
        factors[SHARED, k] = alpha * weights[k]

    def odds_of(k: Any, word: Any, before: Any, old: Any, after: Any) -> float:
        own, stays = k == old, k == before
        into = transitions[before, k] - own - (before == old and k == after)
        value = (into + factors[SHARED, k] + kappa * stays) * (emissions[word, k] - own + eta)
        room = sizes[k] - own + smoothing
        if after != n_slots:
            out = arrivals[after, k] - own - (stays and after == old)
            value *= out + factors[SHARED, after] + (kappa + stays) * (k == after)
            room *= departures[k] - own + alpha + kappa  # j's move out is still counted
        return value / room

    for k in range(n_slots):
        refresh(k)
        n_free += sizes[k] == 0

    edge = np.uint32(n_slots)
    one, following = np.uint64(1), np.uint64(begin % len(tokens))
    for place in range(begin, end):
        if n_free == 0:
            return place
        t = following
        following = t + one if t + one < len(tokens) else np.uint64(0)
        word, old = np.uint32(tokens[t]), np.uint32(states[t])
        goes_on = not is_first[t + one]
        before = edge if is_first[t] else np.uint32(states[t - one])
        after = np.uint32(states[t + one]) if goes_on else edge
        onward = alpha * weights[after] if goes_on else 0.0
        if sizes[old] == 1:  # The state goes with its only token.
            weights[edge] += weights[old]
            weights[old] = factors[SHARED, old] = 0.0

        keep, join_before, join_after = odds_of(old, word, before, old, after), 0.0, 0.0
        if before != edge and before != old:
            join_before = odds_of(before, word, before, old, after)
        if goes_on and after != old and after != before:
            join_after = odds_of(after, word, before, old, after)
        sums = zeros()
        for c in range(0, n_slots, WIDTH):
            block = load(transitions, before, c) + load(factors, SHARED, c)
            block = block * (load(arrivals, after, c) + onward) * (load(emissions, word, c) + eta)
            block = block * load(factors, GOES_ON if goes_on else ENDS, c)
            block = without(without(without(block, old - c), before - c), after - c)
            store(odds, 0, c, block)
            sums = sums + block
        others = add_up(sums)
        fresh = alpha * weights[edge] / n_words * (onward / (alpha + kappa) if goes_on else 1.0)

        threshold = rng.random() * (keep + join_before + join_after + fresh + others)
        if threshold < keep:
            continue
        new = old
        if threshold < keep + join_before:
            new = before
        elif threshold < keep + join_before + join_after:
            new = after
        elif threshold < keep + join_before + join_after + fresh or others == 0.0:
            if sizes[old] > 1:
                if fresh == 0.0:  # Everything underflowed.
                    continue
                new = np.uint32(0)
                while sizes[new]:
                    new = np.uint32(new + one)
            log_left = -rng.standard_exponential() / gamma  # log(1 - Beta(1, gamma))
            weights[new] = -weights[edge] * math.expm1(log_left)
            weights[edge] *= math.exp(log_left)
        else:
            threshold -= keep + join_before + join_after + fresh
            for k in range(edge):
                if odds[0, k] > 0.0:
                    new = np.uint32(k)
                    threshold -= odds[0, k]
                    if threshold < 0.0:
                        break

        states[t] = new
        for state, change in ((old, -1), (new, 1)):
            n_free -= sizes[state] == 0
            sizes[state] += change
            n_free += sizes[state] == 0
            emissions[word, state] += change
            transitions[before, state] += change
            if before != edge:
                arrivals[state, before] += change
            if goes_on:
                transitions[state, after] += change
                arrivals[after, state] += change
                departures[state] += change
            refresh(state)
    return end
