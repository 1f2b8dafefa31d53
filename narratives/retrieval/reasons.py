"""Why a case was found: the regions that add most to its score, and the terms that it shares."""

import numpy as np
from scipy import ndimage

from narratives.images.attention import Box
from narratives.retrieval import keypoints, patches
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.query import Looks
from narratives.retrieval.store import SIFT

_CELLS = 16  # of the grid on which keypoints are summed, each way
_OF_THE_PEAK = 0.4


def shared_terms(index: ImageIndex, first: str, second: str) -> list[str]:
    """Of two stored cases, the weightiest first."""
    if (space := index.word_space) is None:
        return []
    return space.shared(space.vectors.loc[first].to_numpy(), second)


def matching_regions(index: ImageIndex, first: str, second: str) -> tuple[Box, Box] | None:
    """Of two stored cases."""
    return regions_against(index, Looks(index.parts(first), index.spots(first)), second)


def regions_against(index: ImageIndex, query: Looks, case: str) -> tuple[Box, Box] | None:
    """In the query and in the case; None if nothing in them is alike.

    The case's region adds most to the score, and the query's is what matches that region.
    """
    stored = Looks(index.parts(case), index.spots(case))
    if index.features == SIFT:
        ours, theirs = keypoints.weighted(*query), keypoints.weighted(*stored)
        found, terms = keypoints.matches(ours, theirs)
        if not terms.any():
            return None
        box = _around_peak(_summed(theirs.places[found], terms))
        return _around_peak(_summed(ours.places, terms * box.at(theirs.places[found]))), box
    added = index.patch_space.contributions(*stored, to=patches.pooled(*query))
    if added.sum() <= 0:
        return None
    region = patches.pooled(stored.parts, box := _around_peak(added))
    return _around_peak(index.patch_space.contributions(*query, to=region)), box


def _summed(places: np.ndarray, terms: np.ndarray) -> np.ndarray:
    sums = np.histogram2d(places[:, 1], places[:, 0], _CELLS, [(0, 1), (0, 1)], weights=terms)[0]
    return ndimage.gaussian_filter(sums, 0.75, mode="constant")


def _around_peak(contributions: np.ndarray) -> Box:
    """The bounds of the connected cells that add nearly as much as the best one."""
    high = contributions >= min(_OF_THE_PEAK * contributions.max(), contributions.max())
    areas = ndimage.label(high)[0]
    down, across = ndimage.find_objects(areas)[areas.flat[contributions.argmax()] - 1]
    rows, columns = contributions.shape
    return Box(across.start / columns, down.start / rows, across.stop / columns, down.stop / rows)
