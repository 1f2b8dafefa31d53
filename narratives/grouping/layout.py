"""The map: t-SNE that pays for every move, and then a cell of a grid for each thumbnail."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment, minimize
from scipy.spatial.distance import cdist
from sklearn.utils.extmath import randomized_svd

from narratives.grouping.sources import nearest
from narratives.topics.matrices import Array, Matrix

NEIGHBOURS = 30
GRAVITY = 0.15  # holds clusters that share no neighbour within the frame
FRICTION = 0.04  # the force that an image withstands without moving
STAY = 1.5  # what leaving its cell costs an image, in squared cells
FRESH_GAIN = 0.15  # in divergence, before a map is drawn anew
CELLS_AN_IMAGE, ASPECT = 2.0, 1.4


class Layout(NamedTuple):
    """Each image's point in the plane, and its (column, row) in the grid."""

    points: Array
    cells: Array


def grid_size(n_images: int) -> tuple[int, int]:
    """Columns and rows."""
    rows = int(np.ceil(np.sqrt(CELLS_AN_IMAGE * n_images / ASPECT)))
    return int(np.ceil(ASPECT * rows)), rows


def lay_out(distances: Array, before: Layout | None = None) -> Layout:
    """The map for these distances that is nearest to the one before."""
    affinities = _affinities(distances)
    if before is None:
        points = _afresh(affinities)
        return Layout(points, _cells(points, None))
    points, divergence = _descend(affinities, before.points, 30, friction=FRICTION)
    if _torn(affinities, points):
        fresh = _afresh(affinities)
        if _cost(fresh.ravel(), affinities, 1, fresh, 0)[0] < divergence - FRESH_GAIN * len(fresh):
            points = fresh @ orthogonal_procrustes(fresh, before.points)[0]
    return Layout(points, _cells(points, before.cells))


def _affinities(distances: Array) -> Matrix:
    """Symmetric weights that fall with a neighbour's rank, and sum to 1 an image on average."""
    near = nearest(distances, min(NEIGHBOURS, max(2, len(distances) // 4)))
    weights = np.exp(-3 * np.arange(near.shape[1]) / near.shape[1]) * np.ones((len(near), 1))
    weights[np.take_along_axis(distances, near, axis=1) < -6] *= 5  # The expert joined these.
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.repeat(np.arange(len(near)), near.shape[1])
    one_way = sparse.csr_array((weights.ravel(), (starts, near.ravel())), distances.shape)
    return sparse.coo_array((one_way + one_way.T) / 2)


def _afresh(affinities: Matrix) -> Array:
    """Start from the graph's smoothest directions, with attraction exaggerated at first."""
    graph = affinities.tocsr()
    axes = randomized_svd(graph, min(8, graph.shape[0]), random_state=0)[0]
    axes -= axes.mean(axis=0)
    for _ in range(20):
        axes = (axes + graph @ axes / graph.sum(axis=1)[:, None]) / 2
    start = randomized_svd(axes - axes.mean(axis=0), 2, random_state=0)[0]
    start = start / start.std() + np.random.default_rng(0).normal(0, 0.01, start.shape)
    return _descend(affinities, _descend(affinities, start, 20, exaggeration=3)[0], 70)[0]


def _torn(affinities: Matrix, points: Array) -> bool:
    """Whether many neighbours lie far apart, as when the expert goes by something new."""
    gaps = np.linalg.norm(points[affinities.row] - points[affinities.col], axis=1)
    return bool(np.average(gaps > points.std(), weights=affinities.data) > 0.04)


def _descend(
    affinities: Matrix, start: Array, iterations: int, exaggeration: float = 1, friction: float = 0
) -> tuple[Array, float]:
    """The points, and their cost without that of having moved."""
    given = (affinities, exaggeration, start)
    limits = {"maxiter": iterations, "maxfun": 2 * iterations}
    found = minimize(
        _cost, start.ravel(), (*given, friction), "L-BFGS-B", jac=True, options=limits
    ).x
    return found.reshape(-1, 2), _cost(found, *given, 0)[0]


def _cost(
    flat: Array, affinities: Matrix, exaggeration: float, start: Array, friction: float
) -> tuple[float, Array]:
    """n KL(P || Q) less a constant, plus gravity and friction; and its gradient."""
    points, n = flat.reshape(-1, 2), len(start)
    gaps = points[affinities.row] - points[affinities.col]
    spans = 1 + np.einsum("ij,ij->i", gaps, gaps)
    pulls = gaps * (exaggeration * affinities.data / spans)[:, None]
    attraction = np.column_stack([np.bincount(affinities.row, pull, n) for pull in pulls.T])
    total, repulsion = _repulsion(points)
    # The cost of a move grows with its length and not its square, so most images stay put.
    moves = points - start
    lengths = np.sqrt(np.sum(moves**2, axis=1, keepdims=True) + 0.05**2)
    gravity = GRAVITY / n * np.array([1, ASPECT**2]) * points
    cost = exaggeration * affinities.data @ np.log(spans) + n * np.log(total)
    cost += np.sum(gravity * points) + friction * lengths.sum()
    gradient = 4 * (attraction - n * repulsion / total) + 2 * gravity + friction * moves / lengths
    return float(cost), gradient.ravel()


def _repulsion(points: Array) -> tuple[float, Array]:
    """The sum of w = 1 / (1 + d^2) over all pairs, and each point's sum of w^2 (y_i - y_j)."""
    squares, ones = np.sum(points**2, axis=1), np.ones(len(points))
    left = np.column_stack([-2 * points, 1 + squares, ones]).astype(np.float32)
    right = np.column_stack([points, ones, squares]).astype(np.float32)
    total, sums = -float(len(points)), np.zeros(right.shape)
    for start in range(0, len(points), 64):  # A block stays in the processor's cache.
        weights = left[start : start + 64] @ right.T
        np.reciprocal(weights, out=weights)
        total += float(np.sum(weights @ right[:, 2], dtype=float))
        sums[start : start + 64] = np.square(weights, out=weights) @ right
    return total, sums[:, 2:3] * points - sums[:, :2]


def _cells(points: Array, before: Array | None) -> Array:
    """The free cells that are nearest overall, so that no thumbnail hides another."""
    size = np.array(grid_size(len(points)))
    grid = np.argwhere(np.ones(size, dtype=bool))
    wanted = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-9) * size / 3.8
    costs = cdist(wanted + (size - 1) / 2, grid, "sqeuclidean")
    if before is not None:
        costs[np.arange(len(points)), before @ [size[1], 1]] -= STAY
    return grid[linear_sum_assignment(costs)[1]]
