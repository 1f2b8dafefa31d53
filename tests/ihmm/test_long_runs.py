"""Stopping, going on, and running where nothing can be written."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import ihmm
from ihmm import InfiniteHMM, load, posterior, run
from tests.checks.fits import assert_same_fit, quick_fit

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

SETTINGS = {"n_chains": 2, "n_warmup": 200, "n_draws": 20, "random_state": 0}


@pytest.fixture(scope="module")
def whole(corpus):
    return quick_fit(corpus.train, **SETTINGS)


@pytest.mark.parametrize("n_stretches", [0, 150, 425])
def test_ctrl_c_keeps_the_work_in_the_model_and_its_checkpoint(
    corpus, whole, n_stretches, tmp_path, monkeypatch
):
    calls, advance = itertools.count(), run.advance

    def interrupted(*arguments):
        if next(calls) == n_stretches:
            raise KeyboardInterrupt
        return advance(*arguments)

    model = InfiniteHMM(**SETTINGS, n_jobs=1)
    with monkeypatch.context() as patch:
        patch.setattr(posterior, "STRETCH_SECONDS", 0)
        patch.setattr(run, "advance", interrupted)
        with pytest.raises(KeyboardInterrupt):
            model.fit(corpus.train, checkpoint=tmp_path / "fit.nc")
    with pytest.raises(ValueError, match=r"Call resume\(\)"):
        model.predict(corpus.train)
    for stopped in (model, load(tmp_path / "fit.nc")):
        assert stopped._posterior.n_done == n_stretches
        assert_same_fit(stopped.resume(), whole)


def test_a_crash_in_the_first_sweep_leaves_a_checkpoint(corpus, whole, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run, "advance", Mock(side_effect=MemoryError))
        with pytest.raises(MemoryError):
            InfiniteHMM(**SETTINGS).fit(corpus.train, checkpoint=tmp_path / "fit.nc")
    assert_same_fit(load(tmp_path / "fit.nc").resume(), whole)


def test_more_draws_give_the_fit_that_had_them_from_the_start(corpus, tmp_path):
    quick_fit(corpus.train, n_draws=50).save(tmp_path / "fit.nc")
    assert_same_fit(load(tmp_path / "fit.nc").resume(150), quick_fit(corpus.train, n_draws=200))


def test_a_checkpoint_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    model = InfiniteHMM()
    with pytest.raises(FileNotFoundError, match="not a folder"):
        model.fit([[0, 1]], checkpoint=tmp_path / "absent" / "fit.nc")
    assert not hasattr(model, "vocabulary_")


@pytest.mark.slow
def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """A file stands where each cache folder would go, since permissions do not bind root."""
    package = tmp_path / "ihmm"
    shutil.copytree(Path(ihmm.__file__).parent, package, ignore=shutil.ignore_patterns("__pyc*"))
    caches = [init.with_name("__pycache__") for init in package.rglob("__init__.py")]
    for blocked in (*caches, tmp_path / "home"):
        blocked.touch()
    before = sorted(tmp_path.rglob("*"))
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    code = (
        "import ihmm; model = ihmm.InfiniteHMM(random_state=0).fit([[0, 1] * 100]);"
        "print(model.n_states_, ihmm.__file__)"
    )
    command, there = [sys.executable, "-c", code], {"cwd": tmp_path, "env": os.environ | places}
    ended = subprocess.run(command, **there, capture_output=True, text=True, check=True)
    assert ended.stdout.strip() == f"2 {package / '__init__.py'}"
    assert ended.stderr.count("Compiling") == 1
    assert sorted(tmp_path.rglob("*")) == before
