"""Which patterns and which narratives a figure shows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from narratives.comparison.outcome import Comparison
from narratives.data.groups import two_groups
from narratives.data.labels import label_name, label_values
from narratives.errors import InputError
from narratives.patterns.counts import row_shares
from narratives.patterns.results import Results
from narratives.patterns.tables import position_table
from narratives.plots.matrix import Matrix
from narratives.plots.style import shortened

Pattern = int | str
Patterns = Sequence[Pattern] | None
By = str | Comparison | None

MOST_PATTERNS = 48  # in one figure, unless they are asked for
OBSERVED = "Observed share of the row's moves, %"
_MOST_GROUPS, _MOST_NUMBERS = 20, 7  # values of a label, each of which is then a group


class Choosing:
    """What the methods of `Plots` share."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def _names(self, patterns: Patterns) -> dict[int, str]:
        results = self._results
        if patterns is None:
            return dict(enumerate(results.names[:MOST_PATTERNS]))
        if not len(patterns):
            raise InputError("patterns is empty. Give at least one, or leave it out.")
        return {k: results.names[k] for k in map(results.number, patterns)}

    def _part(self, names: dict[int, str]) -> str:
        n = len(self._results.names)
        return f"; {len(names)} of {n} patterns" * (len(names) < n)

    def _matrix(self, title: str, counts: np.ndarray, names: dict[int, str], n: int = 0) -> Matrix:
        note = f"{n:,} narratives, " * (n > 0) + f"{counts.sum():,.0f} moves{self._part(names)}"
        # A row that the draws hardly ever visit would show shares of next to nothing.
        visited = counts * (counts.sum(axis=1, keepdims=True) >= 0.5)
        return Matrix(title, note, row_shares(visited)[np.ix_(list(names), list(names))])

    def _positions(self) -> pd.DataFrame:
        return position_table(self._results.tokens, len(self._results.names), 20)

    def _by_position(self, names: dict[int, str]) -> dict[int, str]:
        table = self._positions().loc[list(names)]
        order = (table @ table.columns.to_numpy()).sort_values(kind="stable").index
        return {k: names[k] for k in order}

    def _check(self, comparison: Comparison) -> None:
        if len(comparison.table) != len(self._results.names) ** 2:
            raise InputError("That comparison is of another study. Use this study's compare().")

    def _groups(self, by: By) -> dict[str, np.ndarray]:
        """By its title, which narratives are in each group. Those without tokens are in none."""
        ids, spoken = self._results.corpus.narratives.index, self._results.lengths > 0
        if by is None:
            return {f"{spoken.sum():,} narratives": spoken}
        column, names, levels = self._levels(by)
        groups: dict[str, np.ndarray] = {}
        for level, name in enumerate(names):
            if (members := spoken & (levels.reindex(ids) == level).to_numpy()).any():
                title = f"{shortened(column, 24)}: {shortened(name, 40)} ({members.sum():,})"
                groups[title + f", group {level + 1}" * (title in groups)] = members
        if not groups:
            raise InputError(f"No narrative that has a value of {column!r} has any tokens.")
        return groups

    def _levels(self, by: str | Comparison) -> tuple[str, Sequence[str], pd.Series]:
        """A label's name, its groups' names, and each narrative's group by id."""
        narratives, styles = self._results.corpus.narratives, self._results.found_styles
        if isinstance(by, Comparison):
            return by.groups.column, by.groups.names, by.groups.levels
        if styles and by == "style" and label_name(narratives, by) is None:
            narratives = styles.table.set_index("id")
        values = label_values(narratives, by, "by").dropna()
        numeric = pd.api.types.is_numeric_dtype(values)
        if numeric and values.nunique() > _MOST_NUMBERS:
            groups = two_groups(narratives, by)
            return groups.column, groups.names, groups.levels
        if values.nunique() > _MOST_GROUPS:
            raise InputError(
                f"The column {values.name!r} has {values.nunique():,} values, and a figure can "
                f"show {_MOST_GROUPS} groups. Choose another, or give a comparison of two values."
            )
        levels, distinct = pd.factorize(values if numeric else values.astype(str), sort=True)
        names = [f"{value:.10g}" if numeric else value for value in distinct]
        return str(values.name), names, pd.Series(levels, values.index)
