"""Likeness by a pretrained model: the cosine of two images' patches, pooled by attention."""

from functools import cached_property

import numpy as np

from narratives.images.attention import MIDDLE, Attention
from narratives.images.parts import Parts, unit

NEIGHBOURS = 5
_SAME_IMAGE = 0.999  # A copy is no neighbour: it would count the image twice.
_BLOCK = 1000  # rows of a matrix of cosines that are held at once


def pooled(parts: Parts, attention: Attention | None) -> np.ndarray:
    """The weighted mean of the patches, at length 1."""
    return unit(_shares(parts, attention) @ parts.vectors).astype(np.float32)


class PatchSpace:
    """The pooled vectors of a collection, as (case, dimension), and how others compare."""

    def __init__(self, vectors: np.ndarray) -> None:
        # What all the images share, such as skin, tells none apart. The 1 keeps a collection of
        # one or two from being its own mean.
        self.centre = vectors.sum(axis=0) / (len(vectors) + 1)
        self.centred = unit(vectors - self.centre)

    def scores(self, vector: np.ndarray) -> np.ndarray:
        """For each case, the mean of cosines with a pooled vector: alone and with neighbours."""
        query = unit(vector - self.centre)
        return (self.centred @ query + self._stored @ self._with_neighbours(query[None])[0]) / 2

    def contributions(
        self, parts: Parts, attention: Attention | None, to: np.ndarray
    ) -> np.ndarray:
        """What each patch adds to its image's cosine with the pooled vector `to`: (row, column)."""
        shares, vectors = _shares(parts, attention), parts.vectors
        centred = vectors / np.linalg.norm(shares @ vectors) - self.centre
        return (shares * (centred @ (to - self.centre))).reshape(parts.layout)

    @cached_property
    def _stored(self) -> np.ndarray:
        blocks = np.split(self.centred, range(_BLOCK, len(self.centred), _BLOCK))
        return np.concatenate([self._with_neighbours(block) for block in blocks])

    def _with_neighbours(self, vectors: np.ndarray) -> np.ndarray:
        """Add to each its nearest cases, by their cosines: what is peculiar to one averages out."""
        cosines = vectors @ self.centred.T
        cosines[(cosines > _SAME_IMAGE) | (cosines < 0)] = 0
        nearest = np.argsort(-cosines, axis=1)[:, :NEIGHBOURS]
        weights = np.take_along_axis(cosines, nearest, axis=1)
        return unit(vectors + np.einsum("vn,vnd->vd", weights, self.centred[nearest]))


def _shares(parts: Parts, attention: Attention | None) -> np.ndarray:
    return (attention or MIDDLE).over(*parts.layout).ravel()
