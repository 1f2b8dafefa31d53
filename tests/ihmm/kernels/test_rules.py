import importlib
import os
import pkgutil
import subprocess
import sys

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


def test_the_package_and_its_kernels_import_with_the_compiler_off():
    code = "import ihmm; print(type(ihmm.kernels.steps.resample_steps).__name__)"
    off = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=off, text=True) == "function\n"
