import copy
from dataclasses import replace

import numpy as np
import pytest

from ihmm import ConvergenceWarning, InfiniteHMM, diagnostics
from tests.checks.fits import quick_fit
from tests.checks.planted import planted


def test_the_table_holds_arvizs_figures_for_what_is_learnt(fitted):
    import arviz as az

    table, trace = fitted.diagnostics(), fitted.trace_
    assert dict(trace.sizes) == {"chain": 4, "draw": 100}
    assert list(table.index) == list(trace)
    assert "eta" in trace
    assert "kappa" not in trace
    assert table.loc["log_joint", "r_hat"] == float(az.rhat(trace)["log_joint"])
    assert table.loc["eta", "ess_bulk"] == float(az.ess(trace)["eta"])
    assert fitted.converged_


def test_a_constant_has_no_r_hat_or_sample_size():
    table = quick_fit([[1]]).diagnostics()
    assert table.loc["n_states", ["r_hat", "ess_bulk", "ess_tail"]].isna().all()


def test_a_constant_that_rounding_blurs_has_none_either():
    table = quick_fit([[0, 1, 2] * 70 + [0]], gamma=1e-6, n_warmup=300, n_draws=200).diagnostics()
    assert table.loc["effective_states", ["r_hat", "ess_bulk"]].isna().all()


def test_a_rare_state_that_one_chain_lacks_is_a_disagreement():
    model = quick_fit([[0, 1] * 200, [2] * 14], n_warmup=300)
    assert model.converged_
    thinned = model._posterior.runs[0].thinned
    thinned |= {n: replace(draw, states=draw.states % 2) for n, draw in thinned.items()}
    assert not model.converged_


def test_many_chains_each_keep_draws_to_compare():
    assert len(quick_fit([[0, 1]], n_chains=70, n_warmup=0, n_draws=15).matched_draws_) >= 140


def test_one_chain_is_judged_by_its_halves(corpus):
    model = quick_fit(corpus.train, n_chains=1)
    assert np.isfinite(model.diagnostics().loc["log_joint", "r_hat"])
    assert np.isnan(model.agreement_)


def test_too_few_draws_are_no_pass(corpus):
    model = quick_fit(corpus.train, n_warmup=300, n_draws=2)
    assert model.diagnostics()["r_hat"].isna().all()
    assert not model.converged_


@pytest.mark.parametrize(
    ("moves", "n_warmup", "advice"), [("beam", 150, 'moves="all"'), ("all", 10, "n_warmup=")]
)
def test_chains_that_disagree_give_one_warning_with_advice(moves, n_warmup, advice):
    model = InfiniteHMM(moves=moves, n_warmup=n_warmup, n_draws=20, random_state=0)
    with pytest.warns(ConvergenceWarning, match="chains disagree") as caught:
        model.fit(planted(0, 10, 400, 150).train)
    assert len(caught) == 1
    assert advice in str(caught[0].message)
    assert caught[0].filename == __file__
    assert not model.converged_
    assert model.disagreement_ == "unfinished search"


def at_odds(fitted, log_joint, **plan):
    """The fit as if its chains disagreed, with this log joint probability a token."""
    model, fit = copy.copy(fitted), fitted._posterior
    runs = [
        replace(run, trace=[(x, *row[1:]) for x, row in zip(own, run.trace, strict=True)])
        for run, own in zip(fit.runs, log_joint * fit.data.n_steps, strict=True)
    ]
    in_chains = np.array([[0.9, 0.9, 0.9]] * 3 + [[0.9, 0.4, 0.9]])
    summary = replace(fit.summary, agreement=0.6, in_chains=in_chains)
    model._posterior = replace(fit, runs=runs, summary=summary, plan=fit.plan._replace(**plan))
    return model


def test_chains_at_rest_get_their_shared_states_and_no_advice(fitted, rng):
    assert fitted.disagreement_ is None
    levels = np.array([[-5.0], [-5.01], [-5.02], [-5.03]])  # many times the noise apart
    model = at_odds(fitted, rng.normal(levels, 0.004, (4, 100)))
    assert (model.disagreement_, model.shared_states_) == ("several groupings", [0, 2])
    warning = diagnostics.complaint(model._posterior)
    assert warning.advice == {}
    assert "every chain has are: 0, 2." in str(warning)
    assert "warm" not in str(warning)


@pytest.mark.parametrize(
    ("shift", "plan"),
    [
        (np.linspace(0, 0.04, 100), {}),
        (np.array([[0], [0], [0], [-0.06]]), {}),
        (np.array([[0], [-0.06], [-0.06], [-0.06]]), {}),
        (0, {"n_warmup": 100}),
    ],
    ids=["climbing", "one behind", "one ahead", "no splits tried"],
)
def test_an_unfinished_search_keeps_the_advice(fitted, rng, shift, plan):
    model = at_odds(fitted, rng.normal(-5, 0.004, (4, 100)) + shift, **plan)
    assert model.disagreement_ == "unfinished search"
    assert diagnostics.complaint(model._posterior).advice["n_warmup"] >= 1000


def test_the_noise_of_a_small_corpus_is_no_sign_of_an_unfinished_search(fitted, rng):
    draws = rng.normal([[-5.0], [-5.0], [-5.0], [-5.08]], 0.07, (4, 100)) + np.linspace(
        0, 0.06, 100
    )
    assert at_odds(fitted, draws).disagreement_ == "several groupings"
