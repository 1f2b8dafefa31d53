"""Whether two scores rank the cases alike."""

import warnings
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import stats

from narratives.agreement.cases import require_columns
from narratives.errors import InputError, InputWarning

FEWEST_CASES = 3
# Up to here the p-values come from every order of the cases, since the usual t
# approximation gives 0 to a perfect ranking of three.
EXACT_CASES = 8
COLUMNS = ["score", "against", "cases", "spearman", "spearman_p", "kendall", "kendall_p"]


def rank_correlations(cases: pd.DataFrame, scores: Sequence[str], against: str) -> pd.DataFrame:
    """Spearman's rho and Kendall's tau-b of each score with another column of a table of cases.

    Returns:
        One row a score: `score`, `against`, `cases` (those that have both values), `spearman`,
        `spearman_p`, `kendall` and `kendall_p`. The p-values are two-sided, and not adjusted for
        the number of scores. With under three cases or a constant column, all four are NaN.

    Examples:
        >>> cases = pd.DataFrame({"consensus": [0.2, 0.5, 0.6, 0.9], "sure": [40, 70, 60, 90]})
        >>> rank_correlations(cases, ["consensus"], "sure")["spearman"].round(2).tolist()
        [0.8]
    """
    scores = [scores] if isinstance(scores, str) else list(scores)
    require_columns(cases, "cases", *scores, against)
    for name in (*scores, against):
        if not is_numeric_dtype(cases[name]):
            raise InputError(f"Cases are ranked by numbers, but the column {name!r} holds text.")
    rows = []
    for score in scores:
        x, y = cases[[score, against]].dropna().to_numpy(dtype=float).T
        rows.append([score, against, len(x), *_coefficients(x, y)])
    table = pd.DataFrame(rows, columns=COLUMNS)
    if undefined := table.loc[table["spearman"].isna(), "score"].tolist():
        warnings.warn(
            f"There is no rank correlation of {against} with {', '.join(undefined)}: that needs "
            f"{FEWEST_CASES} or more cases with both values, and neither may be constant.",
            InputWarning,
            stacklevel=2,
        )
    return table


def _coefficients(x: np.ndarray, y: np.ndarray) -> list[float]:
    x, y = _ranks(x), _ranks(y)
    if len(x) < FEWEST_CASES or np.ptp(x) == 0 or np.ptp(y) == 0:
        return [np.nan] * 4
    (rho, rho_p), (tau, tau_p) = stats.spearmanr(x, y), stats.kendalltau(x, y)
    if len(x) <= EXACT_CASES:
        rho_p, tau_p = _exact_p_values(x, y)
    return [rho, rho_p, tau, tau_p]


def _ranks(values: np.ndarray) -> np.ndarray:
    """Means that differ only by rounding, such as those of 0.1, 0.2 and of 0.15, are ties."""
    return stats.rankdata([float(f"{value:.12g}") for value in values])


def _exact_p_values(x: np.ndarray, y: np.ndarray) -> list[float]:
    """The share of all orders of the ranks y in which each coefficient is as far from zero."""
    orders = np.array(list(permutations(y)))  # the first is y itself
    first, second = np.triu_indices(len(x), k=1)
    spearman = orders @ (x - x.mean())
    kendall = np.sign(orders[:, first] - orders[:, second]) @ np.sign(x[first] - x[second])
    return [float(np.mean(np.abs(s) >= abs(s[0]))) for s in (spearman, kendall)]
