"""What a comparison of groups found, as tables and in sentences."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.comparison import wording
from narratives.comparison.evidence import LEVEL
from narratives.comparison.method import Method, Request
from narratives.comparison.pairs import COLUMNS as PAIR_COLUMNS
from narratives.comparison.sequences import is_uneven
from narratives.comparison.tables import INTERVALS
from narratives.data.groups import Groups
from narratives.storage.columns import from_columns, to_columns

__all__ = ["LEVEL", "Comparison"]

_FURTHER = ("overall", "use", "motifs", "pairs")


def _empty(*columns: str) -> Callable[[], pd.DataFrame]:
    return partial(pd.DataFrame, columns=list(columns))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How groups order and use their patterns, and what differs by more than chance.

    Tables have the strongest row first, and docs/reference/files.md explains their columns. A
    comparison that the first release stored has just `table` and `examples`; the rest are empty.

    Attributes:
        groups: Who is in which group, and how many narratives are in none.
        table: One row a transition.
        examples: Passages for the strongest significant transitions, first from the group that
            makes the move more often and then from the other: `from`, `to`, `group` ("low" or
            "high"), `id`, `position`, `passage` and `group_name`.
        method: What was permuted, and what was allowed for.
        overall: One test of order, and one of use.
        use: One row a pattern.
        motifs: One row for each run of three or four patterns that was tested.
        pairs: For three to eight groups, each transition and each pattern's use in each pair.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> comparison = study.compare("correct", permutations=999)
        >>> list(comparison.significant)[:5]
        ['from', 'to', 'low', 'high', 'p_adjusted']
        >>> comparison.overall["test"].tolist()
        ['order', 'use']
    """

    groups: Groups
    table: pd.DataFrame
    examples: pd.DataFrame
    method: Method
    overall: pd.DataFrame = field(default_factory=_empty("test", "p"))
    use: pd.DataFrame = field(default_factory=_empty("pattern", "name", "p_adjusted"))
    motifs: pd.DataFrame = field(default_factory=_empty("motif", "p_adjusted", "patterns"))
    pairs: pd.DataFrame = field(default_factory=_empty(*PAIR_COLUMNS))

    @property
    def kind(self) -> str:
        """What was compared: "two" groups, "several", or a "trend"."""
        return "trend" if self.request.trend else "several" if self.request.as_groups else "two"

    @property
    def request(self) -> Request:
        """The arguments of `Study.compare` that make this comparison."""
        return Request.behind(self.groups, self.method.permutations, self.method.seed)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that it has, by how their files' names begin."""
        further = _FURTHER[: 3 + (len(self.pairs) > 0)] if len(self.overall) else ()
        return {"compare": self.table} | {name: getattr(self, name) for name in further}

    @property
    def significant(self) -> pd.DataFrame:
        """The rows of `table` whose `p_adjusted` is at most 0.05."""
        return _significant(self.table)

    @property
    def significant_use(self) -> pd.DataFrame:
        """The same of `use`."""
        return _significant(self.use)

    @property
    def significant_motifs(self) -> pd.DataFrame:
        """The same of `motifs`."""
        return _significant(self.motifs)

    @property
    def significant_pairs(self) -> pd.DataFrame:
        """The same of `pairs`."""
        return _significant(self.pairs)

    @property
    def headlines(self) -> pd.DataFrame:
        """The `significant` rows, less those that rest on a speaker, few cases or pasted text."""
        found = self.significant
        return found[found["rests_on"] == ""] if "rests_on" in found else found

    @property
    def sentences(self) -> dict[str, str]:
        """By subject, or "": groups, test, order, transitions, use, motifs, pairs and power."""
        return wording.sentences(self)

    @property
    def summary(self) -> list[str]:
        """The groups, the tests and their outcomes, in sentences."""
        return [*filter(None, self.sentences.values()), *self.cautions]

    @property
    def outcome(self) -> str:
        """How many transitions differ, or why that could not be told."""
        return self.sentences["transitions"]

    @property
    def cautions(self) -> list[str]:
        """Why the findings, if there are any, may mislead."""
        return wording.cautions(self)

    def __repr__(self) -> str:
        return f"<Comparison: {' '.join(self.summary)}>"

    def _repr_html_(self) -> str:
        from html import escape

        shown = ["from_name", "to_name", "low", "high", "count_low", "count_high", "p_adjusted"]
        shown += ["low_group", "high_group"] * (self.kind == "several")
        table = self.table.set_index(["from", "to"])[shown].head(10).round(4)
        return f"<p>{escape(' '.join(self.summary))}</p>{table.to_html(sparsify=False)}"

    def matrix(self, column: str) -> np.ndarray:
        """A column of `table` as (from, to)."""
        return self.table.pivot(index="from", columns="to", values=column).to_numpy()

    def counts(self) -> np.ndarray:
        """The moves that each group made, as (group, from, to)."""
        several = [f"of_{name}" for name in self.groups.names] * (self.kind == "several")
        return np.array([self.matrix(f"count_{group}") for group in several or ("low", "high")])

    def named(self, names: list[str]) -> Self:
        """The same comparison, with the patterns' present names."""

        def run(*patterns: int | str) -> str:
            return " \u2192 ".join(names[int(k)] for k in patterns)

        ends = {f"{end}_name": [*map(run, self.table[end])] for end in ("from", "to")}
        pairs = self.pairs[["test", "from", "to"]].to_numpy()
        return replace(
            self,
            table=self.table.assign(**ends),
            use=self.use.assign(name=[*map(run, self.use["pattern"])]),
            motifs=self.motifs.assign(motif=[run(*k.split()) for k in self.motifs["patterns"]]),
            pairs=self.pairs.assign(
                name=[run(i) if t == "use" else run(i, j) for t, i, j in pairs]
            ),
        )

    def to_record(self) -> dict[str, Any]:
        """JSON values for `from_record`.

        The first release can read those of two groups. It knows no further key under `groups` or
        `method`, and takes all `examples` of a move to be from the group that makes it more.
        """
        groups, method = vars(self.groups).copy(), asdict(self.method)
        groups["levels"] = to_columns(self.groups.levels.rename("level").reset_index())
        numbers = groups.pop("numbers")
        moves = self.examples.merge(self.table[["from", "to", "z"]], on=["from", "to"], how="left")
        more = ((moves["group"] == "high") == (moves["z"] > 0)).to_numpy()
        return {
            "groups": groups,
            "numbers": None if numbers is None else numbers.tolist(),
            "trimmed": method.pop("trimmed"),
            "inferred": method.pop("inferred"),
            "method": method,
            "examples": to_columns(self.examples[more]),
            "all_examples": to_columns(self.examples),
            **{name: to_columns(getattr(self, name)) for name in ("table", *_FURTHER)},
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The comparison that gave the record."""
        saved, method = record["groups"], record["method"]
        levels = from_columns(saved["levels"]).set_index("id")["level"]
        numbers = pd.Series(record["numbers"], levels.index) if record.get("numbers") else None
        listed = {name: tuple(saved[name]) for name in ("names", "cuts")}
        groups = Groups(**saved | listed | {"levels": levels, "numbers": numbers})
        table = from_columns(record["table"])
        examples = from_columns(record.get("all_examples", record["examples"]))
        if "low_group" not in table:
            sides = dict(zip(("low", "high"), groups.names, strict=True))
            table = table.assign(
                **dict.fromkeys(INTERVALS, np.nan), **{f"{k}_group": v for k, v in sides.items()}
            )
            examples = examples.assign(group_name=examples["group"].map(sides))
        trimmed = record.get("trimmed", is_uneven(method["mean_lengths"]))
        further = {name: from_columns(record[name]) for name in _FURTHER if name in record}
        tested = Method(**method, trimmed=trimmed, inferred=record.get("inferred", ""))
        return cls(groups, table, examples, tested, **further)


def _significant(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["p_adjusted"] <= LEVEL]
