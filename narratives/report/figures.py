"""The figures of a study's report, with their captions. The same ones are saved as files."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.comparison.outcome import Comparison
from narratives.data.provenance import SOURCE
from narratives.patterns.results import Results
from narratives.plots.gallery import MOST_PATTERNS, Plots

_UNSAFE = re.compile(r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_LONGEST_STEM = 50  # characters, which may take four bytes each
_MOST_LABELS, _MOST_VALUES = 6, 20
_SIDE_BY_SIDE, _ENOUGH_PATTERNS = 2, 4


class Drawn(NamedTuple):
    figure: Figure
    caption: str


def file_stem(column: str, columns: Iterable[str]) -> str:
    """A column's name as part of a file's. One that had to change, or that differs from another
    of `columns` only in case, gets a digest, so that two never share a file on any system.
    """
    safe = _UNSAFE.sub("_", column)[:_LONGEST_STEM]
    twin = any(other != column and str(other).casefold() == column.casefold() for other in columns)
    digest = hashlib.sha256(column.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{safe}-{digest}" if safe != column or twin else column


def draw_all(results: Results, comparisons: Iterable[Comparison]) -> dict[str, Drawn]:
    """Each figure, by the name of its file."""
    plot = Plots(results)
    drawn = dict(_of_patterns(results, plot))
    drawn.update(_of_narratives(results, plot))
    for comparison in comparisons:
        drawn.update(_of_comparison(results, plot, comparison))
    if results.model is None:
        return drawn
    drawn["traces"] = Drawn(
        plot.traces(), "Each chain's kept draws. Chains that have mixed overlap, with no trend."
    )
    return drawn


def _of_patterns(results: Results, plot: Plots) -> Iterator[tuple[str, Drawn]]:
    for pattern in range(min(len(results.names), MOST_PATTERNS)):
        yield f"pattern-{pattern}", Drawn(plot.pattern(pattern), "")
    if (results.tokens["unit"] != "").any():
        yield "units", Drawn(plot.units(), "The thought units of each pattern's tokens.")
    caption = (
        "Each row gives the share of a pattern's moves, from one token to the next, that go to "
        "each pattern. The moves are counted in each draw of the posterior and averaged."
    )
    yield "transitions", Drawn(plot.transitions(), caption)
    if len(results.names) > 1:
        caption = "The strong transitions, leaving out the moves that stay in a pattern."
        yield "flow", Drawn(plot.flow(), caption)
        caption = "The same without the moves that stay in a pattern: where a change leads."
        yield "changes", Drawn(plot.transitions(self_transitions=False), caption)
    caption = "Where in a narrative each pattern falls, the earliest first."
    yield "positions", Drawn(plot.positions(), caption)


def _of_narratives(results: Results, plot: Plots) -> Iterator[tuple[str, Drawn]]:
    ids = _examples(results)
    caption = "One narrative, chosen to show several patterns. Its own matrix rests on few moves."
    yield "narrative", Drawn(plot.narrative(ids[0]), caption)
    caption = "The shared matrix beside single narratives' own. A dash is a row without moves."
    yield "narratives", Drawn(plot.narratives(ids), caption)
    narratives = results.corpus.narratives
    labels = narratives.drop(columns=["case", "speaker", SOURCE], errors="ignore")
    for column in [name for name, values in labels.items() if _drawable(values)][:_MOST_LABELS]:
        yield f"label-{file_stem(str(column), narratives)}", Drawn(plot.label(column), "")


def _of_comparison(
    results: Results, plot: Plots, comparison: Comparison
) -> Iterator[tuple[str, Drawn]]:
    column = comparison.groups.column
    stem = file_stem(column, results.corpus.narratives)
    caption = (
        "The two groups' observed transitions. Only a boxed difference is significant. A dash "
        "stands for a pattern that one of the groups has too little of."
    )
    yield f"compare-{stem}", Drawn(plot.comparison(comparison), caption)
    yield f"groups-{stem}", Drawn(plot.label(comparison), "The two groups.")
    for origin, target in comparison.headlines[["from", "to"]].head(1).to_numpy().tolist():
        caption = (
            "The label with and without the strongest transition. Unlike the test, this does not "
            "allow for case, speaker or length."
        )
        yield f"transition-{stem}", Drawn(plot.label_by_transition(column, origin, target), caption)


def _examples(results: Results) -> list[str]:
    """Narratives that have several patterns, and of those the nearest to the median length."""
    patterns = results.tokens.groupby("id", sort=False)["pattern"]
    lengths, variety = patterns.size(), patterns.nunique().clip(upper=_ENOUGH_PATTERNS)
    order = np.lexsort([(lengths - lengths.median()).abs(), -variety])
    return lengths.index[order[:_SIDE_BY_SIDE]].tolist()


def _drawable(values: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(values):
        return values[np.isfinite(values)].nunique() > 1
    return 1 < values[values != ""].nunique() <= _MOST_VALUES
