import numpy as np
import pandas as pd
import pytest
from hmmlearn.hmm import GaussianHMM
from scipy import stats

from ihmm import Gaussian, InfiniteHMM
from ihmm.errors import ParameterError
from tests.checks.fits import assert_same_fit, quick_fit
from tests.checks.planted import accuracy, smooth
from tests.checks.vectors import planted_vectors

THREE = planted_vectors(0, 2, 9.0, n_states=3, n_sequences=6)
KINDS = pytest.mark.parametrize("covariance", ["full", "diag"])


def fit(sequences, covariance="full", **prior):
    return quick_fit(sequences, emissions=Gaussian(covariance, **prior), n_chains=1, n_warmup=60)


def assert_finds_the_three(sequences, covariance):
    model = fit(sequences, covariance)
    assert model.n_states_ == 3
    assert accuracy(THREE.states, np.concatenate(model.predict(sequences))) > 0.99
    assert np.isfinite(model.score(sequences))
    return model


@pytest.fixture(scope="module", params=["full", "diag"])
def model(request):
    return fit(THREE.sequences, request.param)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::ihmm.ConvergenceWarning")
@pytest.mark.parametrize(("n_columns", "gap"), [(2, 2.5), (20, 4.0)])
def test_the_default_fit_finds_eight_states_as_well_as_hmmlearn_told_the_number(n_columns, gap):
    """Where both find the states, they differ on a few steps by chance."""
    corpus = planted_vectors(11, n_columns, gap, "correlated")
    model = InfiniteHMM(emissions=Gaussian(), random_state=0).fit(corpus.sequences)
    stacked = np.concatenate(corpus.sequences), [50] * 60
    rival = GaussianHMM(8, "full", n_iter=100, random_state=0).fit(*stacked).predict(*stacked)
    found = accuracy(corpus.states, np.concatenate(model.predict(corpus.sequences)))
    assert model.n_states_ == 8
    assert found > max(accuracy(corpus.states, rival) - 0.003, 0.94)


@KINDS
@pytest.mark.parametrize(
    "change",
    [
        lambda x: x + 1e13,
        lambda x: x * [1e-30, 1e30],
        lambda x: np.c_[x[:, 0], np.full(len(x), 0.1), x[:, 1]],
        lambda x: pd.DataFrame(x, columns=["x", "y"]),
    ],
    ids=["huge offset", "units far apart", "constant column", "tables"],
)
def test_the_states_do_not_depend_on_how_the_columns_are_given(change, covariance):
    assert_finds_the_three([change(x) for x in THREE.sequences], covariance)


@KINDS
def test_points_that_repeat_exactly_are_states(covariance):
    model = assert_finds_the_three(np.split(THREE.means[THREE.states], 6), covariance)
    np.testing.assert_allclose(np.sort(model.means_, axis=0), np.sort(THREE.means, axis=0), 1e-5)


def test_single_numbers_are_vectors_of_one(rng):
    numbers = np.split(10.0 * THREE.states + rng.normal(size=300), 6)
    assert_same_fit(assert_finds_the_three(numbers, "full"), fit([x[:, None] for x in numbers]))


@pytest.mark.parametrize("n_columns", [1, 2, 10])
def test_noise_has_one_state(n_columns, rng):
    noise = [rng.normal(size=(200, n_columns))]
    assert quick_fit(noise, emissions=Gaussian(), n_chains=1, n_warmup=120).n_states_ == 1


def test_a_constant_column_is_reported_as_it_is_and_adds_nothing():
    wider = [np.c_[np.full(len(x), 7.0), x] for x in THREE.sequences]
    model = fit(wider)
    assert (model.means_[:, 0] == 7).all()
    assert not model.covars_[:, 0].any()
    assert (model.sample([3])[0][:, 0] == 7).all()
    assert model.score(wider) == pytest.approx(fit(THREE.sequences).score(THREE.sequences))


def test_one_wild_point_does_not_blur_the_states():
    model = fit([*THREE.sequences, [[3e4, -3e4]]])
    assert accuracy(THREE.states, np.concatenate(model.predict(THREE.sequences))) > 0.99


def test_the_means_and_covariances_are_those_of_the_states(model):
    points, found = np.concatenate(THREE.sequences), np.concatenate(model.predict(THREE.sequences))
    for k in range(3):
        spread = np.cov(points[found == k].T)
        spread *= 1 if model.emissions.covariance == "full" else np.eye(2)
        np.testing.assert_allclose(model.means_[k], points[found == k].mean(axis=0), atol=0.03)
        np.testing.assert_allclose(model.covars_[k], spread, rtol=0.1, atol=0.03)


def test_predictions_are_forward_backward_under_those(model):
    between = (model.means_ + np.roll(model.means_, 1, axis=0)) / 2
    bells = map(stats.multivariate_normal, model.means_, model.covars_)
    table = np.array([[*bell.pdf(between), 1] for bell in bells])
    expected, _ = smooth(model.startprob_, model.transmat_, table, [0, 3, 1, 3, 2])
    steps = [between[0], None, between[1], [np.nan, np.nan], between[2]]
    np.testing.assert_allclose(model.predict_proba([steps])[0], expected, atol=1e-9)


def test_the_score_is_a_density_in_the_users_units(model):
    low, high = THREE.means.min(axis=0) - 9, THREE.means.max(axis=0) + 9
    axes, widths = np.linspace(low, high, 70, retstep=True)
    grid = np.stack(np.meshgrid(*axes.T), axis=-1).reshape(-1, 1, 2)
    assert np.exp(model.score_samples(grid)).sum() * widths.prod() == pytest.approx(1, abs=0.02)


def test_a_step_far_from_every_state_still_has_one(model):
    far = [[[1e9, 0], [0, -1e9], model.means_[1]]]
    np.testing.assert_allclose(model.predict_proba(far)[0].sum(axis=1), 1)
    assert model.predict(far)[0][2] == 1
    assert -np.inf < model.score(far) < -30


def test_simulated_vectors_follow_the_states(model):
    [points] = model.sample([20_000])
    [found] = model.predict([points])
    for k in range(3):
        np.testing.assert_allclose(points[found == k].mean(axis=0), model.means_[k], atol=0.1)
        np.testing.assert_allclose(np.cov(points[found == k].T), model.covars_[k], atol=0.15)


def test_the_prior_that_the_data_chose_can_be_given_back(model):
    prior = model.emissions_[0]["prior"]
    assert_same_fit(model, quick_fit(THREE.sequences, emissions=prior, n_chains=1, n_warmup=60))


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ([1, np.nan], "nan in column 1"),
        ([np.inf, 1], "inf in column 0"),
        ([1, 2, 3], "length 3"),
        ([1, [2, 3]], "a step is"),
        (["1", "2"], "a step is"),
        ([1j, 2], "a step is"),
        ([[1, 2]], "a step is"),
        ([1, 1e80], "too far"),
    ],
    ids=str,
)
def test_a_faulty_vector_is_named_by_its_place(step, words, model):
    for use in (fit, model.predict):
        with pytest.raises(ParameterError, match=words) as caught:
            use([THREE.sequences[0], [[0, 1], step]])
        assert caught.value.parameter == "sequences[1][1]"


@pytest.mark.parametrize(
    ("sequences", "words"),
    [
        (THREE.sequences[0], r"pass \[X\]"),
        (np.arange(5.0), r"pass \[steps\]"),
        ([[None, None], []], "no vectors at all"),
        ([[[1, 2]] * 9], "same vector at every step"),
        ([np.c_[x, x.sum(axis=1)] for x in THREE.sequences], "follows from the others"),
        ([THREE.sequences[0].T], "only 2 vectors for 50 columns"),
        ([np.eye(201)], "limit is 200"),
        ([range(10**7)], "more than 1,000,000 steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_data_that_cannot_be_fitted_is_refused_with_the_cause(sequences, words):
    with pytest.raises(ParameterError, match=words):
        fit(sequences)


@pytest.mark.parametrize(
    "prior",
    [
        {"covariance": "tied"},
        {"mean": [1, np.nan]},
        {"mean": [1, 2, 3]},
        {"mean_weight": 0},
        {"dof": 1},
        {"scale": -1},
        {"scale": [[1, 2], [2, 1]]},
        {"scale": [[1, 0.5], [0, 1]]},
        {"scale": np.eye(3)},
        {"scale": [[1, 0.5], [0.5, 1]], "covariance": "diag"},
        {"weight": 2},
    ],
    ids=str,
)
def test_an_impossible_prior_is_named(prior):
    with pytest.raises(ParameterError) as caught:
        fit(THREE.sequences, **prior)
    assert caught.value.parameter == next(iter(prior))
