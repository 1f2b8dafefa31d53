"""The result of `narratives gaze`."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from narratives.comparison.method import PERMUTATIONS, Request
from narratives.comparison.transitions import compare_groups
from narratives.data.codes import CodeColumn
from narratives.data.groups import Cut
from narratives.errors import InputWarning
from narratives.gaze.visits import OUTSIDE
from narratives.messages import told_to
from narratives.options import ReadOptions
from narratives.patterns.editing import fields_of, regrouped
from narratives.patterns.given import results_of_codes
from narratives.plots.gaze.gallery import GazePlots
from narratives.plots.style import check_format
from narratives.readers.pipeline import read
from narratives.results.study import Study
from narratives.results.viewing_folder import gaze_folder, read_viewing, write_viewing
from narratives.storage.files import File
from narratives.tokens import Tokenizer
from narratives.tokens.cells import Rows
from narratives.viewing.comparing import GazeComparison, with_images
from narratives.viewing.tables import ViewingTables

_IN_SEQUENCES = {"observer": "speaker", "image": "case"}


@dataclass(eq=False, repr=False)
class Viewing(ViewingTables):
    """What `gaze` returns: regions, sequences, styles and features, to compare, draw and save.

    Attributes:
        comparisons: What `compare` found, by column.

    Examples:
        >>> from narratives.study import gaze
        >>> found = gaze("examples/fixations.csv", image_size="480x360", pixels_per_degree=20)
        >>> found.features.shape
        (24, 885)
    """

    comparisons: dict[str, GazeComparison] = field(default_factory=dict)

    def __repr__(self) -> str:
        return (
            f"<Viewing of {len(self.images):,} images in {len(self.trials):,} trials: "
            f"{len(self.regions):,} regions in {len(self.fixations):,} fixations>"
        )

    @property
    def plot(self) -> GazePlots:
        """The figures of an image, such as `found.plot.regions("img01")`."""
        return GazePlots(self)

    @cached_property
    def study(self) -> Study:
        """The `sequences` as a study of given codes, which has all the figures of speech."""
        column = CodeColumn("code", False)
        with warnings.catch_warnings(action="ignore", category=InputWarning), told_to(str):
            corpus = read(self.sequences, ReadOptions(id_column="id"), column)
            results = results_of_codes(corpus, Tokenizer._of_kind(Rows(column), "keep"), "skip", 0)
        if self.basis == "regions":  # so that a region has one number in every figure
            names = [*self.regions["name"], *{OUTSIDE} & {*results.names}]
            results = regrouped(results, np.array([*map(names.index, results.names)]), names)
        return Study(**fields_of(results))

    def compare(
        self,
        by: str,
        *,
        low: Cut = None,
        high: Cut = None,
        trend: bool = False,
        as_groups: bool = False,
        permutations: int = PERMUTATIONS,
        seed: int = 0,
    ) -> GazeComparison:
        """As `Study.compare`. Across images without areas, it also tests each image's regions."""
        column = by if by in self.sequences else _IN_SEQUENCES.get(by, by)
        request = Request(column, low, high, trend, as_groups, permutations, seed)
        comparison = with_images(compare_groups(self.study, request), self)
        self.comparisons[comparison.groups.column] = comparison
        return comparison

    def save(self, folder: File, *, figures: str | None = None) -> None:
        """Write the tables and the report, and each image's figures as "pdf", "svg" or "png"."""
        check_format(figures)
        write_viewing(gaze_folder(folder), self, self.study, self.comparisons, figures)

    @classmethod
    def load(cls, folder: File) -> Self:
        """Read a folder that `gaze` or `save` wrote."""
        return cls(**read_viewing(Path(folder)))
