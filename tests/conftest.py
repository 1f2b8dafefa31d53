import gc
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis.internal.conjecture import providers

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
LONGEST = "test_classify_at_size.py"


def pytest_addoption(parser):
    parser.addoption(
        "--no-skipped-models",
        action="store_true",
        help="fail a test marked `models` that would be skipped",
    )


def pytest_configure(config):
    gc.set_threshold(100_000)  # As the command does.
    # Hypothesis also draws the literals of whichever of our modules are imported by then, so that
    # a seeded test's examples would depend on the tests that its worker ran before.
    providers.is_local_module_file = lambda _: False
    if config.getoption("numprocesses", None):  # The workers inherit this, and fill the cores.
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ.setdefault(name, "1")


def pytest_collection_modifyitems(items):
    """Were the longest tests left to the end, one worker would run them while the others idle."""
    items.sort(key=lambda item: item.path.name != LONGEST)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    required = item.config.getoption("no_skipped_models") and item.get_closest_marker("models")
    if required and report.skipped:
        report.outcome, report.longrepr = "failed", f"It may not be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="module")
def no_figures():
    """A fit's folder is saved without figures, which take most of the time that saving does."""
    from narratives.results import study_folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(study_folder, "draw_all", lambda *_: {})
        yield


@pytest.fixture(scope="module")  # Its event loop must not outlive the module: others need one too.
def chromium():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        installed = shutil.which("chromium") or shutil.which("chromium-browser")
        try:
            browser = playwright.chromium.launch(executable_path=installed)
        except Error:
            if installed or os.environ.get("CI"):
                raise
            pytest.skip("install chromium, or run `playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture
def rng():
    return np.random.default_rng(0)
