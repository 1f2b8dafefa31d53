"""An index that has been opened."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from narratives.errors import DamagedFileError, StorageError
from narratives.images.attention import Spots
from narratives.images.parts import Parts
from narratives.retrieval.describing import read_parts
from narratives.retrieval.keypoints import Weighted, weighted
from narratives.retrieval.looking import spots_of
from narratives.retrieval.patches import PatchSpace
from narratives.retrieval.store import (
    RECORD,
    SIFT,
    Record,
    as_table,
    path_of,
    read_arrays,
    read_record,
)
from narratives.retrieval.words import WordSpace
from narratives.storage.files import File
from narratives.tokens import Tokenizer

GRID = (14, 21)  # the published rows and columns


@dataclass(frozen=True, eq=False, repr=False)
class ImageIndex:
    """What `index` returns and `search` takes: the images, with any gaze, speech and labels.

    Attributes:
        folder: Where it is stored.

    Examples:
        >>> from PIL import Image
        >>> from narratives.study import index
        >>> Path("photos").mkdir()
        >>> Image.new("RGB", (40, 30), "tan").save("photos/C01.png")
        >>> _ = index("photos", "collection")
        >>> ImageIndex.load("collection").cases
        ['C01']
    """

    folder: Path
    record: Record
    vectors: np.ndarray  # (case, feature): pooled patches, or bags of visual words
    fixations: pd.DataFrame | None  # see `looking`
    said: pd.DataFrame | None  # see `terms`

    @classmethod
    def load(cls, folder: File) -> Self:
        """Open an index. It needs neither the original images nor the model."""
        folder = Path(folder).expanduser()
        if not (folder / RECORD).is_file():
            raise StorageError(folder, "holds no index. Make one with `narratives index`.")
        record = read_record(folder)
        if not record.images:
            raise StorageError(
                folder, "holds an index that is not finished. Run `narratives index` again."
            )
        remedy = (
            f"Delete {folder / RECORD}, and run `narratives index` again with all the images, "
            "gaze, speech and labels. What is described already is used again."
        )
        arrays = read_arrays(folder, record.tables, remedy)
        if len(arrays.get("vectors", ())) != len(record.images):
            raise DamagedFileError(folder / RECORD, f"does not match its other files. {remedy}")
        tables = (as_table(name, arrays) for name in ("fixations", "said"))
        return cls(folder, record, arrays["vectors"], *tables)

    def __repr__(self) -> str:
        return f"<ImageIndex of {self.summary}>"

    @property
    def summary(self) -> str:
        """The number of images, and of those with gaze, speech and labels."""
        tables = {"gaze": self.fixations, "speech": self.said}
        counts = {name: t["case"].nunique() for name, t in tables.items() if t is not None}
        counts["labels"] = self.labels.notna().any(axis=1).sum()
        having = "".join(f", {count:,} with {name}" for name, count in counts.items() if count)
        return f"{len(self.cases):,} image{'s' * (len(self.cases) != 1)}{having}"

    @property
    def features(self) -> str:
        """What describes the images: "sift", or the name or folder of a model."""
        return self.record.features

    @cached_property
    def cases(self) -> list[str]:
        """The names of the images, sorted."""
        return list(self.record.images)

    @cached_property
    def sizes(self) -> dict[str, tuple[int, int]]:
        """The width and height of each original, upright."""
        return {case: (width, height) for case, (_, width, height) in self.record.images.items()}

    @cached_property
    def labels(self) -> pd.DataFrame:
        """A row for each case, NaN where a label is missing."""
        return self.record.labels.reindex(self._rows)

    def thumbnail(self, case: str) -> Path:
        """A JPEG file of the whole image, at most 320 pixels long."""
        return path_of(self.folder, self.record.images[case][0], "jpg")

    @cached_property
    def looks(self) -> pd.DataFrame:
        """Cases by features, weighted by gaze, in rows of length 1.

        For a model these are its patches, pooled and centred on the collection. For SIFT they are
        the roots of the shares of visual words.
        """
        sift = self.features == SIFT
        names = [f"{'word' if sift else 'model'}_{n}" for n in range(self.vectors.shape[1])]
        return pd.DataFrame(self.vectors if sift else self.patch_space.centred, self._rows, names)

    @cached_property
    def gaze_maps(self) -> pd.DataFrame | None:
        """Cases by the cells of a grid: each one's share of the gaze, or 0 without gaze."""
        if self.fixations is None:
            return None
        maps = {case: spots.over(*GRID).ravel() for case, spots in self._spots.items()}
        cells = [f"r{row}c{column}" for row, column in np.ndindex(GRID)]
        table = pd.DataFrame(list(maps.values()), list(maps), cells)
        return table.reindex(self._rows, fill_value=0.0)

    @cached_property
    def terms(self) -> pd.DataFrame | None:
        """Cases by terms: how many narratives use each. None without speech."""
        if self.said is None:
            return None
        counts = self.said.groupby(["case", "term"])["narratives"].sum().unstack(fill_value=0)
        return counts.reindex(self._rows, fill_value=0)

    @cached_property
    def units(self) -> pd.Series:
        """The thought unit that each term most often has, or ""."""
        if self.said is None:
            return pd.Series(dtype=str)
        counts = self.said.groupby(["term", "unit"], as_index=False)["narratives"].sum()
        return counts.sort_values("narratives", kind="stable").groupby("term")["unit"].last()

    @property
    def term_vectors(self) -> pd.DataFrame | None:
        """`terms`, weighted by rarity, in rows of length 1."""
        return None if self.word_space is None else self.word_space.vectors

    def parts(self, case: str) -> Parts:
        return read_parts(self.folder, self.record.images[case][0])

    def spots(self, case: str) -> Spots | None:
        return self._spots.get(case)

    def keypoints(self, case: str) -> Weighted:
        return weighted(self.parts(case), self.spots(case))

    @property
    def degrees(self) -> float | None:
        """What the longer side of an image usually spanned for the experts."""
        return None if self.fixations is None else float(self.fixations["degrees"].median())

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(path_of(self.folder, self.record.tokenizer, "json"))

    @cached_property
    def patch_space(self) -> PatchSpace:
        return PatchSpace(self.vectors)

    @cached_property
    def word_space(self) -> WordSpace | None:
        return None if self.terms is None else WordSpace(self.terms, lambda: self.tokenizer)

    @cached_property
    def _rows(self) -> pd.Index:
        return pd.Index(self.cases, name="case")

    @cached_property
    def _spots(self) -> dict[str, Spots]:
        groups = () if self.fixations is None else self.fixations.groupby("case")
        return {case: spots_of(rows, self.sizes[case]) for case, rows in groups}
