"""Keep a command's warnings, so that its report can repeat them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from narratives.errors import InputWarning


@contextmanager
def remarks() -> Iterator[list[str]]:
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
            elif (text := str(one.message)) not in kept:
                kept.append(text)
                ours = one.message if isinstance(one.message, InputWarning) else InputWarning(text)
                warnings.warn(ours, stacklevel=5)  # past the command, and its `with_keywords`
