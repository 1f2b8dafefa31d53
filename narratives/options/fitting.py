"""What a user can say about a fit."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """How patterns are found.

    Attributes:
        detail: Few long patterns, or many short ones. It sets the priors that are not given.
        alpha: How closely each pattern's transitions follow the shared weights. Like the next
            three, a number or a prior such as "Gamma(1, 0.1)", given by shape and rate.
        gamma: How readily new patterns appear.
        kappa: Extra weight on staying in a pattern; 0 for none.
        eta: How evenly a pattern spreads over the vocabulary.
        moves: "beam" runs the published beam sampler alone, which converges far more slowly.
        chains: Independent chains.
        warmup: Sweeps of each chain that are not kept (the burn-in).
        draws: Sweeps of each chain that are kept.
        init_states: The states that a chain starts from; by default chosen from the corpus.
        seed: The same seed gives the same result.
        jobs: Threads; -1 uses every core. It does not change the result.
        scheduler: The address of a Dask scheduler. The tokens are sent to its workers.
    """

    detail: Literal["coarse", "medium", "fine"] = "medium"
    alpha: str | None = None
    gamma: str | None = None
    kappa: str | None = None
    eta: str | None = None
    moves: Literal["all", "beam"] = "all"
    chains: int = 4
    warmup: int = 1000
    draws: int = 200
    init_states: int | None = None
    seed: int = 0
    jobs: int = -1
    scheduler: str | None = None


@dataclass(frozen=True, kw_only=True)
class FoldOptions(FitOptions):
    """How patterns are found when that is done once for every fold.

    Attributes:
        detail: Few long patterns, or many short ones. By default medium, or the earlier fit's.
        chains: Independent chains. By default 2, or 1 above 50,000 tokens.
        warmup: Sweeps of each chain that are not kept. By default 400, or 150 above 50,000 tokens.
        draws: Sweeps of each chain that are kept. By default 40, or 20 above 50,000 tokens.
        scheduler: The address of a Dask scheduler. Its workers are sent the ids, tokens, speakers,
            classes and measures. Tokens that are utterances are the whole text, with its cases.
    """

    detail: Literal["coarse", "medium", "fine"] | None = None  # type: ignore[assignment]
    chains: int | None = None  # type: ignore[assignment]
    warmup: int | None = None  # type: ignore[assignment]
    draws: int | None = None  # type: ignore[assignment]
