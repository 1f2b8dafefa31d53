"""One set of permutations for several families of tests, each with its family-wise error held.

The part of the label that the covariates do not predict is what is permuted, and they are taken
out of it again every time (Dekker's double semi-partialling). Each studentised score is held
against the permutations' largest among itself and the weaker ones of its family (Westfall and
Young's step-down maxT).

Permuting that part is exact only in the limit. So where the units are few, the labels themselves
are permuted too, which is exact if they were given at random, and the larger p-value is kept.

Allowing for length can itself make a difference: a narrative that was cut short is unlike one of
the same length that was finished. So the test is run with and without length, and where one group
is much longer, also with that group trimmed. A cell gets the largest of the p-values, or 1 if they
disagree on its direction.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy import sparse
from threadpoolctl import ThreadpoolController

from narratives.comparison.design import Design, Regression
from narratives.comparison.evidence import Evidence, NullDistribution, Verdict, Version
from narratives.comparison.scores import Excess, Moments, Summed, Tally, summed
from narratives.messages.progress import inner_bar

_BATCH = 2_000_000  # permuted labels that are held at once
_FEW_UNITS = 200


def permutation_tests(
    tallies: Sequence[Tally],
    sizes: Mapping[str, int],
    design: Design,
    n_permutations: int,
    rng: Generator,
    trimmed: Sequence[Tally] | None = None,
    *,
    apart: bool = False,
) -> dict[str, Evidence]:
    """Test each family of `sizes`, which gives its number of cells.

    `trimmed` is the same tallies of the `trimmed` sequences. With `apart`, each tally is of one
    case, and too small to tell what speakers and length do to it. They are then taken out of the
    label alone.
    """
    ends = np.cumsum(list(sizes.values())).tolist()
    families = {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}
    if design.obstacle:
        return {name: Evidence.none(design.labels.shape[1], size) for name, size in sizes.items()}
    starts, blind = {name: cells.start for name, cells in families.items()}, design.without_length()
    # On these many small products, NumPy's and SciPy's BLAS threads only get in each other's way.
    with _thread_pools().limit(limits=1):
        whole = [summed(tally, design, starts) for tally in tallies]
        runs = [(whole, design), (whole, blind)]
        if trimmed is not None:
            runs.append(([summed(tally, design, starts) for tally in trimmed], blind))
        versions = [
            _Scorer(sums, model, ends[-1], apart).test(families, n_permutations, rng)
            for sums, model in inner_bar(runs, "Permuting", "rounds")
        ]
    return {name: Evidence([version[name] for version in versions]) for name in families}


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


class _Scorer:
    """All the tallies under one design."""

    def __init__(self, tallies: list[Summed], design: Design, n_cells: int, apart: bool) -> None:
        ones = np.ones(len(design.labels))
        self._design, self._n_cells = design, n_cells
        self._shared = Regression(design.covariates, ones) if apart else None
        own = sparse.csr_array(ones[:, None]) if apart else design.covariates
        self._excesses = [Excess(tally, own) for tally in tallies]

    def test(
        self, families: Mapping[str, slice], n_permutations: int, rng: Generator
    ) -> dict[str, Version]:
        design = self._design
        moments = np.zeros((len(Moments._fields), design.labels.shape[1], self._n_cells))
        for excess in self._excesses:
            moments[..., excess.cells] = excess.moments(design)
        observed = self._strengths(design.contrast[:, None])[0]
        verdicts: dict[str, list[Verdict]] = {name: [] for name in families}
        for values in [design.contrast, design.labels][: 1 + (len(design.labels) < _FEW_UNITS)]:
            nulls = {name: NullDistribution(observed[cells]) for name, cells in families.items()}
            for strengths in self._permuted(values, n_permutations, rng):
                for name, cells in families.items():
                    nulls[name].add(strengths[:, cells])
            for name, null in nulls.items():
                verdicts[name].append(null.verdict())
        return {
            name: Version(
                Moments(*moments[..., cells]), observed[cells], Verdict.weakest(verdicts[name])
            )
            for name, cells in families.items()
        }

    def _permuted(self, values: np.ndarray, n: int, rng: Generator) -> Iterator[np.ndarray]:
        size = max(_BATCH // (max(len(values), self._n_cells) * values.shape[1]), 1)
        for done in range(0, n, size):
            yield self._strengths(_shuffled(values, self._design.strata, min(size, n - done), rng))

    def _strengths(self, values: np.ndarray) -> np.ndarray:
        """From labels as (unit, permutation, column), the size of z as (permutation, cell).

        Each of several groups is scored against the rest, and the squares add up like a chi-square.
        """
        n_units, n, n_columns = values.shape
        contrasts = values.reshape(n_units, -1)
        if self._shared is not None:
            contrasts = self._shared.residuals(contrasts)
        weights = 1 - self._design.labels.mean(axis=0)
        strengths = np.zeros((self._n_cells, n))
        for excess in self._excesses:
            z = excess.scores(contrasts)
            if n_columns > 1:
                z = np.sqrt(weights @ np.square(z, out=z).reshape(n, n_columns, -1))
            strengths[excess.cells] = np.abs(z, out=z).T
        return strengths.T


def _shuffled(values: np.ndarray, strata: np.ndarray, n: int, rng: Generator) -> np.ndarray:
    """`n` permutations of the rows of `values` within strata, as (unit, permutation, column)."""
    orders = np.argsort(strata + rng.random((n, len(values))), axis=1)
    permuted = np.empty((len(values), n, values.shape[1]))
    permuted[np.argsort(strata, kind="stable")] = values[orders.T]
    return permuted
