"""Single-site Gibbs sampling with pi and phi integrated out.

For a token of word v between states j and l, with its own counts removed,

    p(k) ~ (n_jk + alpha beta_k + kappa [j = k])
           * (n_kl + alpha beta_l + kappa [k = l] + [j = k = l]) / (n_k. + alpha + kappa + [j = k])
           * (c_kv + eta) / (c_k. + V eta)

and a new state has beta_rest for beta_k and no counts. A sequence's last token has no middle line.
"""

import math

import numpy as np
from numpy.random import Generator

from ihmm.kernels import kernel


@kernel
def resample_tokens(
    states: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    emissions: np.ndarray,
    tokens: np.ndarray,
    is_first: np.ndarray,
    begin: int,
    alpha: float,
    gamma: float,
    kappa: float,
    eta: float,
    rng: Generator,
) -> int:
    """Redraw the states of tokens `begin` onwards, updating the first four arrays in place.

    States of weight 0 are free slots. When one is needed and none is left, stop, and return the
    token to go on from; otherwise return the number of tokens. `is_first` has one entry more
    than there are tokens, which is True.
    """
    n_words, n_slots = emissions.shape
    smoothing = n_words * eta
    arrivals = np.empty((n_slots, n_slots + 1), np.int32)  # transposed, to read along memory
    sizes = np.zeros(n_slots + 1)
    departures = np.zeros(n_slots + 1)
    for j in range(n_slots + 1):
        for k in range(n_slots):
            arrivals[k, j] = transitions[j, k]
            departures[j] += transitions[j, k]
            sizes[k] += transitions[j, k]
    scale = np.empty(n_slots)
    n_free = 0
    for k in range(n_slots):
        scale[k] = 1.0 / ((departures[k] + alpha + kappa) * (sizes[k] + smoothing))
        n_free += sizes[k] == 0
    odds = np.empty(n_slots)

    for t in range(begin, len(tokens)):
        if n_free == 0:
            return t
        word, old = tokens[t], states[t]
        before = n_slots if is_first[t] else states[t - 1]
        goes_on = not is_first[t + 1]
        after = states[t + 1] if goes_on else 0

        emissions[word, old] -= 1
        transitions[before, old] -= 1
        arrivals[old, before] -= 1
        sizes[old] -= 1
        if goes_on:
            transitions[old, after] -= 1
            arrivals[after, old] -= 1
            departures[old] -= 1
        scale[old] = 1.0 / ((departures[old] + alpha + kappa) * (sizes[old] + smoothing))
        if sizes[old] == 0:
            weights[n_slots] += weights[old]
            weights[old] = 0.0
            n_free += 1

        fresh = alpha * weights[n_slots] / n_words
        if goes_on:
            onward = alpha * weights[after]
            fresh *= onward / (alpha + kappa)
            for k in range(n_slots):
                odds[k] = (
                    (transitions[before, k] + alpha * weights[k])
                    * (arrivals[after, k] + onward)
                    * (emissions[word, k] + eta)
                    * scale[k]
                )
        else:
            for k in range(n_slots):
                odds[k] = (
                    (transitions[before, k] + alpha * weights[k])
                    * (emissions[word, k] + eta)
                    / (sizes[k] + smoothing)
                )
        for side in range(2):  # the two entries with bracketed terms
            k = after if side else before
            if k < n_slots:
                stays = k == before
                value = transitions[before, k] + alpha * weights[k] + kappa * stays
                if goes_on:
                    value *= transitions[k, after] + onward + (kappa + stays) * (k == after)
                    value /= departures[k] + alpha + kappa + stays
                odds[k] = value * (emissions[word, k] + eta) / (sizes[k] + smoothing)
        total = 0.0
        for k in range(n_slots):
            total += odds[k]

        threshold = rng.random() * (total + fresh)
        new = old
        if threshold >= total:
            new = 0
            while sizes[new]:
                new += 1
            log_left = -rng.standard_exponential() / gamma  # log(1 - Beta(1, gamma))
            weights[new] = -weights[n_slots] * math.expm1(log_left)
            weights[n_slots] *= math.exp(log_left)
            n_free -= 1
        elif threshold >= odds[old]:  # Most tokens stay, so their own state is tried first.
            threshold -= odds[old]
            odds[old] = 0.0
            for k in range(n_slots):
                if odds[k] > 0.0:
                    new = k
                    threshold -= odds[k]
                    if threshold < 0.0:
                        break

        states[t] = new
        emissions[word, new] += 1
        transitions[before, new] += 1
        arrivals[new, before] += 1
        sizes[new] += 1
        if goes_on:
            transitions[new, after] += 1
            arrivals[after, new] += 1
            departures[new] += 1
        scale[new] = 1.0 / ((departures[new] + alpha + kappa) * (sizes[new] + smoothing))
    return len(tokens)
