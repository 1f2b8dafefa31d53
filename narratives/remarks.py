"""Keep a command's warnings, so that its report can repeat them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from narratives.errors import InputWarning


@contextmanager
def remarks(reword: Callable[[str], str] = str) -> Iterator[list[str]]:
    """Yield a list that, when the block ends, holds its warnings for the user. All are issued."""
    kept: list[str] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            yield kept
    finally:
        for one in caught:
            if not issubclass(one.category, UserWarning):
                warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
            elif (message := reword(str(one.message))) not in kept:
                kept.append(message)
                warnings.warn(message, InputWarning, stacklevel=4)
