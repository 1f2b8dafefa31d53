import json
from datetime import date
from pathlib import Path

import h5netcdf
import numpy as np
import pytest
import xarray as xr

from ihmm import Gamma, load
from tests.checks.fits import assert_same_fit, quick_fit

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture(scope="module")
def content(fitted, tmp_path_factory):
    fitted.save(path := tmp_path_factory.mktemp("saved") / "model.nc")
    return path.read_bytes()


@pytest.fixture
def saved(content, tmp_path):
    (path := tmp_path / "model.nc").write_bytes(content)
    return path


def test_a_model_comes_back_whole(fitted, saved):
    model = load(str(saved))
    assert_same_fit(model, fitted)
    assert model.get_params() == fitted.get_params()
    assert model.sample([5]) == fitted.sample([5])
    assert xr.open_dataset(saved, group="posterior").load().equals(fitted.trace_)


def test_tokens_keep_their_types(tmp_path):
    tokens = ["1", 1, -(10**30), 0.1, "", "é\0", b"1", ("a", (2, None)), date(2020, 1, 2)]
    model = quick_fit([tokens * 3, []], kappa=Gamma(2, 3), keep_states=True)
    model.save(tmp_path / "model.nc")
    again = load(tmp_path / "model.nc")
    assert repr(again.vocabulary_) == repr(tokens)
    assert again.kappa == Gamma(2, 3)
    np.testing.assert_array_equal(again.state_draws_, model.state_draws_)


def test_a_token_that_would_need_pickle_is_refused(tmp_path):
    with pytest.raises(ValueError, match="cannot be saved"):
        quick_fit([[object(), 1]]).save(tmp_path / "model.nc")
    assert not list(tmp_path.iterdir())


def test_a_type_named_in_the_file_is_never_imported_or_called(saved, tmp_path):
    with xr.open_datatree(saved) as tree:
        groups = tree.load().to_dict()
    record = json.loads(groups["/sampler"]["record"].values.tobytes())
    record["vocabulary"][0] = ["os.mkdir", str(tmp_path / "ran")]
    changed = np.frombuffer(json.dumps(record).encode(), np.uint8)
    groups["/sampler"] = groups["/sampler"].drop_vars("record").assign(record=("byte", changed))
    xr.DataTree.from_dict(groups).to_netcdf(tmp_path / "changed.nc", engine="h5netcdf")
    with pytest.raises(ValueError, match="damaged"):
        load(tmp_path / "changed.nc")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_gets_a_clear_error(saved, share):
    saved.write_bytes(saved.read_bytes()[: int(share * saved.stat().st_size)])
    with pytest.raises(ValueError, match=r"model\.nc is cut short"):
        load(saved)


def test_damage_is_reported_or_harmless(fitted, saved, rng):
    whole, reported = saved.read_bytes(), 0
    for place in rng.integers(len(whole), size=12):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            model = load(saved)
        except ValueError:
            reported += 1
        else:
            assert_same_fit(model, fitted)
    assert reported


def test_a_newer_format_is_neither_read_nor_replaced(fitted, saved):
    with h5netcdf.File(saved, "r+") as file:
        file.attrs["format"] = 3
    with pytest.raises(ValueError, match=r"newer release.*Upgrade"):
        load(saved)
    with pytest.raises(FileExistsError):
        fitted.save(saved)


def test_only_a_model_is_ever_replaced(fitted, saved, tmp_path):
    fitted.save(saved)
    (notes := tmp_path / "notes.txt").write_text("mine")
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf(rain := tmp_path / "rain.nc", engine="h5netcdf")
    for path in (notes, rain):
        before = path.read_bytes()
        with pytest.raises(FileExistsError, match="left as it is"):
            fitted.save(path)
        with pytest.raises(ValueError, match="not a model file"):
            load(path)
        assert path.read_bytes() == before


def test_a_failed_write_leaves_the_older_file(fitted, saved, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        quick_fit([[1, 2]]).save(saved)
    assert list(saved.parent.iterdir()) == [saved]
    assert_same_fit(load(saved), fitted)


def test_a_model_in_format_1_opens_whole():
    model, expected = load(FORMAT_1 / "model.nc"), json.loads((FORMAT_1 / "model.json").read_text())
    assert model.sequences_ == [["a", "b", 3] * 12, [], ["a", "b"]]
    assert (model.kappa, model.n_chains, model.random_state) == (Gamma(1, 2), 2, 0)
    for name, values in expected.pop("attributes").items():
        np.testing.assert_allclose(getattr(model, name), values, err_msg=name)
    np.testing.assert_allclose(model.trace_["log_joint"], expected["log_joint"])
    np.testing.assert_allclose(model.score_samples([["a", "b", 3, 3]]), expected["score"])
    assert model.resume(4).trace_.sizes["draw"] == 8


def test_a_checkpoint_in_format_1_can_be_finished():
    model = load(FORMAT_1 / "checkpoint.nc")
    assert not hasattr(model, "n_states_")
    assert model.resume().n_states_ == 3
