import doctest
import importlib

import pytest

MODULES = ["estimator", "predictions", "priors", "errors", "emissions.bags", "emissions.gaussian"]


@pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")
@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_the_docstrings_hold(name):
    results = doctest.testmod(importlib.import_module(f"ihmm.{name}"))
    assert results.attempted
    assert not results.failed
