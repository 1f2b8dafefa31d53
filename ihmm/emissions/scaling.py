"""The Gaussian prior that the data suggest, for whatever the user left open.

A prior as wide as all the data would blur states that lie far apart. So the scale comes from the
spread within clusters, found quickly and without chance; where none stand out, there is one.
"""

from dataclasses import replace

import numpy as np

from ihmm import limits
from ihmm.emissions.gaussian import Gaussian
from ihmm.errors import ParameterError

MOST_POINTS = 5000  # that are clustered
MOST_CLUSTERS = 24
LLOYD_ROUNDS = 4
FINEST = 1e-4  # of a column's range: the least spread, for points that repeat exactly
NARROWING = 2.0  # A cluster may hide several states, so a state has this much less volume.


def complete(family: Gaussian, points: np.ndarray) -> tuple[Gaussian, np.ndarray]:
    """The family with every argument set, and the columns that it is for.

    Without a given scale, a constant column is left out. It says nothing of the states, yet its
    density would grow with a state's size, and so merge them.
    """
    if not len(points):
        raise ParameterError("sequences", "holds no vectors at all; at least one step must be one.")
    n_columns, is_full = points.shape[1], family.covariance == "full"
    limits.check_columns(n_columns, is_full)
    for name in ("mean", "scale"):
        if (shape := np.shape(getattr(family, name))) and shape[0] != n_columns:
            raise ParameterError(
                name, f"is for {shape[0]} columns, but the steps have {n_columns}."
            )
    varies = np.ptp(points, axis=0) > np.maximum(1e-15 * np.abs(points).max(axis=0), 1e-100)
    columns = np.flatnonzero(varies | (family.scale is not None))
    if not len(columns):
        problem = "holds the same vector at every step, so it has no spread. Give Gaussian a scale."
        raise ParameterError("sequences", problem)
    points = _tamed(points[:, columns])
    d = len(columns) if is_full else 1
    dof = d + max(d, 2.0) if family.dof is None else family.dof
    if dof <= d - 1:
        raise ParameterError("dof", f"must be above {d - 1} for {d} columns, not {dof:g}.")

    centre = points[0] + (points - points[0]).mean(axis=0)
    points = points - centre
    narrowing = NARROWING ** (-2 / len(columns))
    if family.scale is None:
        scale = dof * narrowing * _within(points, is_full)
    else:
        scale = np.array(family.scale)
        diagonal = np.diag(scale) if scale.ndim == 2 else np.broadcast_to(scale, n_columns)
        scale = (scale if scale.ndim == 2 else np.diag(diagonal)) if is_full else diagonal
    mean = centre if family.mean is None else np.broadcast_to(family.mean, n_columns)[columns]
    mean_weight = family.mean_weight
    if mean_weight is None:  # The states' means are expected to spread as widely as the data.
        gaps = points + (centre - mean)
        units = np.linalg.solve(np.linalg.cholesky(scale), gaps.T) if is_full else gaps / scale**0.5
        mean_weight = max(narrowing / max(dof * np.mean(units**2), 1.0), 1e-12)
    return replace(family, mean=mean, mean_weight=mean_weight, dof=dof, scale=scale), columns


def _tamed(points: np.ndarray) -> np.ndarray:
    """With wild values drawn in, so that one of them cannot set the scale for all."""
    low, high = np.quantile(points, [0.05, 0.95], axis=0, method="nearest")
    reach = np.where(high > low, 10 * (high - low), np.inf)
    return np.clip(points, low - reach, high + reach)


def _within(centred: np.ndarray, is_full: bool) -> np.ndarray:
    """The covariance within clusters, as a matrix or as its diagonal."""
    spreads = centred.std(axis=0)
    points = centred / spreads
    if is_full:
        _check_independent(points)
    floor = (FINEST * np.ptp(points, axis=0)) ** 2
    if len(points) > MOST_POINTS:  # Golden-ratio strides cannot fall in step with periodic data.
        points = points[(np.arange(MOST_POINTS) * 0.6180339887 % 1 * len(points)).astype(int)]
    n, n_columns = points.shape
    labels, best, best_cost = np.zeros(n, int), floor, np.inf
    for _ in range(min(max(n // (5 + n_columns * is_full), 1), MOST_CLUSTERS)):
        sizes = np.bincount(labels)
        gaps = points - _centres(points, labels)[labels]
        if is_full:
            within = gaps.T @ gaps / n + np.diag(floor)
            log_det = np.linalg.slogdet(within)[1]
        else:
            within = np.mean(gaps**2, axis=0) + floor
            log_det = np.log(within).sum()
        # The length of a code for the gaps, the labels and the centres.
        cost = n * log_det / 2 - sizes @ np.log(sizes / n) + len(sizes) * n_columns * np.log(n) / 2
        if cost < best_cost:
            best, best_cost = within, cost
        labels = _one_more(points, gaps, labels)
    return best * (np.outer(spreads, spreads) if is_full else spreads**2)


def _check_independent(points: np.ndarray) -> None:
    n, n_columns = points.shape
    if n <= n_columns or np.linalg.eigvalsh(points.T @ points / n)[0] < 1e-12:
        cause = "a column that follows from the others"
        if n <= n_columns:
            cause = f"only {n} vectors for {n_columns} columns"
        raise ParameterError(
            "sequences",
            f"holds {cause}, so a full covariance cannot be scaled from it. Use fewer columns, or "
            "Gaussian(covariance='diag'), or give a scale.",
        )


def _centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = labels == np.arange(labels.max() + 1)[:, None]
    return members @ points / members.sum(axis=1, keepdims=True)


def _one_more(points: np.ndarray, gaps: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Cut the widest cluster across its longest axis, and let k-means settle a little."""
    squares = (gaps**2).sum(axis=1)
    is_widest = labels == np.bincount(labels, squares).argmax()
    axis = longest_axis(gaps[is_widest], gaps[np.argmax(squares * is_widest)])
    labels = np.where(is_widest & (gaps @ axis > 0), labels.max() + 1, labels)
    for _ in range(LLOYD_ROUNDS):
        labels = nearest(points, _centres(points, np.unique(labels, return_inverse=True)[1]))
    return np.unique(labels, return_inverse=True)[1]


def longest_axis(gaps: np.ndarray, axis: np.ndarray, n_rounds: int = 8) -> np.ndarray:
    """Turn `axis` towards the direction in which centred points spread most."""
    for _ in range(n_rounds):
        axis = gaps.T @ (gaps @ axis)
        axis /= np.abs(axis).max() or 1.0
    return axis


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each point's closest centre."""
    return np.argmax(points @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)
