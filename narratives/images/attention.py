"""How much each place of an image counts. Places are (x, y), in fractions of its sides."""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtr

KERNEL = (2.0, 3.0)  # a fixation's standard deviations across and down, in degrees


class Box(NamedTuple):
    """A rectangle, in which all places count alike and outside which none does."""

    left: float
    top: float
    right: float
    bottom: float

    def at(self, places: np.ndarray) -> np.ndarray:
        """The density at (place, 2). Its mean over the image is 1."""
        inside = ((places >= self[:2]) & (places <= self[2:])).all(axis=1)
        return np.where(inside, 1 / ((self.right - self.left) * (self.bottom - self.top)), 0.0)

    def over(self, rows: int, columns: int) -> np.ndarray:
        """Each cell's share, as (rows, columns)."""
        down = np.diff(np.linspace(0, 1, rows + 1).clip(self.top, self.bottom))
        across = np.diff(np.linspace(0, 1, columns + 1).clip(self.left, self.right))
        return np.outer(down / down.sum(), across / across.sum())


class Spots(NamedTuple):
    """S(f) = sum_i weight_i N(f; centre_i, spread_i^2), normalised over the image."""

    centres: np.ndarray  # (spot, 2)
    spreads: np.ndarray  # (spot, 2)
    weights: np.ndarray  # (spot,)

    def at(self, places: np.ndarray) -> np.ndarray:
        """The density at (place, 2). Its mean over the image is 1."""
        squares = (((places[:, None] - self.centres) / self.spreads) ** 2).sum(axis=2)
        heights = self.weights / (2 * np.pi * self.spreads.prod(axis=1))
        return np.exp(-squares / 2) @ heights / self._masses(1, 1).item()

    def over(self, rows: int, columns: int) -> np.ndarray:
        """Each cell's share, as (rows, columns)."""
        masses = self._masses(rows, columns)
        return masses / masses.sum()

    def _masses(self, rows: int, columns: int) -> np.ndarray:
        across, down = (
            np.diff(ndtr((np.linspace(0, 1, cells + 1)[:, None] - centres) / spreads), axis=0)
            for cells, centres, spreads in zip(
                (columns, rows), self.centres.T, self.spreads.T, strict=True
            )
        )
        return (down * self.weights) @ across.T


Attention: TypeAlias = Box | Spots

WHOLE = Box(0.0, 0.0, 1.0, 1.0)
# Where nobody's gaze is known: a photographer puts what matters in the middle.
MIDDLE = Spots(np.full((1, 2), 0.5), np.full((1, 2), 0.15), np.ones(1))
