"""How a study's comparisons were tested, for its methods section."""

from collections.abc import Collection

from narratives.comparison.outcome import LEVEL, Comparison
from narratives.comparison.surplus import FEWEST
from narratives.report.fit.wording import column_of, listed


def of_comparisons(comparisons: Collection[Comparison]) -> str:
    """What all of them share, then each one's groups and design."""
    tested = [each for each in comparisons if not each.method.obstacle]
    said = [_of_the_test(tested)] if tested else []
    said += [f"{_of_groups(each)} {_of_design(each)}" for each in comparisons]
    if len(tested) > 1:
        said.append(f"No adjustment was made across the {len(tested)} comparisons.")
    return " ".join(filter(None, said))


def _of_the_test(tested: list[Comparison]) -> str:
    said = (
        "Groups were compared on every transition, self-transitions included, by two-sided "
        "permutation tests of studentised scores, with covariates removed by double "
        "semi-partialling (Dekker et al., 2007). A difference had to be significant both with and "
        "without allowing for the narratives' length."
    )
    families = "over the transitions"
    if whole := [column_of(each.groups) for each in tested if len(each.overall)]:
        which = f"For {listed(whole)}, the" if len(whole) < len(tested) else "The"
        said += (
            f" {which} same was done for each pattern's use, and for motifs: runs of three or "
            f"four patterns that occurred at least {FEWEST} times, beyond what each group's own "
            "transitions explain. One overall test was made of use, and one of order given use. "
            "Intervals of differences invert the tests."
        )
        families = "separately over the transitions, the patterns and the motifs"
    return (
        f"{said} The family-wise error was held at {LEVEL:.0%}, {families}, by step-down maxT "
        "(Westfall & Young, 1993)."
    )


def _of_groups(comparison: Comparison) -> str:
    groups = comparison.groups
    if groups.numbers is not None:
        said = (
            f"The label {column_of(groups)} was tested as a linear trend, from "
            f"{groups.numbers.min():g} to {groups.numbers.max():g}, in {sum(groups.sizes):,} "
            "narratives"
        )
    else:
        each = (f"{name} (n = {n:,})" for name, n in zip(groups.names, groups.sizes, strict=True))
        said = f"The groups of {column_of(groups)} were {listed(each)}"
    outside = groups.n_between + groups.n_missing
    return said + f"; {outside:,} others were left out" * bool(outside) + "."


def _of_design(comparison: Comparison) -> str:
    method = comparison.method
    if method.obstacle:
        return f"Nothing was tested: {method.obstacle}."
    moved = "between narratives"
    if method.unit != "narrative":
        moved = f"with one value for each {method.unit} ({method.n_units:,} units)"
    said = (
        f"The label was permuted {method.permutations:,} times (seed {method.seed}) {moved}"
        + f" within {method.within}" * bool(method.within)
        + f", allowing for {listed(method.adjusted)}."
    )
    if method.trimmed:
        said += (
            " Since length went with it, a difference also had to show with the longer narratives "
            "trimmed."
        )
    if len(comparison.pairs):
        said += (
            " Where the groups differed, each pair was tested too, with Bonferroni's correction "
            "for the number of pairs."
        )
    return f"{said} {method.inferred}".strip()
