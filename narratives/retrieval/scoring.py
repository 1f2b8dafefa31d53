"""Precision and recall at k against a label, beside what a ranking at random would give."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats


def score_rankings(
    orders: Mapping[int, np.ndarray], classes: np.ndarray, groups: np.ndarray, ks: Sequence[int]
) -> pd.DataFrame:
    """A row for each k: `k, queries, precision, low, high, chance, recall, recall_chance`.

    Args:
        orders: By the place of each query, those of all its candidates, best first. At least one
            of them has its class.
        classes: Each case's class, as a number.
        groups: Numbers from 0. Cases that are not independent, as one patient's, have the same.
        ks: A query with fewer candidates than k is scored on those that it has.
    """
    hits = [classes[order] == classes[query] for query, order in orders.items()]
    relevant, candidates = np.array([(one.sum(), len(one)) for one in hits]).T
    rows = []
    for k in ks:
        found, shown = np.array([one[:k].sum() for one in hits]), np.minimum(k, candidates)
        precision = (found / shown).mean()
        low, high = _interval(precision, _without_each_group(orders, hits, groups, k))
        rows.append(
            {"k": k, "queries": len(hits), "precision": precision, "low": low, "high": high}
            | {"chance": (relevant / candidates).mean(), "recall": (found / relevant).mean()}
            | {"recall_chance": (shown / candidates).mean()}
        )
    return pd.DataFrame(rows)


def score_classes(orders: Mapping[int, np.ndarray], labels: pd.Series, k: int) -> pd.DataFrame:
    """`value, queries, precision, chance` at k for each value of the label, the commonest first."""
    values = labels.to_numpy()
    hits = [values[order] == values[query] for query, order in orders.items()]
    each = pd.DataFrame([(one[:k].mean(), one.mean()) for one in hits], columns=["at", "all"])
    table = each.groupby(values[list(orders)]).agg(
        queries=("at", "size"), precision=("at", "mean"), chance=("all", "mean")
    )
    table = table.sort_values("queries", ascending=False, kind="stable")
    return table.rename_axis("value").reset_index()


def _without_each_group(
    orders: Mapping[int, np.ndarray], hits: Sequence[np.ndarray], groups: np.ndarray, k: int
) -> np.ndarray:
    """The precision with one group taken away, both as queries and from the others' results.

    Queries are not independent, since they find each other. Resampling only them would give too
    narrow an interval.
    """
    sums, counts = np.zeros((2, groups.max() + 1))
    present = np.zeros(len(sums), bool)
    for (query, order), hit in zip(orders.items(), hits, strict=True):
        theirs = groups[order]
        precisions = np.full(len(sums), hit[:k].mean())
        for group in np.unique(theirs[:k]):
            rest = hit[theirs != group][:k]
            precisions[group] = rest.mean() if len(rest) else np.nan
        precisions[groups[query]] = np.nan
        sums += np.nan_to_num(precisions)
        counts += ~np.isnan(precisions)
        present[theirs] = present[groups[query]] = True
    usable = present & (counts > 0)
    return sums[usable] / counts[usable]


def _interval(estimate: float, jackknife: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval, for the number of independent trials that has this variance."""
    if (count := len(jackknife)) < 3:
        return 0.0, 1.0
    variance = (count - 1) * jackknife.var()
    trials = estimate * (1 - estimate) / variance if variance > 1e-12 else 0
    share = stats.t.ppf(0.975, count - 1) ** 2 / (trials or count)
    middle = estimate + share / 2
    half = np.sqrt(share * estimate * (1 - estimate) + share**2 / 4)
    return max(0.0, (middle - half) / (1 + share)), min(1.0, (middle + half) / (1 + share))
