"""The numbers behind the figures of labels, of flow and of one narrative."""

import numpy as np
import pandas as pd

from narratives.patterns.counts import row_shares

_MOST_BARS = 24
_OTHERS = "(others)"


def label_counts(values: pd.Series, sets: pd.Series) -> pd.DataFrame:
    """How many narratives of each of `sets` (categorical; the columns) have each value.

    Many or unevenly spaced numbers go into equal intervals, and rare texts into one row.
    """
    values = values.dropna()
    if pd.api.types.is_numeric_dtype(values):
        values = values[np.isfinite(values)].astype(float)
        distinct = np.unique(values)
        if len(distinct) > 2 and np.ptp(distinct) > _MOST_BARS * np.diff(distinct).min():
            edges = _edges(values.to_numpy())
            values = pd.cut(values, pd.IntervalIndex.from_breaks(edges, closed="left"))
    else:
        values = values.astype(str)
        values = values.where(values.isin(values.value_counts().index[: _MOST_BARS - 4]), _OTHERS)
    table = values.groupby([values, sets[values.index]], observed=False).size().unstack()
    if isinstance(table.index, pd.CategoricalIndex):
        table.index = pd.IntervalIndex(table.index)
    return table


def _edges(values: np.ndarray) -> np.ndarray:
    """Round edges. For whole numbers the width is whole too, or some bars would hold more."""
    rough = np.ptp(values) / np.clip(np.sqrt(len(values)), 5, _MOST_BARS - 4)
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    width = steps[steps >= rough][0]
    first, last = np.floor(np.array([values.min(), values.max()]) / width + 1e-9)
    return (np.arange(first, last + 2) - 2e-9) * width


def change_table(counts: np.ndarray) -> pd.DataFrame:
    """The moves to another pattern, commonest first; `share` is of the changes out of `from`."""
    changes = counts * (1 - np.eye(len(counts)))
    origins, targets = np.nonzero(changes)
    shares = row_shares(changes)[origins, targets]
    table = {"from": origins, "to": targets, "count": changes[origins, targets], "share": shares}
    return pd.DataFrame(table).sort_values("count", ascending=False, kind="stable")


def token_spans(tokens: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """One narrative's tokens with `start` and `end`, and whether those are seconds or positions.

    Tokens that have the times of one utterance are spread evenly over it.
    """
    if tokens["start"].isna().any():
        return tokens.assign(start=tokens["position"], end=tokens["position"] + 1), False
    starts = tokens["start"]
    following = starts.where(starts.diff() != 0).shift(-1).bfill()
    ends = tokens["end"].fillna(following).fillna(starts).clip(lower=starts)
    together = tokens.groupby([starts, ends])
    step = (ends - starts) / together["position"].transform("size")
    starts = starts + step * together.cumcount()
    return tokens.assign(start=starts, end=starts + step), True
