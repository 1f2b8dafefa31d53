"""Simulated state sequences under designs in which a comparison could be misled.

Each world gives labels, lengths, cases and speakers. In none does the label itself change the
order, unless `effect` is given: then the high group's odds of moving from 0 to 1 are times that.
"""

import numba
import numpy as np
from scipy.special import expit

from narratives.comparison.battery import compare_sequences
from narratives.comparison.sequences import Sequences

CASES, SPEAKERS = np.divmod(np.arange(768), 16)
NOBODY = np.full(768, -1)


def coin(chances, rng):
    return (rng.random(768) < chances).astype(int)


def half_of(clusters, rng):
    return (rng.permutation(clusters.max() + 1) % 2)[clusters]


def leaning(clusters, spread, rng):
    return coin(expit(rng.normal(0, spread, clusters.max() + 1))[clusters], rng)


def flipped(labels, share, rng):
    return labels ^ coin(share, rng)


def usual_lengths(rng):
    return rng.poisson(38 * rng.lognormal(0, 0.3, 768)) + 2


def longer_if(labels, rng, times=2.5):
    return rng.poisson(20 * times**labels * rng.lognormal(0, 0.25, 768)) + 2


ROWS = np.arange(768)
WORLDS = {  # rng -> labels, cases, speakers
    "shuffled": lambda r: (coin(0.5, r), CASES, SPEAKERS),
    "rare label": lambda r: (coin(0.08, r), CASES, SPEAKERS),
    "no cases or speakers": lambda r: (coin(0.4, r), NOBODY, NOBODY),
    "mostly single cases": lambda r: (coin(0.5, r), np.maximum(ROWS // 2, ROWS - 100), ROWS % 3),
    "pairs": lambda r: (coin(0.5, r), ROWS // 2, NOBODY),
    "hard cases": lambda r: (leaning(CASES, 2, r), CASES, SPEAKERS),
    "whole cases": lambda r: (half_of(CASES, r), CASES, SPEAKERS),
    "accurate speakers": lambda r: (leaning(SPEAKERS, 2, r), CASES, SPEAKERS),
    "accurate speakers, no cases": lambda r: (leaning(SPEAKERS, 2, r), NOBODY, SPEAKERS),
    "one accurate speaker": lambda r: (coin(0.2 + 0.8 * (SPEAKERS == 0), r), CASES, SPEAKERS),
    "whole speakers": lambda r: (half_of(SPEAKERS, r), CASES, SPEAKERS),
    "four speakers of 16": lambda r: ((SPEAKERS < 4).astype(int), CASES, SPEAKERS),
    "speakers, 1% flipped": lambda r: (flipped(half_of(SPEAKERS, r), 0.01, r), CASES, SPEAKERS),
    "speakers, 3% flipped": lambda r: (flipped(half_of(SPEAKERS, r), 0.03, r), CASES, SPEAKERS),
    "speakers, 10% flipped": lambda r: (flipped(half_of(SPEAKERS, r), 0.1, r), CASES, SPEAKERS),
    "speakers nested in cases": lambda r: (half_of(ROWS // 8, r), ROWS // 32, ROWS // 8),
    "nested, 5% flipped": lambda r: (
        flipped(half_of(ROWS // 8, r), 0.05, r),
        ROWS // 32,
        ROWS // 8,
    ),
    "cases nested in speakers": lambda r: (half_of(ROWS // 32, r), ROWS // 4, ROWS // 32),
    "repeated visits": lambda r: (half_of(ROWS // 4, r), ROWS // 32, ROWS // 4 % 8),
}


def walk(labels, lengths, cases, speakers, n_states, rng, effect=1.0):
    """States in which speakers and cases have habits, and the order drifts along a narrative."""
    shape = (n_states, n_states)
    weights = rng.dirichlet(np.full(n_states, 0.5), n_states) + 0.8 * np.eye(n_states) + 1e-4
    weights[0, 1] = 0.3
    weights = np.tile(weights, (len(labels), 1, 1))
    for clusters, spread in ((speakers, 0.5), (cases, 0.3)):
        weights *= rng.lognormal(0, spread, (clusters.max() + 2, *shape))[clusters]
    weights[:, 0, 1] *= effect**labels
    late = rng.normal(0, 0.5, shape)
    drifts = (np.arange(1, lengths.max())[:, None, None] / 20) ** late
    return _paths(weights, drifts, rng.random((len(drifts), len(labels))), lengths)


@numba.njit
def _paths(weights, drifts, uniforms, lengths):
    """Every narrative starts in state 0. `drifts` and `uniforms` have a row for each move."""
    states, sums, start = np.zeros(lengths.sum(), np.int64), np.zeros(weights.shape[1]), 0
    for row, length in enumerate(lengths):
        for move in range(length - 1):
            now, total = states[start + move], 0.0
            for state in range(len(sums)):
                total += weights[row, now, state] * drifts[move, now, state]
                sums[state] = total
            for below in sums:
                states[start + move + 1] += below < uniforms[move, row] * total
        start += length
    return states


def names(codes):
    return np.where(codes < 0, "", codes.astype(str))


def simulate_and_test(world, rng, *, uneven=False, effect=1.0, n_states=17, n_permutations=199):
    """One simulated study, tested. With `uneven`, the high group's narratives are longer."""
    labels, cases, speakers = WORLDS[world](rng)
    lengths = longer_if(labels, rng) if uneven else usual_lengths(rng)
    states = walk(labels, lengths, cases, speakers, n_states, rng, effect)
    known = names(cases), names(speakers)
    return compared(states[None], labels, lengths, *known, n_states, n_permutations, rng)


def compared(draws, labels, lengths, cases, speakers, n_states, n_permutations, rng):
    """The test of the transitions, whose cells are from * n_states + to."""
    sequences = Sequences(draws, lengths, n_states)
    kept = sequences.moves.sum(axis=1) > 0
    known = labels[kept], cases[kept], speakers[kept]
    tests = compare_sequences(sequences.only(kept), *known, n_permutations, rng, brief=True)
    assert not tests.design.obstacle
    return tests.transitions
