"""A comparison's tables, from its tests. docs/reference/files.md explains the columns."""

from typing import Any

import numpy as np
import pandas as pd

from narratives.comparison.battery import Tests
from narratives.comparison.evidence import Evidence
from narratives.comparison.sequences import Sequences
from narratives.data.groups import Groups, halves
from narratives.patterns.counts import indicators, row_shares

INTERVALS = ["ci_lower", "ci_upper", "ci_lower_adjusted", "ci_upper_adjusted"]
SIDES = ("low", "high")


class Tables:
    """`groups` holds just the narratives of `sequences`. Patterns are numbered, and not named."""

    def __init__(self, tests: Tests, sequences: Sequences, groups: Groups) -> None:
        self._tests, self._sequences, self._groups = tests, sequences, groups
        self._members = indicators(groups.levels.to_numpy()).T

    def transitions(self) -> pd.DataFrame:
        n = self._sequences.n_patterns
        counts = (self._members @ self._sequences.moves).toarray().reshape(-1, n, n)
        origins, targets = np.divmod(np.arange(n * n), n)
        columns = {"from": origins, "to": targets, **self._shares(self._tests.transitions, counts)}
        return pd.DataFrame(columns)

    def use(self) -> pd.DataFrame:
        columns = self._shares(self._tests.use, (self._members @ self._sequences.use)[:, None])
        first = {"pattern": np.arange(self._sequences.n_patterns), "name": ""}
        return pd.DataFrame(first | {"p_adjusted": columns["p_adjusted"]} | columns)

    def overall(self) -> pd.DataFrame:
        p = [self._tests.order.overall, self._tests.use.overall]
        return pd.DataFrame({"test": ["order", "use"], "p": p})

    def motifs(self) -> pd.DataFrame:
        evidence, (patterns, observed, expected) = self._tests.motifs, self._tests.counted
        columns: dict[str, Any] = {
            "motif": pd.Series([""] * len(patterns), dtype=str),
            "p_adjusted": evidence.p_adjusted,
            "patterns": pd.Series([" ".join(map(str, each)) for each in patterns], dtype=str),
        }
        for side, group in zip(SIDES, evidence.sides, strict=True):
            for name, counts in (("count", observed), ("expected", expected)):
                columns[f"{name}_{side}"] = (self._members @ counts)[group, np.arange(len(group))]
        return pd.DataFrame(columns | self._named(evidence) | {"z": evidence.z, "p": evidence.p})

    def _shares(self, evidence: Evidence, counts: np.ndarray) -> dict[str, np.ndarray]:
        """`counts` is (group, row, column), and a share is of its row."""

        def sided(values: np.ndarray) -> np.ndarray:
            flat = np.broadcast_to(values, counts.shape).reshape(len(counts), -1)
            return np.take_along_axis(flat, evidence.sides, axis=0)

        totals, shares = counts.sum(axis=2, keepdims=True), row_shares(counts)
        # Half a move is added to either side, so that a move which one group lacks has a ratio.
        odds = sided(np.where(totals > 0, (counts + 0.5) / (totals - counts + 0.5), np.nan))
        (low, high), pooled = sided(shares), row_shares(counts.sum(axis=0)).ravel()
        middling = np.argsort(self._groups.sizes)[len(counts) // 2] if evidence.several else 0
        columns = {
            "low": low,
            "high": high,
            "p_adjusted": evidence.p_adjusted,
            "difference": high - low,
            "adjusted_difference": evidence.difference,
            **dict(zip(INTERVALS, evidence.interval().reshape(4, -1), strict=True)),
            "odds_ratio": odds[1] / odds[0],
            **dict(zip(("count_low", "count_high"), sided(counts), strict=True)),
            **dict(zip(("total_low", "total_high"), sided(totals), strict=True)),
            "z": evidence.z,
            "p": evidence.p,
            "share": pooled,
            "detectable": evidence.detectable(pooled, int(middling)),
            **self._named(evidence),
        }
        if self._groups.numbers is not None:
            numbers = self._groups.numbers.to_numpy()
            upper = halves(numbers)
            columns["slope"] = evidence.difference / (
                numbers[upper].mean() - numbers[~upper].mean()
            )
        if evidence.several:
            for prefix, values in (("share", shares), ("count_of", counts)):
                for name, own in zip(self._groups.names, values, strict=True):
                    columns[f"{prefix}_{name}"] = own.ravel()
        return columns

    def _named(self, evidence: Evidence) -> dict[str, np.ndarray]:
        names = np.array(self._groups.names)[evidence.sides]
        return {f"{side}_group": own for side, own in zip(SIDES, names, strict=True)}


def strongest_first(table: pd.DataFrame) -> pd.DataFrame:
    ties = [-table["difference"].abs()] if "difference" in table else []
    order = np.lexsort([*ties, -table["z"].abs().round(9), table["p_adjusted"]])
    return table.iloc[order].reset_index(drop=True)
