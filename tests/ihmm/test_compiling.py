import logging
import sys

from numba.core import event

from ihmm import compiling
from tests.checks.fits import quick_fit


def test_what_is_compiled_ahead_is_what_a_fit_needs():
    quick_fit([[0, 1, 2, 2] * 50], n_warmup=200)
    kernels = [
        value
        for name, module in list(sys.modules.items())
        if name.startswith("ihmm.kernels.")
        for value in vars(module).values()
        if hasattr(value, "py_func")
    ]
    before = [len(kernel.signatures) for kernel in kernels]
    compiling.compile_ahead()
    assert [len(kernel.signatures) for kernel in kernels] == before


def test_only_the_first_kernel_is_announced_and_no_other_function(monkeypatch, caplog):
    monkeypatch.setattr(compiling._Watcher, "has_spoken", False)
    foreign = type("Dispatcher", (), {"py_func": logging.getLogger})
    with compiling.watched(1):
        for dispatcher, said in (
            (foreign, []),
            *[(compiling.beam.draw_slices, [compiling.MESSAGE])] * 2,
        ):
            event.start_event("numba:compile", {"dispatcher": dispatcher})
            assert caplog.messages == said
