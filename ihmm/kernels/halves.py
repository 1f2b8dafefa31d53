"""Paths through the two halves of a split state, while every other step keeps its state."""

import math

import numpy as np
from numpy.random import Generator

from ihmm.kernels import kernel


@kernel
def weigh_halves(
    sides: np.ndarray,
    likelihoods: np.ndarray,
    linked: np.ndarray,
    within: np.ndarray,
    redraw: bool,
    rng: Generator,
) -> float:
    """The log chance of `sides` in a chain of two states. With `redraw`, draw them first.

    `likelihoods` is (step, 2), and holds the moves from and to other states too. A step is
    `linked` if it follows the one before; the chances of those moves are `within`, as (2, 2).
    """
    beliefs = np.empty((len(sides), 2))
    for i in range(len(sides)):
        first, second = likelihoods[i, 0], likelihoods[i, 1]
        if linked[i]:
            first *= beliefs[i - 1, 0] * within[0, 0] + beliefs[i - 1, 1] * within[1, 0]
            second *= beliefs[i - 1, 0] * within[0, 1] + beliefs[i - 1, 1] * within[1, 1]
        beliefs[i, 0], beliefs[i, 1] = first / (first + second), second / (first + second)
    total = 0.0
    for i in range(len(sides) - 1, -1, -1):
        first, second = beliefs[i, 0], beliefs[i, 1]
        if i + 1 < len(sides) and linked[i + 1]:
            first, second = first * within[0, sides[i + 1]], second * within[1, sides[i + 1]]
        if redraw:
            sides[i] = rng.random() * (first + second) < second
        total += math.log((second if sides[i] else first) / (first + second))
    return total
