"""What a user can say about their own codes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class CodeOptions:
    """Where the researcher's own codes are, and what to do with them.

    Attributes:
        states: The column or tier with your own codes, one a row. They are taken as the patterns,
            and none is changed. Text is optional.
        token_column: A column or tier whose cells are modelled as they stand, to find the phases
            above your codes.
        wide: The table has a row for each sequence and a column for each step. Its cells are
            called "code".
        uncoded: Infer the codes of rows that have none, or leave those rows out. No move is
            counted across a row that is left out.
    """

    states: str | None = None
    token_column: str | None = None
    wide: bool = False
    uncoded: Literal["infer", "skip"] = "infer"
