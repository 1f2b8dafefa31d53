import itertools
import warnings

import pytest

from ihmm import ConvergenceWarning, InfiniteHMM, limits, posterior
from tests.checks.fits import quick_fit


def test_too_many_tokens_are_refused_before_they_are_read():
    with pytest.raises(ValueError, match="more than 20,000,000 tokens"):
        InfiniteHMM().fit([range(10**12)])


def test_an_endless_sequence_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_TOKENS", 1000)
    for endless in ([itertools.cycle("ab")], itertools.repeat([])):
        with pytest.raises(ValueError, match="more than 1,000"):
            InfiniteHMM().fit(endless)


def test_too_large_a_vocabulary_is_refused():
    with pytest.raises(ValueError, match="250,001 distinct tokens"):
        InfiniteHMM().fit([range(250_001)])


@pytest.mark.parametrize(
    "arguments",
    [
        {"n_chains": 10**6},
        {"n_draws": 10**9},
        {"n_init_states": 10**6},
        {"keep_states": True, "n_draws": 10**6},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_too_much_to_keep_is_refused_by_name(arguments):
    with pytest.raises(ValueError, match=f"{next(iter(arguments))}.*limit"):
        InfiniteHMM(**arguments).fit([[0, 1] * 500])


def test_too_many_more_draws_are_refused_and_the_fit_stays():
    model = quick_fit([[0, 1] * 5])
    with pytest.raises(ValueError, match="limit"):
        model.resume(10**9)
    assert model.trace_.sizes["draw"] == model.n_draws == 12


@pytest.mark.parametrize("moves", ["all", "beam"])
def test_more_states_than_fit_in_memory_stop_the_fit_and_are_never_capped(moves, monkeypatch):
    monkeypatch.setattr(limits, "MOST_STATES", 60)
    with pytest.raises(ValueError, match=r"more than 60 states.*lower gamma"):
        quick_fit([range(200)], alpha=1e4, gamma=1e4, moves=moves)


def first_warning(sequences):
    """Its text, and the share of the sweeps that were done by then."""
    model = InfiniteHMM(n_chains=1, random_state=0)
    with warnings.catch_warnings(action="error"), pytest.raises(ConvergenceWarning) as caught:
        model.fit(sequences)
    return str(caught.value), model._posterior.n_done / (model.n_warmup + model.n_draws)


@pytest.mark.parametrize("stretch", [0, 1e9], ids=["slow machine", "fast machine"])
def test_growing_states_are_reported_early_with_the_setting_that_helps(stretch, rng, monkeypatch):
    monkeypatch.setattr(posterior, "STRETCH_SECONDS", stretch)
    phrases = rng.permutation(1500).reshape(150, 10)
    text, done = first_warning(phrases[rng.integers(150, size=2000)].reshape(400, -1))
    assert "keeps growing" in text
    assert "kappa=" in text
    assert done < 0.5


@pytest.mark.slow
def test_growing_states_are_reported_early_on_real_words(shared_data):
    import pandas as pd

    texts = pd.read_csv(shared_data / "dermavqa" / "narratives.csv")["text"]
    text, done = first_warning(texts.str.lower().str.findall("[a-z]+"))
    assert "keeps growing" in text
    assert done < 0.5
