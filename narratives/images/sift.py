"""SIFT keypoints, and their nearest matches in another image."""

import numpy as np
from PIL import Image

from narratives.images.parts import Parts

LONGEST = 400  # pixels; a photograph then has about a thousand keypoints
_SHORTEST = 12  # Below this there is no room for one octave.


def keypoints(image: Image.Image) -> Parts:
    """With descriptors of length 1. An image without contrast has none."""
    from skimage.feature import SIFT

    none = Parts(np.zeros((0, 128), np.uint8), np.zeros(0, np.float32), np.zeros((0, 2)))
    grey = image.convert("L")
    grey.thumbnail((LONGEST, LONGEST), Image.Resampling.LANCZOS)
    if min(grey.size) < _SHORTEST:
        return none
    sift = SIFT()
    try:
        sift.detect_and_extract(np.asarray(grey, np.float32) / 255)
    except RuntimeError:  # how it says that it found nothing
        return none
    lengths = np.linalg.norm(sift.descriptors.astype(np.float32), axis=1)
    places = (sift.positions[:, ::-1] + 0.5) / grey.size
    return Parts(sift.descriptors, 1 / np.maximum(lengths, 1), places.clip(0, 1).astype(np.float32))


def nearest(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each unit descriptor of `first`, the nearest of `second` and the distance to it."""
    cosines = first @ second.T
    matches = cosines.argmax(axis=1)
    return matches, np.linalg.norm(first - second[matches], axis=1)
