"""Whether two groups of narratives order their patterns differently."""

import numpy as np
import pandas as pd

from narratives.comparison.design import make_design
from narratives.comparison.outcome import LEVEL, Comparison, Method
from narratives.comparison.permutation import permutation_test
from narratives.comparison.trimming import trimmed_counts
from narratives.data.groups import Cut, Groups, two_groups
from narratives.errors import InputError
from narratives.options.checks import check_whole
from narratives.patterns.convergence import STABLE
from narratives.patterns.counts import row_shares
from narratives.patterns.passages import transcripts
from narratives.patterns.results import Results

PERMUTATIONS = 9999
_FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS = 19, 1_000_000
_MOST_QUOTED, _PASSAGES = 10, 3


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
        results.assignment.draws, results.lengths, rows, levels, n, results.follows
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
        np.flatnonzero(results.assignment.stability < STABLE).tolist(),
        results.convergence.status not in ("disagree", "too few draws"),
    )
    return Comparison(groups, table, _examples(results, groups, table), method).named(results.names)


def _rests_on(results: Results, by: str) -> np.ndarray:
    """Where speakers or cases are what is compared, their habits are no artefact."""
    asked = {f"one {by}", f"a few {by}s"}
    reasons = results.move_spreads["rests_on"].str.split(" and ")
    return np.array([" and ".join(r for r in each if r not in asked) for each in reasons])


def _odds(counts: np.ndarray) -> np.ndarray:
    """With half a move added to either side, so that a move which one group lacks has a ratio."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.where(totals > 0, (counts + 0.5) / (totals - counts + 0.5), np.nan)


def _examples(results: Results, groups: Groups, table: pd.DataFrame) -> pd.DataFrame:
    """The surest instances of each significant move, from as many speakers as there are."""
    columns = ["from", "to", "group", "id", "position"]
    strongest = table[table["p_adjusted"] <= LEVEL].head(_MOST_QUOTED)
    if strongest.empty:
        return pd.DataFrame([], columns=columns).assign(passage=[])
    tokens = results.tokens
    after = tokens[["id", "pattern", "support"]].shift(-1)
    moves = tokens[["id", "position", "pattern"]].assign(
        to=after["pattern"],
        sure=tokens["support"] * after["support"],
        level=tokens["id"].map(groups.levels),
        speaker=tokens["id"].map(results.corpus.narratives["speaker"]),
    )[np.roll(results.follows, -1)]
    picked = []
    for origin, target, z in strongest[["from", "to", "z"]].itertuples(index=False):
        found = moves[(moves["pattern"] == origin) & (moves["to"] == target)]
        found = found[found["level"] == int(z > 0)]
        found = found.sort_values("sure", ascending=False, kind="stable").drop_duplicates("id")
        found = found.iloc[np.argsort(found.groupby("speaker").cumcount(), kind="stable")]
        for narrative, position in found[["id", "position"]].head(_PASSAGES).to_numpy():
            picked.append((origin, target, "high" if z > 0 else "low", narrative, position))
    examples = pd.DataFrame(picked, columns=columns)
    quoted = zip(transcripts(results.corpus, tokens, examples["id"]), picked, strict=True)
    return examples.assign(passage=[transcript.passage(row[-1]) for transcript, row in quoted])
