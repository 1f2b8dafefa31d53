import threading

import numpy as np
import pytest
from joblib import cpu_count

from ihmm import paths
from ihmm.kernels import beam
from tests.checks.fits import assert_same_fit, quick_fit
from tests.checks.frequencies import assert_follows
from tests.checks.planted import planted


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(paths, "BLOCK", 2000)
    return [[], *planted(0, n_states=3, n_words=20, n_sequences=250).train, []]


def test_threads_over_sequences_leave_the_result_as_it_is(large):
    first, second = (quick_fit(large, n_chains=1, moves="beam", n_jobs=n) for n in (1, 2))
    assert_same_fit(first, second)


@pytest.mark.skipif(cpu_count() < 2, reason="there is one core")
def test_a_single_chain_draws_two_blocks_at_once(large, monkeypatch):
    both, kernel = threading.Barrier(2, timeout=60), beam.sample_paths

    def wait_for_the_other(*arguments):
        both.wait()
        return kernel(*arguments)

    monkeypatch.setattr(beam, "sample_paths", wait_for_the_other)
    quick_fit([[0, 1] * 1000, [1, 0] * 1000], n_chains=1, moves="beam", n_jobs=2)
    assert not both.broken


def test_phi_drawn_whole_is_dirichlet(rng):
    from scipy import stats

    counts, drawn = np.array([[3], [0], [0], [1]], np.int32), []
    for _ in range(3000):
        beam.draw_the_rest(emissions := beam.draw_emissions(counts, 2, 0.4, rng), rng)
        drawn.append(emissions.probability[:, :2])
    drawn, shapes = np.array(drawn), np.c_[counts, np.zeros(4)] + 0.4
    np.testing.assert_allclose(drawn.sum(axis=1), 1)
    for (word, state), shape in np.ndenumerate(shapes):
        assert_follows(drawn[:, word, state], stats.beta(shape, shapes[:, state].sum() - shape))
