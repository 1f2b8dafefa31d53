"""Users' sequences of single tokens, checked and packed into flat arrays."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from ihmm import vocabulary
from ihmm.emissions.tokens import UNSEEN, Sequences
from ihmm.errors import ParameterError
from ihmm.layout import each_sequence, place

Tokens = Iterable[Iterable[Hashable]]


def pack_training(sequences: Tokens) -> tuple[Sequences, list[Hashable]]:
    """Pack sequences with their own vocabulary: sorted if it can be, else in order of first use."""
    flat, offsets, words = _flatten(sequences)
    if not flat:
        raise ParameterError(
            "sequences", "holds no tokens at all; at least one sequence must have one."
        )
    ordered = vocabulary.arrange(words)
    return _encode(flat, offsets, ordered), ordered


def pack(sequences: Tokens, vocabulary: Sequence[Hashable]) -> Sequences:
    """Pack sequences with a given vocabulary; tokens outside it become UNSEEN."""
    flat, offsets, _ = _flatten(sequences)
    return _encode(flat, offsets, vocabulary)


def _encode(flat: list[Hashable], offsets: np.ndarray, words: Sequence[Hashable]) -> Sequences:
    numbers = {word: number for number, word in enumerate(words)}
    tokens = np.fromiter((numbers.get(token, UNSEEN) for token in flat), np.int32, len(flat))
    return Sequences(tokens, offsets, len(words))


def _flatten(sequences: Tokens) -> tuple[list[Hashable], np.ndarray, Iterable[Hashable]]:
    flat: list[Hashable] = []
    offsets = [0]
    words: dict[Hashable, None] = {}
    for index, tokens in enumerate(each_sequence(sequences, "tokens")):
        try:
            words.update(dict.fromkeys(tokens))
        except TypeError as error:
            raise ParameterError(
                f"sequences[{index}]",
                f"holds a token that cannot be hashed ({error}). Use strings, numbers or tuples. "
                "For several tokens or a vector at each step, set emissions.",
            ) from None
        flat += tokens
        offsets.append(len(flat))
    for word in words:
        if vocabulary.is_missing(word):
            raise ParameterError(
                place(offsets, next(t for t, token in enumerate(flat) if token is word)),
                f"is {word!r}, a missing value. Remove it, or replace it with a token of your own.",
            )
    return flat, np.array(offsets, np.int64), words
