"""Users' sequences, checked and packed into flat arrays."""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set, Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import length_hint

import numpy as np

from ihmm import limits
from ihmm.errors import ParameterError

UNSEEN = -1
Tokens = Iterable[Iterable[Hashable]]


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `s` is `tokens[offsets[s]:offsets[s + 1]]`; a token is its place in a vocabulary."""

    tokens: np.ndarray
    offsets: np.ndarray
    n_words: int

    @cached_property
    def is_first(self) -> np.ndarray:
        """Whether each token opens a sequence, with one more True for the end."""
        marks = np.zeros(len(self.tokens) + 1, bool)
        marks[self.offsets] = True
        return marks

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """Cut an array with one row a token into one array a sequence."""
        return [values[a:b] for a, b in zip(self.offsets[:-1], self.offsets[1:], strict=True)]


def pack_training(sequences: Tokens) -> tuple[Sequences, list[Hashable]]:
    """Pack sequences with their own vocabulary: sorted if it can be, else in order of first use."""
    flat, offsets, words = _flatten(sequences)
    if not flat:
        raise ParameterError(
            "sequences", "holds no tokens at all; at least one sequence must have one."
        )
    limits.check_vocabulary(len(words))
    with suppress(TypeError):
        words = sorted(words)  # type: ignore[type-var]
    return _encode(flat, offsets, words), words


def pack(sequences: Tokens, vocabulary: Sequence[Hashable]) -> Sequences:
    """Pack sequences with a given vocabulary; tokens outside it become UNSEEN."""
    flat, offsets, _ = _flatten(sequences)
    return _encode(flat, offsets, vocabulary)


def _encode(flat: list[Hashable], offsets: np.ndarray, words: Sequence[Hashable]) -> Sequences:
    numbers = {word: number for number, word in enumerate(words)}
    tokens = np.fromiter((numbers.get(token, UNSEEN) for token in flat), np.int32, len(flat))
    return Sequences(tokens, offsets, len(words))


def _is_ordered(value: object) -> bool:
    """Whether iterating gives the items in order. A table would give its column names."""
    if isinstance(value, str | bytes | Mapping | Set) or hasattr(value, "columns"):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0


def _flatten(sequences: Tokens) -> tuple[list[Hashable], np.ndarray, list[Hashable]]:
    if not _is_ordered(sequences):
        hint = " For its characters, pass [list(text)]." if isinstance(sequences, str) else ""
        raise ParameterError(
            "sequences",
            f"must be a list of lists of tokens, not a {type(sequences).__name__}.{hint}",
        )
    if isinstance(sequences, Sized):  # Refuse before reading, where the sizes are known.
        limits.check_size(0, len(sequences))
        limits.check_size(sum(map(length_hint, sequences)), len(sequences))
    flat: list[Hashable] = []
    offsets = [0]
    words: dict[Hashable, None] = {}
    for index, sequence in enumerate(sequences):
        if not _is_ordered(sequence):
            hint = " Split a text first: text.split() or list(text)." * isinstance(sequence, str)
            raise ParameterError(
                "sequences",
                f"must be a list of lists of tokens, but sequences[{index}] is of type "
                f"{type(sequence).__name__}. For a single sequence, pass [tokens].{hint}",
            )
        limits.check_size(len(flat) + length_hint(sequence), index + 1)
        items = sequence.tolist() if isinstance(sequence, np.ndarray) else sequence
        tokens = list(islice(items, limits.MOST_TOKENS + 1 - len(flat)))
        limits.check_size(len(flat) + len(tokens), index + 1)
        try:
            words.update(dict.fromkeys(tokens))
        except TypeError as error:
            raise ParameterError(
                f"sequences[{index}]",
                f"holds a token that cannot be hashed ({error}). Use strings, numbers or tuples.",
            ) from None
        flat += tokens
        offsets.append(len(flat))
    for word in words:
        if _is_missing(word):
            place = next(t for t, token in enumerate(flat) if token is word)
            index = int(np.searchsorted(offsets, place, side="right")) - 1
            raise ParameterError(
                f"sequences[{index}][{place - offsets[index]}]",
                f"is {word!r}, a missing value. Remove it, or replace it with a token of your own.",
            )
    plain = [word.item() if isinstance(word, np.number | np.str_) else word for word in words]
    return flat, np.array(offsets, np.int64), plain


def _is_missing(token: Hashable) -> bool:
    pandas = sys.modules.get("pandas")  # Its NA can be here only if it has been imported.
    return token is None or (pandas is not None and token is pandas.NA) or bool(token != token)
