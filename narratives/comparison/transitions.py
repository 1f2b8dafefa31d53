"""Whether groups of narratives order and use their patterns differently."""

from dataclasses import replace

import numpy as np
import pandas as pd

from narratives.comparison.battery import Tests, compare_sequences
from narratives.comparison.examples import example_table
from narratives.comparison.inferred import Basis, basis_of
from narratives.comparison.method import Method, Request
from narratives.comparison.outcome import Comparison
from narratives.comparison.pairs import MOST_PAIRED, pair_table
from narratives.comparison.sequences import Sequences
from narratives.comparison.tables import Tables, strongest_first
from narratives.data.groups import Groups, make_groups
from narratives.errors import InputError
from narratives.options.checks import check_whole
from narratives.patterns.convergence import STABLE
from narratives.patterns.results import Results

_FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS = 19, 1_000_000


def compare_groups(results: Results, request: Request) -> Comparison:
    """Test order, use, every transition and the frequent motifs between a label's groups."""
    check_whole("permutations", request.permutations, _FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS)
    check_whole("seed", request.seed, 0, 2**63 - 1)
    groups = make_groups(
        results.corpus.narratives,
        request.by,
        request.low,
        request.high,
        trend=request.trend,
        as_groups=request.as_groups,
    )
    rng = np.random.default_rng(request.seed)
    basis = basis_of(results, groups)
    moving = _moving(basis.results, groups)
    tests, tables = _test(basis, moving, request.permutations, rng)

    def of_pair(low: int, high: int) -> Tables:
        levels = moving.levels[moving.levels.isin([low, high])] == high
        names = moving.names[low], moving.names[high]
        pair = replace(moving, levels=levels.astype(np.int64), names=names)
        return _test(basis, pair, request.permutations, rng, brief=True)[1]

    by, n_groups = groups.column, len(groups.names)
    table = tables.transitions().assign(rests_on=_rests_on(results.move_spreads, by))
    table = strongest_first(table)
    paired = 2 < n_groups <= MOST_PAIRED and not tests.design.obstacle
    comparison = Comparison(
        groups,
        table,
        example_table(results, groups, table),
        replace(_method(results, groups, moving, tests, request), inferred=basis.said),
        tables.overall(),
        strongest_first(tables.use().assign(rests_on=_rests_on(results.pattern_spreads, by))),
        strongest_first(tables.motifs()),
        **({"pairs": pair_table(tables, n_groups, of_pair)} if paired else {}),
    )
    return comparison.named(results.names)


def compare_again(results: Results, comparison: Comparison) -> Comparison:
    """The same comparison of changed results, such as those under a new codebook."""
    return compare_groups(results, comparison.request)


def _moving(results: Results, groups: Groups) -> Groups:
    """The groups without the narratives that have no transition."""
    moving = results.narrative_counts.sum(axis=1)[results.rows(*groups.levels.index)] > 0
    numbers = None if groups.numbers is None else groups.numbers[moving]
    groups = replace(groups, levels=groups.levels[moving], numbers=numbers)
    if 0 in groups.sizes:
        raise InputError(
            f"No narrative whose {groups.column!r} is {groups.names[groups.sizes.index(0)]} has "
            f"two {results.tokenizer.tokens}, so that group has no transitions. Choose "
            "other groups."
        )
    return groups


def _test(
    basis: Basis,
    groups: Groups,
    n_permutations: int,
    rng: np.random.Generator,
    brief: bool = False,
) -> tuple[Tests, Tables]:
    results, narratives = basis.results, basis.results.corpus.narratives
    kept = narratives.index.isin(groups.levels.index)
    whole = Sequences(
        results.assignment.draws, results.lengths, len(results.names), results.follows
    )
    sequences = whole.only(kept)
    # When speakers are compared, their habits are the question and must not be taken out.
    cases, speakers = (
        np.full(kept.sum(), "") if name == groups.column else narratives[name].to_numpy(str)[kept]
        for name in ("case", "speaker")
    )
    levels, trend = groups.tested.to_numpy(), groups.numbers is not None
    extra = None if basis.inferred is None else basis.inferred[narratives.index[kept]].to_numpy()
    tests = compare_sequences(
        sequences,
        levels,
        cases,
        speakers,
        n_permutations,
        rng,
        trend=trend,
        extra=extra,
        brief=brief,
    )
    return tests, Tables(tests, sequences, groups)


def _method(
    results: Results, groups: Groups, moving: Groups, tests: Tests, request: Request
) -> Method:
    design, rows = tests.design, results.rows(*moving.levels.index)
    narratives = results.corpus.narratives.iloc[rows]
    return Method(
        design.unit,
        len(design.labels),
        design.within,
        list(design.adjusted),
        design.information,
        design.obstacle,
        int(request.permutations),
        int(request.seed),
        len(groups.levels) - len(rows),
        (np.bincount(moving.levels, results.lengths[rows]) / moving.sizes).tolist(),
        [role for role in ("speaker", "case") if (narratives[role] == "").mean() > 0.5],
        np.flatnonzero(results.assignment.stability < STABLE).tolist(),
        results.convergence.status not in ("disagree", "too few draws"),
        tests.trimmed,
    )


def _rests_on(spreads: pd.DataFrame, by: str) -> np.ndarray:
    """Where speakers or cases are what is compared, their habits are no artefact."""
    asked = {f"one {by}", f"a few {by}s"}
    reasons = spreads["rests_on"].str.split(" and ")
    return np.array([" and ".join(r for r in each if r not in asked) for each in reasons])
