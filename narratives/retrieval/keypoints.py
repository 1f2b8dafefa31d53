"""Likeness by SIFT, as published: sum_n S_query(n) S_stored(n') / D, with n' the nearest to n."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from narratives.images.attention import WHOLE, Attention
from narratives.images.parts import Parts
from narratives.images.sift import nearest

WORDS = 128
_LEAST_DISTANCE = 0.01  # Without it, an image would match its copy infinitely well.
_SAMPLE = 20_000  # descriptors from which the visual words are found


class Weighted(NamedTuple):
    """The keypoints of an image, each with its S."""

    vectors: np.ndarray
    places: np.ndarray
    weights: np.ndarray


def weighted(parts: Parts, attention: Attention | None) -> Weighted:
    return Weighted(parts.vectors, parts.layout, (attention or WHOLE).at(parts.layout))


def matches(query: Weighted, stored: Weighted) -> tuple[np.ndarray, np.ndarray]:
    """For each keypoint of the query, its match and its term of the score."""
    if not len(stored.vectors):
        return np.zeros(0, int), np.zeros(0)
    found, distances = nearest(query.vectors, stored.vectors)
    return found, query.weights * stored.weights[found] / (distances + _LEAST_DISTANCE)


def bags_of_words(images: Sequence[Callable[[], Weighted]]) -> np.ndarray:
    """As (image, word): the root of each visual word's share of the weight of the keypoints.

    An image is a function that reads it, so that they need not all be in memory.
    """
    from sklearn.cluster import MiniBatchKMeans

    each = max(1, _SAMPLE // len(images))
    every = (read().vectors for read in images)
    sample = np.concatenate([vectors[:: len(vectors) // each + 1].copy() for vectors in every])
    bags = np.zeros((len(images), WORDS), np.float32)
    if not len(sample):
        return bags
    count = min(WORDS, len(np.unique(sample, axis=0)))
    words = MiniBatchKMeans(count, random_state=0, max_iter=10).fit(sample)
    for bag, read in zip(bags, images, strict=True):
        if (image := read()).weights.any():
            weights = np.bincount(words.predict(image.vectors), image.weights, WORDS)
            bag[:] = np.sqrt(weights / weights.sum())
    return bags
