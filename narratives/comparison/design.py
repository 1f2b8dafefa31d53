"""How a label lies across cases and speakers, and so what may be permuted.

Where the label varies within a case, the case's own effect is taken out and labels are permuted
inside it. Where it does not, the case's narratives are one piece of evidence and move together.
The same holds for speakers. Only labels and lengths decide this, never the transitions.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.special import gammaln

from narratives.patterns.counts import indicators

# With less than this share of its variance inside them, a label belongs to whole cases or speakers.
NEARLY_CONSTANT = 0.05
_FEWEST_ARRANGEMENTS = 40  # With fewer, a two-sided test cannot reach 0.05.
_UNITS_A_PIECE, _MOST_PIECES = 12, 6  # of the curve that stands for length
_RIDGE = 1e-9  # The effects overlap, and only their sum is needed.


@dataclass(frozen=True, eq=False)
class Design:
    """The units that are permuted, which are narratives or whole clusters of them.

    Attributes:
        units: Each narrative's unit.
        labels: The units' means, as (unit, column). One column holds a trend, or the share of
            narratives in the high group; three or more groups have a column each.
        strata: Labels are permuted among the units of one stratum.
        factors: The cases and speakers that are taken out of the units, as (unit, covariate).
        curve: The same for length.
        effects: What is first taken out of the narratives, as (narrative, covariate), or None.
        unit: "narrative", "case", "speaker", or a phrase for both.
        within: What the strata are, in the plural; "" if there is just one.
        adjusted: What is allowed for, such as ("case", "length").
    """

    units: np.ndarray
    labels: np.ndarray
    strata: np.ndarray
    factors: sparse.csr_array
    curve: sparse.csr_array
    effects: sparse.csr_array | None
    unit: str
    within: str
    adjusted: tuple[str, ...]

    @cached_property
    def covariates(self) -> sparse.csr_array:
        """All that is taken out of the units."""
        return sparse.hstack([self.factors, self.curve], "csr")

    def without_length(self) -> Self:
        """The same design, blind to how long the narratives are."""
        return replace(self, curve=self.curve[:, :0])

    @cached_property
    def contrast(self) -> np.ndarray:
        """The part of each unit's label that the covariates do not predict."""
        weights = np.ones(len(self.labels))
        return Regression(self.covariates, weights).residuals(self.labels)

    @property
    def information(self) -> float:
        """The share of the label's variance that is left to test, from 0 to 1."""
        spread = self.labels.var(axis=0).mean()
        return float(np.mean(self.contrast**2) / spread) if spread > 0 else 0.0

    @cached_property
    def obstacle(self) -> str:
        """Why nothing can be tested, or "" if something can."""
        several = self.labels.shape[1] > 1
        groups = self.labels.argmax(axis=1) if several else self.labels[:, 0] > self.labels.mean()
        sizes = (indicators(self.strata).T @ indicators(groups.astype(np.int64))).toarray()
        ways = gammaln(sizes.sum(axis=1) + 1).sum() - gammaln(sizes + 1).sum()
        if ways < log(_FEWEST_ARRANGEMENTS) or np.sum(sizes.sum(axis=0) >= 2) < 2:
            if self.unit == "narrative":
                return "too few narratives can trade labels for any difference to be significant"
            return (
                f"the label goes with the {self.unit}, and there are too few of those to tell it "
                "from their own habits"
            )
        if self.information < 1e-6:
            return f"the label cannot be told apart from {' and '.join(self.adjusted)}"
        return ""


class Regression:
    """Weighted least squares on sparse covariates, for many outcomes at once."""

    def __init__(self, covariates: sparse.csr_array, weights: np.ndarray) -> None:
        self._covariates = covariates
        # A test makes dozens of these, and converting between formats would take most of its time.
        self._weighted = covariates.T
        self._weighted.data = covariates.data * np.repeat(weights, np.diff(covariates.indptr))
        normal = self._weighted @ covariates + _ridge(covariates.shape[1])
        self._factors = splu(normal, "MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def residuals(self, outcomes: np.ndarray) -> np.ndarray:
        """`outcomes`, as (row, outcome), less what the covariates predict of them."""
        predicted = self._covariates @ self._factors.solve(self._weighted @ outcomes)
        return np.subtract(outcomes, predicted, out=predicted)


@lru_cache(maxsize=8)
def _ridge(size: int) -> sparse.csc_array:
    return _RIDGE * sparse.eye_array(size, format="csc")


def make_design(
    levels: np.ndarray,
    lengths: np.ndarray,
    cases: np.ndarray,
    speakers: np.ndarray,
    extra: np.ndarray | None = None,
) -> Design:
    """Each argument has one row a narrative. A case or a speaker is "" where it is unknown.

    `levels` has the columns of `Design.labels`. `extra` is a number that is always allowed for.
    """
    levels = levels.reshape(len(levels), -1)
    clusters = {"case": _clusters(cases), "speaker": _clusters(speakers)}
    known = {name: codes for name, codes in clusters.items() if _partitions(codes)}
    whole = {name: codes for name, codes in known.items() if _holds_label(codes, levels)}
    fixed = {name: _pooled(codes) for name, codes in known.items() if name not in whole}
    if len(fixed) == 2:  # One speaker may describe one case several times, under one label.
        visits = _clusters(clusters["case"] * len(levels) + clusters["speaker"])
        if _partitions(visits) and _holds_label(visits, levels):
            whole = {"speaker on one case": visits}
    units = _linked(list(whole.values())) if whole else np.arange(len(levels))
    members = sparse.csr_array(indicators(units).T)
    means = sparse.diags_array(1 / members.sum(axis=1)) @ members
    curve = sparse.csr_array(means @ _length_curve(lengths, members.shape[0]))
    firsts = np.unique(units, return_index=True)[1]

    # A factor that cuts across the units is taken out of the narratives, and any other out of the
    # units. Units that share none of its levels, however indirectly, never trade labels.
    across = {name: c for name, c in fixed.items() if np.any(c != c[firsts][units])}
    blocks = {name: _linked([units, codes])[firsts] for name, codes in fixed.items()}
    blocks = {name: codes for name, codes in blocks.items() if codes.any()}
    within = next(iter(blocks), "")
    strata = blocks[within] if within else np.zeros(len(firsts), np.int64)
    effects = [indicators(codes) for codes in across.values()]
    factors = [*map(indicators, list(blocks.values()) or [strata])]
    factors += [] if extra is None else [sparse.csr_array(means @ extra[:, None])]
    return Design(
        units,
        means @ levels,
        strata,
        sparse.hstack(factors, "csr"),
        curve,
        sparse.hstack(effects, "csr") if effects else None,
        " and ".join(whole) or "narrative",
        within and f"{'sets of ' * (within in across)}{within}s",
        (*fixed, "length"),
    )


def _clusters(names: np.ndarray) -> np.ndarray:
    """A number for each name, and one of its own for each narrative that has none."""
    codes = np.unique(names, return_inverse=True)[1]
    return _renumbered(np.where(names == "", len(names) + np.arange(len(names)), codes))


def _partitions(codes: np.ndarray) -> bool:
    """Whether there are several clusters, and one of them joins narratives."""
    return 1 < codes.max(initial=0) + 1 < len(codes)


def _holds_label(codes: np.ndarray, levels: np.ndarray) -> bool:
    """Whether narratives of one cluster always, or all but always, share their label."""
    sizes = np.bincount(codes)
    inside = np.sum((levels - (indicators(codes).T @ levels / sizes[:, None])[codes]) ** 2)
    return bool(inside <= NEARLY_CONSTANT * levels.var(axis=0).sum() * np.sum(sizes - 1))


def _pooled(codes: np.ndarray) -> np.ndarray:
    """Clusters of one narrative have no inside, so they trade labels with each other."""
    return _renumbered(np.where(np.bincount(codes)[codes] > 1, codes, -1))


def _linked(partitions: list[np.ndarray]) -> np.ndarray:
    """The finest clusters that cut through none of those given."""
    ties = sparse.hstack([indicators(codes) for codes in partitions])
    graph = sparse.block_array([[None, ties], [ties.T, None]])
    return _renumbered(connected_components(graph, directed=False)[1][: ties.shape[0]])


def _length_curve(lengths: np.ndarray, n_units: int) -> np.ndarray:
    """A broken line in log length, with as many pieces as the units can pay for."""
    logs = np.log(lengths)
    n_pieces = min(max(n_units // _UNITS_A_PIECE, 1), _MOST_PIECES)
    knots = np.unique(np.quantile(logs, np.arange(n_pieces) / n_pieces))
    return np.maximum(logs[:, None] - knots, 0)


def _renumbered(codes: np.ndarray) -> np.ndarray:
    return np.unique(codes, return_inverse=True)[1]
