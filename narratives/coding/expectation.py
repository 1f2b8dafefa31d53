"""The kappa to expect on the inferred rows.

Held-out narratives show how often the model is right. But they are few, and may be easier or
harder than the rest. So their confusion table is moved by the difference between what the model
believes of the inferred rows and what it believed of the held-out ones. The move may lower the
kappa in full, and is halved where it would raise it: a model is as sure of words that mislead it.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from narratives.coding.layout import Layout

_RESAMPLES = 1000


def expected_kappas(
    layout: Layout,
    held_out: np.ndarray,
    probabilities: np.ndarray,
    names: list[str],
    rng: Generator,
) -> pd.DataFrame:
    """`code, kappa, low, high, held_out, n_given`, with the row "all" first."""
    given, k = layout.given, len(names)
    owners = np.unique(layout.owners[given], return_inverse=True)[1]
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
    shift = np.nan_to_num(foretold - believed)
    kappas = np.clip(observed + np.where(shift > 0, shift / 2, shift), -1, 1)
    spread = pd.DataFrame(kappas[1:]).quantile([0.025, 0.975]).to_numpy()
    counts = np.bincount(layout.codes[given], minlength=k)
    columns = {"kappa": kappas[0], "low": spread[0], "high": spread[1], "held_out": observed[0]}
    table = pd.DataFrame({"code": ["all", *names], **columns, "n_given": [counts.sum(), *counts]})
    return table.round(4)


def _tallies(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """As (row, 3, code): whether both have the code, whether the truth has, and the choice."""
    return np.stack([truth * chosen, truth, chosen], axis=1)


def _kappas(tallies: np.ndarray) -> np.ndarray:
    """From sums of `_tallies`, the overall kappa and then each code's against all the others."""
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = tallies / tallies[..., 2:, :].sum(axis=-1, keepdims=True)
        both, first, second = np.moveaxis(shares, -2, 0)
        beyond, room = both - first * second, (first + second) / 2 - first * second
        overall = beyond.sum(axis=-1, keepdims=True) / room.sum(axis=-1, keepdims=True)
        return np.concatenate([overall, beyond / room], axis=-1)
