"""The first fit after an install: compiling on a second core."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np
from joblib import cpu_count
from numba.core import event

from ihmm import regroup, splitting
from ihmm.kernels import FirstCompile, Stream, beam, draws
from ihmm.priors import Hyperparameters
from ihmm.sequences import pack_training
from ihmm.state import ChainState
from ihmm.summary import decode_draw, summarise


@contextmanager
def shared(n_jobs: int | None) -> Iterator[None]:
    """Around a fit. If it has to compile, another process puts later kernels into the cache.

    Whatever is not there in time is compiled by the fit as well.
    """

    def start_helper() -> None:
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.compile_ahead()"
        silent: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with suppress(OSError):
            helper = subprocess.Popen([sys.executable, "-c", code, *map(str, sys.path)], **silent)
            stack.enter_context(helper)
            stack.callback(helper.kill)

    has_cache = getattr(getattr(beam.sample_paths, "stats", None), "cache_path", None)
    with ExitStack() as stack:
        if has_cache and n_jobs not in (None, 1) and cpu_count() > 1 and not hasattr(sys, "frozen"):
            stack.enter_context(event.install_listener("numba:compile", FirstCompile(start_helper)))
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
