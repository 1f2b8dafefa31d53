"""What a comparison's figures show, for two groups, several, or a trend."""

import numpy as np
import pandas as pd

from narratives.comparison.outcome import LEVEL, Comparison
from narratives.data.groups import Groups
from narratives.patterns.counts import row_shares
from narratives.plots.matrix import Matrix
from narratives.plots.style import GREY, GROUP_COLOURS, PALE, shortened

_FEWEST_COMPARED = 20  # moves out of a pattern in each group, for its differences to be drawn


def difference_matrix(comparison: Comparison, names: dict[int, str]) -> Matrix:
    """The differences among the patterns `names`, marked where they are significant."""
    cells, several = np.ix_(list(names), list(names)), comparison.kind == "several"
    marked, counts = comparison.matrix("p_adjusted") <= LEVEL, comparison.counts()
    shares = row_shares(counts)
    spread = np.fmax.reduce(shares) - np.fmin.reduce(shares) if several else shares[1] - shares[0]
    # Chance alone gives a rare pattern the largest differences, which would take the eye.
    fewest = counts.sum(axis=2, keepdims=True).min(axis=0)
    hidden = (fewest < _FEWEST_COMPARED) & ~marked.any(axis=1, keepdims=True)
    note = f"Box: {'trend, ' * (comparison.kind == 'trend')}adj. p \u2264 {LEVEL}"
    note += f"; dash: under {_FEWEST_COMPARED} moves" * bool(hidden[list(names)].any())
    return Matrix(
        "Difference, highest less lowest" if several else "Difference, second less first",
        "Not tested" if comparison.method.obstacle else note,
        np.where(hidden, np.nan, spread)[cells],
        signed=True,
        marked=marked[cells],
    )


def sets_of(groups: Groups | None, values: pd.Series) -> tuple[pd.Series, list[str]]:
    """The set that each narrative's bar is part of, and the sets' colours."""
    if groups is None or len(groups.names) > 2:  # Each of several groups is a bar already.
        return pd.Series("all", values.index, "category"), [GREY]
    words = ("low", "high") if groups.numbers is None else ("lower half", "upper half")
    sides = zip(words, groups.names, groups.sizes, strict=True)
    legend = [f"{side}: {shortened(name, 30)} ({size:,})" for side, name, size in sides]
    legend += [f"in neither group ({groups.n_between:,})"] * (groups.n_between > 0)
    codes = groups.levels.reindex(values.index, fill_value=2 if groups.n_between else -1)
    sets = pd.Series(pd.Categorical.from_codes(codes, legend), values.index)
    return sets, [*GROUP_COLOURS, PALE][: len(legend)]
