"""From a path to a corpus."""

from typing import Any

import pandas as pd

from narratives.corpus import Corpus
from narratives.errors import InputError
from narratives.readers.options import ReadOptions


def read(path: Any, options: ReadOptions) -> Corpus:
    """Read a CSV file with a row for each narrative or utterance."""
    try:
        rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    roles = ("id", "text", "case", "speaker")
    rows = rows.rename(columns={getattr(options, f"{role}_column"): role for role in roles})
    if "id" not in rows or not {"text", "concept"} & set(rows):
        raise InputError(f"{path} needs id and text columns: give --id-column and --text-column.")
    texts = ["id", "text", "speaker", "unit", "concept"]
    known = rows.reindex(columns=[*texts, "case", "negated", "start", "end"], fill_value="")
    segments = known[texts].assign(
        negated=known["negated"].str.lower().isin(["true", "1"]),
        start=pd.to_numeric(known["start"]).astype(float),
        end=pd.to_numeric(known["end"]).astype(float),
        ends_sentence=True,
    )
    if "concept" in rows:
        segments = segments[segments["concept"] != ""]
    labels = rows.drop(columns=[*known, "position"], errors="ignore")
    for name in labels:
        if pd.to_numeric(labels[name], errors="coerce").notna().all():
            labels[name] = pd.to_numeric(labels[name])
    narratives = known[["id", "case", "speaker"]].join(labels).groupby("id", sort=False).first()
    return Corpus(narratives, segments[segments["text"] + segments["concept"] != ""])
