"""The narratives and their labels, packed for scripts/fit/narratives.js, which has the format."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.data.provenance import SOURCE
from narratives.patterns.results import Results
from narratives.plots.style import shortened
from narratives.tokens.denials import denied_phrases
from narratives.tokens.offsets import OFFSETS, segment_texts
from narratives.tokens.pasted import GAP

ROOM = 16_000_000  # bytes; with the rest, a page can still be sent by e-mail
_MOST_LABELS, _SURE = 40, 0.8
_BYTES_A_STEP, _BYTES_A_LABEL, _BYTES_A_NARRATIVE = 13, 4, 40


def packed(results: Results, comparisons: Iterable[Comparison], room: int = ROOM) -> dict[str, Any]:
    """As many narratives as fit in `room` bytes: all, or else an even spread of them."""
    segments, narratives = results.corpus.segments, results.corpus.narratives
    texts = segment_texts(segments).groupby(segments["id"]).agg(" ".join)
    texts = texts.reindex(narratives.index, fill_value="")
    labels = narratives.drop(columns=SOURCE, errors="ignore").replace("", np.nan)
    labels = labels.dropna(axis=1, how="all").iloc[:, :_MOST_LABELS]
    sizes = [len(text.encode(errors="replace")) + 5 * text.count("<") for text in texts.tolist()]
    sizes += _BYTES_A_STEP * results.lengths + _BYTES_A_LABEL * labels.shape[1] + _BYTES_A_NARRATIVE
    held = _fitting(np.asarray(sizes), room)
    ids, tokens = narratives.index[held], results.tokens[np.repeat(held, results.lengths)]
    ends = np.cumsum(results.lengths[held])[:-1]

    def each(values: Any) -> list[np.ndarray]:
        return [part.ravel() for part in np.split(np.asarray(values, np.int64), ends)][: len(ids)]

    doubtful, gaps = tokens["support"] < _SURE, tokens.get(GAP, False)
    named = results.has_text and results.tokenizer.tokens in ("concepts", "cells")
    concepts, vocabulary = pd.factorize(tokens["token"] if named else pd.Series([]))
    return {
        "ids": ids,
        "texts": texts[held] if results.has_text else None,
        "steps": each(4 * tokens["pattern"] + 2 * doubtful + gaps),
        "spans": each(_spans(tokens)) if results.has_text else None,
        "concepts": each(concepts) if named else None,
        "vocabulary": vocabulary,
        "denials": _denials(results, tokens, ids),
        "inferred": each(_sureness(tokens)) if results.assignment.origin == "inferred" else None,
        "labels": [_label(str(name), values[held]) for name, values in labels.items()],
        "groups": [c.groups.levels.reindex(ids, fill_value=-1) for c in comparisons],
    }


def _fitting(sizes: np.ndarray, room: int) -> np.ndarray:
    """Which are held. They are taken in an order of which every beginning is an even spread."""
    held = np.zeros(len(sizes), bool)
    for row in np.argsort(np.arange(len(sizes)) * (5**0.5 - 1) / 2 % 1, kind="stable").tolist():
        if sizes[row] <= room:
            held[row], room = True, room - sizes[row]
    return held


def _spans(tokens: pd.DataFrame) -> np.ndarray:
    starts, ends = tokens[OFFSETS].to_numpy().T
    return np.c_[starts - np.where(tokens["position"] > 0, np.roll(ends, 1), 0), ends - starts]


def _sureness(tokens: pd.DataFrame) -> np.ndarray:
    """In percent, and never quite sure; -1 for a given code."""
    percents = (100 * tokens["probability"]).round().clip(upper=99)
    return np.where(tokens["source"] == "inferred", percents, -1)


def _denials(results: Results, tokens: pd.DataFrame, ids: pd.Index) -> dict[int, list[list[int]]]:
    if not results.has_text or results.tokenizer.tokens != "concepts":
        return {}
    phrases = denied_phrases(tokens, results.corpus, results.tokenizer.language)
    own = tokens.loc[phrases.index]
    found: dict[int, list[list[int]]] = {}
    places = np.c_[own["position"], phrases.to_numpy()].tolist()
    for row, place in zip(ids.get_indexer(own["id"]).tolist(), places, strict=True):
        found.setdefault(row, []).append(place)
    return found


def _label(name: str, values: pd.Series) -> dict[str, Any]:
    if pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
        values = values[np.isfinite(values)].map(lambda v: float(f"{v:.12g}")).reindex(values.index)
    else:
        values = values.map(lambda value: shortened(value, 200), na_action="ignore")
    places, distinct = pd.factorize(values, sort=True)
    return {"name": name, "values": distinct, "places": places}
