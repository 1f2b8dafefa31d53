import numpy as np
import pytest

from narratives.classify import forest
from narratives.study import classify
from tests.checks.ordered import QUICK, small_study


@pytest.fixture(scope="package", autouse=True)
def few_trees():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "N_TREES", 20)
        yield


@pytest.fixture
def study():
    return small_study(np.random.default_rng(0))


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("classified")


@pytest.fixture(scope="package")
def result(folder, few_trees):
    """The full table for the small study, saved in `folder`."""
    return classify(small_study(np.random.default_rng(0)), "correct", folder, **QUICK)
