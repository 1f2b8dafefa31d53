import importlib
import pkgutil

from numba.extending import is_jitted

import ihmm.kernels


def test_kernels_are_cached_free_of_the_gil_and_call_no_kernel_of_another_file():
    names = [f"ihmm.kernels.{each.name}" for each in pkgutil.iter_modules(ihmm.kernels.__path__)]
    found = [
        (name, value)
        for name in names
        for value in vars(importlib.import_module(name)).values()
        if is_jitted(value)
    ]
    assert len(found) > 20
    for name, kernel in found:
        assert kernel.py_func.__module__ == name
        assert kernel.targetoptions["nogil"]
        assert kernel.stats.cache_path
