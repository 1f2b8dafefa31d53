import itertools

import numpy as np
import pandas as pd
import pytest

from ihmm import Bags, Gamma, InfiniteHMM
from ihmm.errors import ParameterError, UnseenTokenWarning
from tests.checks.fits import assert_same_fit, quick_fit
from tests.checks.planted import accuracy, planted, simulate, smooth

TALK = [[["any", "pain", "?"], {"no": 1.0, "pain": 0.5}] * 10, [], [None, ["no", "no"], {}]]


@pytest.fixture(scope="module")
def model():
    return quick_fit(TALK, emissions=Bags(), keep_states=True)


def spoken(transition, emission, rng, n_sequences=30):
    """Sequences of 30 bags, each of six words at a weight of 0.5."""
    start = np.full(len(emission), 1 / len(emission))
    _, states = simulate(start, transition, emission, np.full(n_sequences, 30), rng)
    counts = rng.multinomial(6, emission[states])
    bags = [{word: row[word] / 2 for word in np.flatnonzero(row)} for row in counts]
    return [bags[t : t + 30] for t in range(0, len(bags), 30)], states


def test_planted_states_are_found_from_tempered_bags(rng):
    corpus = planted(0, n_states=5, n_words=60, n_sequences=1)
    sequences, states = spoken(corpus.transition, corpus.emission, rng)
    found = quick_fit(sequences, emissions=Bags(), n_warmup=200)
    assert found.n_states_ == 5
    assert accuracy(states, np.concatenate(found.predict(sequences))) > 0.95


@pytest.mark.parametrize(("stay", "low", "high"), [(0.0, 0, 1), (0.9, 3, np.inf)])
def test_kappa_is_learnt_for_speakers_who_take_turns_or_go_on(stay, low, high, rng):
    transition = stay * np.eye(6) + (1 - stay) * (1 - np.eye(6)) / 5
    sequences, _ = spoken(transition, np.eye(6), rng, 10)
    found = quick_fit(sequences, emissions=Bags(), kappa=Gamma(1, 0.1), n_warmup=100)
    assert low < found.trace_["kappa"].mean() < high


def test_every_step_has_a_state_and_missing_ones_do_not_count_in_the_score(model):
    assert [len(states) for states in model.predict(TALK)] == [20, 0, 3]
    assert model.state_draws_.shape == (2, 12, 23)
    assert model.score(TALK) == pytest.approx(model.score_samples(TALK).sum() / 21)
    assert model.score_samples([[None, {}, []]]) == pytest.approx([0], abs=1e-12)
    with pytest.raises(ParameterError, match="no step that the model knows"):
        model.score([[None]])


def test_predictions_are_forward_backward_over_the_powers_of_the_table(model):
    assert model.vocabulary_ == ["?", "any", "no", "pain"]
    weights = np.array([[0, 0, 0.2, 0.5], [0, 0, 0, 0], [0.1, 0, 0, 2]])
    table = np.prod(model.emissionprob_[:, None] ** weights, axis=2)
    expected, _ = smooth(model.startprob_, model.transmat_, table, [0, 1, 2])
    bags = [dict(zip(model.vocabulary_, row, strict=True)) for row in weights]
    np.testing.assert_allclose(model.predict_proba([bags])[0], expected, atol=1e-12)


def test_with_whole_weights_the_score_is_a_probability(model):
    words = itertools.product(model.vocabulary_, repeat=3)
    assert np.exp(model.score_samples([[[a, b], [c]] for a, b, c in words])).sum() == pytest.approx(
        1
    )


def test_unseen_tokens_leave_their_bags_with_one_warning(model):
    with pytest.warns(UnseenTokenWarning, match="2 of 3 tokens") as caught:
        scores = model.score_samples([[["new", "no"], {"newer": 0.5}]])
    assert len(caught) == 1
    assert scores == model.score_samples([[["no"], None]])


def test_lists_sets_arrays_and_dicts_are_the_same_bags():
    forms = [["b", "a"], {"a", "b"}, np.array(["a", "b"]), {"b": 1, "z": 0, "a": np.float32(1)}]
    fits = [quick_fit([[bag, ["c", "c"]] * 3], emissions=Bags(), n_warmup=0) for bag in forms]
    assert fits[0].sequences_ == [[{"a": 1, "b": 1}, {"c": 2}] * 3]
    for other in fits[1:]:
        assert_same_fit(fits[0], other)


def test_simulated_bags_follow_the_table(model):
    bags = [sequence[0] for sequence in model.sample([1] * 4000)]
    assert {len(bag) for bag in bags} == {2, 3}
    found = pd.Series([bag[0] for bag in bags]).value_counts(normalize=True)
    expected = model.startprob_ @ model.emissionprob_
    np.testing.assert_allclose(found.reindex(model.vocabulary_, fill_value=0), expected, atol=0.035)


@pytest.mark.parametrize(
    "bag",
    [
        "some text",
        3,
        [None],
        [["nested"]],
        {"a": -1},
        {"a": np.nan},
        {"a": np.inf},
        {"a": "1"},
        pd.Series({"a": 2}),
    ],
    ids=lambda bag: repr(bag)[:12],
)
def test_a_faulty_bag_is_named_by_its_place(bag):
    with pytest.raises(ParameterError) as caught:
        InfiniteHMM(emissions=Bags()).fit([[["a"]], [], [["a"], bag]])
    assert caught.value.parameter == "sequences[2][1]"


@pytest.mark.parametrize("sequences", [[], [[]], [[None, {}, {"a": 0}]]], ids=str)
def test_bags_without_any_token_are_refused(sequences):
    with pytest.raises(ParameterError, match="no tokens at all"):
        InfiniteHMM(emissions=Bags()).fit(sequences)
