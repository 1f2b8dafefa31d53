"""Paths."""

from os import PathLike

File = str | PathLike[str]
