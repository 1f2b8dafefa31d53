"""Users' sequences as one flat run of steps, whatever a step holds."""

from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from functools import cached_property
from itertools import islice
from numbers import Real
from operator import length_hint
from typing import Any

import numpy as np

from ihmm import limits
from ihmm.errors import ParameterError

_SPLIT_TOKENS = "np.split(X.ravel(), np.cumsum(lengths)[:-1])"


class Layout:
    """Sequence `s` has the steps from `offsets[s]` to `offsets[s + 1]`."""

    offsets: np.ndarray

    @property
    def n_steps(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def is_first(self) -> np.ndarray:
        """Whether each step opens a sequence, with one more True for the end."""
        marks = np.zeros(self.n_steps + 1, bool)
        marks[self.offsets] = True
        return marks

    def split(self, values: Any) -> list[Any]:
        """Cut an array or a list with one row a step into one a sequence."""
        return [values[a:b] for a, b in zip(self.offsets[:-1], self.offsets[1:], strict=True)]


def place(offsets: Any, step: int) -> str:
    """Where a step is, as the user would index it."""
    index = int(np.searchsorted(offsets, step, side="right")) - 1
    return f"sequences[{index}][{step - offsets[index]}]"


def is_ordered(value: object) -> bool:
    """Whether iterating gives the items in order. A table would give its column names."""
    if isinstance(value, str | bytes | Mapping | Set) or hasattr(value, "columns"):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0


def each_sequence(sequences: Iterable[Any], unit: str) -> Iterator[list[Any]]:
    """Each sequence as a list of `unit`: "tokens", or "steps", which may be a table's rows."""
    if not is_ordered(sequences):
        hint = " For its characters, pass [list(text)]." if isinstance(sequences, str) else ""
        problem = f"must be a list of lists of {unit}, not a {type(sequences).__name__}.{hint}"
        raise ParameterError("sequences", problem)
    if isinstance(sequences, Sized):  # Refuse before reading, where the sizes are known.
        limits.check_size(0, len(sequences), unit)
        limits.check_size(sum(map(length_hint, sequences)), len(sequences), unit)
    n_read = 0
    for index, sequence in enumerate(sequences):
        if unit == "steps" and hasattr(sequence, "columns"):
            sequence = np.asarray(sequence)
        if not is_ordered(sequence):
            hint = " Split a text first: text.split() or list(text)." * isinstance(sequence, str)
            raise ParameterError(
                "sequences",
                f"must be a list of lists of {unit}, but sequences[{index}] is of type "
                f"{type(sequence).__name__}. For a single sequence, pass [{unit}].{hint}",
            )
        limits.check_size(n_read + length_hint(sequence), index + 1, unit)
        if unit == "tokens" and isinstance(sequence, np.ndarray):
            sequence = sequence.tolist()
        items = list(islice(sequence, limits.most(unit) + 1 - n_read))
        n_read += len(items)
        limits.check_size(n_read, index + 1, unit)
        yield items


def refuse_lengths(sequences: Any, lengths: Any) -> None:
    """hmmlearn's `X, lengths` would pass for sequences of one step each, with a `y` to ignore."""
    if not (isinstance(sequences, Sized) and isinstance(lengths, Sized) and is_ordered(lengths)):
        return
    given = list(lengths)  # type: ignore[call-overload]
    if all(isinstance(n, Real) for n in given) and len(given) != len(sequences) == sum(given):
        raise ParameterError(
            "sequences",
            "must be a list of sequences, where hmmlearn takes X and lengths. Pass only "
            f"{_SPLIT_TOKENS} for tokens, or {_SPLIT_TOKENS.replace('.ravel()', '')} for vectors.",
        )


def column_problem(sequences: Any) -> str | None:
    """What is wrong with an array of one column, which is how hmmlearn takes tokens."""
    if isinstance(sequences, np.ndarray) and sequences.shape[1:] == (1,) and len(sequences) > 1:
        return (
            f"is an array of one column, and so {len(sequences):,} sequences of one token each. "
            f"For one sequence pass [X.ravel()], and for several {_SPLIT_TOKENS}."
        )
    return None
