"""The kappa to expect on the inferred rows.

Held-out narratives show how often the model is right. But they are few, and may be easier or
harder than the rest. So the estimate starts from the kappa that the model's own probabilities
foretell for the inferred rows, and adds what they missed by on the held-out ones. That miss is
noisy, so it is shrunk: by half, but by no more than its standard error.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

from narratives.agreement.coders import kappas_of
from narratives.coding.folds import Folds
from narratives.coding.layout import Layout

_RESAMPLES = 1000
_FEW = 5  # rows of a code


def expected_kappas(
    layout: Layout,
    folds: Folds,
    held_out: np.ndarray,
    probabilities: np.ndarray,
    names: list[str],
    rng: Generator,
) -> pd.DataFrame:
    """`code, kappa, low, high, held_out, n_given`, with the row "all" first.

    Both sets of probabilities are the model's own, before they are fitted to the held-out codes.
    """
    given, k = layout.given, len(names)
    units = folds.of if folds.together else np.arange(len(layout.ids))
    owners = np.unique(units[layout.owners[given]], return_inverse=True)[1]
    n = owners.max() + 1
    chosen = np.eye(k)[held_out[given].argmax(axis=1)]
    tallies = np.zeros((2, n, 3, k))
    for tally, truth in zip(
        tallies, (np.eye(k)[layout.codes[given]], held_out[given]), strict=True
    ):
        np.add.at(tally, owners, _tallies(truth, chosen))
    weights = np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), _RESAMPLES)])
    observed, believed = (_kappas(np.tensordot(weights, tally, 1)) for tally in tallies)
    inferred = probabilities[~given]
    foretold = _kappas(_tallies(inferred, np.eye(k)[inferred.argmax(axis=1)]).sum(axis=0))
    # A handful of rows has no kappa of its own, so it is taken to be like the held-out ones.
    foretold = np.where(np.r_[len(inferred) / k, inferred.sum(0)] < _FEW, believed[0], foretold)
    misses = observed - believed
    noise = np.fmin(np.abs(misses[0]) / 2, pd.DataFrame(misses[1:]).std().to_numpy())
    kappas = np.clip(foretold + misses - np.sign(misses[0]) * noise, -1, 1)
    spread = _interval(kappas, n, np.sum(~given) / given.sum(), given.sum())
    counts = np.bincount(layout.codes[given], minlength=k)
    columns = {"kappa": kappas[0], "low": spread[0], "high": spread[1], "held_out": observed[0]}
    table = pd.DataFrame({"code": ["all", *names], **columns, "n_given": [counts.sum(), *counts]})
    return table.round(4)


def _interval(kappas: np.ndarray, n_units: int, inferred: float, n_rows: int) -> np.ndarray:
    """Where the real kappa should lie, as (low or high, code), from the estimate and its resamples.

    Errors come in runs, and a few narratives often lack the worst ones. So the interval is
    Student's on the log of the disagreement, which reaches further down than up. The inferred rows
    are a sample too: `inferred` is their number for each given row.
    """
    slack = 2 / n_rows  # With no error seen, there may still be some.
    logs = np.log(1 - kappas + slack)
    variance = pd.DataFrame(logs[1:]).var().to_numpy() * n_units / (n_units - 1)
    variance = np.maximum(variance, slack / 2 / np.exp(logs[0])) * (1 + 1 / inferred)
    reach = np.minimum(stats.t.ppf(0.975, n_units - 1) * np.sqrt(variance), 50)
    return np.clip(1 + slack - np.exp(logs[0] + [reach, -reach]), -1, 1)


def _tallies(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """As (row, 3, code): whether both have the code, whether the truth has, and the choice."""
    return np.stack([truth * chosen, truth, chosen], axis=1)


def _kappas(tallies: np.ndarray) -> np.ndarray:
    """From sums of `_tallies`, the overall kappa and then each code's against all the others."""
    return kappas_of(*np.moveaxis(tallies, -2, 0))
