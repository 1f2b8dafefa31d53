"""One format a module. Each gives the `Trial`s of a file."""

from pathlib import Path

from narratives.gaze.formats import plain
from narratives.gaze.trial import Reading, Trial
from narratives.tables.files import TABLES

SUFFIXES = (*TABLES, ".txt")


def read_file(path: Path, reading: Reading) -> tuple[str, list[Trial]]:
    """The name of a file's format, and its trials."""
    return "table", plain.read(path, reading)
