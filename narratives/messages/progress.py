"""What shows on standard error that long work goes on: a bar, or a line for a stage."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

DELAY = 1.0  # seconds; quicker work shows no bar unless one is asked for

_TIMED = "{l_bar}{bar}| {n_fmt}/{total_fmt} {unit} [{elapsed}, {remaining} left]"
_UNTIMED = "{l_bar}{bar}| {n_fmt}/{total_fmt} {unit} [{elapsed}]"
_ENDLESS = "{desc}: {n_fmt} {unit} [{elapsed}]"

# For the whole process, not for a context: folds and images are worked on in threads.
_wishes: list[bool | None] = [False]


def watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def bar(
    items: Iterable[Any] | None,
    name: str,
    unit: str,
    progress: bool | None = None,
    *,
    total: int | None = None,
    even: bool = True,
) -> "tqdm[Any]":
    """A bar over the items, or one to `update`. Without a total or a length, it only counts.

    Args:
        items: What is worked through.
        name: Of the work.
        unit: What is counted, in the plural.
        progress: Whether to show it. None is only if `watched`, and only while the work is slow.
        total: The number of items, if they have no length.
        even: Whether the items take about equally long, so that the time left can be told.
    """
    from tqdm import tqdm

    bounded = total is not None or hasattr(items, "__len__")
    return tqdm(
        items,
        name,
        total,
        unit=unit,
        bar_format=(_TIMED if even else _UNTIMED) if bounded else _ENDLESS,
        disable=not (watched() if progress is None else progress),
        delay=0 if progress else DELAY,
        leave=bool(progress),
        mininterval=0.2 if watched() else 10,  # A log keeps every line.
        miniters=1,
    )


@contextmanager
def showing(progress: bool | None) -> Iterator[None]:
    """Inside the block, `stage` and `inner_bar` follow this choice. Outside, they are silent."""
    _wishes.append(progress)
    try:
        yield
    finally:
        _wishes.pop()


def inner_bar(
    items: Iterable[Any] | None, name: str, unit: str, total: int | None = None
) -> "tqdm[Any]":
    """A bar for a loop that lies too deep to be passed `progress`, and may run many times."""
    return bar(items, name, unit, None if _wishes[-1] is not False else False, total=total)


def stage(text: str) -> None:
    """Say what is done next, for work that has nothing to count."""
    if watched() if _wishes[-1] is None else _wishes[-1]:
        print(text, file=sys.stderr, flush=True)
