"""Hundreds of a graph's leading eigenvectors, by subspace iteration with a Chebyshev filter.

ARPACK factorises the Laplacian, which fills in, and then works on one vector at a time. This needs
only products of the sparse graph with a block of vectors.
"""

import numpy as np
from scipy import linalg, sparse

from narratives.topics.matrices import Array, Matrix

SPARE = 0.2  # further vectors, as a share of those wanted; they widen the gap that sets the pace
TOLERANCE = 1e-3  # of |A v - value v|, where the eigenvalues lie between -1 and 1
MOST_ROUNDS, HIGHEST_DEGREE = 30, 40
GROWTH = 1e4  # of one vector against another in a round, which single precision can still undo
STRIP = 64  # vectors that are filtered together, and stay in the processor's cache


def leading_eigenvectors(graph: Matrix, count: int, rng: np.random.Generator) -> Array:
    """Those of A = D^-1/2 graph D^-1/2, as (nodes, count). Every node needs an edge."""
    scale = sparse.diags_array(np.asarray(graph.sum(axis=1)).ravel() ** -0.5)
    A = sparse.csr_array(scale @ graph @ scale, dtype=np.float32)
    width = min(A.shape[0], round(count * (1 + SPARE)))
    block, edge = rng.standard_normal((A.shape[0], width), np.float32), 0.0
    for _ in range(MOST_ROUNDS):
        block = linalg.qr(_filtered(A, block, edge), mode="economic", check_finite=False)[0]
        values, rotation = np.linalg.eigh(block.T @ (A @ block))
        block, edge = block @ rotation, float(np.clip(values[0], -0.9, 0.99))
        wanted = np.ascontiguousarray(block[:, -count:])
        if np.linalg.norm(A @ wanted - wanted * values[-count:], axis=0).max() < TOLERANCE:
            break
    return wanted


def _filtered(A: Matrix, block: Array, edge: float) -> Array:
    """p(A) block, for a Chebyshev polynomial that is small from -1 to `edge`, and steep above."""
    centre, radius = (edge - 1) / 2, (edge + 1) / 2
    degree = min(int(np.arccosh(GROWTH) / np.arccosh((1 - centre) / radius)), HIGHEST_DEGREE)
    twice = (2 / radius * (A - centre * sparse.eye_array(A.shape[0]))).astype(np.float32)
    strips = []
    for start in range(0, block.shape[1], STRIP):
        before = np.ascontiguousarray(block[:, start : start + STRIP])
        now = twice @ before / 2
        for _ in range(degree - 1):
            before, now = now, twice @ now - before
        strips.append(now)
    return np.hstack(strips)
