"""A comparison's section: its sentences and its tables."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from narratives.comparison.outcome import LEVEL, Comparison
from narratives.plots.style import shortened
from narratives.report.fit.summary import answer, move_difference
from narratives.report.fit.tables import ranges, stated, table_of
from narratives.report.fit.wording import Wording, listed, p_value, percent, signed, whole
from narratives.report.page import Stated
from narratives.report.terms import MEANINGS

_QUOTED, _FURTHER_ROWS, _MOST_ROWS = 3, 2, 12
_P, _DIFFERENCE, _INTERVAL = "Adjusted p", "Adjusted difference, in points", "Its 95% interval"
_SIDES = {"low": "Low group", "high": "High group"}
_EXTREME = (
    "The group that the test puts most clearly {} the rest, when it compares like with like. "
    "Its plain figure need not be the {}."
)


class Section(NamedTuple):
    """`quoted` has a sentence, `from` and `to` for each difference that gets passages."""

    comparison: Comparison
    stem: str
    answer: str
    overall: dict[str, tuple[bool, str]]  # by test: whether it found a difference, and its p
    quoted: list[tuple[Markup, int, int]]
    tables: dict[str, Markup]


def section(comparison: Comparison, stem: str, say: Wording) -> Section:
    """`stem` is the column as its files spell it."""
    quoted = [
        (move_difference(comparison, row, say), row["from"], row["to"])
        for row in comparison.headlines.head(_QUOTED).to_dict("records")
    ]
    overall = {test: (p <= LEVEL, p_value(p)) for test, p in comparison.overall.to_numpy()}
    makers = {"compare": _transitions, "use": _use, "motifs": _motifs, "pairs": _pairs}
    tables = {
        name: makers[name](comparison, _strongest(rows), say, f"{name}-{stem}")
        for name, rows in comparison.tables.items()
        if name in makers and len(rows) and not comparison.method.obstacle
    }
    return Section(comparison, stem, answer(comparison, say), overall, quoted, tables)


def _titles(comparison: Comparison) -> list[str]:
    """Of the two columns of figures."""
    if comparison.kind == "several":
        return ["In the low group", "In the high group"]
    column = shortened(comparison.groups.column, 40)
    return [f"{column}: {shortened(name, 40)}" for name in comparison.groups.names]


def _strongest(rows: pd.DataFrame) -> pd.DataFrame:
    """The significant rows, and a few more."""
    return rows.head(min((rows["p_adjusted"] <= LEVEL).sum() + _FURTHER_ROWS, _MOST_ROWS))


def _transitions(comparison: Comparison, rows: pd.DataFrame, say: Wording, name: str) -> Markup:
    ends = {end.capitalize(): map(say.named, rows[end]) for end in ("from", "to")}
    return _shares(comparison, rows, ends, "% of all moves out", name)


def _use(comparison: Comparison, rows: pd.DataFrame, say: Wording, name: str) -> Markup:
    first = {say.pattern.capitalize(): map(say.named, rows["pattern"])}
    return _shares(comparison, rows, first, f"% of all {say.step}s", name)


def _shares(
    comparison: Comparison, rows: pd.DataFrame, first: dict[str, Any], of_what: str, name: str
) -> Markup:
    """For several groups, a row's two shares are those of its own low and high group."""
    several = comparison.kind == "several"
    columns: dict[str, Iterable[Any]] = dict(first)
    titles = _titles(comparison)
    cell = Markup("{}<br> <small>({} of {})</small>")
    for side, title in zip(("low", "high"), titles, strict=True):
        if several:
            columns[_SIDES[side]] = rows[f"{side}_group"]
        figures = rows[[side, f"count_{side}", f"total_{side}"]].to_numpy()
        columns[f"{title}\n{of_what}"] = [
            Stated(100 * share, cell.format(percent(share), whole(count), whole(total)))
            for share, count, total in figures
        ]
    if not several:
        points = 100 * rows["adjusted_difference"]
        columns[_DIFFERENCE] = [Stated(each, signed(each)) for each in points]
        if rows["ci_lower_adjusted"].notna().any():
            ends = (map(signed, 100 * rows[f"ci_{end}_adjusted"]) for end in ("lower", "upper"))
            columns[_INTERVAL] = ranges(*ends)
    return _with_outcome(comparison, rows, columns, name)


def _motifs(comparison: Comparison, rows: pd.DataFrame, say: Wording, name: str) -> Markup:
    runs = [say.run(map(int, patterns.split())) for patterns in rows["patterns"]]
    columns: dict[str, Iterable[Any]] = {"Run": runs}
    several = comparison.kind == "several"
    titles = _titles(comparison)
    cell = Markup("{}<br> <small>({} expected)</small>")
    for side, title in zip(("low", "high"), titles, strict=True):
        if several:
            columns[_SIDES[side]] = rows[f"{side}_group"]
        figures = rows[[f"count_{side}", f"expected_{side}"]].to_numpy()
        columns[f"{title}\nTimes"] = [
            Stated(count, cell.format(whole(count), whole(expected))) for count, expected in figures
        ]
    return _with_outcome(comparison, rows, columns, name)


def _pairs(comparison: Comparison, rows: pd.DataFrame, say: Wording, name: str) -> Markup:
    what, of_what = [], []
    for test, origin, target in rows[["test", "from", "to"]].to_numpy():
        what.append(say.named(origin) if test == "use" else say.run([origin, target]))
        of_what.append(f"all {say.step}s" if test == "use" else "all moves out")
    columns: dict[str, Iterable[Any]] = {"What": what, "% of": of_what}
    for side, which in (("low", "One group"), ("high", "The other")):
        columns[which] = rows[f"{side}_group"]
        columns[f"% in {which.lower()}"] = stated(100 * rows[side], "{:.1f}%")
    return _with_outcome(comparison, rows, columns, name)


def _with_outcome(
    comparison: Comparison, rows: pd.DataFrame, columns: dict[str, Iterable[Any]], name: str
) -> Markup:
    reasons = rows.get("rests_on", [""] * len(rows))
    outcomes = [
        Markup("<strong>yes</strong>{}").format(f", but rests on {reason}" * bool(reason))
        if p <= LEVEL
        else "no"
        for p, reason in zip(rows["p_adjusted"], reasons, strict=True)
    ]
    columns |= {_P: [Stated(p, p_value(p)) for p in rows["p_adjusted"]], "A finding": outcomes}
    meanings = {
        _P: MEANINGS[_P.lower()],
        _DIFFERENCE: "The second group's percentage less the first's, after allowing for "
        f"{listed(comparison.method.adjusted)}. Where the groups differ much in those, it can be "
        "far from the plain difference, and is then a rough estimate.",
        _SIDES["low"]: _EXTREME.format("below", "lowest"),
        _SIDES["high"]: _EXTREME.format("above", "highest"),
        _INTERVAL: "The differences that agree with the data, allowing for all that were tested. "
        "It leaves out 0 where there is a finding.",
    }
    return table_of(columns, name, meanings=meanings)
