"""`narratives compare` and `narratives match`."""

from pathlib import Path
from typing import TYPE_CHECKING

from narratives import study
from narratives.cli.options import Format
from narratives.cli.printing import emit_csv, note, say, show

if TYPE_CHECKING:
    from narratives.comparison.outcome import Comparison

_MOST_SHOWN, _WIDEST = 10, 28


def compare(
    folder: Path,
    /,
    *,
    by: str,
    low: str | None = None,
    high: str | None = None,
    permutations: int = 9999,
    seed: int = 0,
    figures: Format = None,
) -> None:
    """Test whether two groups of narratives order their patterns differently.

    Args:
        folder: The folder that fit wrote.
        by: A column of two values, or a numeric one.
        low: The low group is at most this; by default the lower quartile. For text, a value.
        high: The high group is at least this; by default the upper quartile. For text, a value.
        permutations: How often the labels are permuted.
        seed: The same seed gives the same result.
        figures: Also write each figure as a file of this kind.
    """
    comparison = study.compare(
        folder, by, low=low, high=high, permutations=permutations, seed=seed, figures=figures
    )
    show_comparison(comparison)
    note(f"The table and the report are in {folder}.")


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
    """The outcome in words, and the strongest of the significant transitions."""
    say("\n".join(comparison.summary))
    marked = comparison.significant.drop(comparison.headlines.index)
    order = [*comparison.headlines.index, *marked.index]
    if len(table := comparison.table.loc[order[:_MOST_SHOWN]]):
        ends = {
            end: table[end].astype(str) + " " + table[f"{end}_name"].map(_first_items)
            for end in ("from", "to")
        }
        forms = {"low": "5.1%", "high": "5.1%", "z": "+5.1f", "p_adjusted": ".2g"}
        numbers = {name: [f"{x:{form}}" for x in table[name]] for name, form in forms.items()}
        doubts = {"rests_on": table["rests_on"]} if len(marked) else {}
        say("")
        show(table[[]].assign(**ends, **numbers, **doubts))


def _first_items(name: str) -> str:
    return name if len(name) <= _WIDEST else name[: _WIDEST + 2].rsplit(", ", 1)[0]
