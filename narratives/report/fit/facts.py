"""The patterns, transitions and comparisons, as scripts/fit/study.js reads them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.patterns.naming import grammar_words, telling_tokens
from narratives.patterns.results import Results
from narratives.patterns.tables import position_table
from narratives.patterns.units import NO_UNIT, UNIT_NAMES
from narratives.plots.gallery import MOST_PATTERNS
from narratives.plots.style import ink_on, pattern_colour, shortened, tinted
from narratives.report.fit.tables import cautions
from narratives.report.fit.wording import Wording, listed, p_value, percent, whole
from narratives.report.page import counted

_TERMS, _UNITS, _LEAST_UNIT = 14, 3, 0.05


def colours(pattern: int) -> dict[str, str]:
    colour = pattern_colour(pattern)
    return {"colour": colour, "ink": ink_on(colour), "tint": tinted(colour, 0.8)}


def study_facts(
    results: Results,
    patterns: pd.DataFrame,
    transitions: pd.DataFrame,
    comparisons: Collection[Comparison],
    say: Wording,
) -> dict[str, Any]:
    """`patterns` and `transitions` are the tables of `results`."""
    about, terms = _about(results, patterns, say), _terms(results)
    examples = results.examples.groupby("pattern")[["id", "position"]]
    quoted = {k: rows.to_numpy().tolist() for k, rows in examples}
    places = position_table(results.tokens, len(say.names), 20).head(MOST_PATTERNS)
    seen = transitions[transitions["count"] > 0]
    figures = seen[["count", "share_low", "share_high"]].round(10).astype(object)
    moves = figures.where(figures.notna(), None).assign(rests_on=seen["rests_on"])
    return {
        "nouns": {"step": say.step, "pattern": say.pattern, "term": say.term},
        "patterns": [
            {"name": name, "about": about[k], "terms": terms[k], "examples": quoted.get(k, [])}
            | colours(k)
            for k, name in enumerate(say.names)
        ],
        "order": (places @ places.columns.to_numpy()).sort_values(kind="stable").index,
        "moves": dict(zip(seen.index.tolist(), moves.to_numpy().tolist(), strict=True)),
        "averaged": len(results.assignment.draws) > 1,
        "comparisons": [_compared(comparison) for comparison in comparisons],
    }


def _about(results: Results, patterns: pd.DataFrame, say: Wording) -> list[list[str]]:
    about, units = [], results.units.drop(columns=NO_UNIT)
    for row, caution in zip(patterns.itertuples(), cautions(results), strict=True):
        said = [
            f"It has {percent(row.share)} of all the {say.step}s, and is in "
            f"{whole(row.narratives)} of the {counted(len(results.corpus), 'narrative')}."
        ]
        if row.tokens:
            said.append(f"A stretch of it has {row.mean_run:.1f} {say.step}s on average.")
        largest = units.iloc[row.pattern].nlargest(_UNITS)
        kinds = [
            f"{percent(share)} count as {UNIT_NAMES.get(str(unit), shortened(unit, 40))}"
            for unit, share in largest[largest >= _LEAST_UNIT].items()
        ]
        if kinds:
            said.append(f"Of its {say.step}s, {listed(kinds)}.")
        if caution:
            said.append(f"Take care: it {caution.replace('; ', ', and ')}.")
        about.append(said)
    return about


def _terms(results: Results) -> list[list[tuple[str, int]]]:
    """Each pattern's commonest. Of utterances only the telling words, or all would be "the"."""
    kind = results.tokenizer.kind
    terms = kind.terms(results.tokens[["id", "token", "pattern"]])
    counts = terms[terms["token"] != ""].value_counts(["pattern", "token"])
    telling = telling_tokens(results.assignment, _TERMS, grammar_words(results))
    found: list[list[tuple[str, int]]] = [[] for _ in results.names]
    for (k, term), count in counts.items():
        if len(found[k]) < _TERMS and (not kind.quotable or term in telling[k]):
            found[k].append((shortened(term, 80), count))
    return found


def _compared(comparison: Comparison) -> dict[str, Any]:
    counts = comparison.counts()
    flat = counts.reshape(len(counts), -1).T.round(10)
    differing = {
        row["from"] * counts.shape[1] + row["to"]: "The groups differ here by more than chance "
        f"could give (adjusted p = {p_value(row['p_adjusted'])})."
        for row in comparison.significant.to_dict("records")
    }
    return {
        "column": comparison.groups.column,
        "names": comparison.groups.names,
        "counts": {key: flat[key] for key in np.flatnonzero(flat.any(axis=1)).tolist()},
        "totals": counts.sum(axis=2).round(10),
        "differing": differing,
        "tested": not comparison.method.obstacle,
    }
