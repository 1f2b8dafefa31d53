"""Users' sequences of bags, vectors or tuples of them, checked and packed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ihmm.emissions import bags, wishart
from ihmm.emissions.bags import Bags
from ihmm.emissions.gaussian import Gaussian
from ihmm.emissions.product import Emissions, Steps
from ihmm.errors import ParameterError
from ihmm.layout import each_sequence, place

Column = tuple[list[Any], Callable[[int], str]]  # a family's steps, and where each one is


def read_training(emissions: Any, sequences: Iterable[Any]) -> Steps:
    """Pack sequences with their own vocabularies and scales."""
    emissions = tuple(emissions) if isinstance(emissions, list) else emissions
    families = emissions if isinstance(emissions, tuple) else (emissions,)
    if not families or not all(isinstance(family, Bags | Gaussian) for family in families):
        raise ParameterError(
            "emissions",
            "must be None for single tokens, Bags(), Gaussian() or a tuple of those two kinds, "
            f"not {emissions!r}.",
        )
    columns, offsets = _columns(emissions, sequences)
    parts = (
        wishart.read(family, *column) if isinstance(family, Gaussian) else bags.read(*column)
        for family, column in zip(families, columns, strict=True)
    )
    return Steps(emissions, tuple(parts), offsets)


def read_like(training: Steps, sequences: Iterable[Any]) -> Steps:
    """Pack sequences with the training data's vocabularies and scales."""
    columns, offsets = _columns(training.emissions, sequences)
    parts = (part.read_more(*column) for part, column in zip(training.parts, columns, strict=True))
    return replace(training, parts=tuple(parts), offsets=offsets)


def _columns(emissions: Emissions, sequences: Iterable[Any]) -> tuple[list[Column], np.ndarray]:
    if isinstance(emissions, Gaussian) and getattr(sequences, "ndim", None) == 2:
        raise ParameterError(
            "sequences",
            "is one table, but must be a list of them, each steps by columns. For one sequence, "
            "pass [X]; for several, np.split(X, np.cumsum(lengths)[:-1]); and if each row is a "
            "sequence of single numbers, list(X).",
        )
    flat: list[Any] = []
    ends = [0]
    for steps in each_sequence(sequences, "steps"):
        flat += steps
        ends.append(len(flat))
    offsets = np.array(ends, np.int64)
    if not isinstance(emissions, tuple):
        return [(flat, lambda t: place(offsets, t))], offsets
    for t, step in enumerate(flat):
        if step is not None and not (
            isinstance(step, tuple | list) and len(step) == len(emissions)
        ):
            raise ParameterError(
                place(offsets, t),
                f"must be None or a tuple of {len(emissions)}, with one entry for each family of "
                f"emissions, not {step!r:.60}.",
            )

    def column(f: int) -> Column:
        return [step and step[f] for step in flat], lambda t: f"{place(offsets, t)}[{f}]"

    return [column(f) for f in range(len(emissions))], offsets
