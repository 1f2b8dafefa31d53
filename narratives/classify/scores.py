"""Scores of the pooled out-of-fold predictions, with intervals from a bootstrap over groups."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats
from scipy.special import expit, logit

from narratives.classify.sets import BASELINES

N_RESAMPLES = 2000
_TAIL = 0.025  # on each side of a 95% interval
# A narrative of one fold helps to predict one of another, and the other helps to predict it. So
# what the two share by chance enters the score twice, and with the same sign. Resampling the
# finished predictions takes those for two independent terms, of variance 2 v, where their sum has
# up to 4 v. That bound is reached when a classifier has learnt nothing but noise.
SHARED_TRAINING = 2.0
_MANY_GROUPS = 200  # With more, the jackknife is slow and tells what the bootstrap does.
_BATCH_ENTRIES = 2**18


def score_table(
    chances: Mapping[tuple[str, str], np.ndarray],
    levels: np.ndarray,
    groups: np.ndarray,
    rng: Generator,
    inflation: float = 1.0,
) -> pd.DataFrame:
    """One row for each (feature set, classifier) of `chances`, with the columns of scores.csv.

    Every variance is multiplied by `inflation`: 1 for predictions that owe nothing to these
    narratives' labels, and `SHARED_TRAINING` for those of a cross-validation.
    """
    widening = np.sqrt(inflation)
    aucs = _resampled_aucs(chances, levels, groups, rng)
    baselines = [aucs[row] for row in chances if row[0] in BASELINES]
    # Pooling puts a baseline that knows nothing a little below 0.5, and beating that is no feat.
    best_baseline = max([np.full(N_RESAMPLES + 1, 0.5), *baselines], key=lambda auc: auc[0])
    n_groups = len(set(groups))
    n_rivals = len(chances) - len(baselines) or len(baselines)
    table = []
    for (features, classifier), chance in chances.items():
        auc = aucs[features, classifier]
        over_baseline = auc - (np.nan if features in BASELINES or not baselines else best_baseline)
        difference = auc - aucs.get(("tfidf", classifier), np.nan)
        error = max(_bootstrap_error(auc, n_groups), _jackknife_error(chance, levels, groups))
        error *= widening
        difference, over_baseline = (_spread(v, widening) for v in (difference, over_baseline))
        low, high = _logit_interval(auc[0], error, n_groups, _TAIL)
        table.append(
            {
                "features": features,
                "classifier": classifier,
                "accuracy": np.mean((chance > 0.5) == levels),
                "auc": auc[0],
                "auc_low": low,
                "auc_high": high,
                "majority": max(levels.mean(), 1 - levels.mean()),
                **_estimate("difference", difference, n_groups),
                **_estimate("over_baseline", over_baseline, n_groups),
                "auc_floor": _logit_interval(auc[0], error, n_groups, _TAIL / n_rivals)[0],
                "over_baseline_floor": _floor(over_baseline, n_groups, n_rivals),
            }
        )
    return pd.DataFrame(table)


def weighted_auc(chances: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The AUC, were each narrative there `weights` times: (narratives,) or (samples, narratives).

    Ties count half.
    """
    low, high = np.flatnonzero(levels == 0), np.flatnonzero(levels)
    low = low[np.argsort(chances[low])]
    lowest = np.insert(
        weights[..., low].cumsum(axis=-1), 0, 0, axis=-1
    )  # the weight of the first k
    under, up_to = (chances[low].searchsorted(chances[high], side) for side in ("left", "right"))
    own = weights[..., high]
    beaten = (own * (lowest[..., under] + lowest[..., up_to])).sum(axis=-1) / 2
    return beaten / (lowest[..., -1] * own.sum(axis=-1))


def _resampled_aucs(
    chances: Mapping[tuple[str, str], np.ndarray],
    levels: np.ndarray,
    groups: np.ndarray,
    rng: Generator,
) -> dict[tuple[str, str], np.ndarray]:
    """The AUC as it is, and then in resamples that all rows share, so that they can be paired."""
    n_groups, n_wanted = groups.max() + 1, N_RESAMPLES + 1
    batch = min(n_wanted, max(1, _BATCH_ENTRIES // len(levels)))

    def aucs_under(weights: np.ndarray) -> np.ndarray:
        return np.array([weighted_auc(chance, levels, weights) for chance in chances.values()])

    aucs = [aucs_under(np.ones((1, len(levels)), np.int64))]
    while sum(part.shape[1] for part in aucs) < n_wanted:
        drawn = rng.integers(n_groups, size=(batch, n_groups)) + n_groups * np.c_[:batch]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        aucs.append(aucs_under(_with_both_classes(counts[:, groups], levels)))
    return dict(zip(chances, np.hstack(aucs)[:, :n_wanted], strict=True))


def _with_both_classes(weights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    high = weights @ levels
    return weights[(high > 0) & (high < weights.sum(axis=1))]


def _spread(values: np.ndarray, factor: float) -> np.ndarray:
    """The same estimate, with its resamples so many times further from it."""
    return values[0] + factor * (values - values[0])


def _bootstrap_error(values: np.ndarray, n_groups: int) -> float:
    return values[1:].std() * np.sqrt(n_groups / (n_groups - 1))


def _jackknife_error(chance: np.ndarray, levels: np.ndarray, groups: np.ndarray) -> float:
    """The AUC's standard error from leaving out each group. It sees a few weighty groups better."""
    names = np.unique(groups)
    if len(names) > _MANY_GROUPS:
        return 0.0
    aucs = weighted_auc(chance, levels, _with_both_classes(groups != names[:, None], levels))
    return float(np.std(aucs) * np.sqrt(len(names) - 1))


def _logit_interval(auc: float, error: float, n_groups: int, tail: float) -> np.ndarray:
    """A t interval on the logit scale.

    An AUC that came out too high also varies too little, so percentiles would miss too often.
    """
    reach = stats.t.isf(tail, n_groups - 1) * error / (auc * (1 - auc)) if 0 < auc < 1 else 0.0
    return expit(logit(auc) + np.array([-reach, reach]))


def _estimate(name: str, values: np.ndarray, n_groups: int) -> dict[str, float]:
    """A 95% percentile interval, widened as a t interval is, since few groups make it too short."""
    tail = stats.norm.cdf(np.sqrt(n_groups / (n_groups - 1)) * stats.t.ppf(_TAIL, n_groups - 1))
    low, high = np.quantile(values[1:], [tail, 1 - tail])
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}


def _floor(values: np.ndarray, n_groups: int, n_rows: int) -> float:
    """A difference's lower bound that holds for the best of `n_rows` too, as Bonferroni's does.

    It is from the resamples' spread, since so far out their percentiles rest on a few of them.
    """
    reach = _bootstrap_error(values, n_groups) * stats.t.isf(_TAIL / n_rows, n_groups - 1)
    return np.minimum(values[0] - reach, _estimate("", values, n_groups)["_low"])
