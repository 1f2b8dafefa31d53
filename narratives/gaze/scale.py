"""The size of a degree of visual angle in an image, where nothing tells it."""

import numpy as np
from numpy.typing import ArrayLike

DIAGONAL = 40  # degrees: an image that fills most of a desktop screen
ASSUMPTION = f"as if an image's diagonal spanned {DIAGONAL} degrees"


def assumed_pixels_per_degree(width: ArrayLike, height: ArrayLike) -> np.ndarray:
    return np.asarray(np.hypot(width, height) / DIAGONAL)
