"""`narratives compare` and `narratives match`."""

from pathlib import Path
from typing import TYPE_CHECKING

from narratives import study
from narratives.cli.options import Format
from narratives.cli.printing import emit_csv, note, say, show, working

if TYPE_CHECKING:
    import pandas as pd

    from narratives.comparison.outcome import Comparison

_MOST_SHOWN, _WIDEST = 10, 28


@working("Comparing the groups.")
def compare(
    folder: Path,
    /,
    *,
    by: str,
    low: str | None = None,
    high: str | None = None,
    trend: bool = False,
    as_groups: bool = False,
    permutations: int = 9999,
    seed: int = 0,
    figures: Format = None,
) -> None:
    """Test whether groups of narratives order and use their patterns differently.

    Args:
        folder: The folder that fit or gaze wrote.
        by: A label. Each text is a group; numbers with more than two values are cut in two.
        low: The low group is at most this; by default the lower quartile. For text, a value.
        high: The high group is at least this; by default the upper quartile. For text, a value.
        trend: Test for a change along the label's numbers, and do not cut them.
        as_groups: Make each of the label's numbers a group.
        permutations: How often the labels are permuted.
        seed: The same seed gives the same result.
        figures: Also write each figure as a file of this kind.
    """
    comparison = study.compare(
        folder,
        by,
        low=low,
        high=high,
        trend=trend,
        as_groups=as_groups,
        permutations=permutations,
        seed=seed,
        figures=figures,
    )
    show_comparison(comparison)
    if comparison.groups.n_between and low is None and high is None:
        note("To use every narrative, give --trend, or --as-groups if the values are few.")
    note(f"The tables and the report are in {folder}.")


@working("Matching the patterns.")
def match(first: Path, second: Path, /, *, threshold: float = 0.5) -> None:
    """List the signature patterns that two studies share, as CSV.

    Args:
        first: A folder that fit wrote.
        second: Another, fitted with the same --tokens.
        threshold: The least similarity, from 0 to 1, at which two patterns count as shared.
    """
    table = study.match(first, second, threshold=threshold)
    emit_csv(table)
    sizes = table["pattern_1"].nunique(), table["pattern_2"].nunique()
    note("Shared: {} of the studies' {} and {} patterns.".format(table["shared"].sum(), *sizes))


def show_comparison(comparison: "Comparison") -> None:
    """The outcome in words, and the strongest of the significant transitions, uses and motifs."""
    say("\n".join(comparison.summary))
    # Two groups are low and high by the alphabet, in which "High" comes before "Low".
    names = {name.casefold() for name in comparison.groups.names}
    named = comparison.kind == "several" or not names.isdisjoint({"low", "high"})
    moves = comparison.significant
    moves = moves.loc[[*comparison.headlines.index, *moves.index.drop(comparison.headlines.index)]]
    ends = {end: _numbered(moves[end], moves[f"{end}_name"]) for end in ("from", "to")}
    _show_found(moves, ends, named)
    use = comparison.significant_use
    _show_found(use, {"pattern": _numbered(use["pattern"], use["name"])}, named)
    motifs = comparison.significant_motifs
    runs = [
        run if len(run) <= 2 * _WIDEST else patterns.replace(" ", " \u2192 ")
        for run, patterns in zip(motifs["motif"], motifs["patterns"], strict=True)
    ]
    _show_found(motifs, {"motif": runs}, named)


def _show_found(table: "pd.DataFrame", names: dict[str, list[str]], named: bool) -> None:
    if table.empty:
        return
    columns = dict(names)
    for side in ("low", "high"):
        form = "{" + side + ":5.1%}"
        if side not in table:
            form = f"{{count_{side}:,.0f}} for {{expected_{side}:,.0f}} expected"
        form += f" ({{{side}_group}})" * named
        columns[side] = [form.format_map(row) for row in table.to_dict("records")]
    columns["z"] = [f"{z:+5.1f}" for z in table["z"]]
    columns["p_adjusted"] = [f"{p:.2g}" for p in table["p_adjusted"]]
    if any(table.get("rests_on", ())):
        columns["rests_on"] = table["rests_on"].tolist()
    say("")
    show(table[[]].assign(**columns).head(_MOST_SHOWN))


def _numbered(patterns: "pd.Series", names: "pd.Series") -> list[str]:
    return [f"{k} {_first_items(name)}" for k, name in zip(patterns, names, strict=True)]


def _first_items(name: str) -> str:
    return name if len(name) <= _WIDEST else name[: _WIDEST + 2].rsplit(", ", 1)[0]
