"""Learn from judged pairs which source the expert goes by, and which directions within it.

A hypothesis says that the chance of "together" falls with the first distance and with one other
view: a source as it is, or reshaped by the judged pairs. Each view gets the posterior mean of its
share. The prior leaves nearly all to the first distance.

Experts correct mistakes, so their pairs make any distance that they saw look bad. A pair is
therefore weighed only against controls that looked just as near when it was judged.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri, softmax

from narratives.grouping.sources import (
    Collection,
    Source,
    all_scores,
    normal_scores,
    pair_distances,
    usual_pairs,
)
from narratives.topics.matrices import Array

CONTROLS = 63
FOLDS = 5
SLIPS = 0.02  # the share of judgements that go against any hypothesis
UNCHANGED = 0.9  # the prior chance that no view adds anything to the first distance
# The slopes of the log odds in the first distance and in the view, and their prior weight.
SLOPES = np.array([(3, 1, 2), (3, 2, 1), (2, 3, 0.5), (0.5, 4, 0.5), (0, 10, 0.5)])
CLASSES = (2, 3, 5, 9)  # how many kinds the expert may have in mind
ENOUGH = 14  # judged pairs, before a view can have its whole share
SHRINK, STRETCH = 2.0, 0.3
MOST_VIEWS, LEAST_SHARE = 6, 0.02


class Judged(NamedTuple):
    """Pairs that the expert judged.

    Attributes:
        pairs: (judged, 1 + CONTROLS, 2): each pair, and then its controls.
        together: Whether each was joined or parted.
        weights: What each counts for: the pairs of one set are not independent.
        actions: The number of each one's action.
    """

    pairs: Array
    together: Array
    weights: Array
    actions: Array

    def only(self, kept: Array) -> "Judged":
        return Judged(*(column[kept] for column in self))


def with_controls(pairs: Array, seen: Array, rng: np.random.Generator) -> Array:
    """Follow each pair with others, of random images and their neighbours of the same rank."""
    found = np.zeros((len(pairs), 1 + CONTROLS, 2), dtype=np.int32)
    for row, (one, other) in zip(found, pairs, strict=True):
        starts = np.append(one, np.resize(rng.permutation(len(seen)), CONTROLS))
        distances = seen[starts]
        distances[np.arange(len(starts)), starts] = np.inf
        rank = int(np.sum(distances[0] < distances[0, other]))
        row[:] = np.column_stack([starts, np.argpartition(distances, rank, axis=1)[:, rank]])
        row[0] = one, other
    return found


def learn_shares(collection: Collection, judged: Judged) -> Array:
    """(sources, 2): the share of each as it is, and reshaped. The first distance has the rest."""
    shares = np.zeros((len(collection.sources), 2))
    if not len(judged.pairs) or not collection.sources:
        return shares
    first = collection.first[judged.pairs[..., 0], judged.pairs[..., 1]]
    evidence = np.zeros((*shares.shape, len(SLOPES), len(CLASSES)))
    for place, source in enumerate(collection.sources):
        views = _pair_scores(source, source.vectors, judged.pairs), _held_out(source, judged)
        evidence[place] = [_evidence(judged, first, view, SLOPES) for view in views]
    alone = _evidence(judged, first, first, np.array([(SLOPES[0, 0], 0)]))
    prior = (1 - UNCHANGED) / shares.size * SLOPES[:, 2] / SLOPES[:, 2].sum()
    logs = np.append(evidence + np.log(prior)[:, None], alone + np.log(UNCHANGED))
    posterior = softmax(logs)[: evidence.size].reshape(evidence.shape).sum(axis=-1)
    shares = posterior @ (SLOPES[:, 1] / SLOPES[:, :2].sum(axis=1))
    # Among so many views, one often suits a few pairs by chance, or all the pairs of a set.
    shares *= min(1, np.sqrt(np.bincount(judged.actions, judged.weights)).sum() / ENOUGH)
    least = max(LEAST_SHARE, np.sort(shares, axis=None)[-MOST_VIEWS:][0])
    kept = np.where(shares >= least, shares, 0)
    return kept / (1 - shares.sum() + kept.sum())


def learned_distances(collection: Collection, judged: Judged, shares: Array) -> Array:
    """(images, images), on about the scale of normal scores."""
    distances = np.float32(1 - shares.sum()) * collection.first
    for place, is_reshaped in np.argwhere(shares):
        source = collection.sources[place]
        vectors = reshaped(source, judged) if is_reshaped else source.vectors
        distances += np.float32(shares[place, is_reshaped]) * all_scores(vectors, source.present)
    if shares.any():
        usual = usual_pairs(np.ones(len(distances), dtype=bool))
        distances /= max(distances[usual[:, 0], usual[:, 1]].std(), 0.1)
    return distances


def reshaped(source: Source, judged: Judged) -> Array:
    """Shrink the directions in which joined images differ; then stretch those of parted ones."""
    vectors, identity = source.vectors, np.eye(source.vectors.shape[1])
    known = source.present[judged.pairs[:, 0]].all(axis=1)
    for together, strength, power in (True, SHRINK, -0.5), (False, STRETCH, 0.5):
        chosen = known & (judged.together == together)
        gaps = vectors[judged.pairs[chosen, 0, 0]] - vectors[judged.pairs[chosen, 0, 1]]
        if not gaps.any():
            continue
        scatter = (gaps.T * judged.weights[chosen]) @ gaps / np.mean(np.sum(gaps**2, axis=1))
        sizes, axes = np.linalg.eigh(identity + strength * scatter)
        vectors = vectors @ (axes * sizes**power).astype(np.float32)
    return vectors / vectors[source.present].std() / np.float32(np.sqrt(len(identity)))


def _pair_scores(source: Source, vectors: Array, pairs: Array) -> Array:
    usual = pair_distances(vectors, usual_pairs(source.present))
    return normal_scores(pair_distances(vectors, pairs), usual) * source.present[pairs].all(axis=-1)


def _held_out(source: Source, judged: Judged) -> Array:
    """Each pair's scores in the source as reshaped by other actions than its own."""
    scores = np.zeros(judged.pairs.shape[:2], dtype=np.float32)
    folds = np.unique(judged.actions, return_inverse=True)[1] % FOLDS
    for fold in np.unique(folds):
        vectors = reshaped(source, judged.only(folds != fold))
        scores[folds == fold] = _pair_scores(source, vectors, judged.pairs[folds == fold])
    return scores


def _evidence(judged: Judged, first: Array, view: Array, slopes: Array) -> Array:
    """(slopes, classes): the log likelihood that the pairs were judged, not their controls."""
    signs = np.where(judged.together, 1, -1).astype(np.float32)[:, None]
    found = []
    for (on_first, on_view), classes in product(slopes[:, :2].tolist(), CLASSES):
        # With this offset about one pair in `classes` belongs together.
        offset = float(ndtri(1 / classes) * np.sqrt(on_first**2 + on_view**2 + 3))
        chances = SLIPS + expit(signs * (offset - on_first * first - on_view * view))
        found.append(judged.weights @ np.log(chances[:, 0] / chances.mean(axis=1)))
    return np.reshape(found, (len(slopes), len(CLASSES)))
