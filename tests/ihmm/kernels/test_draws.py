import numpy as np
import pytest
from scipy import stats

from ihmm.kernels import draws, simulation
from tests.checks import naive
from tests.checks.frequencies import assert_drawn_from, assert_follows


@pytest.mark.parametrize("shape", [1e-4, 0.3, 1.0, 40.0])
def test_log_gamma_follows_its_distribution_where_gamma_underflows(shape, rng):
    assert_follows([draws.log_gamma(shape, rng) for _ in range(4000)], stats.loggamma(shape))


def test_a_dirichlet_of_tiny_shapes_picks_one_entry_in_proportion(rng):
    rows = np.tile([1e-9, 3e-9, 0.0], (4000, 1))
    draws.fill_dirichlet_rows(rows, rng)
    assert np.allclose(rows.max(axis=1), 1)
    assert_drawn_from(rows.argmax(axis=1).tolist(), {0: 1, 1: 3})


def test_each_transition_row_follows_its_posterior_and_the_start_row_is_not_sticky(rng):
    counts, weights = np.array([[4, 1], [0, 2], [1, 0]], np.int32), np.array([0.5, 0.3, 0.2])
    drawn = np.array([draws.draw_transitions(counts, weights, 3.0, 2.0, rng) for _ in range(3000)])
    shapes = np.pad(counts, ((0, 0), (0, 1))) + 3.0 * weights + np.diag([2.0, 2.0, 0.0])
    for j, k in np.ndindex(3, 3):
        assert_follows(drawn[:, j, k], stats.beta(shapes[j, k], shapes[j].sum() - shapes[j, k]))


def test_growth_covers_the_smallest_slice_and_keeps_what_was_drawn(rng):
    transitions, weights = rng.dirichlet(np.ones(3), 3), np.array([0.5, 0.3, 0.2])
    rows, sticks = draws.grow_to_cover(transitions, weights, 1e-6, 50.0, 9.0, 1.0, 4000, rng)
    assert len(rows) == len(sticks) > 20
    assert rows[:, -1].max() <= 1e-6
    assert np.allclose(rows.sum(axis=1), 1)
    assert sticks.sum() == pytest.approx(1)
    assert np.array_equal(rows[[0, 1, -1], :2], transitions[:, :2])


def test_a_grown_state_has_the_priors_weight_and_stickiness(rng):
    transitions, weights = np.full((2, 2), 0.5), np.array([0.4, 0.6])
    grown = [
        draws.grow_to_cover(transitions, weights, 0.1, 3.0, 2.0, 5.0, 99, rng) for _ in range(3000)
    ]
    stick, stay, enter = np.array([(s[1], r[1, 1], r[-1, 1]) for r, s in grown]).T
    assert_follows(stick / 0.6, stats.beta(1, 2.0))
    assert_follows(stats.beta(3 * stick + 5, 3 * (1 - stick)).cdf(stay), stats.uniform())
    assert np.mean(enter / 0.5) == pytest.approx(1 / 3, abs=0.03)


@pytest.mark.parametrize(("customers", "concentration"), [(0, 1.0), (1, 0.1), (9, 0.6), (20, 7.0)])
def test_tables_follow_the_stirling_numbers(customers, concentration, rng):
    tables = [draws.open_tables(customers, concentration, rng) for _ in range(5000)]
    assert_drawn_from(tables, dict(enumerate(naive.table_distribution(customers, concentration))))


def test_kappas_own_tables_are_not_counted_towards_beta(rng):
    counts, weights = np.array([[6], [1]], np.int32), np.array([0.5, 0.5])
    drawn = [draws.draw_table_counts(counts, weights, 2.0, 3.0, rng) for _ in range(8000)]
    expected = {
        (1 + opened - sticky, sticky): chance * stats.binom.pmf(sticky, opened, 3 / 4)
        for opened, chance in enumerate(naive.table_distribution(6, 4.0))
        for sticky in range(opened + 1)
    }
    assert_drawn_from([(int(tables[0]), sticky) for tables, sticky in drawn], expected)


def test_emission_tables_add_up_over_words_and_states(rng):
    counts = np.array([[4, 0], [1, 7]], np.int32)
    expected = np.convolve(*(naive.table_distribution(n, 0.8) for n in (4, 7)))
    drawn = [draws.draw_emission_tables(counts, 0.8, rng) for _ in range(5000)]
    assert_drawn_from(drawn, dict(enumerate(expected, start=1)))


def test_rows_that_were_never_left_add_no_beta_draw(rng):
    logs = [draws.sum_log_betas(0.7, np.array([0, 5, 0]), rng) for _ in range(4000)]
    assert_follows(np.exp(logs), stats.beta(0.7, 5))


def test_simulated_paths_and_tokens_follow_the_hmm(rng):
    transitions, emissions = rng.dirichlet(np.ones(2), 3), rng.dirichlet(np.ones(3), 2)
    tables = transitions.cumsum(axis=1), emissions.cumsum(axis=1)
    tokens, states = simulation.simulate(*tables, np.arange(0, 40_001, 2), rng)
    expected = {
        (*words, *path): weight
        for words in np.ndindex(3, 3)
        for path, weight in naive.path_weights([transitions] * 2, emissions.T, words).items()
    }
    drawn = np.hstack([tokens.reshape(-1, 2), states.reshape(-1, 2)])
    assert_drawn_from([*map(tuple, drawn.tolist())], expected)
