"""Fit simulated Gaussian states with the defaults, beside hmmlearn told their number.

Run with `python -m benchmarks.emissions` from the top of a clone. Times are CPU seconds.
"""

import argparse
import itertools
import logging
import sys
import time
import warnings

import numpy as np
import pandas as pd
from hmmlearn.hmm import GaussianHMM
from threadpoolctl import threadpool_limits

from ihmm import Gaussian, InfiniteHMM
from tests.checks.planted import accuracy
from tests.checks.vectors import planted_vectors

GAPS = {2: (2.5, 8.0), 20: (4.0, 12.0)}  # by columns: overlapping, and well apart
KINDS = ("round", "scaled", "correlated")
N_STATES, N_STARTS = 8, 3


def ours(corpus, covariance, seed, settings):
    began = time.process_time()
    model = InfiniteHMM(emissions=Gaussian(covariance), random_state=seed, **settings)
    found = np.concatenate(model.fit(corpus.sequences).predict(corpus.sequences))
    return {
        "found_8": model.n_states_ == N_STATES,
        "converged": model.converged_,
        "accuracy": accuracy(corpus.states, found),
        "seconds": time.process_time() - began,
    }


def theirs(corpus, covariance, seed):
    """From one start, and from the likeliest of several; NaN if all fail.

    It gets standardised columns, without which it fails on some, and decodes each step as we do.
    """
    points, lengths = np.concatenate(corpus.sequences), [len(s) for s in corpus.sequences]
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    fits, began = [], time.process_time()
    for start in range(N_STARTS):
        model = GaussianHMM(N_STATES, covariance, n_iter=100, random_state=N_STARTS * seed + start)
        try:
            score, chances = model.fit(points, lengths).score_samples(points, lengths)
        except ValueError:  # A state lost all its points.
            continue
        fits.append((score, accuracy(corpus.states, chances.argmax(axis=1))))
    seconds = (time.process_time() - began) / N_STARTS
    fits = fits or [(np.nan, np.nan)]
    return {"hmmlearn": fits[0][1], "its_best": max(fits)[1], "its_seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--columns", type=int, nargs="+", choices=GAPS, default=list(GAPS))
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--covariance", choices=["full", "diag"], default="full")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    ours(planted_vectors(0, 2, 8.0), "full", 0, {"n_chains": 1, "n_warmup": 200})  # to compile
    rows = []
    for columns, kind, seed in itertools.product(
        arguments.columns, arguments.kinds, arguments.seeds
    ):
        for gap in GAPS[columns]:
            corpus = planted_vectors(seed, columns, gap, kind)
            row = ours(corpus, arguments.covariance, seed, {"n_jobs": 1})
            row |= theirs(corpus, arguments.covariance, seed)
            rows.append({"columns": columns, "gap": gap, "kind": kind} | row)
            print(rows[-1], file=sys.stderr)
    table = pd.DataFrame(rows)
    table["least_lead"] = table["accuracy"] - table["its_best"]
    how = dict.fromkeys(table.columns[3:], "mean") | {"least_lead": "min"}
    print(table.groupby(["columns", "gap", "kind"]).agg(how).round(3).to_string())


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
