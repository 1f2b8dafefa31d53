"""Tests between groups where each case has patterns of its own, as an image has its regions."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from narratives.comparison.battery import label_columns
from narratives.comparison.design import Design, make_design
from narratives.comparison.evidence import Evidence
from narratives.comparison.permutation import permutation_tests
from narratives.comparison.scores import Tally
from narratives.comparison.sequences import Sequences
from narratives.patterns.counts import indicators, row_shares

_TESTS = ("order", "use")


class Pooled(NamedTuple):
    """`order` and `use` have the cells of all cases, and their `overall` pools them.

    `cells` has a row for each: `test`, `case`, `from`, `to` (for use, the same), `z` and
    `p_adjusted`, which is adjusted for all cases.
    """

    design: Design
    trimmed: bool
    order: Evidence
    use: Evidence
    cells: pd.DataFrame


def compare_within_cases(
    sequences: Sequences,
    levels: np.ndarray,
    cases: np.ndarray,
    speakers: np.ndarray,
    n_permutations: int,
    rng: Generator,
    *,
    trend: bool = False,
) -> Pooled:
    """As `compare_sequences`, but each case numbers its own patterns from 0.

    A case has too few sequences to fit each group's use, so order is here where a move leads,
    given the pattern that it leaves. Staying is left out: it is a speaker's habit, which moves all
    the cells of a case at once and would drown the rest. A label that belongs to whole cases
    cannot be tested: p is then 1.
    """
    columns, groups = label_columns(levels, trend)
    design, n = make_design(columns, sequences.lengths, cases, speakers), sequences.n_patterns
    names, numbers = np.unique(cases, return_inverse=True)
    members = indicators(numbers).T
    made = np.array((members @ sequences.moves).nonzero())
    occur = made[:, made[1] // n != made[1] % n], np.array(np.nonzero(members @ sequences.use))
    cells = {test: own[:, np.lexsort(own[::-1])] for test, own in zip(_TESTS, occur, strict=True)}
    cut = sequences.trimmed(groups)
    tallies = _tallies(sequences, numbers, cells)
    trimmed = _tallies(cut, numbers, cells) if cut else None
    sizes = {test: own.shape[1] for test, own in cells.items()}
    evidence = permutation_tests(tallies, sizes, design, n_permutations, rng, trimmed, apart=True)
    tables = []
    for test, (case, cell) in cells.items():
        origins, targets = np.divmod(cell, n) if test == "order" else (cell, cell)
        where = {"test": test, "case": names[case], "from": origins, "to": targets}
        found = {"z": evidence[test].z, "p_adjusted": evidence[test].p_adjusted}
        tables.append(pd.DataFrame(where | found))
    return Pooled(design, cut is not None, **evidence, cells=pd.concat(tables, ignore_index=True))


def _tallies(sequences: Sequences, cases: np.ndarray, cells: dict[str, np.ndarray]) -> list[Tally]:
    """One for each case. `cells` has each test's cases and columns, as (2, cell)."""
    n, tallies, totals = sequences.n_patterns, [], sequences.use.sum(axis=1)
    for case in np.unique(cases[totals > 0]):
        rows = np.flatnonzero((cases == case) & (totals > 0))
        moves = sequences.moves[rows].toarray().reshape(-1, n, n) * (1 - np.eye(n))
        expected = moves.sum(axis=2, keepdims=True) * np.nan_to_num(row_shares(moves.sum(axis=0)))
        counts = {"order": (moves - expected).reshape(-1, n * n), "use": sequences.use[rows]}
        places = {test: np.flatnonzero(own[0] == case) for test, own in cells.items()}
        parts = {test: (own, counts[test][:, cells[test][1, own]]) for test, own in places.items()}
        tallies.append(Tally(rows, totals[rows], parts))
    return tallies
