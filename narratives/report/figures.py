"""A study's Matplotlib figures. All can be saved as files; those with a caption are in its page."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.comparison.outcome import Comparison
from narratives.data.provenance import SOURCE
from narratives.patterns.results import Results
from narratives.plots.gallery import MOST_PATTERNS, Plots
from narratives.plots.style import shortened
from narratives.report.fit.wording import Wording

_UNSAFE = re.compile(r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_LONGEST_STEM = 50  # characters, which may take four bytes each
_MOST_LABELS, _MOST_VALUES = 6, 20
_SIDE_BY_SIDE, _ENOUGH_PATTERNS = 2, 4

_Plan = tuple[str, Callable[[], Figure], str]  # a name, what draws the figure, and its caption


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


def draw_all(
    results: Results, comparisons: Iterable[Comparison], as_files: bool = True
) -> dict[str, Drawn]:
    """Each figure by the name of its file; unless they go into files, only those of the page."""
    plot, say = Plots(results), Wording(results)
    planned = [*_of_patterns(results, plot, say), *_of_narratives(results, plot)]
    for comparison in comparisons:
        planned += _of_comparison(results, plot, say, comparison)
    return {name: Drawn(draw(), caption) for name, draw, caption in planned if caption or as_files}


def _of_patterns(results: Results, plot: Plots, say: Wording) -> Iterator[_Plan]:
    if results.assignment.vocabulary:
        for pattern in range(min(len(results.names), MOST_PATTERNS)):
            yield f"pattern-{pattern}", partial(plot.pattern, pattern), ""
    if (results.tokens["unit"] != "").any():
        caption = f"Of each {say.pattern}'s {say.step}s, the percentage in each thought unit."
        yield "units", plot.units, caption
    yield "transitions", plot.transitions, ""
    if len(results.names) > 1:
        yield "flow", plot.flow, ""
        yield "changes", partial(plot.transitions, self_transitions=False), ""
        yield "centralities", plot.centralities, ""
    yield "positions", plot.positions, ""
    caption = (
        f"Of the {say.step}s at each point of a narrative, from its beginning to its end, the "
        f"percentage in each {say.pattern}."
    )
    yield "distribution", partial(plot.distribution, relative=True), caption
    caption = (
        f"Every narrative as one thin line of its {say.pattern}s, sorted by how it begins. Wide "
        "blocks show what many narratives do alike."
    )
    yield "index", plot.index, caption
    if results.found_styles is not None:
        caption = "How well each number of styles predicted what was held back." + (
            f" Each style's matrix has the percentage of all moves out of the row's {say.pattern} "
            "that go to the column's."
        ) * (results.found_styles.n > 1)
        yield "styles", plot.styles, caption
    if results.model is not None:
        caption = "Each chain's kept draws. Chains that have mixed overlap, with no trend."
        yield "traces", plot.traces, caption


def _of_narratives(results: Results, plot: Plots) -> Iterator[_Plan]:
    ids = _examples(results)
    yield "narrative", partial(plot.narrative, ids[0]), ""
    yield "narratives", partial(plot.narratives, ids), ""
    narratives = results.corpus.narratives
    labels = narratives.drop(columns=["case", "speaker", SOURCE], errors="ignore")
    for column in [name for name, values in labels.items() if _drawable(values)][:_MOST_LABELS]:
        caption = f"How many narratives have each value of \u201c{shortened(column, 60)}\u201d."
        yield f"label-{file_stem(str(column), narratives)}", partial(plot.label, column), caption


def _of_comparison(
    results: Results, plot: Plots, say: Wording, comparison: Comparison
) -> Iterator[_Plan]:
    column = comparison.groups.column
    stem = file_stem(column, results.corpus.narratives)
    caption = (
        f"In each group, the percentage of all moves out of the row's {say.pattern} that go to the "
        f"column's. Only a boxed cell is a finding. A dash stands for a {say.pattern} that a group "
        "has too little of."
    )
    yield f"compare-{stem}", partial(plot.comparison, comparison), caption
    if len(comparison.significant):
        caption = "Only the transitions that differ by more than chance could give."
        ends = comparison.significant[["from", "to"]].to_numpy()
        involved = np.unique(ends)[:MOST_PATTERNS].tolist()
        yield f"difference-{stem}", partial(plot.difference, comparison, patterns=involved), caption
    caption = f"Of each group's {say.step}s, the percentage in each {say.pattern}."
    yield f"use-{stem}", partial(plot.use, comparison), caption
    yield f"index-{stem}", partial(plot.index, comparison), ""
    yield f"distribution-{stem}", partial(plot.distribution, comparison, relative=True), ""
    yield f"groups-{stem}", partial(plot.label, comparison), ""
    for origin, target in comparison.headlines[["from", "to"]].head(1).to_numpy().tolist():
        yield f"transition-{stem}", partial(plot.label_by_transition, column, origin, target), ""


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
