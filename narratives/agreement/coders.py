"""Cohen's kappa and Krippendorff's alpha between coders, for codes that have no order."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

RESAMPLES = 2000
_AT_ONCE = 2_000_000  # numbers


def coder_agreement(
    codes: np.ndarray, names: Sequence[str], units: np.ndarray, rng: Generator
) -> pd.DataFrame:
    """A row "all", and one for each code against all the others.

    `codes` is (row, coder), with -1 for none; every row has at least two. With more than two
    coders, kappa is the mean of each pair's (Light's kappa). The intervals resample the `units`,
    which are numbered from 0.
    """
    k, n = len(names), units.max() + 1
    members = sparse.csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    tallies = members @ _tallies(codes, k)
    found = [_coefficients(tallies.sum(axis=0)[None], k)]
    size = max(_AT_ONCE // max(tallies.shape), 1)
    for done in range(0, RESAMPLES, size):
        weights = rng.multinomial(n, np.full(n, 1 / n), min(size, RESAMPLES - done))
        found.append(_coefficients(weights @ tallies, k))
    kappas, alphas = np.concatenate(found, axis=1)
    table = pd.DataFrame({"code": ["all", *names], "kappa": kappas[0], "alpha": alphas[0]})
    for name, values in (("kappa", kappas), ("alpha", alphas)):
        ends = pd.DataFrame(values[1:]).quantile([0.025, 0.975]).to_numpy()
        table[f"{name}_low"], table[f"{name}_high"] = ends
    used = [(codes == code).any(axis=1) for code in range(k)]
    same = np.where(codes < 0, k, codes).min(axis=1) == codes.max(axis=1)
    table["n_rows"] = [len(codes), *(rows.sum() for rows in used)]
    table["n_agreed"] = [same.sum(), *(same[rows].sum() for rows in used)]
    return table


def kappas_of(both: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The overall kappa and then each code's, along the last axis.

    The arguments count, for each code, the rows where both have it, and where each has.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        total = second.sum(axis=-1, keepdims=True)
        chance = first * second / total
        return _all_and_each(both - chance, (first + second) / 2 - chance)


def _tallies(codes: np.ndarray, k: int) -> sparse.csr_array:
    """What each row adds: for alpha two sets of k columns, and for each pair of coders three."""

    def marks(column: np.ndarray, kept: np.ndarray) -> sparse.csr_array:
        rows = np.flatnonzero(kept)
        return sparse.csr_array((np.ones(len(rows)), (rows, column[rows])), (len(codes), k))

    votes = sum(marks(column, column >= 0) for column in codes.T)
    others = sparse.diags_array(1 / (np.sum(codes >= 0, axis=1) - 1))
    blocks = [votes, others @ (votes * votes - votes)]
    for first, second in combinations(codes.T, 2):
        shared = (first >= 0) & (second >= 0)
        blocks += [marks(first, shared & (first == second))]
        blocks += [marks(first, shared), marks(second, shared)]
    return sparse.hstack(blocks, "csr")


def _coefficients(sums: np.ndarray, k: int) -> np.ndarray:
    """From sums of `_tallies`, as (kappa or alpha, sample, all and each code)."""
    blocks = sums.reshape(len(sums), -1, k)
    votes, matched = blocks[:, 0], blocks[:, 1]
    total = votes.sum(axis=1, keepdims=True)
    pairs = kappas_of(blocks[:, 2::3], blocks[:, 3::3], blocks[:, 4::3])
    with np.errstate(invalid="ignore", divide="ignore"):
        alphas = 1 - _all_and_each(votes - matched, votes * (total - votes) / (total - 1))
        return np.array([np.nansum(pairs, axis=1) / np.isfinite(pairs).sum(axis=1), alphas])


def _all_and_each(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    overall = above.sum(axis=-1, keepdims=True) / below.sum(axis=-1, keepdims=True)
    return np.concatenate([overall, above / below], axis=-1)
