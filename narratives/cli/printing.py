"""Results on standard output, and everything else on standard error."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from narratives.messages.progress import showing, stage
from narratives.storage.files import writing_explained

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # A terminal would obey these.


def note(text: str) -> None:
    """Progress, a warning or an error."""
    print(_CONTROL.sub(" ", text), file=sys.stderr)


@contextmanager
def working(text: str) -> Iterator[None]:
    """Around a command: in a terminal, say at once what it does, and show its stages and bars."""
    with showing(None):
        stage(text)
        yield


def say(text: str) -> None:
    """A result for people to read."""
    _reconfigure(errors="replace")
    with _printing():
        print(_CONTROL.sub(" ", text))


def show(table: "pd.DataFrame") -> None:
    """A table for people to read, whose cells are formatted already. Text is set to the left."""
    rows = [list(map(str, row)) for row in (table.columns, *table.itertuples(index=False))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).replace("\n", " ").rstrip())


def emit_csv(table: "pd.DataFrame") -> None:
    """A table for programs to read, in UTF-8 whatever the terminal uses."""
    from narratives.storage.spreadsheets import write_csv

    _reconfigure(encoding="utf-8", newline="")
    with _printing():
        write_csv(table, sys.stdout)


def discard_output() -> None:
    """Give up on standard output, so that Python does not try it again when it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _printing() -> Iterator[None]:
    with writing_explained("The output"):
        try:
            yield
            sys.stdout.flush()
        except OSError:
            discard_output()
            raise


def _reconfigure(**settings: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(**settings)  # type: ignore[arg-type]
