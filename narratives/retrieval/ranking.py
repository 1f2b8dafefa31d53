"""Score each case of an index against a query, and put them in order. No label is seen here."""

import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from narratives.retrieval import keypoints, patches
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.query import Looks, Query
from narratives.retrieval.store import SIFT

_KEPT_IMAGES = 2000  # whose keypoints stay in memory: about a gigabyte


class Ranking(NamedTuple):
    """`order` has the places of cases, best first. The scores are by place, and NaN if unknown."""

    order: np.ndarray
    score: np.ndarray
    looks: np.ndarray | None
    words: np.ndarray | None


def ranker(index: ImageIndex) -> Callable[[Query], Ranking]:
    """A function that ranks the index for any number of queries."""
    cases = np.array(index.cases)
    # Names often begin with their class, so ties must not be broken by the alphabet.
    lots = np.argsort([hashlib.sha256(case.encode()).hexdigest() for case in index.cases])
    read = (cache if len(cases) <= _KEPT_IMAGES else lru_cache(0))(index.keypoints)

    def by_looks(looks: Looks) -> np.ndarray:
        if index.features != SIFT:
            return index.patch_space.scores(patches.pooled(*looks)).astype(float)
        query = keypoints.weighted(*looks)
        return np.array([keypoints.matches(query, read(case))[1].sum() for case in index.cases])

    def rank(query: Query) -> Ranking:
        looks = None if query.looks is None else by_looks(query.looks)
        space = index.word_space
        words = None if query.words is None or space is None else space.scores(query.words)
        others = cases != query.case if query.case else np.ones(len(cases), bool)
        if looks is not None and words is not None:
            # A copy scores a hundred times more by SIFT, and would flatten all other differences.
            even = np.log1p(looks) if index.features == SIFT else looks
            score = (standardised(even, others) + standardised(words, others)) / 2
        else:
            score = next(one for one in (looks, words) if one is not None)
        candidates = lots[(others & ~np.isnan(score))[lots]]
        order = candidates[np.argsort(-score[candidates], kind="stable")]
        return Ranking(order, score, looks, words)

    return rank


def standardised(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """In standard deviations from the mean of the cases `among`. An unknown score is average."""
    known = scores[among & ~np.isnan(scores)]
    if not len(known) or known.std() < 1e-6:
        return np.zeros(len(scores))
    return np.nan_to_num((scores - known.mean()) / known.std())
