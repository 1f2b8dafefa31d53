"""What a comparison of two groups found, as tables and in sentences."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.comparison.trimming import is_uneven
from narratives.data.groups import Groups
from narratives.messages import option
from narratives.storage.columns import from_columns, to_columns

LEVEL = 0.05
_LITTLE_INFORMATION = 0.25


@dataclass(frozen=True)
class Method:
    """How one comparison was tested; `Design` explains the first six."""

    unit: str
    n_units: int
    within: str
    adjusted: list[str]
    information: float
    obstacle: str
    permutations: int
    seed: int
    n_short: int  # narratives in a group that have no transition
    mean_lengths: list[float]  # of the low and the high group, in tokens
    unknown: list[str] = field(default_factory=list)  # of "speaker" and "case": for most narratives
    unstable: list[int] = field(default_factory=list)  # patterns
    converged: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two groups' transitions, and which of them differ by more than chance.

    Attributes:
        groups: Who is in which group, and how many narratives are in neither.
        table: One row a transition, strongest first; docs/reference/files.md explains the columns.
        examples: Passages for the strongest significant transitions, from the group that makes
            the move more often: `from`, `to`, `group`, `id`, `position` and `passage`.
        method: What was permuted, and what was allowed for.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> list(study.compare("correct", permutations=999).significant)[:5]
        ['from', 'to', 'low', 'high', 'p_adjusted']
    """

    groups: Groups
    table: pd.DataFrame
    examples: pd.DataFrame
    method: Method

    @property
    def significant(self) -> pd.DataFrame:
        """The rows of `table` whose `p_adjusted` is at most 0.05."""
        return self.table[self.table["p_adjusted"] <= LEVEL]

    @property
    def headlines(self) -> pd.DataFrame:
        """The `significant` rows, less those that rest on a speaker, few cases or pasted text."""
        found = self.significant
        return found[found["rests_on"] == ""] if "rests_on" in found else found

    @property
    def summary(self) -> list[str]:
        """The groups, the test and its outcome, in sentences."""
        groups, method = self.groups, self.method
        (low, high), (n_low, n_high) = groups.names, groups.sizes
        between = (
            "had another value" if isinstance(groups.cuts[0], str) else "fell between the cuts"
        )
        sentences = [
            f"{groups.column} is {low} in {n_low:,} narratives (low) and {high} in {n_high:,} "
            f"(high); {groups.n_between:,} {between} and {groups.n_missing:,} had no value."
            + f" Of those in a group, {method.n_short:,} had no transition."
            * (method.n_short > 0)
        ]
        if method.obstacle:
            return [*sentences, self.outcome]
        moved = "between narratives"
        if method.unit != "narrative":
            moved = f"whole, one for each {method.unit} ({method.n_units:,} of them)"
        *others, last = method.adjusted
        test = (
            f"Labels were permuted {method.permutations:,} times, {moved}"
            + f", within {method.within}" * bool(method.within)
            + f", allowing for {' and '.join(filter(None, [', '.join(others), last]))}."
        )
        if is_uneven(method.mean_lengths):
            test += (
                " One group is much longer, so a difference also had to show with that group "
                "trimmed to the other's lengths; one in the endings may be missed."
            )
        return [*sentences, test, self.outcome, *self.cautions]

    @property
    def outcome(self) -> str:
        """How many transitions differ, or why that could not be told."""
        method, n = self.method, len(self.significant)
        if method.obstacle:
            return f"Nothing was tested: {method.obstacle}."
        outcome = (
            f"{n or 'None'} of {len(self.table):,} transitions {'differs' if n < 2 else 'differ'} "
            f"at a family-wise error of {LEVEL:.0%}."
        )
        if method.information < _LITTLE_INFORMATION:
            outcome += (
                f" What was allowed for predicts {1 - method.information:.0%} of the label, so "
                "only a large difference could have been found."
            )
        return outcome

    @property
    def cautions(self) -> list[str]:
        """Why the significant transitions, if there are any, may mislead."""
        method, ends = self.method, self.significant[["from", "to"]]
        cautions = []
        if len(ends) and method.unknown:
            cautions.append(
                f"The {' and the '.join(method.unknown)} of most narratives "
                f"{'are' if len(method.unknown) > 1 else 'is'} not known. If narratives share one, "
                "its habits can pass for a difference: fit again with "
                f"{' and '.join(option(role + '_column') for role in method.unknown)}."
            )
        if len(ends) and not method.converged:
            cautions.append(
                "The fit is not known to have converged, so another may find other patterns."
            )
        if ends["from"].duplicated().any():
            cautions.append(
                "A pattern's shares add up to 100%, so differences in the moves out of one pattern "
                "may be a single finding."
            )
        if n := ends.isin(method.unstable).any(axis=1).sum():
            verb = "involves" if n == 1 else "involve"
            cautions.append(f"{n} of the differences {verb} a pattern that is unstable.")
        if len(marked := self.significant.drop(self.headlines.index)):
            cautions.append(
                f"{len(marked)} of the differences {'rests' if len(marked) == 1 else 'rest'} on "
                f"{' or on '.join(marked['rests_on'].unique())}, and may not hold for others."
            )
        return cautions

    def __repr__(self) -> str:
        return f"<Comparison: {' '.join(self.summary)}>"

    def _repr_html_(self) -> str:
        from html import escape

        shown = ["from_name", "to_name", "low", "high", "count_low", "count_high", "p_adjusted"]
        table = self.table.set_index(["from", "to"])[shown].head(10).round(4)
        return f"<p>{escape(' '.join(self.summary))}</p>{table.to_html(sparsify=False)}"

    def matrix(self, column: str) -> np.ndarray:
        """A column of `table` as (from, to)."""
        return self.table.pivot(index="from", columns="to", values=column).to_numpy()

    def named(self, names: list[str]) -> Self:
        """The same comparison, with the patterns' present names."""
        ends = {f"{end}_name": [names[k] for k in self.table[end]] for end in ("from", "to")}
        return replace(self, table=self.table.assign(**ends))

    def to_record(self) -> dict[str, Any]:
        """JSON values for `from_record`."""
        levels = to_columns(self.groups.levels.rename("level").reset_index())
        tables = {"table": to_columns(self.table), "examples": to_columns(self.examples)}
        groups = vars(self.groups) | {"levels": levels}
        return {"groups": groups, "method": asdict(self.method), **tables}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The comparison that gave the record."""
        saved = record["groups"]
        pairs = {name: tuple(saved[name]) for name in ("names", "cuts")}
        levels = from_columns(saved["levels"]).set_index("id")["level"]
        table, examples = from_columns(record["table"]), from_columns(record["examples"])
        groups = Groups(**saved | pairs | {"levels": levels})
        return cls(groups, table, examples, Method(**record["method"]))
