"""Single-site Gibbs sampling of bags and vectors, with pi and the emissions integrated out.

The transitions' part is as in `collapsed`. It is multiplied, for each family, by the ratio of the
state's evidence with the step to that without it. All families of a kind lie end to end in one
record, so one compiled sweep serves every product of them.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.kernels import inner, kernel
from ihmm.kernels.lanes import (
    WIDTH,
    add_up,
    exp,
    largest,
    load,
    log,
    log_rising,
    store,
    where_at_least,
    zeros,
)

PULL, POWER, BASE, LOG_DET = range(4)  # rows of a family in `Vectors.terms`
SHARED, GOES_ON = range(2)  # rows of `factors`
MOST_CHANGE = 1e6  # of a determinant in one move; past it, the updated inverse has lost digits


class PackedBags(NamedTuple):
    """In family f, step t has the entries from `bounds[f, t]` to `bounds[f, t + 1]`."""

    bounds: np.ndarray
    words: np.ndarray  # rows of `counts`
    amounts: np.ndarray
    n_words: np.ndarray  # (family,)
    counts: np.ndarray  # (word, slot)
    sums: np.ndarray  # (family, slot)


class Vectors(NamedTuple):
    """Points in the units where each prior has mean 0 and the identity as its scale."""

    points: np.ndarray  # (step, column)
    observed: np.ndarray  # (family, step)
    shapes: np.ndarray  # (family, 4): first column, first row of `inverses`, blocks, and d
    priors: np.ndarray  # (family, 3): mean_weight, dof, and the weight of a step
    constants: np.ndarray  # (family, n): the part of n points' log evidence that only n decides
    sizes: np.ndarray  # (family, slot)
    means: np.ndarray  # (column, slot), of the posterior
    inverses: np.ndarray  # (block x d x d, slot): the inverse of the posterior's scale
    terms: np.ndarray  # (family x 4, slot); the caller fills LOG_DET, of that scale


@kernel
def resample_steps(
    states: np.ndarray,
    weights: np.ndarray,
    moves: np.ndarray,
    bags: PackedBags,
    vectors: Vectors,
    is_first: np.ndarray,
    begin: int,
    end: int,
    alpha: float,
    gamma: float,
    kappa: float,
    eta: float,
    rng: Generator,
) -> int:
    """Redraw the states of steps `begin` to `end`, updating the first five arguments in place.

    Slots and places are as in `collapsed.resample_tokens`. It stops early, and returns the place
    to go on from, when no slot is free or the tables must be computed afresh.
    """
    edge = len(weights) - 1
    sizes, departures = np.zeros(edge, np.int64), np.zeros(edge + 1, np.int64)
    arrivals = np.empty((edge, edge), np.int32)  # transposed, to read along memory
    for k in range(edge):
        for j in range(edge + 1):
            sizes[k] += moves[j, k]
            departures[j] += moves[j, k]
            if j < edge:
                arrivals[k, j] = moves[j, k]
        for f in range(len(vectors.shapes)):
            _set_terms(vectors, f, k, 1.0)
    logs, odds, factors = np.zeros((1, edge)), np.zeros((1, edge)), np.zeros((2, edge))
    gaps = np.zeros((2 + vectors.points.shape[1], max(vectors.points.shape[1], WIDTH)))
    has_bags, has_vectors = len(bags.n_words) > 0, len(vectors.shapes) > 0

    def count(before: Any, k: Any, after: Any, change: int) -> None:
        sizes[k] += change
        moves[before, k] += change
        if before != edge:
            arrivals[k, before] += change
        if after != edge:
            moves[k, after] += change
            arrivals[after, k] += change
            departures[k] += change
            factors[GOES_ON, k] = 1.0 / (departures[k] + alpha + kappa)

    free, n_live, t = -1, 0, begin % len(states) - 1
    for place in range(begin, end):
        t = t + 1 if t + 1 < len(states) else 0
        old = int(np.int64(states[t]))
        before = edge if is_first[t] else np.int64(states[t - 1])
        after = edge if is_first[t + 1] else np.int64(states[t + 1])
        if free < 0:  # A free slot holds the prior, so it stands for all new states.
            n_live = 0
            for k in range(edge - 1, -1, -1):
                free = k if sizes[k] == 0 else free
                n_live = max(n_live, k + 1 if sizes[k] else 0)
                factors[SHARED, k] = alpha * weights[k]
                factors[GOES_ON, k] = 1.0 / (departures[k] + alpha + kappa)
            if free < 0:
                return place
            n_live = max(n_live, free + 1)
        count(before, old, after, -1)
        if sizes[old] == 0:  # The state goes with its only step.
            weights[edge] += weights[old]
            weights[old] = factors[SHARED, old] = 0.0
        factors[SHARED, free] = alpha * weights[edge]

        for c in range(0, n_live, WIDTH):
            store(logs, 0, c, zeros())
            block = load(moves, before, c) + load(factors, SHARED, c)
            if after != edge:
                onward = load(arrivals, after, c) + factors[SHARED, after]
                block = block * onward * load(factors, GOES_ON, c)
            store(odds, 0, c, block)
        for n in (before, after):  # The move out of `before` is still among its departures.
            if n != edge:
                stays = n == before
                odds[0, n] = moves[before, n] + factors[SHARED, n] + kappa * stays
                if after != edge:
                    out = moves[n, after] + factors[SHARED, after] + (kappa + stays) * (n == after)
                    odds[0, n] *= out * factors[GOES_ON, n]
        if has_bags:
            _move_bags(bags, t, old, -1.0)
            _score_bags(bags, t, eta, n_live, logs)
        if has_vectors:
            _score_vectors(vectors, t, old, n_live, logs, gaps)

        top, sums = -math.inf, zeros()
        for c in range(0, n_live, WIDTH):
            top = max(top, largest(load(logs, 0, c), load(odds, 0, c)))
        for c in range(0, n_live, WIDTH):
            block, gap = load(odds, 0, c), load(logs, 0, c) + -top
            block = where_at_least(block, 5e-324, where_at_least(gap, -700.0, block * exp(gap)))
            store(odds, 0, c, block)
            sums = sums + block
        new, threshold = old, rng.random() * add_up(sums) - odds[0, old]
        if threshold >= 0.0:  # It stays if everything underflowed.
            odds[0, old] = 0.0
            for k in range(n_live):
                if odds[0, k] > 0.0:
                    new, threshold = k, threshold - odds[0, k]
                    if threshold < 0.0:
                        break

        if sizes[new] == 0:
            log_left = -rng.standard_exponential() / gamma  # log(1 - Beta(1, gamma))
            weights[new] = -weights[edge] * math.expm1(log_left)
            weights[edge] *= math.exp(log_left)
            free = -1
        states[t] = new
        count(before, new, after, 1)
        if has_bags:
            _move_bags(bags, t, new, 1.0)
        if has_vectors and new != old and not _move_vectors(vectors, t, old, new, gaps):
            return place + 1
    return end


@inner
def _move_bags(bags: PackedBags, t: int, k: int, sign: float) -> None:
    """Add step t to slot k, or take it out. What rounding leaves of a count would outweigh eta."""
    bounds, words, amounts, _, counts, sums = bags
    for f in range(len(bounds)):
        whole = 0.0
        for i in range(bounds[f, t], bounds[f, t + 1]):
            count = counts[words[i], k] + sign * amounts[i]
            counts[words[i], k] = count if count > 1e-9 * amounts[i] else 0.0
            whole += amounts[i]
        count = sums[f, k] + sign * whole
        sums[f, k] = count if count > 1e-9 * whole else 0.0


@inner
def _score_bags(bags: PackedBags, t: int, eta: float, n_live: int, logs: np.ndarray) -> None:
    """Add the log of each slot's predictive for step t, which none of them holds."""
    bounds, words, amounts, n_words, counts, sums = bags
    for f in range(len(bounds)):
        first, last = bounds[f, t], bounds[f, t + 1]
        whole = 0.0
        for i in range(first, last + 1):  # The sums come last, as a word that counts against.
            is_word = i < last
            table, row = (counts, np.int64(words[i])) if is_word else (sums, f)
            base, amount = (eta, amounts[i]) if is_word else (eta * n_words[f], whole)
            whole += amount
            if amount > 16.0:
                for k in range(n_live):
                    start = table[row, k] + base
                    rise = math.lgamma(start + amount) - math.lgamma(start)
                    logs[0, k] += rise if is_word else -rise
                continue
            units = int(amount)
            for c in range(0, n_live, WIDTH):
                starts, product, rises = load(table, row, c) + base, zeros() + 1.0, zeros()
                for _ in range(units):
                    product, starts = product * starts, starts + 1.0
                if units:
                    rises = log(product)
                if amount > units:
                    rises = rises + log_rising(starts, amount - units)
                store(logs, 0, c, load(logs, 0, c) + rises * (1.0 if is_word else -1.0))


@inner
def _set_terms(vectors: Vectors, f: int, k: int, sign: float) -> None:
    """Make BASE + POWER log(1 + PULL q) the predictive of a point to come (1) or held (-1)."""
    _, _, _, priors, constants, sizes, _, _, terms = vectors
    n, weight = sizes[f, k], priors[f, 2]
    then = n + int(sign)
    ratio = (priors[f, 0] + weight * n) / (priors[f, 0] + weight * then)
    terms[4 * f + PULL, k] = sign * weight * ratio
    terms[4 * f + POWER, k] = -sign * (priors[f, 1] + weight * then) / 2
    rise = sign * (constants[f, then] - constants[f, n])
    terms[4 * f + BASE, k] = rise - weight * terms[4 * f + LOG_DET, k] / 2


@inner
def _score_vectors(
    vectors: Vectors, t: int, old: int, n_live: int, logs: np.ndarray, gaps: np.ndarray
) -> None:
    """Add the log of each slot's predictive for step t, as if slot `old` did not hold it."""
    points, observed, shapes, _, _, _, means, inverses, terms = vectors
    for f in range(len(shapes)):
        if not observed[f, t]:
            continue
        _set_terms(vectors, f, old, -1.0)
        n_blocks, d = shapes[f, 2], shapes[f, 3]
        for c in range(0, n_live, WIDTH):
            total, product, pull = zeros(), zeros() + 1.0, load(terms, 4 * f + PULL, c)
            for b in range(n_blocks):
                column, row, q = shapes[f, 0] + b * d, shapes[f, 1] + b * d * d, zeros()
                for i in range(d):
                    gap, across = load(means, column + i, c) + -points[t, column + i], zeros()
                    store(gaps, i, 0, gap)
                    for j in range(i):
                        across = across + load(inverses, row + i * d + j, c) * load(gaps, j, 0)
                    q = q + gap * (across * 2.0 + gap * load(inverses, row + i * d + i, c))
                factor = q * pull + 1.0
                product = product * (where_at_least(factor, 0.0, factor) + 1e-17)
                if b % 8 == 7 or b == n_blocks - 1:  # One logarithm serves several blocks.
                    total, product = total + log(product), zeros() + 1.0
            total = total * load(terms, 4 * f + POWER, c) + load(terms, 4 * f + BASE, c)
            store(logs, 0, c, load(logs, 0, c) + total)
        _set_terms(vectors, f, old, 1.0)


@inner
def _move_vectors(vectors: Vectors, t: int, old: int, new: int, gaps: np.ndarray) -> bool:
    """Move step t, by Sherman and Morrison's formula. False if the tables are now too rough."""
    points, observed, shapes, priors, _, sizes, means, inverses, terms = vectors
    is_precise = True
    for f in range(len(shapes)):
        for turn in range(2 * observed[f, t]):
            k, sign, d = new if turn else old, 2.0 * turn - 1.0, shapes[f, 3]
            _set_terms(vectors, f, k, sign)
            pull = terms[4 * f + PULL, k]
            sizes[f, k] += int(sign)
            step = sign * priors[f, 2] / (priors[f, 0] + priors[f, 2] * sizes[f, k])
            for b in range(shapes[f, 2]):
                column, row, q = shapes[f, 0] + b * d, shapes[f, 1] + b * d * d, 0.0
                for i in range(d):
                    gaps[0, i] = points[t, column + i] - means[column + i, k]
                    means[column + i, k] += step * gaps[0, i]
                    gaps[1, i] = 0.0
                    for j in range(i):  # Only the lower triangle is kept up.
                        gaps[1, i] += inverses[row + i * d + j, k] * gaps[0, j]
                        gaps[1, j] += inverses[row + i * d + j, k] * gaps[0, i]
                    gaps[1, i] += inverses[row + i * d + i, k] * gaps[0, i]
                for i in range(d):
                    q += gaps[0, i] * gaps[1, i]
                factor = 1.0 + pull * q
                is_precise &= 1 / MOST_CHANGE < factor < MOST_CHANGE
                terms[4 * f + LOG_DET, k] += math.log(abs(factor))
                for i in range(d):
                    scaled = pull / factor * gaps[1, i]
                    for j in range(i + 1):
                        inverses[row + i * d + j, k] -= scaled * gaps[1, j]
            _set_terms(vectors, f, k, 1.0)
    return is_precise
