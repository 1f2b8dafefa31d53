"""A comparison in plain sentences."""

from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from narratives.comparison.evidence import LEVEL, POWER
from narratives.comparison.inferred import GIVEN_ONLY, WORDING
from narratives.comparison.pairs import MOST_PAIRED
from narratives.comparison.surplus import FEWEST
from narratives.messages import option, some

if TYPE_CHECKING:
    from narratives.comparison.outcome import Comparison

_LITTLE_INFORMATION = 0.25
_SUBJECTS = ("groups", "test", "order", "transitions", "use", "motifs", "pairs", "power")


def sentences(comparison: "Comparison") -> dict[str, str]:
    said = dict.fromkeys(_SUBJECTS, "") | {"groups": _groups(comparison)}
    if obstacle := comparison.method.obstacle:
        return said | {"transitions": f"Nothing was tested: {obstacle}."}
    test = f"{_test(comparison)} {comparison.method.inferred}".strip()
    said |= {"test": test, "transitions": _transitions(comparison)}
    if comparison.overall.empty:
        return said
    return said | {
        "order": _order(comparison),
        "use": _use(comparison),
        "motifs": _motifs(comparison),
        "pairs": _pairs(comparison),
        "power": _power(comparison),
    }


def cautions(comparison: "Comparison") -> list[str]:
    method, ends = comparison.method, comparison.significant[["from", "to"]]
    use, motifs = comparison.significant_use, comparison.significant_motifs
    involved = [*ends.to_numpy().tolist(), *([k] for k in use["pattern"])]
    runs = [[*map(int, patterns.split())] for patterns in motifs["patterns"]]
    involved += runs
    found, said = bool(involved) or (comparison.overall["p"] <= LEVEL).any(), []
    if found and method.unknown:
        said.append(
            f"The {' and the '.join(method.unknown)} of most narratives "
            f"{'are' if len(method.unknown) > 1 else 'is'} not known. If narratives share one, "
            "its habits can pass for a difference: fit again with "
            f"{' and '.join(option(role + '_column') for role in method.unknown)}."
        )
    if found and method.inferred and method.inferred != GIVEN_ONLY:
        said.append(WORDING)
    if found and not method.converged:
        said.append("The fit is not known to have converged, so another may find other patterns.")
    if ends["from"].duplicated().any():
        said.append(
            "A pattern's shares add up to 100%, so differences in the moves out of one pattern "
            "may be a single finding."
        )
    if {*map(tuple, ends.to_numpy())} & {move for run in runs for move in pairwise(run)}:
        said.append(
            "A motif that holds a differing transition can also come from tokens that are in the "
            "wrong pattern."
        )
    if n := sum(not set(method.unstable).isdisjoint(each) for each in involved):
        verb = "involves" if n == 1 else "involve"
        said.append(f"{n} of the differences {verb} a pattern that is unstable.")
    reasons = [r for each in (comparison.significant, use) for r in each.get("rests_on", ()) if r]
    if reasons:
        said.append(
            f"{len(reasons)} of the differences {'rests' if len(reasons) == 1 else 'rest'} on "
            f"{' or on '.join(dict.fromkeys(reasons))}, and may not hold for others."
        )
    return said


def _groups(comparison: "Comparison") -> str:
    groups, n_short = comparison.groups, comparison.method.n_short
    names, sizes, missing = groups.names, groups.sizes, f"{groups.n_missing:,} had no value."
    if groups.numbers is not None:
        said = (
            f"{groups.column} goes from {groups.numbers.min():g} to {groups.numbers.max():g} in "
            f"{sum(sizes):,} narratives, and was tested as a trend; {missing} Shares are shown for "
            f"its lower half ({names[0]}; {sizes[0]:,} narratives) and its upper half "
            f"({names[1]}; {sizes[1]:,})."
        )
    elif len(names) > 2:
        others = [f"{name} in {size:,}" for name, size in zip(names[1:], sizes[1:], strict=True)]
        each = _and([f"{names[0]} in {sizes[0]:,} narratives", *others])
        said = f"{groups.column} is {each}; {missing}"
    else:
        between = (
            "had another value" if isinstance(groups.cuts[0], str) else "fell between the cuts"
        )
        said = (
            f"{groups.column} is {names[0]} in {sizes[0]:,} narratives (low) and {names[1]} in "
            f"{sizes[1]:,} (high); {groups.n_between:,} {between} and {missing}"
        )
    return said + f" Of those in a group, {n_short:,} had no transition." * (n_short > 0)


def _test(comparison: "Comparison") -> str:
    method, moved = comparison.method, "between narratives"
    if method.unit != "narrative":
        moved = f"whole, one for each {method.unit} ({method.n_units:,} of them)"
    said = (
        f"Labels were permuted {method.permutations:,} times, {moved}"
        + f", within {method.within}" * bool(method.within)
        + f", allowing for {_and(method.adjusted)}."
    )
    if method.trimmed:
        said += (
            " One group is much longer, so a difference also had to show with that group "
            "trimmed to the other's lengths"
            if comparison.kind == "two"
            else " Length goes with the label, so a difference also had to show with the longer "
            "narratives trimmed"
        ) + "; one in the endings may be missed."
    return said


def _order(comparison: "Comparison") -> str:
    said = _overall(comparison, "order", "the order of the patterns")
    if comparison.overall["p"].iloc[0] > LEVEL and len(comparison.significant):
        said += (
            " That test allows for how much each pattern is used, and those of single transitions "
            "do not: a pattern that is used more is also moved into more often."
        )
    return said


def _use(comparison: "Comparison") -> str:
    found = comparison.significant_use
    said = _overall(comparison, "use", "how much the patterns are used")
    if len(found) or comparison.overall["p"].iloc[1] <= LEVEL:
        said += f" {_count(comparison, len(found), len(comparison.use), 'pattern')} in use"
        said += (
            f": {some(map(repr, found['name']), 3)}."
            if len(found)
            else " when each is taken alone."
        )
    return said


def _overall(comparison: "Comparison", test: str, what: str) -> str:
    p = comparison.overall.set_index("test")["p"][test]
    differs = f"{'changes' if p <= LEVEL else 'was not found to change'} with"
    if comparison.kind != "trend":
        differs = f"{'differs' if p <= LEVEL else 'was not found to differ'} by"
    return f"Overall, {what} {differs} {comparison.groups.column} (p = {_p(p)})."


def _transitions(comparison: "Comparison") -> str:
    counted = _count(comparison, len(comparison.significant), len(comparison.table), "transition")
    said, information = (
        f"{counted} at a family-wise error of {LEVEL:.0%}.",
        comparison.method.information,
    )
    if information < _LITTLE_INFORMATION:
        said += (
            f" What was allowed for predicts {1 - information:.0%} of the label, so "
            "only a large difference could have been found."
        )
    return said


def _motifs(comparison: "Comparison") -> str:
    found, tested = comparison.significant_motifs, len(comparison.motifs)
    if not tested:
        return f"No motif of three or four patterns occurs {FEWEST} times, so none was tested."
    said = f"{_count(comparison, len(found), tested, 'motif')} beyond what the transitions explain"
    return said + (f", most clearly {found['motif'].iloc[0]}." if len(found) else ".")


def _pairs(comparison: "Comparison") -> str:
    if comparison.kind != "several" or not len(comparison.significant) + len(
        comparison.significant_use
    ):
        return ""
    if comparison.pairs.empty:
        return (
            f"With more than {MOST_PAIRED} groups, pairs are not tested. Name two with "
            f"{option('low')} and {option('high')}."
        )
    pairs = comparison.significant_pairs[["low_group", "high_group"]].drop_duplicates()
    if pairs.empty:
        return "No one pair of groups differs, after the adjustment for the number of pairs."
    found = set(pairs.itertuples(index=False, name=None))
    named = (
        " and ".join(pair) for pair in combinations(comparison.groups.names, 2) if pair in found
    )
    return f"The groups that differ in a transition or in use are {'; '.join(named)}."


def _power(comparison: "Comparison") -> str:
    """For what gave no finding."""
    table, said = comparison.table, []
    changes = table[table["from"] != table["to"]]
    subjects = (
        (comparison.significant, changes, "a typical transition's share of the moves"),
        (comparison.significant_use, comparison.use, "a typical pattern's use"),
    )
    where = {"two": "between the groups", "several": "in one group", "trend": "between the halves"}
    for found, rows, what in subjects:
        if len(found) or (row := typical(rows)) is None:
            continue
        if np.isnan(row["detectable"]):
            said.append(f"The study is too small to be likely to find any change in {what}.")
            continue
        changed = row["share"] + row["detectable"] * (1 if row["share"] <= 0.5 else -1)
        said.append(
            f"The study had an {POWER:.0%} chance of finding a change in {what} from "
            f"{row['share']:.1%} to {changed:.1%} {where[comparison.kind]}."
        )
    missed = " Smaller differences may well have been missed."
    return " ".join(said) + missed * any("chance" in each for each in said)


def typical(rows: pd.DataFrame) -> pd.Series | None:
    """The row with the median `detectable`, when each counts as often as it occurs."""
    rows = rows.sort_values("detectable", kind="stable")
    seen = (rows["count_low"] + rows["count_high"]).cumsum().to_numpy()
    return rows.iloc[np.searchsorted(seen, seen[-1] / 2)] if seen.any() else None


def _count(comparison: "Comparison", n: int, total: int, noun: str) -> str:
    verb = "change" if comparison.kind == "trend" else "differ"
    return f"{n or 'None'} of {total:,} {noun}{'s' * (total != 1)} {verb}{'s' * (n < 2)}"


def _p(p: float) -> str:
    """Rounded up, so that no p-value above 0.05 reads as 0.05."""
    places = 1 - int(np.floor(np.log10(p)))
    return f"{np.ceil(round(p * 10**places, 6)) / 10**places:g}"


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
