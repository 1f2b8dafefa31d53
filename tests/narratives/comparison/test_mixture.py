import numpy as np
import pytest
from scipy import sparse, stats

from narratives.comparison.chain_mixture import Counts, explain, fit_chains
from narratives.comparison.mixture import find_mixture
from tests.checks.styles import NULLS, PLANTED, Design, simulate


def found_in(design, seed):
    study = simulate(design, rng := np.random.default_rng(seed))
    return study, find_mixture(study.starts, study.moves, rng, clusters=study.clusters)


def test_the_likelihood_is_that_of_dirichlet_multinomial_rows():
    study = simulate(Design(2, narrative=0.5, n_speakers=2), rng := np.random.default_rng(0))
    rows = np.concatenate([study.moves, study.starts[:, None]], axis=1)
    counts = Counts.of(sparse.csr_array(rows.reshape(len(rows), -1)), 5)
    chains = fit_chains(counts, np.ones((len(rows), 1), bool), 2, rng)
    alphas = chains.alphas()[:, 0].T.reshape(2, 6, 5)
    for own, score in zip(rows.astype(int), explain(counts, chains)[1][:, 0], strict=True):
        own_alphas, own = alphas[:, own.any(axis=1)], own[own.any(axis=1)]
        of_counts = stats.dirichlet_multinomial.pmf(own, own_alphas, own.sum(axis=1))
        orders = stats.multinomial.pmf(own, own.sum(axis=1), [0.2] * 5) * 5.0 ** own.sum(axis=1)
        assert score == pytest.approx(np.log(chains.weights[0] @ (of_counts / orders).prod(axis=1)))


def test_planted_styles_are_found_with_their_matrices():
    study, mixture = found_in(Design(2, apart=1.2, lengths=(60, 80)), 1)
    assert len(mixture.matrices) == 2
    assert mixture.distinct
    assert study.placed(mixture.styles) > 0.95
    own = study.moves[mixture.styles == 1].sum(axis=0)
    assert mixture.matrices[1] == pytest.approx(own / own.sum(axis=1, keepdims=True), abs=0.05)


def test_a_continuous_range_is_one_style():
    _, mixture = found_in(Design(continuum=1.0), 2)
    assert not mixture.curve["chosen"][0]
    assert len(mixture.matrices) == 1
    assert mixture.ranging


def test_a_few_units_that_never_vary_are_two_styles_and_no_range():
    moves = 4 * np.array([np.roll(np.eye(4), step, axis=1) for step in (1, 3) * 4])
    mixture = find_mixture(np.eye(4)[[0] * 8], moves, np.random.default_rng(0))
    assert mixture.styles.tolist() in ([0, 1] * 4, [1, 0] * 4)


def test_the_habits_of_speakers_are_styles_only_if_speakers_are_not_held_out():
    assert len(found_in(Design(speaker=1.0, n_speakers=6, n_cases=20), 3)[1].matrices) > 1
    design = Design(speaker=1.0, n_speakers=6, n_cases=20, named=True)
    assert len(found_in(design, 3)[1].matrices) == 1


def test_a_unit_without_moves_has_no_style_and_too_few_units_are_not_searched():
    moves = np.zeros((4, 2, 2))
    moves[:3, 0, 1] = 5
    mixture = find_mixture(np.eye(2)[[0, 0, 0, 1]], moves, np.random.default_rng(0))
    assert mixture.styles.tolist() == [0, 0, 0, -1]
    assert mixture.curve.empty


@pytest.mark.slow
@pytest.mark.parametrize("name", NULLS)
def test_null_studies_give_one_style(name):
    assert sum(len(found_in(NULLS[name], seed)[1].matrices) > 1 for seed in range(25)) <= 2


@pytest.mark.slow
def test_styles_are_found_among_speakers_and_cases_that_vary():
    design = PLANTED["two styles; speakers and cases vary"]
    assert sum(len(found_in(design, seed)[1].matrices) == 2 for seed in range(10)) >= 8
