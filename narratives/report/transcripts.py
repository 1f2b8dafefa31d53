"""The transcripts of a report, cut into stretches of one pattern, and their filters."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import escape

from narratives.comparison.outcome import Comparison
from narratives.data.provenance import SOURCE
from narratives.patterns.passages import Transcript, transcripts
from narratives.patterns.results import Results
from narratives.plots.style import shortened

_LONGEST = 30_000  # characters of one transcript
_MOST_LABELS, _MOST_CHOICES = 8, 100
_BYTES_A_RUN, _BYTES_A_LABEL, _BYTES_A_NARRATIVE = 26, 16, 90  # of markup


class Shown(NamedTuple):
    """`pieces` are the whole text in order, each with its pattern or None."""

    id: str
    labels: list[tuple[str, str]]
    choices: list[int]  # for each filter, the place of this narrative's value, or -1
    pieces: list[tuple[int | None, str]]


class Browser(NamedTuple):
    filters: list[tuple[str, list[str]]]  # each one's title and choices
    shown: list[Shown]


def browser(results: Results, comparisons: Iterable[Comparison], room: int) -> Browser:
    """As many narratives as fit in `room` bytes: all, or else an even spread of them."""
    narratives = results.corpus.narratives
    labels = narratives.drop(columns=SOURCE, errors="ignore").replace("", np.nan)
    labels = labels.dropna(axis=1, how="all").iloc[:, :_MOST_LABELS]
    sides = {
        c.groups.column: c.groups.levels.map(dict(enumerate(c.groups.names))) for c in comparisons
    }
    filters, codes = [], []
    for name, values in (dict(labels.items()) | sides).items():
        places, choices = pd.factorize(values.reindex(narratives.index), sort=True)
        if 1 < len(choices) <= _MOST_CHOICES:
            filters.append((shortened(name, 40), [_written(choice) for choice in choices]))
            codes.append(places)

    rows, shown = _spread(len(narratives)), {}
    names, values = [shortened(name, 40) for name in labels], labels.to_numpy(object)
    found = transcripts(results.corpus, results.tokens, narratives.index[rows])
    for row, transcript in zip(rows.tolist(), found, strict=True):
        own = [(n, _written(v)) for n, v in zip(names, values[row], strict=True) if pd.notna(v)]
        choices = [int(places[row]) for places in codes]
        narrative = Shown(shortened(transcript.id, 200), own, choices, _pieces(transcript))
        if (room := room - _size(narrative)) < 0:
            break
        shown[row] = narrative
    return Browser(filters, [shown[row] for row in sorted(shown)])


def _pieces(transcript: Transcript) -> list[tuple[int | None, str]]:
    text, spans = transcript.text, transcript.spans.tolist()
    pieces: list[tuple[int | None, str]] = []
    done = 0
    for first, stop in transcript.runs():
        start, end = spans[first][0], min(spans[stop - 1][1], _LONGEST)
        if start >= _LONGEST:
            break
        pieces += [(None, text[done:start]), (int(transcript.patterns[first]), text[start:end])]
        done = end
    return [*pieces, (None, text[done:_LONGEST] + " [\u2026]" * (len(text) > _LONGEST))]


def _size(narrative: Shown) -> int:
    texts = [narrative.id, *map("".join, narrative.labels), *(t for _, t in narrative.pieces)]
    markup = _BYTES_A_RUN * len(narrative.pieces) // 2 + _BYTES_A_NARRATIVE
    markup += _BYTES_A_LABEL * max(len(narrative.labels), len(narrative.choices))
    return markup + len(escape("".join(texts)).encode(errors="replace"))


def _spread(n: int) -> np.ndarray:
    """The rows in an order of which every beginning covers the whole evenly."""
    return np.argsort(np.arange(n) * (5**0.5 - 1) / 2 % 1, kind="stable")


def _written(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else shortened(value, 80)
