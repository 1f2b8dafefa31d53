"""Which pattern each token is in, whether a model found that or a researcher coded it."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ihmm import InfiniteHMM


@dataclass(frozen=True, eq=False)
class Assignment:
    """All that tables, tests and figures need to know of where the patterns came from.

    Attributes:
        origin: "inferred" if some of the researcher's codes were left for us to fill in.
        draws: Plausible patterns of every token, as (draw, token); -1 is in no pattern.
        tested_draws: Those that groups are compared on. They differ only for inferred codes.
        shares: Of the tokens, by pattern.
        stability: How closely another seed would find each pattern again; 1 for a code.
        start: The chance that a narrative begins in each pattern.
        leftover: The share of the tokens that are in no pattern.
        emissions: How often each pattern has each word, as (pattern, word).
        vocabulary: Those words; none if there is no text.
        chances: A model's chance of each move with its interval, as (3, from, to).
    """

    origin: Literal["model", "given", "inferred"]
    draws: np.ndarray
    tested_draws: np.ndarray
    shares: np.ndarray
    stability: np.ndarray
    start: np.ndarray
    leftover: float
    emissions: np.ndarray
    vocabulary: list[str]
    chances: np.ndarray | None = None

    @classmethod
    def of(cls, model: InfiniteHMM) -> Self:
        """The assignment of a fitted model."""
        draws = model.matched_draws_
        return cls(
            "model",
            draws,
            draws,
            model.state_shares_,
            model.stability_,
            model.startprob_,
            model.leftover_,
            model.emissionprob_,
            [str(word) for word in model.vocabulary_],
            np.array([model.transmat_, *model.transmat_interval_]),
        )
