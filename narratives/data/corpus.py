"""Narratives with their times and labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from narratives.data.cases import Case
from narratives.storage.columns import from_columns, to_columns
from narratives.storage.records import reading_record, write_record

NUMBERED = "numbered"  # in `Corpus.narratives.attrs`


@dataclass(frozen=True, eq=False)
class Corpus:
    """The narratives of one study.

    Attributes:
        narratives: One row a narrative, empty ones too, indexed by `id` (text) in reading order.
            `case` and `speaker` are text, "" where unknown. Every other column is a label:
            numbers or text, NaN where missing.
        segments: One row a stretch of speech (a whole narrative, an utterance or a timed token),
            grouped by narrative and in spoken order. `id`, `text`, `speaker`, `unit` (an annotated
            thought unit) and `concept` (one that is already extracted) are text, "" where there
            is none; `negated` is a bool that goes with `concept`; `start` and `end` are seconds,
            NaN where unknown; `ends_sentence` is False where the sentence may run on into the
            next segment, as it does between timed tokens. An empty narrative has no segments.
            Any further column is one of the input's that varies within a narrative, as text.
        images: The image file of each case that has one; see `cases` and `with_cases`.

    Examples:
        >>> from narratives import read_corpus
        >>> read_corpus("examples/narratives.csv").save("corpus.json")
        >>> Corpus.load("corpus.json").narratives["case"].nunique()
        8
    """

    narratives: pd.DataFrame
    segments: pd.DataFrame
    images: Mapping[str, Path] = field(default_factory=dict)

    def __len__(self) -> int:
        """The number of narratives, empty ones included."""
        return len(self.narratives)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} narratives in {len(self.segments):,} segments>"

    @property
    def cases(self) -> dict[str, Case]:
        """The cases by name: in reading order, then any that have only an image."""
        names = dict.fromkeys([*self.narratives["case"], *self.images])
        return {name: Case(name, self.images.get(name)) for name in names if name}

    @property
    def numbered(self) -> bool:
        """Whether the ids are merely row numbers, by which no other table may be joined."""
        return bool(self.narratives.attrs.get(NUMBERED))

    def with_cases(self, cases: Iterable[Case]) -> "Corpus":
        """The same narratives, with the images of these cases."""
        given = {case.name: Path(case.image) for case in cases if case.image is not None}
        return replace(self, images={**self.images, **given})

    def equals(self, other: "Corpus") -> bool:
        """Whether the two hold the same narratives, labels, segments and images."""
        same = self.narratives.equals(other.narratives) and self.segments.equals(other.segments)
        return same and (self.numbered, self.images) == (other.numbered, other.images)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the corpus as one JSON file. A write that fails leaves an older file as it was."""
        record = {
            "narratives": to_columns(self.narratives.reset_index()),
            "segments": to_columns(self.segments),
            "numbered": self.numbered,
            "images": {name: image.as_posix() for name, image in self.images.items()},
        }
        write_record(path, "corpus", record)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Corpus":
        """Read a file that `save` wrote."""
        with reading_record(path, "corpus") as record:
            narratives = from_columns(record["narratives"]).set_index("id")
            if record.get("numbered"):
                narratives.attrs[NUMBERED] = True
            images = {name: Path(image) for name, image in record.get("images", {}).items()}
            return cls(narratives, from_columns(record["segments"]), images)
