"""The compiled loops: arrays and a Generator in, arrays out, and no validation.

Conventions: `tokens` and `states` are int32 with one entry a token; sequence `s` is
`offsets[s]:offsets[s + 1]`; the last row of a transition table is the start row; emission tables
are stored word by word, as (word, state).

Numba's cache does not notice an edit to a callee in another file, so a kernel calls only kernels
of its own file, and `lanes`. After an edit to `lanes`, delete this folder's `__pycache__`.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
COMPILING = "Compiling the fast routines. That can take a minute, and is needed only once."
_MODULES: set[str] = set()  # that have kernels


class Stream(np.random.Generator):
    """A Generator that names its own Numba type. Finding it takes longer than a small kernel."""

    _numba_type_ = numba.typeof(np.random.default_rng(0))


class FirstCompile(event.Listener):
    """Calls `react` when a kernel is first compiled. Loading one from the cache does not count."""

    def __init__(self, react: Callable[[], object]) -> None:
        self.react, self.is_due = react, True

    def on_start(self, happening: Any) -> None:
        if self.is_due and happening.data["dispatcher"].py_func.__module__ in _MODULES:
            self.is_due = False
            self.react()

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", FirstCompile(lambda: logging.getLogger("ihmm").warning(COMPILING)))


def kernel(function: Function, **options: Any) -> Function:
    """Compile without the GIL, and cache wherever there is a folder to write to."""
    _MODULES.add(function.__module__)
    # Reordering sums lets them vectorise. The other fast-math flags assume away infinities.
    options |= {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    options["no_cfunc_wrapper"] = True  # No kernel is passed as a value, and it takes time to make.
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:
        return numba.njit(**options)(function)


def inner(function: Function) -> Function:
    """A kernel that makes no array, and so need not count the references to those it is given.

    The counting is atomic, and would take longer than the work on one step.
    """
    return kernel(function, _nrt=False)
