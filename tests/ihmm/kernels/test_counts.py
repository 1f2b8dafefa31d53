import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ihmm import chain, regroup
from ihmm.kernels import counts, evidence
from ihmm.priors import Hyperparameters
from ihmm.sequences import pack_training
from ihmm.state import log_joint
from tests.checks import naive

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
positive = st.floats(1e-3, 50)


@st.composite
def fits(draw):
    sequences = draw(st.lists(st.lists(st.integers(0, 3), max_size=9), max_size=4).filter(any))
    values = Hyperparameters(draw(positive), 1.0, draw(st.just(0.0) | positive), draw(positive))
    data, _ = pack_training(sequences)
    return chain.init(data, 5, values, np.random.default_rng(draw(st.integers(0, 999)))), data


@quick
@given(fits())
def test_counts_match_their_twins(fit):
    state, data = fit
    moves = naive.count_transitions(state.states, data.offsets, state.n_states)
    words = naive.count_pairs(data.tokens, state.states, data.n_words, state.n_states)
    assert np.array_equal(state.transition_counts(data), moves)
    assert np.array_equal(state.emission_counts(data), words)


def test_no_transition_is_counted_across_sequences():
    moves = counts.count_transitions(np.array([0, 0, 1, 1], np.int32), np.array([0, 2, 2, 4]), 2)
    assert moves.tolist() == [[1, 0], [0, 1], [1, 1]]


@quick
@given(st.lists(st.integers(0, 6), min_size=1))
def test_dropping_empty_states_keeps_each_tokens_weight_and_sorts_by_size(states):
    weights = np.arange(1, 9) / 36
    renumbered, kept = counts.drop_empty(np.array(states, np.int32), weights)
    sizes = np.bincount(renumbered).tolist()
    assert np.array_equal(kept[renumbered], weights[states])
    assert sizes == sorted(filter(None, np.bincount(states)), reverse=True)
    assert len(kept) == len(sizes) + 1
    assert kept.sum() == pytest.approx(1)


def test_each_token_votes_for_its_states_choice():
    votes = np.ones((3, 2), np.uint16)
    counts.add_votes(votes, np.array([2, 0, 1], np.int32), np.array([1, 1, 0]))
    assert votes.tolist() == [[2, 1], [1, 2], [1, 2]]


@quick
@given(fits())
def test_the_log_joint_is_the_urns(fit):
    state, data = fit
    alpha, _, kappa, eta = state.hyperparameters
    expected = naive.log_joint(state.states, data, state.weights, alpha, kappa, eta)
    assert log_joint(state, data) == pytest.approx(expected, abs=1e-8)


@quick
@given(fits())
def test_a_merge_gains_what_was_foretold(fit):
    state, data = fit
    alpha, _, kappa, eta = state.hyperparameters
    tables = state.transition_counts(data), state.emission_counts(data)
    gains = evidence.merge_gains(*tables, state.weights, alpha, kappa, eta, state.n_states)
    for gone, kept in zip(*np.tril_indices(state.n_states, -1), strict=True):
        merged = log_joint(regroup.merge(state, gone, kept), data)
        assert gains[gone, kept] == pytest.approx(merged - log_joint(state, data), abs=1e-8)


@pytest.mark.parametrize("base", [0.3, 9e6, 2e7, 1e15, 2.5e17])
def test_rising_factorials_keep_their_digits_at_any_base(base):
    assert evidence.log_rising(base, 40.0) == pytest.approx(
        np.log(base + np.arange(40)).sum(), abs=1e-6
    )
