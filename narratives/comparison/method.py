"""What a comparison was asked for, and how it was tested."""

from dataclasses import dataclass, field
from typing import Self

from narratives.data.groups import Cut, Groups

PERMUTATIONS = 9999


@dataclass(frozen=True)
class Request:
    """The arguments of `Study.compare`."""

    by: str
    low: Cut = None
    high: Cut = None
    trend: bool = False
    as_groups: bool = False
    permutations: int = PERMUTATIONS
    seed: int = 0

    @classmethod
    def behind(cls, groups: Groups, permutations: int, seed: int) -> Self:
        """The request that gives these groups, with any default cuts spelt out."""
        trend, several = groups.numbers is not None, len(groups.names) > 2
        low, high = (None, None) if trend or several else groups.cuts
        return cls(groups.column, low, high, trend, several, permutations, seed)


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
    mean_lengths: list[float]  # of each group, in tokens
    unknown: list[str] = field(default_factory=list)  # of "speaker" and "case": for most narratives
    unstable: list[int] = field(default_factory=list)  # patterns
    converged: bool = True
    trimmed: bool = False  # whether a difference also had to show in the trimmed narratives
    inferred: str = ""  # how inferred codes were treated, if there are any, as a sentence
