import warnings

import pytest

from narratives.errors import InputWarning
from narratives.readers import read_corpus


@pytest.fixture(autouse=True)
def no_unexpected_warnings():
    """A reading that a test does not expect to warn must be silent."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning, append=True)  # after the tests' own marks
        yield


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file in the test's folder."""

    def write(content, name="study.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Write a file and read it as a corpus."""
    return lambda content, name="study.csv", **options: read_corpus(write(content, name), **options)
