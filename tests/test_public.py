"""What is public has a docstring, an example that holds, and a place in the manual's reference."""

import doctest
import inspect
import re
import shutil
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
_PARTS = "study options errors readers tokens classify topics agreement simulation cli"
MODULES = ["ihmm", "ihmm.errors", "narratives", *(f"narratives.{part}" for part in _PARTS.split())]
SLOW_DEMOS = (".demo_command", ".multimodal_command")  # Each takes a minute.
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("ihmm", "narratives")
    for path in sorted((ROOT / package).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def offered(*modules):
    """Each name in the modules' `__all__`, by its full path."""
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in map(import_module, modules)
        for name in module.__all__
    }


def needs_example(thing):
    """Errors, warnings and records of options need none."""
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return False
    return not (is_dataclass(thing) and thing.__module__.startswith("narratives.options"))


@pytest.mark.parametrize("module", MODULES)
def test_each_public_name_has_a_docstring_with_an_example(module):
    for path, thing in offered(module).items():
        assert inspect.getdoc(thing), path
        assert not needs_example(thing) or ">>> " in thing.__doc__, path


def test_the_reference_lists_all_that_is_public_and_nothing_else():
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs" / "reference").glob("*.md"))
    public, listed = offered(*MODULES), re.findall(r"^::: (\S+)", pages, re.M)
    assert set(listed) <= set(public)
    shown = [public[path] for path in listed]
    assert not [path for path, thing in public.items() if thing not in shown]


def test_the_manual_and_the_notebooks_import_only_public_names():
    public = offered(*MODULES)
    for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("notebooks/*.ipynb")):
        imports = r"from ((?:ihmm|narratives)[\w.]*) import ([\w, ]+)"
        for module, names in re.findall(imports, path.read_text("utf-8")):
            assert {f"{module}.{name}" for name in names.split(", ")} <= set(public), path.name


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning", "ignore::narratives.InputWarning")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_in_the_docstrings_hold(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    # A reader has the public names, but not whatever else the module imports.
    public = {thing.__name__: thing for thing in offered(*MODULES).values()}
    given = {"np": np, "pd": pd, "Path": Path, **public}
    results = doctest.testmod(import_module(name), globs=given)
    assert results.attempted or name.endswith(SLOW_DEMOS)
    assert not results.failed
