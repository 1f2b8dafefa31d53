"""With the default settings, on corpora whose answer is known."""

import warnings

import numpy as np
import pytest

from ihmm import InfiniteHMM
from tests.checks.planted import accuracy, planted, simulate, told_the_states

pytestmark = pytest.mark.filterwarnings("error::ihmm.ConvergenceWarning")


def test_an_alternation_has_two_states():
    assert InfiniteHMM(random_state=0).fit([[0, 1] * 100]).n_states_ == 2


def test_the_way_up_is_told_from_the_way_down():
    assert InfiniteHMM(random_state=0).fit([list("ABCDEFEDCB" * 30)]).n_states_ == 10


def test_a_cycle_of_four_overlapping_states_is_decoded(rng):
    transition = 0.01 * np.eye(4) + 0.99 * np.roll(np.eye(4), 1, axis=1)
    emission = np.array([[0, 3, 3], [4, 1, 1], [3, 0, 3], [2, 2, 2]]) / 6
    sequences, states = simulate(np.full(4, 0.25), transition, emission, [800], rng)
    found = InfiniteHMM(random_state=0).fit(sequences).predict(sequences)[0]
    assert accuracy(states, found) > 0.95


def test_the_start_of_alice_predicts_what_follows(shared_data):
    text = (shared_data / "alice" / "alice.txt").read_text("utf-8")
    with warnings.catch_warnings(action="ignore"):  # for unseen letters, and chains that differ
        model = InfiniteHMM(random_state=0).fit([list(text[:1000])])
        assert model.score([list(text[1000:5000])]) > -2.55


def assert_near_the_ceilings(corpus, accuracy_gap, likelihood_gap, states_gap):
    model = InfiniteHMM(random_state=0).fit(corpus.train)
    best_accuracy, best_likelihood = told_the_states(corpus)
    found = np.concatenate(model.predict(corpus.train))
    assert accuracy(corpus.train_states, found) > best_accuracy - accuracy_gap
    assert model.score(corpus.test) > best_likelihood - likelihood_gap
    assert abs(model.n_states_ - len(corpus.start)) <= states_gap


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_planted_study_is_recovered(seed):
    assert_near_the_ceilings(planted(seed), 0.09, 0.07, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n_states", "n_words", "n_sequences"), [(6, 200, 120), (10, 600, 300), (30, 1759, 1200)]
)
def test_other_shapes_are_recovered(n_states, n_words, n_sequences):
    assert_near_the_ceilings(planted(5, n_states, n_words, n_sequences), 0.12, 0.07, 3)


@pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")
def test_the_warm_up_does_not_merge_a_small_corpus_into_one_state():
    """With 1,600 tokens the posterior itself now and then prefers one state."""
    corpora = [planted(seed, n_states=3, n_words=30, n_sequences=40) for seed in range(300, 320)]
    found = [
        InfiniteHMM(n_chains=1, n_draws=20, random_state=seed).fit(corpus.train).n_states_
        for seed, corpus in enumerate(corpora, 300)
    ]
    assert found.count(1) <= 2
    assert np.median(found) == 3
