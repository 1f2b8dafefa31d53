"""The stopping rule that the iterative solvers share."""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

from narratives.messages.progress import inner_bar
from narratives.topics.errors import CutShortWarning


class Stopping(NamedTuple):
    """Stop once an iteration gains less than `tol` times the first iteration's objective."""

    max_iter: int
    tol: float

    def run(self, step: Callable[[], float]) -> list[float]:
        """Repeat a step that returns the objective, and list what it returned."""
        losses = [step()]
        with inner_bar(None, "Fitting", "iterations") as bar:
            while len(losses) < self.max_iter and not self.is_met(losses):
                losses.append(step())
                bar.update()
        return losses

    def is_met(self, losses: Sequence[float]) -> bool:
        """Small gains that are still growing mean a start near a saddle, not convergence."""
        if self.tol == 0 or len(losses) < 3:
            return False
        before, gain = losses[-3] - losses[-2], losses[-2] - losses[-1]
        return gain <= self.tol * abs(losses[0]) and gain <= max(before, 0)

    def warn_if_cut_short(self, losses: Sequence[float]) -> None:
        """With `tol=0` the number of iterations is the caller's choice, and nothing is said."""
        if self.tol > 0 and len(losses) >= self.max_iter and not self.is_met(losses):
            warnings.warn(CutShortWarning(self.max_iter), stacklevel=3)
