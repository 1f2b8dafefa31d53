"""Telling a folder of gaze from other input, without loading all that reads one."""

from os import PathLike
from pathlib import Path

VIEWING = "viewing.json"


def holds_gaze(source: object) -> bool:
    """Whether it is a folder that `gaze` wrote."""
    return isinstance(source, str | PathLike) and (Path(source) / VIEWING).is_file()
