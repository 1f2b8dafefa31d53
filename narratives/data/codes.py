"""A researcher's own codes: where they stand in the input, and when two are the same."""

import unicodedata
from typing import NamedTuple

WIDE_CELLS = "code"


class CodeColumn(NamedTuple):
    """The column or tier whose cells become the segments' `unit`, or the steps of a wide table."""

    name: str
    wide: bool = False
    infer: bool = True  # whether text without a code is wanted


def code_key(code: str) -> str:
    """What codes share if they differ only in letter case, spacing or a last full stop."""
    plain = " ".join(unicodedata.normalize("NFKC", code).casefold().split())
    return plain.removesuffix(".") or plain
