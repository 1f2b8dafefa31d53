"""The parts of a message: the names of options, short lists, and notes for a terminal."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

Speller = Callable[[str, object], str]


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


# For the whole process, not for a context: chains and folds speak from threads of their own.
_spellers: list[Speller] = [_as_keyword]


def option(name: str, value: object = None) -> str:
    """An option, given by its Python name, as the present user would type it.

    Call it when the message is made, not on import: a keyword in Python is a flag in a terminal.
    """
    return _spellers[-1](name, value)


@contextmanager
def options_spelt(speller: Speller) -> Iterator[None]:
    """Inside the block, `option` gives what `speller` makes of a name and a value or None."""
    _spellers.append(speller)
    try:
        yield
    finally:
        _spellers.pop()


_listeners: list[Callable[[str], object]] = [lambda text: None]


def tell(text: str) -> None:
    """A routine fact that a command prints. In Python it goes unheard: it is no warning."""
    _listeners[-1](text)


@contextmanager
def told_to(listener: Callable[[str], object]) -> Iterator[None]:
    """Inside the block, `listener` gets what is told."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def some(names: Iterable[str], limit: int = 5) -> str:
    """List the first few names for a message, and count the rest."""
    every = list(names)
    shown = ", ".join(name if len(name) <= 200 else f"{name[:200]}..." for name in every[:limit])
    return shown if len(every) <= limit else f"{shown} and {len(every) - limit:,} more"
