"""Between a corpus's segments and the table of tokens."""

import warnings
from collections.abc import Iterator, Mapping
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.segments import CONTEXT, PREFILLED
from narratives.errors import InputWarning
from narratives.messages import some
from narratives.tokens.corrections import annotated_units
from narratives.tokens.languages import ENGLISH, Language
from narratives.tokens.offsets import OFFSETS, segment_offsets
from narratives.tokens.pasted import GAP
from narratives.tokens.speech import Word, spoken_words


class Token(NamedTuple):
    """A word or a concept, spoken from `begin` in segment `first` to `stop` in segment `last`."""

    token: str
    text: str
    concept: str
    unit: str
    negated: bool
    first: int
    last: int
    begin: int
    stop: int
    context: str = ""


def concept_token(concept: str, negated: bool) -> str:
    """What the model sees of a concept."""
    return f"no {concept}" if negated else concept


def narrative_words(corpus: Corpus, language: Language = ENGLISH) -> Iterator[list[Word]]:
    """The words of each narrative, or of each run of it between concepts already extracted."""
    segments = corpus.segments
    ids, extracted = segments["id"].to_numpy(dtype=object), (segments["concept"] != "").to_numpy()
    changes = np.flatnonzero((ids[1:] != ids[:-1]) | (extracted[1:] != extracted[:-1])) + 1
    texts, speakers, ends = (segments[n].tolist() for n in ("text", "speaker", "ends_sentence"))
    for start, stop in pairwise([0, *changes.tolist(), len(segments)]):
        if start < stop and not extracted[start]:
            rows = slice(start, stop)
            yield spoken_words(
                zip(range(start, stop), texts[rows], speakers[rows], ends[rows], strict=True),
                language,
            )


def token_table(corpus: Corpus, found: list[Token], units: Mapping[str, str]) -> pd.DataFrame:
    """The tokens found in the text and the concepts already extracted, with times and units.

    `units` gives the lexicon's unit for each case-folded concept name.
    """
    segments = corpus.segments
    tokens = sorted([*found, *_extracted(segments, units)], key=attrgetter("first"))
    table = pd.DataFrame(tokens, columns=list(Token._fields))
    first, last = (table[name].to_numpy(dtype=np.int64) for name in ("first", "last"))
    annotated = _first_annotation(annotated_units(segments, units), first, last)
    offsets = segment_offsets(segments)
    listed = table["unit"].to_numpy(dtype=object)
    table = table.assign(
        id=segments["id"].to_numpy(dtype=object)[first],
        unit=np.where(annotated != "", annotated, listed),
        unit_source=np.select([annotated != "", listed != ""], ["annotation", "lexicon"], ""),
        start=segments["start"].to_numpy(dtype=float)[first],
        end=segments["end"].to_numpy(dtype=float)[last],
        segment=first,
        char_start=offsets[first] + table["begin"].to_numpy(dtype=np.int64),
        char_end=offsets[last] + table["stop"].to_numpy(dtype=np.int64),
    )
    table["position"] = table.groupby("id", sort=False).cumcount()
    types = {
        "id": str,
        "position": np.int64,
        **dict.fromkeys(["token", "text", "concept", "unit", "unit_source"], str),
        "negated": bool,
        "start": float,
        "end": float,
        "segment": np.int64,
        "context": str,
        **dict.fromkeys(OFFSETS, np.int64),
    }
    return table[list(types)].astype(types)


def warn_of_tokenless(corpus: Corpus, tokens: pd.DataFrame, kind: str) -> None:
    """Count the narratives that have text but no token. The reader reports the empty ones."""
    spoken = pd.Index(corpus.segments["id"].unique())
    if len(lost := spoken.difference(pd.Index(tokens["id"].unique()), sort=False)):
        copies = "apart from any text of an earlier narrative, " * (GAP in tokens)
        warnings.warn(
            f"No {kind} were found in {len(lost):,} of {len(corpus):,} narratives ({some(lost)}), "
            f"{copies}so they have no row of tokens.",
            InputWarning,
            stacklevel=4,
        )


def _extracted(segments: pd.DataFrame, units: Mapping[str, str]) -> Iterator[Token]:
    rows = np.flatnonzero(segments["concept"] != "")
    columns = (segments[name].iloc[rows].tolist() for name in ("concept", "text", "negated"))
    is_ours = CONTEXT in segments and PREFILLED in segments
    given = segments[CONTEXT].iloc[rows].fillna("").tolist() if is_ours else [""] * len(rows)
    for row, concept, text, negated, context in zip(rows.tolist(), *columns, given, strict=True):
        unit = units.get(concept.casefold(), "")
        token, text = concept_token(concept, negated), text or concept
        yield Token(token, text, concept, unit, negated, row, row, 0, len(text), context)


def _first_annotation(units: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The first unit annotated in each span of segments, or ""."""
    annotated = np.append(np.flatnonzero(units != ""), len(units))
    nearest = annotated[np.searchsorted(annotated, first)]
    return np.where(nearest <= last, np.append(units, "")[nearest], "")
