"""The priors behind `--detail`. docs/patterns.md gives the reasons.

Left to itself, the model gives each stock phrase of real text its own states. Sticky priors stop
that, but they also swallow thoughts that take a single token. So a corpus gets only as much
stickiness as its stock phrases call for.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from narratives.errors import InputError

_FACTORS = {"coarse": (2.0, 1.6), "medium": (1.0, 1.0), "fine": (0.6, 0.8)}  # of kappa and eta
_STOCK_LIFT = 50  # A stock pair is this many times as frequent as chance would make it.
_NO_STOCK = 0.02  # the share that chance gives in a simulated HMM
_ALL_STOCK = {"concepts": 0.3, "words": 0.1}  # Words have grammar too, which draws states to it.


def preset(detail: str, sequences: Sequence[Sequence[str]], tokens: str) -> dict[str, float]:
    """alpha, gamma, kappa and eta for a corpus of `tokens`, "concepts" or "words"."""
    if detail not in _FACTORS:
        raise InputError(f"--detail is {detail!r}. Choose coarse, medium or fine.")
    excess = max(stock_share(sequences) - _NO_STOCK, 0)
    strength = min(excess / (_ALL_STOCK[tokens] - _NO_STOCK), 1)
    stickier, broader = _FACTORS[detail]
    kappa = stickier * sum(map(len, sequences)) / 12 * 200 ** (strength - 1)
    eta = broader * 0.05 * 3.6**strength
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
