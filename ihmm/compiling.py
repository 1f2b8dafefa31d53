"""The first fit after an install: saying why it waits, and compiling on a second core."""

import logging
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np
from joblib import cpu_count
from numba.core import event

from ihmm import regroup, splitting
from ihmm.kernels import Stream, beam, draws
from ihmm.priors import Hyperparameters
from ihmm.sequences import pack_training
from ihmm.state import ChainState
from ihmm.summary import decode_draw, summarise

MESSAGE = "Compiling the sampler. That can take a minute, and is needed only once."


class _Watcher(event.Listener):
    """A kernel that is found in Numba's cache raises no event."""

    has_spoken = False  # in this process

    def __init__(self, may_share: bool, stack: ExitStack) -> None:
        self.may_share, self.stack = may_share, stack

    def on_start(self, happening: Any) -> None:
        module = happening.data["dispatcher"].py_func.__module__
        if _Watcher.has_spoken or not module.startswith("ihmm.kernels"):
            return
        _Watcher.has_spoken = True
        logging.getLogger("ihmm").warning(MESSAGE)
        if self.may_share and beam.sample_paths.stats.cache_path:  # type: ignore[attr-defined]
            self._start_helper()

    def on_end(self, happening: Any) -> None:
        pass

    def _start_helper(self) -> None:
        """Whatever it has not put into the cache in time is compiled here as well."""
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.compile_ahead()"
        silent: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with suppress(OSError):
            helper = subprocess.Popen([sys.executable, "-c", code, *map(str, sys.path)], **silent)
            self.stack.enter_context(helper)
            self.stack.callback(helper.kill)


@contextmanager
def watched(n_jobs: int | None) -> Iterator[None]:
    """Around a fit, from its first kernel on."""
    has_core = n_jobs not in (None, 1) and cpu_count() > 1 and not hasattr(sys, "frozen")
    with ExitStack() as stack, event.install_listener("numba:compile", _Watcher(has_core, stack)):
        yield


def compile_ahead() -> None:
    """Call the kernels that a fit needs after its first collapsed sweep, in that order.

    The beam's filter, which takes as long as all of them, is left to the fit itself.
    """
    data, rng = pack_training([[0, 1, 2] * 4])[0], Stream(np.random.PCG64(0))
    state = ChainState(data.tokens, np.full(4, 0.25), Hyperparameters(1.0, 1.0, 0.0, 1.0))
    moves = draws.draw_transitions(state.transition_counts(data), state.weights, 1.0, 0.0, rng)
    beam.draw_slices(moves, state.states, data.offsets, rng)
    draws.grow_to_cover(moves, state.weights, 0.5, 1.0, 1.0, 0.0, 10, rng)
    data.draw_emissions(state.states, 3, 3, 1.0, rng)
    regroup.merge_duplicates(state, data)
    splitting.propose_split(state, data, 0, 0, rng)
    summarise([state], [decode_draw(state, data)], np.zeros(1, int), data, rng)
