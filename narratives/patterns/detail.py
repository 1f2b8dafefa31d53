"""The priors behind the levels of detail. docs/patterns.md gives the reasons.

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
# Rows of (stock share, tokens for each unit of kappa, eta), interpolated on a log scale. A share
# of 0.02 is what chance gives in a simulated HMM. Words have grammar too, which draws states to
# it, so they need strong priors sooner.
_MEDIUM = {
    "concepts": [(0.02, 2400, 0.05), (0.3, 12, 0.18)],
    "words": [(0.02, 2400, 0.05), (0.1, 30, 0.18), (0.3, 12, 0.18)],
}
_AMPLE_WORDS = 20_000  # With fewer, so broad an eta would outweigh the words of small patterns.


def preset(detail: str, sequences: Sequence[Sequence[str]], tokens: str) -> dict[str, float]:
    """alpha, gamma, kappa and eta for a corpus of `tokens`, "concepts" or "words"."""
    if detail not in _FACTORS:
        raise OptionError("detail", f"is {detail!r}. Choose coarse, medium or fine.")
    shares, spans, etas = np.transpose(_MEDIUM[tokens])
    share = stock_share(sequences)
    span, eta = (np.exp(np.interp(share, shares, np.log(column))) for column in (spans, etas))
    n_tokens = sum(map(len, sequences))
    if tokens == "words":
        eta = max(eta * min(n_tokens / _AMPLE_WORDS, 1) ** 0.5, etas.min())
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
