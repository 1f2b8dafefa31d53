"""What every reader is given: the user's options, and a place for what must be reported."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from narratives.data.codes import CodeColumn
from narratives.errors import InputWarning
from narratives.messages import some
from narratives.options import ReadOptions


@dataclass(frozen=True)
class Context:
    """One reading of a file or folder.

    Attributes:
        options: The user's options.
        in_folder: Whether the input is a folder.
        expected: Further names that mark a row as a table's header.
        notes: The places that each message is about. Holding them back until the end gives one
            warning for a thousand files.
        codes: Where the researcher's codes are, if they were asked for. Text is optional then.
    """

    options: ReadOptions
    in_folder: bool = False
    expected: tuple[str, ...] = ()
    notes: dict[str, dict[str, None]] = field(default_factory=dict)
    codes: CodeColumn | None = None

    def note(self, message: str, places: Iterable[str]) -> None:
        """Report `places`, if any. In the message, {n} is their number and {some} the first few."""
        if found := dict.fromkeys(places):
            self.notes.setdefault(message, {}).update(found)

    def warn(self) -> None:
        """Issue one warning for each message, as from the caller of `read_corpus`."""
        for message, places in self.notes.items():
            counted = message.replace("{n}", f"{len(places):,}")
            warnings.warn(counted.replace("{some}", some(places)), InputWarning, stacklevel=4)
