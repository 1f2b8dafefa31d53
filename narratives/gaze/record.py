"""A study's gaze, whatever it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

COLUMNS = ("id", "observer", "case", "order", "x", "y", "start", "end", "duration", "pupil")
UNNAMED = "image"  # the case of trials whose file names none


@dataclass(frozen=True)
class Gaze:
    """Fixations in the image's pixels and in seconds, with their trials.

    Attributes:
        fixations: `id, observer, case, order, x, y, start, end, duration, pupil`. A trial's rows
            are together, and `order` counts them from 1. x and y run from the image's top left,
            and may lie outside it. What the file does not tell is NaN.
        trials: By `id`: `observer`, `case`, and then the labels. Each has a fixation.
        quality: A row for each trial, those without a fixation too.
        image_sizes: The width and height of each case's image, where they are known.
        pixels_per_degree: In the image's pixels; None if it is unknown.
        named_cases: Whether the input says which image was looked at.
    """

    fixations: pd.DataFrame
    trials: pd.DataFrame
    quality: pd.DataFrame
    image_sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    pixels_per_degree: float | None = None
    named_cases: bool = True

    @property
    def has_times(self) -> bool:
        """Whether it is known when every fixation began."""
        return bool(self.fixations["start"].notna().all())

    @property
    def has_durations(self) -> bool:
        """Whether it is known how long every fixation lasted."""
        return bool(self.fixations["duration"].notna().all())

    @property
    def has_pupil(self) -> bool:
        """Whether any fixation has a pupil size."""
        return bool(self.fixations["pupil"].notna().any())

    @property
    def labels(self) -> list[str]:
        """The columns of `trials` by which trials may be compared."""
        return [name for name in self.trials if name not in ("observer", "case", "trial")]

    @property
    def table(self) -> pd.DataFrame:
        """The fixations with their trials' labels, as a table that can be read again."""
        table, labels = self.fixations.copy(), self.trials.drop(columns=["observer", "case"])
        durations = table.pop("duration")
        if (durations.notna() & table["start"].isna()).any():
            table["duration"] = durations
        return table.join(labels, on="id").drop(columns="id")
