"""Whether two groups of narratives order their patterns differently."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from narratives.comparison.design import make_design
from narratives.comparison.permutation import permutation_test
from narratives.comparison.trimming import is_uneven, trimmed_counts
from narratives.data.groups import Cut, Groups, two_groups
from narratives.errors import InputError
from narratives.messages import option
from narratives.options.checks import check_whole
from narratives.patterns.convergence import STABLE
from narratives.patterns.counts import row_shares
from narratives.patterns.passages import transcripts
from narratives.patterns.results import Results
from narratives.storage.columns import from_columns, to_columns

LEVEL, PERMUTATIONS = 0.05, 9999
_FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS = 19, 1_000_000
_LITTLE_INFORMATION = 0.25
_MOST_QUOTED, _PASSAGES = 10, 3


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


def compare_groups(
    results: Results, by: str, low: Cut, high: Cut, permutations: int, seed: int
) -> Comparison:
    """Test every transition, self-transitions too, between the two groups of a label."""
    check_whole("permutations", permutations, _FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS)
    check_whole("seed", seed, 0, 2**63 - 1)
    narratives = results.corpus.narratives
    groups = two_groups(narratives, by, low, high)
    by = groups.column
    rows = results.rows(*groups.levels.index)
    moving = results.narrative_counts.sum(axis=1)[rows] > 0
    rows, levels = rows[moving], groups.levels.to_numpy()[moving]
    for level in {0, 1}.difference(levels.tolist()):
        raise InputError(
            f"No narrative whose {by!r} is {groups.names[level]} has two "
            f"{results.tokenizer.tokens}, so that group has no transitions. Choose other groups."
        )
    # When two speakers are compared, their habits are the question and must not be taken out.
    cases, speakers = (
        np.full(len(rows), "") if name == by else narratives[name].to_numpy(str)[rows]
        for name in ("case", "speaker")
    )
    counts, lengths = results.narrative_counts[rows], results.lengths[rows]
    design = make_design(levels, lengths, cases, speakers)
    n = len(results.names)
    trimmed = trimmed_counts(
        results.model.matched_draws_, results.lengths, rows, levels, n, results.follows
    )
    tested = permutation_test(counts, design, permutations, np.random.default_rng(seed), trimmed)

    totals = [counts[levels == level].sum(axis=0).reshape(n, n) for level in (0, 1)]
    origins, targets = np.indices((n, n))
    columns = {
        "from": origins,
        "to": targets,
        "low": row_shares(totals[0]),
        "high": row_shares(totals[1]),
        "p_adjusted": tested.p_adjusted,
        "difference": row_shares(totals[1]) - row_shares(totals[0]),
        "adjusted_difference": tested.difference,
        "odds_ratio": _odds(totals[1]) / _odds(totals[0]),
        "count_low": totals[0],
        "count_high": totals[1],
        "total_low": totals[0].sum(axis=1)[origins],
        "total_high": totals[1].sum(axis=1)[origins],
        "z": tested.z,
        "p": tested.p,
        "rests_on": _rests_on(results, by),
    }
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    order = np.lexsort(
        [-table["difference"].abs(), -table["z"].abs().round(9), table["p_adjusted"]]
    )
    table = table.iloc[order].reset_index(drop=True)
    method = Method(
        design.unit,
        len(design.labels),
        design.within,
        list(design.adjusted),
        design.information,
        design.obstacle,
        int(permutations),
        int(seed),
        int(np.sum(~moving)),
        [float(lengths[levels == level].mean()) for level in (0, 1)],
        [role for role in ("speaker", "case") if (narratives[role].iloc[rows] == "").mean() > 0.5],
        np.flatnonzero(results.model.stability_ < STABLE).tolist(),
        results.convergence.status in ("converged", "patterns agree"),
    )
    return Comparison(groups, table, _examples(results, groups, table), method).named(results.names)


def _rests_on(results: Results, by: str) -> np.ndarray:
    """Where speakers or cases are what is compared, their habits are no artefact."""
    reasons = results.move_spreads["rests_on"].str.split(" and ")
    role = by if by in ("case", "speaker") else "\0"
    return np.array([" and ".join(r for r in each if role not in r) for each in reasons])


def _odds(counts: np.ndarray) -> np.ndarray:
    """With half a move added to either side, so that a move which one group lacks has a ratio."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.where(totals > 0, (counts + 0.5) / (totals - counts + 0.5), np.nan)


def _examples(results: Results, groups: Groups, table: pd.DataFrame) -> pd.DataFrame:
    """The surest instances of each significant move, from as many speakers as there are."""
    tokens = results.tokens
    after = tokens[["id", "pattern", "support"]].shift(-1)
    moves = tokens[["id", "position", "pattern"]].assign(
        to=after["pattern"],
        sure=tokens["support"] * after["support"],
        level=tokens["id"].map(groups.levels),
        speaker=tokens["id"].map(results.corpus.narratives["speaker"]),
    )[np.roll(results.follows, -1)]
    picked = []
    strongest = table[table["p_adjusted"] <= LEVEL].head(_MOST_QUOTED)
    for origin, target, z in strongest[["from", "to", "z"]].itertuples(index=False):
        found = moves[(moves["pattern"] == origin) & (moves["to"] == target)]
        found = found[found["level"] == int(z > 0)]
        found = found.sort_values("sure", ascending=False, kind="stable").drop_duplicates("id")
        found = found.iloc[np.argsort(found.groupby("speaker").cumcount(), kind="stable")]
        for narrative, position in found[["id", "position"]].head(_PASSAGES).to_numpy():
            picked.append((origin, target, "high" if z > 0 else "low", narrative, position))
    examples = pd.DataFrame(picked, columns=["from", "to", "group", "id", "position"])
    quoted = zip(transcripts(results.corpus, tokens, examples["id"]), picked, strict=True)
    return examples.assign(passage=[transcript.passage(row[-1]) for transcript, row in quoted])
