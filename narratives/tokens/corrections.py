"""What a user changed in a table of concepts that a lexicon filled in."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from narratives.data.segments import PREFILLED
from narratives.errors import InputWarning
from narratives.messages import option, some
from narratives.tokens.entries import Entry


def annotated_units(segments: pd.DataFrame, units: Mapping[str, str]) -> np.ndarray:
    """Each segment's unit, or "" where it is just what the lexicon put there.

    `units` gives the lexicon's unit for each case-folded concept name.
    """
    given = segments["unit"].to_numpy(dtype=object, copy=True)
    rows = _prefilled(segments)
    listed = [units.get(name.casefold(), "") for name in segments["concept"].iloc[rows].tolist()]
    given[rows[given[rows] == np.array(listed, dtype=object)]] = ""
    return given


def warn_of_doubts(segments: pd.DataFrame, entries: list[Entry]) -> None:
    """Warn of the ways in which a corrected table may be read otherwise than it was meant."""
    for doubt in _doubts(segments, entries):
        warnings.warn(doubt, InputWarning, stacklevel=4)


def _doubts(segments: pd.DataFrame, entries: list[Entry]) -> Iterator[str]:
    table = segments.iloc[_prefilled(segments)]
    if not entries and (table["unit"] != "").any():
        yield (
            f"{option('tokens', 'words')} reads no lexicon, so every unit in the table of "
            f"concepts counts as an annotation. Use {option('tokens', 'concepts')}, with the "
            f"{option('lexicon')} that made the table."
        )
    unknown = set(table["concept"]).difference(entry.concept for entry in entries)
    if unknown:
        names = {
            wording.casefold(): entry.concept
            for entry in reversed(entries)
            for wording in (entry.concept, *entry.terms, *entry.cased_terms)
        }
        pairs = [f"'{c}' for '{names[c.casefold()]}'" for c in unknown if c.casefold() in names]
        if pairs:
            yield (
                "The table of concepts has other wordings for the lexicon's concepts, and each is "
                f"a token of its own: {some(sorted(pairs))}. Write the lexicon's name to join them."
            )


def _prefilled(segments: pd.DataFrame) -> np.ndarray:
    if PREFILLED not in segments:
        return np.empty(0, dtype=np.int64)
    return np.flatnonzero(segments[PREFILLED] == "yes")
