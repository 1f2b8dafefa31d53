import pickle

import pytest

from ihmm import InfiniteHMM, errors, load


@pytest.mark.parametrize(
    ("name", "value"),
    [("alpha", 0), ("n_chains", 0), ("n_draws", 10**9), ("moves", ""), ("random_state", -1)],
)
def test_a_refused_argument_is_known_without_reading_the_text(name, value):
    with pytest.raises(errors.ParameterError) as caught:
        InfiniteHMM(**{name: value}).fit([[0, 1]])
    assert caught.value.parameter == name
    assert str(caught.value) == f"{name} {caught.value.problem}"


def test_a_damaged_file_is_known_by_its_type(tmp_path):
    (path := tmp_path / "model.nc").write_text("no model")
    with pytest.raises(errors.DamagedModelError) as caught:
        load(path)
    assert caught.value.path == path


@pytest.mark.parametrize(
    "error",
    [
        errors.ParameterError("eta", "is wrong."),
        errors.NewerModelError("model.nc", "is newer."),
        errors.TooManyStatesError("Too many.", "Fix eta.", {"eta": 0.1}),
        errors.DisagreementWarning("They differ."),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_comes_back_whole_from_another_process(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))
