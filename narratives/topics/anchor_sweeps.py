"""The compiled coordinate descent of anchor concepts: arrays in, arrays changed in place.

A document uses a few anchors and an anchor blends a few documents, however many there are. So each
sweep does work only for what is not zero. The documents come as the three arrays of a CSR matrix.
"""

import numpy as np

from ihmm.kernels import kernel
from narratives.topics.matrices import Array

PASSES = 3  # over one document's code or one anchor's blend, while it is in the cache


@kernel
def sweep_codes(
    starts: Array,
    terms: Array,
    values: Array,
    basis: Array,
    gram: Array,
    sparsity: float,
    codes: Array,
) -> float:
    """Lower |X - C H|^2 + sparsity sum(C) in the codes, and return it less |X|^2.

    `basis` is H', (terms, anchors), `gram` is H H', and `codes` is (documents, anchors).
    """
    rank, total = len(gram), 0.0
    cross, slope = np.empty(rank), np.empty(rank)
    for document in range(len(codes)):
        code = codes[document]
        for k in range(rank):
            cross[k] = -sparsity / 2
        for entry in range(starts[document], starts[document + 1]):
            value, row = values[entry], basis[terms[entry]]
            for k in range(rank):
                cross[k] += value * row[k]
        for k in range(rank):
            slope[k] = cross[k]
        for k in range(rank):
            if code[k] > 0:
                _take(slope, code[k], gram[k])
        for _ in range(PASSES):
            for k in range(rank):
                if (slope[k] > 0 or code[k] > 0) and gram[k, k] > 0:
                    change = max(slope[k] / gram[k, k], -code[k])
                    code[k] += change
                    _take(slope, change, gram[k])
        for k in range(rank):
            total -= code[k] * (cross[k] + slope[k])
    return total


@kernel
def sweep_blend(
    starts: Array, terms: Array, values: Array, candidates: Array, blend: Array, gap: Array
) -> None:
    """Move one anchor towards a target, by `blend`, its weights on the candidate documents.

    `gap` is the target less the anchor, (terms,), and is kept so.
    """
    for done in range(PASSES):
        for place in range(len(candidates)):
            if done and blend[place] == 0:  # Most never enter, and one look at those is enough.
                continue
            first, last = starts[candidates[place]], starts[candidates[place] + 1]
            own, weights, slope, curvature = terms[first:last], values[first:last], 0.0, 0.0
            for entry in range(len(own)):
                slope += weights[entry] * gap[own[entry]]
                curvature += weights[entry] * weights[entry]
            if slope > 0 or blend[place] > 0:
                change = max(slope / curvature, -blend[place])
                blend[place] += change
                for entry in range(len(own)):
                    gap[own[entry]] -= change * weights[entry]


@kernel
def _take(target: Array, factor: float, row: Array) -> None:
    for k in range(len(target)):
        target[k] -= factor * row[k]
