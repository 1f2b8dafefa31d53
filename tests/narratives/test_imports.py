import os
import subprocess
import sys

IMPORT_ALL = """
import importlib, pkgutil, sys, narratives.cli
from narratives.study import fit
assert not {"sklearn", "scipy.stats", "xarray"} & set(sys.modules), "fit would wait for these"
names = [module.name for module in pkgutil.walk_packages(narratives.__path__, "narratives.")]
print(len([importlib.import_module(name) for name in names if not name.endswith("__main__")]))
"""


def test_every_module_imports_with_the_compiler_off_and_fit_needs_few_libraries():
    off = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert int(subprocess.check_output([sys.executable, "-c", IMPORT_ALL], env=off)) > 100
