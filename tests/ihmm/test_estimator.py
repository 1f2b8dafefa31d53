import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from ihmm import Gamma, InfiniteHMM
from ihmm.priors import Priors
from tests.checks.fits import QUICK, assert_same_fit, quick_fit
from tests.checks.planted import smooth

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

PLAIN = [[0, 1, 2, 0, 1], [2, 2, 1], [0, 1]]


@pytest.fixture(scope="module")
def plain():
    return quick_fit(PLAIN)


def assert_coherent(model, sequences):
    n = model.n_states_
    assert model.sequences_ == sequences
    assert model.transmat_.shape == (n, n)
    assert model.emissionprob_.shape == (n, len(model.vocabulary_))
    for table in (model.startprob_, model.transmat_, model.emissionprob_):
        np.testing.assert_allclose(table.sum(axis=-1), 1)
    assert np.all(np.diff(model.state_shares_) <= 0)
    assert model.state_shares_.sum() + model.leftover_ == pytest.approx(1)
    assert np.all((model.stability_ >= 0) & (model.stability_ <= 1))
    found = model.predict(sequences), model.predict_proba(sequences), model.transform(sequences)
    for sequence, states, chances, shares in zip(sequences, *found, strict=True):
        assert chances.shape == (len(sequence), n)
        np.testing.assert_allclose(chances.sum(axis=1), 1)
        np.testing.assert_allclose(chances[range(len(sequence)), states], chances.max(axis=1))
        np.testing.assert_allclose(shares * len(sequence), chances.sum(axis=0))
    scores = model.score_samples(sequences)
    assert np.all(np.isfinite(scores) & (scores < 1e-9))
    assert model.score(sequences) == pytest.approx(scores.sum() / sum(map(len, sequences)))


@pytest.mark.parametrize("moves", ["all", "beam"])
@pytest.mark.parametrize(
    "sequences",
    [
        [["red", "papule", "red"], ["papule"]],
        [[-1, -5, 0, -1]],
        [[10**12, 3, 10**12, 10**30]],
        [[("a", 1), "a", 1, 2.5]],
        [[], [1], [], [1, 2, 1], []],
        [[1], [2], [1]],
        [[7]],
        [["same"] * 40, ["same"]],
    ],
    ids=["text", "negative", "huge", "mixed", "empty", "length 1", "one token", "one word"],
)
def test_odd_corpora_give_a_coherent_fit(sequences, moves):
    assert_coherent(quick_fit(sequences, moves=moves), sequences)


@pytest.mark.parametrize("moves", ["all", "beam"])
@pytest.mark.parametrize("value", [1e-4, 1e-100, Gamma(1e-4, 1), Gamma(1, 1e4)], ids=str)
@pytest.mark.parametrize("name", ["alpha", "gamma", "kappa", "eta"])
def test_tiny_hyperparameters_give_a_coherent_fit(name, value, moves):
    assert_coherent(quick_fit(PLAIN * 4, moves=moves, **{name: value}), PLAIN * 4)


@pytest.mark.parametrize("moves", ["all", "beam"])
@pytest.mark.parametrize(
    "priors",
    [{"alpha": 1e12}, {"kappa": 1e12}, {"eta": 1e12}, dict.fromkeys(Priors._fields, 1e-100)],
    ids=str,
)
def test_the_most_extreme_priors_give_a_coherent_fit(priors, moves):
    assert_coherent(quick_fit(PLAIN * 4, moves=moves, **priors), PLAIN * 4)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.integers(0, 5), max_size=12), min_size=1, max_size=5).filter(any),
    st.sampled_from(["all", "beam"]),
    st.sampled_from([0.0, 3.0, Gamma(1, 1)]),
    st.integers(0, 70),
)
def test_any_corpus_gives_a_coherent_fit(sequences, moves, kappa, n_warmup):
    assert_coherent(quick_fit(sequences, moves=moves, kappa=kappa, n_warmup=n_warmup), sequences)


def test_a_seed_gives_the_same_fit_for_any_number_of_threads(corpus):
    first = quick_fit(corpus.train, n_chains=3, n_jobs=1)
    for n_jobs in (2, 5, -1):
        assert_same_fit(first, quick_fit(corpus.train, n_chains=3, n_jobs=n_jobs))
    assert not first.trace_.equals(quick_fit(corpus.train, n_chains=3, random_state=1).trace_)
    assert len(np.unique(first.trace_["log_joint"][:, 0])) == 3


def test_a_generator_serves_as_the_seed(plain):
    assert_same_fit(quick_fit(PLAIN, random_state=np.random.default_rng(0)), plain)


def test_arrays_series_and_generators_are_read_like_lists(plain):
    for sequences in (
        [np.array(sequence) for sequence in PLAIN],
        pd.Series(PLAIN, index=[5, 3, 1]),
        (iter(sequence) for sequence in PLAIN),
    ):
        assert_same_fit(quick_fit(sequences), plain)


def test_predictions_are_forward_backward_under_the_summary(fitted, corpus):
    sequence = corpus.test[0]
    columns = [fitted.vocabulary_.index(token) for token in sequence]
    expected, _ = smooth(fitted.startprob_, fitted.transmat_, fitted.emissionprob_, columns)
    np.testing.assert_allclose(fitted.predict_proba([sequence])[0], expected, atol=1e-12)


def test_the_sequences_of_one_length_have_probabilities_that_add_up_to_one(plain):
    scores = plain.score_samples(list(itertools.product(range(3), repeat=4)))
    assert np.exp(scores).sum() == pytest.approx(1)


def test_an_unseen_token_is_summed_out_and_counted_in_one_warning(plain):
    model = plain
    with pytest.warns(UserWarning, match="2 of 4 tokens are unseen") as caught:
        scores = model.score_samples([[0, "new", 1], ["newer"]])
    assert len(caught) == 1
    filled = model.score_samples([[0, token, 1] for token in range(3)])
    assert scores == pytest.approx([np.logaddexp.reduce(filled), 0])
    with pytest.warns(UserWarning, match="unseen"):
        assert model.score([[0, "new", 1]]) == pytest.approx(scores[0] / 2)
    with pytest.warns(UserWarning, match="unseen"):
        assert len(model.predict([[0, "new", 1]])[0]) == 3


def test_no_sequences_give_empty_results(fitted):
    assert fitted.predict([]) == []
    assert fitted.score_samples([]).shape == (0,)
    assert fitted.transform([]).shape == (0, fitted.n_states_)


def test_simulated_pairs_follow_the_summary(fitted):
    pairs = np.searchsorted(fitted.vocabulary_, fitted.sample([2] * 100_000))
    emissions, size = fitted.emissionprob_, len(fitted.vocabulary_)
    expected = (emissions.T * fitted.startprob_) @ fitted.transmat_ @ emissions
    found = np.bincount(pairs @ [size, 1], minlength=size**2) / len(pairs)
    assert np.abs(found - expected.ravel()).max() < 5 * np.sqrt(expected.max() / len(pairs))
    assert [len(sequence) for sequence in fitted.sample([0, 3, 1])] == [0, 3, 1]


def test_state_draws_are_kept_only_on_request(plain):
    assert quick_fit(PLAIN, keep_states=True).state_draws_.shape == (2, 12, 10)
    assert not hasattr(plain, "state_draws_")


def test_it_works_with_scikit_learn_and_pickle():
    model = InfiniteHMM(**QUICK, kappa=Gamma(2, 1))
    assert clone(model).get_params() == model.get_params()
    assert np.isfinite(cross_val_score(model, PLAIN * 4, cv=2)).all()
    assert_same_fit(pickle.loads(pickle.dumps(model.fit(PLAIN))), model)


def test_the_progress_bar_goes_to_standard_error(capsys):
    quick_fit(PLAIN, progress=True)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "84/84" in printed.err


@pytest.mark.parametrize(
    "sequences",
    ["abc", [1, 2, 3], ["a b", "c"], [[1, np.nan]], [[None]], [], [[], []], [[[1]]], None, [{1}]],
    ids=repr,
)
def test_faulty_sequences_are_named(sequences):
    with pytest.raises(ValueError, match=r"^sequences"):
        quick_fit(sequences)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *itertools.product(["alpha", "gamma", "eta"], [0, -1, np.nan, np.inf, "1", (1, 1), None]),
        ("kappa", -1),
        ("eta", 1e-320),
        ("alpha", Gamma(1, 1e-300)),
        ("n_chains", 0),
        ("n_draws", 2.5),
        ("n_warmup", -1),
        ("n_init_states", 0),
        ("n_jobs", 0),
        ("moves", "gibbs"),
        ("random_state", -1),
    ],
)
def test_an_impossible_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        quick_fit(PLAIN, **{name: value})


def test_an_impossible_gamma_is_named():
    with pytest.raises(ValueError, match="rate must"):
        Gamma(1, 0)


def test_an_unfitted_model_says_so():
    with pytest.raises(ValueError, match="not fitted"):
        InfiniteHMM().predict(PLAIN)


def test_the_next_token_has_the_chance_that_the_score_gives_it(plain):
    starts = [[], [0], [2, 2, 0, 1]]
    longer = [[[*start, word] for word in plain.vocabulary_] for start in starts]
    logs = np.array([plain.score_samples(each) for each in longer])
    expected = np.exp(logs - plain.score_samples(starts)[:, None])
    assert plain.predict_next(starts) == pytest.approx(expected)
    assert expected.sum(axis=1) == pytest.approx(1)


def test_the_calls_of_hmmlearn_are_refused_with_the_right_one(plain):
    X, lengths = np.concatenate(PLAIN)[:, None], [5, 3, 2]
    for call in (InfiniteHMM().fit, InfiniteHMM().fit_transform, plain.score):
        for tokens in (X, X.tolist(), X.ravel()):
            with pytest.raises(ValueError, match=r"np.split\(X.ravel\(\), np.cumsum\(lengths"):
                call(tokens, lengths)
    with pytest.raises(ValueError, match="10 sequences of one token each"):
        InfiniteHMM().fit(X)
    with pytest.warns(UserWarning, match="10 sequences of one token each"):
        plain.predict(X)
    advised = np.split(X.ravel(), np.cumsum(lengths)[:-1])
    assert InfiniteHMM(**QUICK).fit(advised, [1, 1, 1]).sequences_ == PLAIN
