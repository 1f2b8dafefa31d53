"""Short fits, and whether two fits are the same to the last bit."""

import warnings

import numpy as np

from ihmm import ConvergenceWarning, InfiniteHMM

QUICK = {"n_chains": 2, "n_warmup": 30, "n_draws": 12, "random_state": 0}
ARRAYS = [
    "startprob_",
    "transmat_",
    "transmat_interval_",
    "stability_",
    "matched_draws_",
]


def quick_fit(sequences, **arguments):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return InfiniteHMM(**QUICK | arguments).fit(sequences)


def assert_same_fit(first, second):
    np.testing.assert_equal(first.sequences_, second.sequences_)
    np.testing.assert_equal(first.emissions_, second.emissions_)
    assert first.trace_.identical(second.trace_)
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name), name)
    some = first.sequences_[:5]
    np.testing.assert_array_equal(first.score_samples(some), second.score_samples(some))
