"""Narratives with their times and labels."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from narratives.errors import InputError

_KIND = "ihmm-narratives corpus"
_FORMAT = 1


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
        record = {
            "kind": _KIND,
            "format": _FORMAT,
            "narratives": _to_columns(self.narratives.reset_index()),
            "segments": _to_columns(self.segments),
        }
        partial = Path(path).with_name(f".{Path(path).name}.partial")
        try:
            partial.write_text(json.dumps(record, default=str), encoding="utf-8")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Corpus":
        """Read a file that `save` wrote."""
        damaged = f"{path} is cut short or damaged. Restore it, or read the transcripts again."
        try:
            record = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
        except ValueError as error:
            raise InputError(damaged) from error
        if not isinstance(record, dict) or record.get("kind") != _KIND:
            raise InputError(f"{path} is not a saved corpus.")
        if record.get("format") != _FORMAT:
            raise InputError(
                f"{path} is a corpus in format {record.get('format')}, and this version reads "
                f"format {_FORMAT}. Upgrade ihmm-narratives to read a newer one."
            )
        try:
            narratives = _from_columns(record["narratives"]).set_index("id")
            return cls(narratives, _from_columns(record["segments"]))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(damaged) from error


def _to_columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    # pandas' own to_json rounds floats, and read_json turns ids such as 007 into numbers.
    columns = []
    for name, column in frame.items():
        values = column.astype(object).where(column.notna(), None).tolist()
        columns.append({"name": name, "dtype": str(column.dtype), "values": values})
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = {"categories": column.cat.categories.tolist(), "ordered": column.cat.ordered}
            columns[-1]["dtype"] = levels
    return columns


def _from_columns(columns: list[dict[str, Any]]) -> pd.DataFrame:
    if len({len(column["values"]) for column in columns}) != 1:
        raise ValueError("the columns differ in length")
    series = {}
    for column in columns:
        dtype = column["dtype"]
        if isinstance(dtype, dict):
            dtype = pd.CategoricalDtype(**dtype)
        values = [float("nan") if value is None else value for value in column["values"]]
        series[column["name"]] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(series)
