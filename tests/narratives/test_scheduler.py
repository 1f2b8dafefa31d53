import os
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ihmm import posterior, run
from narratives import scheduler as clusters
from narratives.errors import InputError
from narratives.study import fit
from tests.checks.fits import assert_same_fit

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

EXAMPLES = Path(__file__).parents[2] / "examples" / "narratives.csv"
QUICK = {"chains": 3, "warmup": 100, "draws": 20}


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as started:
        yield started


def test_chains_run_on_the_cluster_and_give_the_local_result(cluster):
    def n_executed():
        with distributed.Client(cluster, set_as_default=False) as client:
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = n_executed()
    remote = fit(EXAMPLES, **QUICK, scheduler=cluster.scheduler_address)
    assert n_executed() >= before + 3
    assert_same_fit(remote.model, fit(EXAMPLES, **QUICK).model)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_a_worker_that_is_killed_midway_changes_nothing(cluster, tmp_path, monkeypatch):
    advance, mark, here = run.advance, tmp_path / "killed", os.getpid()

    def dying_once(position, *arguments):
        if position.n_done > 0 and os.getpid() != here and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return advance(position, *arguments)

    local = fit(EXAMPLES, **QUICK)
    monkeypatch.setattr(posterior, "STRETCH_SECONDS", 0.02)
    monkeypatch.setattr(posterior, "run", SimpleNamespace(start=run.start, advance=dying_once))
    remote = fit(EXAMPLES, **QUICK, scheduler=cluster.scheduler_address)
    assert mark.exists()
    assert_same_fit(remote.model, local.model)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            fit(EXAMPLES, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
