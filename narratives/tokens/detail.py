"""The priors behind the levels of detail. docs/methods/patterns.md gives the reasons.

Left to itself, the model gives each stock phrase of real text its own states. Sticky priors stop
that, but they also swallow thoughts that take a single token. So a corpus gets only as much
stickiness as its stock phrases call for.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from narratives.errors import OptionError

_FACTORS = {"coarse": (2.0, 1.6), "medium": (1.0, 1.0), "fine": (0.6, 0.8)}  # of kappa and eta
_STOCK_LIFT = 50  # A stock pair is this many times as frequent as chance would make it.


def check_detail(detail: str) -> None:
    if detail not in _FACTORS:
        raise OptionError("detail", f"is {detail!r}. Choose coarse, medium or fine.")


def sticky_priors(
    detail: str,
    sequences: Sequence[Sequence[str]],
    medium: Sequence[tuple[float, float, float]],
    ample: int = 1,
) -> dict[str, float]:
    """alpha, gamma, kappa and eta for sequences of single tokens.

    Args:
        detail: coarse, medium or fine.
        sequences: The corpus.
        medium: Rows of (stock share, tokens for each unit of kappa, eta), interpolated on a log
            scale. A share of 0.02 is what chance gives in a simulated HMM.
        ample: With fewer tokens than this, eta is lowered.
    """
    check_detail(detail)
    shares, spans, etas = np.transpose(medium)
    share = stock_share(sequences)
    span, eta = (np.exp(np.interp(share, shares, np.log(column))) for column in (spans, etas))
    n_tokens = sum(map(len, sequences))
    eta = max(eta * min(n_tokens / ample, 1) ** 0.5, etas.min())
    stickier, broader = _FACTORS[detail]
    kappa, eta = stickier * n_tokens / span, broader * eta
    priors = {"alpha": max(kappa / 10, 5), "gamma": 1, "kappa": kappa, "eta": eta}
    return {name: float(f"{value:.3g}") for name, value in priors.items()}


def stock_share(sequences: Sequence[Sequence[str]]) -> float:
    """The share of neighbouring tokens that recur together far more often than by chance."""
    words = Counter(chain.from_iterable(sequences))
    pairs = Counter(chain.from_iterable(map(pairwise, sequences)))
    total = words.total()
    stock = (
        n for (a, b), n in pairs.items() if (n - 1) * total > _STOCK_LIFT * words[a] * words[b]
    )
    return sum(stock) / max(pairs.total(), 1)
