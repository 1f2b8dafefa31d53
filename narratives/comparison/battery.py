"""Every test between groups of sequences, on one design and one set of permutations."""

from typing import NamedTuple

import numpy as np
import scipy  # It loads `stats`, which takes long, only when that is used.
from numpy.random import Generator
from scipy import sparse

from narratives.comparison.design import Design, make_design
from narratives.comparison.evidence import Evidence
from narratives.comparison.permutation import permutation_tests
from narratives.comparison.scores import Tally
from narratives.comparison.sequences import Sequences
from narratives.comparison.surplus import FEWEST, Surplus, surplus
from narratives.data.groups import halves

MOTIF_LENGTHS = (3, 4)
_MOST_RUNS = 2000  # in one family: the most frequent
_MOST_HELD = 10_000_000  # narratives times runs


class Motifs(NamedTuple):
    """The motifs that were tested. The counts are (narrative, motif)."""

    patterns: list[tuple[int, ...]]
    observed: np.ndarray
    expected: np.ndarray


class Tests(NamedTuple):
    """The cells of `transitions` are from * n_patterns + to, and those of `use` are patterns."""

    design: Design
    trimmed: bool
    transitions: Evidence
    use: Evidence
    order: Evidence
    motifs: Evidence
    counted: Motifs


def compare_sequences(
    sequences: Sequences,
    levels: np.ndarray,
    cases: np.ndarray,
    speakers: np.ndarray,
    n_permutations: int,
    rng: Generator,
    *,
    trend: bool = False,
    extra: np.ndarray | None = None,
    brief: bool = False,
) -> Tests:
    """Test transitions, use, order and motifs; if `brief`, just the first two.

    Every narrative needs a move. `levels` numbers the groups from 0, or holds a `trend`'s numbers.
    `cases`, `speakers` and `extra` are as for `make_design`.
    """
    columns, groups = label_columns(levels, trend)
    design = make_design(columns, sequences.lengths, cases, speakers, extra)
    n, most = sequences.n_patterns, min(_MOST_RUNS, _MOST_HELD // len(levels))
    lengths = [] if brief or design.obstacle else [2, *MOTIF_LENGTHS]
    runs = {length: _runs(sequences, length) for length in lengths}
    chosen = _frequent(runs, [2], 1, most) | _frequent(runs, MOTIF_LENGTHS, FEWEST, most)

    def surpluses(counted: dict[int, tuple[np.ndarray, sparse.csr_array]]) -> dict[int, Surplus]:
        return {k: surplus(*counted[k], chosen[k], groups, n, min(k - 1, 2)) for k in lengths}

    whole, cut = surpluses(runs), sequences.trimmed(groups)
    tallies = _tallies(sequences, whole, chosen)
    trimmed = _tallies(cut, surpluses({k: _runs(cut, k) for k in lengths}), chosen) if cut else None
    patterns = [
        tuple(digits)
        for k in lengths[1:]
        for digits in np.transpose(np.unravel_index(chosen[k], (n,) * k)).tolist()
    ]
    sizes = {"transitions": n * n, "use": n, "order": len(chosen[2]), "motifs": len(patterns)}
    evidence = permutation_tests(tallies, sizes, design, n_permutations, rng, trimmed)
    none = np.zeros((len(levels), 0))
    counts = (np.hstack([none, *(whole[k][part] for k in lengths[1:])]) for part in (0, 1))
    return Tests(design, cut is not None, **evidence, counted=Motifs(patterns, *counts))


def label_columns(levels: np.ndarray, trend: bool) -> tuple[np.ndarray, np.ndarray]:
    """The label as `make_design` takes it, and as groups to trim and to fit: a trend's quarters.

    A trend is scaled so that the means of its halves are 0 and 1, like two groups.
    """
    if not trend:
        return (np.eye(levels.max() + 1)[levels] if levels.max() > 1 else levels), levels
    upper = halves(levels)
    low, high = levels[~upper].mean(), levels[upper].mean()
    quarters = np.floor(4 * (scipy.stats.rankdata(levels) - 0.5) / len(levels))
    return (levels - low) / (high - low), np.unique(quarters, return_inverse=True)[1]


def _runs(sequences: Sequences, length: int) -> tuple[np.ndarray, sparse.csr_array]:
    if length > 2:
        return sequences.runs(length)
    codes = np.flatnonzero(sequences.moves.sum(axis=0))
    return codes, sequences.moves[:, codes]


def _frequent(
    runs: dict[int, tuple[np.ndarray, sparse.csr_array]],
    lengths: tuple[int, ...] | list[int],
    fewest: int,
    most: int,
) -> dict[int, np.ndarray]:
    """The codes to test, by length. The choice is blind to the label."""
    if not runs:
        return {length: np.zeros(0, np.int64) for length in lengths}
    counts = [runs[length][1].sum(axis=0) for length in lengths]
    every = np.concatenate(counts)
    kept = (every >= fewest - 1e-9) & (scipy.stats.rankdata(-every, "ordinal") <= most)
    parts = np.split(kept, np.cumsum([len(each) for each in counts])[:-1])
    return {length: runs[length][0][part] for length, part in zip(lengths, parts, strict=True)}


def _tallies(
    sequences: Sequences, surpluses: dict[int, Surplus], chosen: dict[int, np.ndarray]
) -> list[Tally]:
    """One of all tokens, and one of the moves out of each pattern, with the motifs that so end."""
    n, use, moves = sequences.n_patterns, sequences.use, sequences.moves.tocsc()
    rows = np.flatnonzero(use.sum(axis=1))
    parts = {"use": (np.arange(n), use[rows])}
    if surpluses:
        parts["order"] = np.arange(len(chosen[2])), surpluses[2].beyond[rows]
        motifs = np.hstack([surpluses[length].beyond for length in MOTIF_LENGTHS])
        origins = np.concatenate([chosen[length] for length in MOTIF_LENGTHS]) // n % n
    tallies = [Tally(rows, use[rows].sum(axis=1), parts)] if len(rows) else []
    for origin in np.flatnonzero(np.diff(moves.indptr[::n])).tolist():
        counts = moves[:, origin * n : (origin + 1) * n].toarray()
        rows = np.flatnonzero(counts.sum(axis=1))
        parts = {"transitions": (origin * n + np.arange(n), counts[rows])}
        if surpluses:
            cells = np.flatnonzero(origins == origin)
            parts["motifs"] = cells, motifs[np.ix_(rows, cells)]
        tallies.append(Tally(rows, counts[rows].sum(axis=1), parts))
    return tallies
