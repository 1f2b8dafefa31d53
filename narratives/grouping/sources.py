"""The ways in which two images can be alike, and one scale for all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr
from sklearn.utils.extmath import randomized_svd

from narratives.topics.matrices import Array, Matrix

DIRECTIONS = 48
_SCORES = np.linspace(-2.75, 2.75, 23)
_BEYOND = 4.5


@dataclass(frozen=True)
class Source:
    """`vectors` is (images, directions). The rows of images that are not `present` mean nothing."""

    name: str
    heading: str
    vectors: Array
    present: Array


@dataclass(frozen=True)
class Collection:
    """All that the grouping knows of the images.

    Attributes:
        first: (images, images), the distances by which `search` ranks, as normal scores.
        terms: (images, vocabulary), sparse; None without narratives.
    """

    cases: list[str]
    first: Array
    sources: list[Source]
    terms: Matrix
    vocabulary: list[str]

    @cached_property
    def places(self) -> dict[str, int]:
        return {case: place for place, case in enumerate(self.cases)}


def make_source(name: str, heading: str, table: Array, present: Array) -> Source | None:
    """The table's leading principal components; None if it cannot tell three images apart."""
    rows = np.asarray(table[present], dtype=np.float64)
    if len(rows) < 3 or np.ptp(rows, axis=0).max(initial=0) < 1e-6:
        return None
    rows = rows - rows.mean(axis=0)
    if rows.shape[1] > DIRECTIONS:
        rows = rows @ randomized_svd(rows, min(DIRECTIONS, len(rows)), random_state=0)[2].T
    vectors = np.zeros((len(table), rows.shape[1]), dtype=np.float32)
    vectors[present] = rows / np.sqrt(np.mean(np.sum(rows**2, axis=1)))
    return Source(name, heading, vectors, present)


def usual_pairs(present: Array, count: int = 2000) -> Array:
    """Pairs of different images that stand for all pairs, (count, 2); always the same ones."""
    rng, rows = np.random.default_rng(0), np.flatnonzero(present)
    first = rng.integers(len(rows), size=count)
    return rows[np.column_stack([first, (first + rng.integers(1, len(rows), count)) % len(rows)])]


def normal_scores(distances: Array, usual: Array) -> Array:
    """Distances in their order, but standard normal over the `usual` ones: -2 is very alike."""
    knots = np.sort(usual)[(ndtr(_SCORES) * len(usual)).astype(int)]
    # Equal distances, as between images without a term in common, share their middle score.
    knots, same = np.unique(np.round(knots, 5), return_inverse=True)
    scores = np.bincount(same, _SCORES) / np.bincount(same)
    if knots[0] > 0:
        knots, scores = np.append(0, knots), np.append(-_BEYOND, scores)
    knots, scores = np.append(knots, 2 * knots[-1] + 1), np.append(scores, _BEYOND)
    return np.interp(distances, knots, scores).astype(np.float32)


def pair_distances(vectors: Array, pairs: Array) -> Array:
    """The squared distance of each pair in (..., 2)."""
    gaps = vectors[pairs[..., 0]] - vectors[pairs[..., 1]]
    return np.einsum("...d,...d->...", gaps, gaps)


def all_scores(vectors: Array, present: Array) -> Array:
    """The normal scores of all pairs. An image that is absent is at the middle score from all."""
    squares = vectors @ vectors.T
    lengths = squares.diagonal().copy()
    squares *= -2
    squares += lengths[:, None] + lengths
    scores = normal_scores(squares, pair_distances(vectors, usual_pairs(present)))
    scores[~present] = scores[:, ~present] = 0
    return scores


def nearest(distances: Array, count: int) -> Array:
    """Each image's nearest others, (images, count), nearest first."""
    others = distances.copy()
    np.fill_diagonal(others, np.inf)
    count = min(count, len(others) - 1)
    found = np.sort(np.argpartition(others, count - 1, axis=1)[:, :count], axis=1)
    order = np.argsort(np.take_along_axis(others, found, axis=1), axis=1, kind="stable")
    return np.take_along_axis(found, order, axis=1)
