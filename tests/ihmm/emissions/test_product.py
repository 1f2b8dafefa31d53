"""What a token model can do, done with all the other families at once."""

import itertools
import json
import pickle
from pathlib import Path

import h5netcdf
import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from ihmm import Bags, Gamma, Gaussian, InfiniteHMM, load, posterior, run
from ihmm.errors import DamagedModelError, ParameterError
from tests.checks.fits import QUICK, assert_same_fit, quick_fit
from tests.checks.planted import accuracy

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

FORMAT_2 = Path(__file__).parents[1] / "format-2"
EMISSIONS = Bags(), Gaussian("diag", weight=0.5), Gaussian()
TRUTH = np.tile(np.repeat(range(4), 5), 6)


def make_sequences():
    """Neither the words nor the vectors alone tell the four states apart."""
    rng = np.random.default_rng(0)
    steps = [
        ({"ab"[k % 2]: 2.9, "cd"[k % 2]: 1.7}, rng.normal(2 * (k // 2), 1, 25), rng.normal(size=2))
        for k in TRUTH
    ]
    return [steps[:60], [], steps[60:], [None, (None, steps[0][1], None)]]


SEQUENCES = make_sequences()


@pytest.fixture(scope="module")
def model():
    return quick_fit(SEQUENCES, emissions=EMISSIONS, n_jobs=1)


def test_the_families_together_tell_states_that_neither_tells_alone(model):
    assert model.n_states_ == 4
    assert accuracy(TRUTH, np.concatenate(model.predict(SEQUENCES[:3]))) == 1


def test_a_family_has_its_attributes_where_there_is_one_of_its_kind(model):
    assert model.emissionprob_.shape == (4, len(model.vocabulary_)) == (4, 4)
    assert [own["covars"].shape for own in model.emissions_[1:]] == [(4, 25, 25), (4, 2, 2)]
    with pytest.raises(AttributeError, match=r"has 2\. See emissions_"):
        _ = model.means_
    vectors = quick_fit([[0.1, 0.5, 0.2]], emissions=Gaussian())
    assert not hasattr(vectors, "vocabulary_")
    assert "eta" not in vectors.trace_
    assert "eta" in model.trace_


def test_what_it_simulates_it_can_read(model):
    simulated = model.sample([4, 0, 1])
    assert [len(states) for states in model.predict(simulated)] == [4, 0, 1]
    assert model.predict([]) == []


def test_threads_clones_and_pickles_give_the_same_fit(model):
    assert_same_fit(clone(model).set_params(n_jobs=2).fit(model.sequences_), model)
    assert_same_fit(pickle.loads(pickle.dumps(model)), model)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_fit(model):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.Client(**options) as client, joblib.parallel_config(backend="dask"):
        assert_same_fit(clone(model).set_params(n_jobs=2).fit(SEQUENCES), model)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_stopped_fit_goes_on_from_its_checkpoint_and_comes_back_whole(
    model, tmp_path, monkeypatch
):
    calls, advance, path = itertools.count(), run.advance, tmp_path / "fit.nc"

    def interrupted(*arguments):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return advance(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(posterior, "STRETCH_SECONDS", 0)
        patch.setattr(run, "advance", interrupted)
        with pytest.raises(KeyboardInterrupt):
            clone(model).set_params(n_draws=5).fit(SEQUENCES, checkpoint=path)
    load(path).resume(QUICK["n_draws"] - 5).save(path)
    assert_same_fit(again := load(path), model)
    assert again.get_params() == model.get_params()
    np.testing.assert_equal(again.sample([3]), model.sample([3]))


def test_only_the_new_families_are_written_in_the_new_format(model, tmp_path):
    for fit, number in ((quick_fit([[0, 1]]), 1), (model, 2)):
        fit.save(tmp_path / "model.nc")
        with h5netcdf.File(tmp_path / "model.nc") as file:
            assert file.attrs["format"] == number


@pytest.mark.parametrize(("name", "value"), [("words_0", 99), ("bounds_0", 99), ("amounts_0", -1)])
def test_an_entry_that_a_kernel_would_trip_over_is_damage(name, value, tmp_path):
    (path := tmp_path / "model.nc").write_bytes((FORMAT_2 / "model.nc").read_bytes())
    with h5netcdf.File(path, "r+") as file:
        file["sampler"][name][1] = value
    with pytest.raises(DamagedModelError):
        load(path)


def test_a_model_in_format_2_opens_whole():
    model, expected = load(FORMAT_2 / "model.nc"), json.loads((FORMAT_2 / "model.json").read_text())
    assert model.emissions[2:] == (Bags(), Gaussian("diag", [0.3, 0.5], 0.6, 2.5, [1.5, 0.7]))
    assert model.sequences_[0][0][0] == {"a": 1.0, "b": 0.4}
    np.testing.assert_allclose(model.score_samples(model.sequences_), expected["score"])
    np.testing.assert_allclose(model.emissions_[0]["emissionprob"], expected["emissionprob"])
    np.testing.assert_allclose(model.emissions_[1]["covars"], expected["covars"])
    assert model.resume(4).trace_.sizes["draw"] == 8


@pytest.mark.parametrize("emissions", ["bags", Bags, (), (Bags(), None), ((Bags(),),)], ids=str)
def test_what_is_no_family_is_refused(emissions):
    with pytest.raises(ParameterError, match=r"^emissions must"):
        InfiniteHMM(emissions=emissions).fit([[["a"]]])


@pytest.mark.parametrize(
    ("step", "place"), [((["a"],), "[0][1]"), ({"a": 1}, "[0][1]"), ((["a"], "b"), "[0][1][1]")]
)
def test_a_faulty_tuple_is_named_by_its_place(step, place):
    with pytest.raises(ParameterError) as caught:
        InfiniteHMM(emissions=(Bags(), Gaussian())).fit([[(["a"], 1), step]])
    assert caught.value.parameter == f"sequences{place}"


bags = st.dictionaries(st.integers(0, 3), st.sampled_from([1e-12, 0.3, 1, 25, 1e6]), max_size=3)
vectors = st.lists(st.sampled_from([-300.0, 0.0, 1e-9, 1.0]), min_size=2, max_size=2)
hyperparameters = st.sampled_from([1e-100, 0.5, Gamma(1, 1), Gamma(1e-4, 1)])


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.lists(st.none() | st.tuples(bags, st.none() | vectors), max_size=6), max_size=3),
    st.sampled_from(["full", "diag"]),
    st.sampled_from(["all", "beam"]),
    st.fixed_dictionaries(dict.fromkeys(["alpha", "gamma", "kappa", "eta"], hyperparameters)),
)
def test_any_steps_give_a_coherent_fit(sequences, covariance, moves, priors):
    sequences = [*sequences, [({0: 1}, [0.0, 1.0])]]
    emissions = Bags(), Gaussian(covariance, scale=1)
    model = quick_fit(sequences, emissions=emissions, moves=moves, n_chains=1, **priors)
    np.testing.assert_allclose(model.emissionprob_.sum(axis=1), 1)
    np.testing.assert_allclose(np.vstack(model.predict_proba(sequences)).sum(axis=1), 1)
    assert np.linalg.eigvalsh(model.covars_).min() > 0
    assert np.isfinite(model.score(sequences))
