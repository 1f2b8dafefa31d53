"""How often the intervals of transitions' shares hold the truth, where a model found the patterns.

Run with `python -m benchmarks.shares` from the top of a clone. The studies are simulated.
"""

import warnings

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from ihmm import ConvergenceWarning, InfiniteHMM
from narratives.patterns.bootstrap import bootstrap, share_intervals, spaced
from narratives.patterns.counts import row_shares, sparse_transition_counts, transition_counts
from tests.checks.planted import planted, simulate

N_STATES, SEEDS = 6, range(400, 420)
STUDY = {"n_states": N_STATES, "n_words": 300, "n_sequences": 200, "overlap": 0.2}


def fitted(train: list, states: np.ndarray, seed: int) -> tuple[InfiniteHMM, np.ndarray] | None:
    """A model, and the true state behind each of its own; None if their number is wrong."""
    model = InfiniteHMM(n_chains=2, n_warmup=500, n_draws=100, random_state=seed).fit(train)
    if model.n_states_ != N_STATES:
        return None
    return model, linear_sum_assignment(-pd.crosstab(np.hstack(model.predict(train)), states))[1]


def held(seed: int) -> np.ndarray | None:
    """By way of resampling, and by transition above .01."""
    corpus = planted(seed, **STUDY)
    if not (fit := fitted(corpus.train, corpus.train_states, seed)):
        return None
    model, order = fit
    truth = corpus.transition[np.ix_(order, order)].ravel()
    lengths, draws = np.array([*map(len, corpus.train)]), model.matched_draws_
    mean, *each = (sparse_transition_counts(d, lengths, N_STATES) for d in (draws, *spaced(draws)))
    found = []
    for readings in (each, [mean]):
        drawn = bootstrap(readings, pd.Series([""] * len(lengths)), N_STATES)
        low, high = share_intervals(drawn, mean.sum(axis=0).reshape(N_STATES, -1)).to_numpy().T
        found.append(((low <= truth) & (truth <= high))[truth > 0.01])
    return np.array(found)


def shown(seed: int) -> float | None:
    """The part of a true difference between two groups that the averaged counts show."""
    corpus, rng = planted(seed, **STUDY), np.random.default_rng(seed)
    other, target = corpus.transition.copy(), 1 + corpus.transition[0, 1:].argmax()
    other[0, target] *= 3
    lengths = np.array([*map(len, corpus.train)])
    more, states = simulate(corpus.start, row_shares(other), corpus.emission, lengths, rng)
    states = np.hstack([corpus.train_states, states])
    if not (fit := fitted([*corpus.train, *more], states, seed)):
        return None
    model, order = fit
    draws, differences = model.matched_draws_, []
    for read in (np.where(draws < 0, -1, order[draws]), states[None]):
        groups = np.split(transition_counts(read, np.tile(lengths, 2), N_STATES), 2)
        first, second = (row_shares(own.sum(axis=0))[0, target] for own in groups)
        differences.append(second - first)
    return differences[0] / differences[1]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    studies = [each for each in map(held, SEEDS) if each is not None]
    own, averaged = (found := np.hstack(studies)).mean(axis=1)
    print(f"{found.shape[1]} transitions in {len(studies)} of {len(SEEDS)} studies.")
    print(f"The intervals hold {own:.1%}. From the readings' average they hold {averaged:.1%}.")
    parts = [each for each in map(shown, SEEDS) if each is not None]
    least, middle, most = np.quantile(parts, [0, 0.5, 1])
    print(f"Of a difference, {middle:.0%} shows ({least:.0%} to {most:.0%}; {len(parts)} studies).")


if __name__ == "__main__":
    main()
