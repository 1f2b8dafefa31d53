"""All that is found in a study's gaze, and the tables that follow from it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from narratives.gaze import grids
from narratives.gaze.visits import OUTSIDE, count_transitions, measure_visits
from narratives.messages import some
from narratives.tables.columns import NAMES, plain

KEYS = ["id", "observer", "case"]
_ROLES = {name for role, names in NAMES.items() if role != "rater" for name in names}
STEADY = 0.7  # the stability from which a region can be expected again
_MOST = 0.9  # of an image's fixations; the rest are often stray looks, each with a region


@dataclass(eq=False, repr=False)
class ViewingTables:
    """The files of the same names are described in the manual.

    Attributes:
        fixations: A row for each, with its `region` and the kind of `move` that it ends.
        trials: A row for each, by id: the observer, the case and the labels.
        images: A row for each, by case: its size, and the pixels in a degree.
        regions: A row for each region of each image. With areas, those are the regions.
        basis: What the sequences are made of: "regions" (of one image), "areas" or "moves".
        styles: Each observer's style.
        style_curve: How well each number of styles predicts observers who were left out.
        style_summary: The styles in plain sentences.
        components: The published mixture's components; None with areas.
        criteria: Its AIC and BIC for each size; None with areas.
        outlines: The corners of the user's areas, a row a corner; None without areas.
        scores: The mean log density of other observers' fixations; None unless asked for.
        pictures: Small JPEG copies of the images, by case.
        settings: The seed, what was assumed, and the software.
        warnings: What was said about the input.
        speech: What joins the gaze to transcripts; empty without them. `alignment` is the table,
            and `lead` is in seconds, between `low` and `high`, or None if `p` is above .05.
    """

    fixations: pd.DataFrame
    trials: pd.DataFrame
    images: pd.DataFrame
    regions: pd.DataFrame
    basis: str
    styles: pd.DataFrame
    style_curve: pd.DataFrame
    style_summary: list[str]
    components: pd.DataFrame | None = None
    criteria: pd.DataFrame | None = None
    outlines: pd.DataFrame | None = None
    scores: pd.DataFrame | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    speech: dict[str, Any] = field(default_factory=dict)

    @property
    def summary(self) -> list[str]:
        """The regions, how far to trust them, and the styles, in plain sentences."""
        return [*self._about_regions(), *self.style_summary, *self.speech.get("summary", [])]

    @property
    def codes(self) -> pd.Series:
        """Each fixation in the terms that all the images share."""
        return shared_codes(self.fixations, self.basis)

    @property
    def sequences(self) -> pd.DataFrame:
        """A row for each fixation, as `fit` and `classify` take it with `states="code"`."""
        rows = self.fixations[KEYS].assign(code=self.codes)
        # A label called text or start, say, would be read as speech or its times.
        misread = [name for name in self.trials.columns.difference(KEYS) if plain(name) in _ROLES]
        trials = self.trials.rename(columns={name: f"{name}_label" for name in misread})
        return with_labels(rows.rename(columns={"observer": "speaker"}), trials)

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """The moves between each image's regions, with their share of the moves out of `from`."""
        table, names = count_transitions(self.fixations), self.regions.set_index(["case", "region"])
        for end in ("from", "to"):
            table = table.join(names["name"].rename(f"{end}_name"), on=["case", end])
        return table

    @cached_property
    def visits(self) -> pd.DataFrame:
        """Dwell, first arrival and revisits, for each trial and each region of its image."""
        return measure_visits(self.fixations, self.regions)

    @cached_property
    def features(self) -> pd.DataFrame:
        """The published grid of 21 by 14 cells: counts, mean durations and mean pupil sizes."""
        rows, places, _, trials = self._on_images()
        durations, pupils = (rows[name].to_numpy(float) for name in ("duration", "pupil"))
        grid = grids.published_grid(places, durations, pupils, trials, len(self.trials))
        names = [name for block in grids.BLOCKS for name in grids.cell_names(block, grids.GRID)]
        return self._by_trial(grid, names)

    @cached_property
    def maps(self) -> pd.DataFrame:
        """Blurred maps of where each trial looked, made without knowing which image it saw."""
        _, places, sizes, trials = self._on_images()
        maps = grids.with_neighbours(grids.blurred_maps(places, sizes, trials, len(self.trials)))
        return self._by_trial(maps.round(4), grids.cell_names("map", grids.MAP))

    def _about_regions(self) -> list[str]:
        regions, n = self.regions, self.regions["fixations"].sum()
        if self.outlines is not None:
            shares = regions.groupby("name")["fixations"].sum().sort_values(ascending=False) / n
            listed = (f"{name} {share:.0%}" for name, share in shares.items())
            return [f"Of the {n:,} fixations on an image, the areas have: {some(listed)}."]
        before = regions.groupby("case")["share"].cumsum() - regions["share"]
        each = (before < _MOST).groupby(regions["case"]).agg(["size", "sum"])
        every, main = each.quantile(0.5, interpolation="lower").tolist()
        found = f"{'A typical' if len(each) > 1 else 'The'} image has {every} region"
        found += "s" * (every > 1) + f", and {main} of them hold" * (main < every)
        found += f"{'s' * (main == 1)} {_MOST:.0%} of its fixations." if main < every else "."
        steady = regions.loc[regions["stability"] >= STEADY, "fixations"].sum() / n
        trust = f"{steady:.0%} of the fixations are in regions that a second run should find again."
        return [found, trust + " The other regions' borders are uncertain." * bool(steady < 0.995)]

    def _on_images(self) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, np.ndarray]:
        """The fixations on an image, their places as shares of it, its size, and their trials."""
        rows = self.fixations[self.fixations["region"].notna()]
        sizes = self.images.loc[rows["case"], ["width", "height"]].to_numpy(float)
        places = np.minimum(rows[["x", "y"]].to_numpy() / sizes, 1)
        return rows, places, sizes, self.trials.index.get_indexer(rows["id"])

    def _by_trial(self, values: np.ndarray, names: list[str]) -> pd.DataFrame:
        numbers = pd.DataFrame(values.round(6), columns=names)
        return pd.concat([self.trials.reset_index()[KEYS], numbers], axis=1)


def with_labels(rows: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """The rows with their trials' labels. One whose name is taken gets "_label" added."""
    labels = trials.drop(columns=["observer", "case"])
    return rows.join(labels.rename(columns={name: f"{name}_label" for name in rows}), on="id")


def shared_codes(fixations: pd.DataFrame, basis: str) -> pd.Series:
    """A region's number stands for nothing on another image, so it serves only for one."""
    if basis == "moves":
        return fixations["move"]
    if basis == "areas":
        return fixations["area"].fillna(OUTSIDE)
    return ("region " + fixations["region"].astype("string")).fillna(OUTSIDE).astype(str)
