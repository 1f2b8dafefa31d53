"""Narratives with their times and labels."""

from dataclasses import dataclass
from os import PathLike

import pandas as pd

from narratives.records import from_columns, reading_record, to_columns, write_record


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
    """

    narratives: pd.DataFrame
    segments: pd.DataFrame

    def __len__(self) -> int:
        """The number of narratives, empty ones included."""
        return len(self.narratives)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} narratives in {len(self.segments):,} segments>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the corpus as one JSON file. A write that fails leaves an older file as it was."""
        tables = {"narratives": self.narratives.reset_index(), "segments": self.segments}
        write_record(path, "corpus", {name: to_columns(table) for name, table in tables.items()})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Corpus":
        """Read a file that `save` wrote."""
        with reading_record(path, "corpus") as record:
            narratives = from_columns(record["narratives"]).set_index("id")
            return cls(narratives, from_columns(record["segments"]))
