import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from ihmm import InfiniteHMM
from ihmm.matching import LEFT_OVER, chain_agreement, relabel
from ihmm.priors import Hyperparameters
from ihmm.sequences import Sequences
from ihmm.state import ChainState
from ihmm.summary import summarise
from tests.checks.planted import planted

TRUTH = np.repeat([0, 1, 2, 0], [300, 300, 200, 200]).astype(np.int32)
DATA = Sequences(TRUTH, np.array([0, 1000]), 3)
CHAINS = np.repeat(range(4), 5)


def summary_of(labellings, rng):
    """Each draw numbers its states in its own way."""
    draws = []
    for labels in labellings:
        n = labels.max() + 1
        states = rng.permutation(n).astype(np.int32)[labels]
        draws.append(ChainState(states, np.full(n + 1, 1 / (n + 1)), Hyperparameters(1, 1, 0, 0.1)))
    return summarise(draws, [draw.states for draw in draws], CHAINS, DATA, rng)


def test_states_are_matched_whatever_their_numbers_and_ordered_by_size(rng):
    summary = summary_of([TRUTH] * 20, rng)
    assert summary.shares == pytest.approx([0.5, 0.3, 0.2])
    assert (summary.matched == TRUTH).all()
    assert (summary.overlap == 1).all()
    assert summary.agreement == 1
    counts = np.array([[498, 1, 0], [0, 299, 1], [1, 0, 199], [1, 0, 0]]) + 1 / 4
    assert summary.transitions == pytest.approx(counts / counts.sum(axis=1, keepdims=True))


def test_a_short_lived_state_is_left_over(rng):
    labellings = [np.where(np.arange(1000) // 3 == 7 * draw, 3, TRUTH) for draw in range(20)]
    summary = summary_of(labellings, rng)
    assert len(summary.shares) == 3
    assert summary.shares.sum() == pytest.approx(0.997)
    assert ((summary.matched == LEFT_OVER) == (np.array(labellings) == 3)).all()


def test_a_state_that_one_chain_cuts_in_two_stays_whole_and_is_less_stable(rng):
    cut = np.where((TRUTH == 1) & (np.arange(1000) % 2 == 0), 3, TRUTH)
    summary = summary_of([cut] * 5 + [TRUTH] * 15, rng)
    assert (summary.matched == TRUTH).all()
    assert summary.overlap.mean(axis=0) == pytest.approx([1, 0.75 + 0.25 * 2 / 3, 1])


def test_a_rare_state_keeps_its_tokens_even_if_most_decode_to_a_larger_one():
    decoded = np.where((TRUTH == 2) & (np.arange(1000) % 3 > 0), 0, TRUTH).astype(np.int32)
    assert (relabel(TRUTH, decoded) == TRUTH).all()


def test_one_stuck_chain_lowers_the_agreement(rng):
    assert chain_agreement([rng.permutation(TRUTH)] * 5 + [TRUTH] * 15, CHAINS) < 0.5


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")
def test_the_intervals_cover_the_true_transitions():
    covered = []
    for seed in range(12):
        corpus = planted(seed, n_states=5, n_words=100, n_sequences=150)
        model = InfiniteHMM(n_chains=2, random_state=seed).fit(corpus.train)
        assert model.n_states_ >= 5, seed
        table = np.zeros((5, model.n_states_))
        np.add.at(table, (corpus.train_states, np.concatenate(model.predict(corpus.train))), 1)
        _, order = linear_sum_assignment(-table)
        low, high = model.transmat_interval_[:, order][:, :, order]
        likely = corpus.transition > 0.01  # A rarer move may never have been made.
        covered.extend(((low <= corpus.transition) & (corpus.transition <= high))[likely])
    assert 0.89 < np.mean(covered) < 0.99
