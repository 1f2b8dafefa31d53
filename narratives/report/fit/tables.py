"""The tables of a study's patterns and transitions. A percentage is saved as a number of 100."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from narratives.patterns.convergence import STABLE
from narratives.patterns.distributions import change_table
from narratives.patterns.results import Results
from narratives.plots.style import shortened
from narratives.report.fit.wording import (
    DASH,
    Wording,
    listed,
    percent,
    stability,
    transition_link,
    whole,
)
from narratives.report.page import Stated, table

_MOST_PATTERNS, _MOST_CHANGES, _TELLING = 200, 10, 6


def table_of(
    columns: Mapping[str, Iterable[Any]],
    name: str,
    most: int | None = None,
    meanings: Mapping[str, str] | None = None,
) -> Markup:
    """A table whose cells are `Stated`, `Markup` or text."""
    cells = {heading: pd.Series(list(own), dtype=object) for heading, own in columns.items()}
    return table(pd.DataFrame(cells), most=most, name=name, meanings=meanings)


def percents(shares: Iterable[float]) -> list[Stated]:
    return [Stated(100 * share, percent(share)) for share in shares]


def stated(numbers: Iterable[float], form: str = "{:,.0f}") -> list[Stated]:
    return [Stated(number, form.format(number) if number == number else DASH) for number in numbers]


def ranges(lows: Iterable[str], highs: Iterable[str]) -> list[Markup]:
    """Intervals, from the words for their ends."""
    span = Markup('<span class="unbroken">{} to {}</span>')
    ends = zip(lows, highs, strict=True)
    return [Markup(DASH) if DASH in pair else span.format(*pair) for pair in ends]


def cautions(results: Results) -> list[str]:
    """What is wrong with each pattern, or ""."""
    unstable = np.where(results.assignment.stability < STABLE, "may not be found again", "")
    reasons = (listed(each.split(" and ")) for each in results.pattern_spreads["rests_on"])
    rests = ["rests on " * bool(each) + each for each in reasons]
    return ["; ".join(filter(None, pair)) for pair in zip(unstable, rests, strict=True)]


def pattern_table(results: Results, patterns: pd.DataFrame, say: Wording) -> Markup:
    """`patterns` is `results.patterns`."""
    columns: dict[str, Iterable[Any]] = {
        say.pattern.capitalize(): map(say.named, patterns["pattern"]),
        f"% of all {say.step}s": percents(patterns["share"]),
        "Narratives with it": stated(patterns["narratives"]),
    }
    if say.pattern == "pattern":
        columns["Stability"] = [Stated(each, stability(each)) for each in patterns["stability"]]
    if any(doubts := cautions(results)):
        columns["Caution"] = [Markup('<span class="doubt">{}</span>').format(d) for d in doubts]
    if (patterns["words"] != "").any():
        telling = (", ".join(words.split(", ")[:_TELLING]) for words in patterns["words"])
        columns[f"Telling {say.term}s"] = [shortened(words, 200) for words in telling]
    one_chain = results.model is not None and results.model.n_chains == 1
    meanings = {
        "Stability": f"{'An upper limit on how' if one_chain else 'How'} closely another search "
        f"would find the pattern again, from 0 to 1. From {STABLE} it is called stable.",
        f"Telling {say.term}s": f"Those that are frequent in the {say.pattern} and rare elsewhere.",
    }
    return table_of(columns, "patterns", _MOST_PATTERNS, meanings)


def spread_table(patterns: pd.DataFrame, say: Wording) -> Markup:
    columns = {
        say.pattern.capitalize(): map(say.named, patterns["pattern"]),
        f"{say.step.capitalize()}s in a stretch": stated(patterns["mean_run"], "{:.1f}"),
        "Spread over cases": stated(patterns["case_spread"], "{:.2f}"),
        "Spread over speakers": stated(patterns["speaker_spread"], "{:.2f}"),
    }
    return table_of(columns, "spread", _MOST_PATTERNS)


def commonest_changes(results: Results, transitions: pd.DataFrame, say: Wording) -> Markup:
    """Each one's count, share of all moves and share of the changes, side by side."""
    changes = change_table(results.counts()).query("count >= 0.5").head(_MOST_CHANGES)
    if changes.empty:
        return Markup()
    rows = transitions.iloc[changes["from"] * len(results.names) + changes["to"]]
    counts = zip(rows["from"], rows["to"], rows["count"], strict=True)
    of_moves, of_changes = "% of all moves out", "% of the changes out"
    columns: dict[str, Iterable[Any]] = {
        "From": map(say.named, rows["from"]),
        "To": map(say.named, rows["to"]),
        "Times": [Stated(n, transition_link(i, j, whole(n))) for i, j, n in counts],
        of_moves: percents(rows["share"]),
        "95% interval": ranges(map(percent, rows["share_low"]), map(percent, rows["share_high"])),
        of_changes: percents(changes["share"]),
    }
    if (rows["rests_on"] != "").any():
        columns["Rests on"] = rows["rests_on"]
    meanings = {
        of_moves: f"The times, as a part of all the moves out of the first {say.pattern}, "
        "including those that stay in it.",
        "95% interval": "The percentages of all moves out that agree with the data. A wide range "
        "is little evidence.",
        of_changes: f"The same times, as a part of just the moves out of the first {say.pattern} "
        "that go to another.",
    }
    return table_of(columns, "commonest-changes", meanings=meanings)


def centrality_table(results: Results, say: Wording) -> Markup:
    rows = results.centralities
    measures = {
        "In-strength": f"How much the other {say.pattern}s lead into it: the sum of the shares "
        "of their moves that do.",
        "Out-strength": f"The share of its moves that go to another {say.pattern}.",
        "Betweenness": f"How many of the likeliest routes between two other {say.pattern}s "
        "pass through it.",
    }
    columns: dict[str, Iterable[Any]] = {say.pattern.capitalize(): map(say.named, rows["pattern"])}
    for heading in measures:
        name, form = heading.lower().replace("-", "_"), "{:.2f}" if "-" in heading else "{:.0f}"
        cell = Markup(f"{form} <small>({form} to {form})</small>")
        columns[heading] = [
            Stated(value, cell.format(value, low, high) if low == low else form.format(value))
            for value, low, high in rows[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        ]
    return table_of(columns, "centralities", _MOST_PATTERNS, measures)


def kappa_table(kappas: pd.DataFrame) -> Markup:
    """`kappas` are those of inferred codes."""
    two = [[each.text for each in stated(kappas[end], "{:.2f}")] for end in ("low", "high")]
    columns: dict[str, Iterable[Any]] = {
        "Code": [Markup("<strong>All codes</strong>"), *kappas["code"].iloc[1:]],
        "Kappa to expect": stated(kappas["kappa"], "{:.2f}"),
        "95% interval": ranges(*two),
        "Rows that you coded": stated(kappas["n_given"]),
    }
    return table_of(columns, "coding", _MOST_PATTERNS)
