"""The distinct tokens: their order, and a form in JSON that keeps their types and runs no code."""

import sys
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ihmm import limits

_AS_TEXT: dict[type, tuple[Callable[[Any], str], Callable[[str], Hashable]]] = {
    bytes: (bytes.hex, bytes.fromhex),
    float: (repr, float),
    complex: (repr, complex),
    date: (date.isoformat, date.fromisoformat),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    Decimal: (str, Decimal),
    Fraction: (str, Fraction),
}
_READERS = {kind.__name__: read for kind, (_, read) in _AS_TEXT.items()}
_GROUPS = {"tuple": tuple, "frozenset": frozenset}


def arrange(words: Iterable[Hashable]) -> list[Hashable]:
    """Distinct tokens as plain Python values: sorted if they can be, else in the order given."""
    plain = [word.item() if isinstance(word, np.number | np.str_) else word for word in words]
    limits.check_vocabulary(len(plain))
    with suppress(TypeError):
        return sorted(plain)  # type: ignore[type-var]
    return plain


def is_missing(token: Hashable) -> bool:
    pandas = sys.modules.get("pandas")  # Its NA can be here only if it has been imported.
    return token is None or (pandas is not None and token is pandas.NA) or bool(token != token)


def encode(token: Hashable) -> Any:
    """A string, an integer or a truth value as it is, and any other token as [type, value]."""
    if isinstance(token, np.generic):
        token = token.item()
    if token is None or type(token) in (str, int, bool):
        return token
    if isinstance(token, tuple | frozenset):
        return ["tuple" if isinstance(token, tuple) else "frozenset", [*map(encode, token)]]
    if type(token) in _AS_TEXT:
        return [type(token).__name__, _AS_TEXT[type(token)][0](token)]
    raise ValueError(
        f"The token {token!r} cannot be saved, since a model file holds no Python objects of type "
        f"{type(token).__name__}. Fit on strings, numbers, dates or tuples of them."
    )


def decode(value: Any) -> Hashable:
    if not isinstance(value, list):
        return value
    kind, content = value
    return _GROUPS[kind](map(decode, content)) if kind in _GROUPS else _READERS[kind](content)
