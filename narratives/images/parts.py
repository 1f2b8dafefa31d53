"""An image as descriptors of its parts: keypoints, or the patches of a grid."""

from typing import NamedTuple

import numpy as np


class Parts(NamedTuple):
    """A descriptor is kept as bytes and a factor, in a quarter of the space of floats.

    Attributes:
        codes: (part, dimension).
        scales: (part,).
        layout: For keypoints their places, as (part, 2) in fractions of the width and height. For
            patches, which come row by row, the numbers of rows and of columns.
    """

    codes: np.ndarray
    scales: np.ndarray
    layout: np.ndarray

    @property
    def vectors(self) -> np.ndarray:
        return self.codes * self.scales[:, None].astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    """At length 1 along the last axis. A zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
