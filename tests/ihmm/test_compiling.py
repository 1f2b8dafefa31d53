import logging
import sys
from types import SimpleNamespace

from ihmm import compiling
from ihmm.kernels import FirstCompile, beam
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


def test_only_the_first_kernel_is_reacted_to_and_no_other_function():
    seen, foreign = [], SimpleNamespace(py_func=logging.getLogger)
    listener = FirstCompile(lambda: seen.append(dispatcher))
    for dispatcher in (foreign, beam.draw_slices, beam.sample_paths):
        listener.on_start(SimpleNamespace(data={"dispatcher": dispatcher}))
    assert seen == [beam.draw_slices]
