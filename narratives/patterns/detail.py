"""The priors behind `--detail`. docs/patterns.md gives the reasons."""

from collections.abc import Sequence

from ihmm import Gamma
from narratives.errors import InputError

_ETA = {"coarse": 0.3, "medium": 0.15, "fine": 0.08}


def preset(
    detail: str, sequences: Sequence[Sequence[str]], tokens: str
) -> dict[str, float | Gamma]:
    """alpha, gamma, kappa and eta for a corpus of `tokens`, "concepts" or "words"."""
    if detail not in _ETA:
        raise InputError(f"--detail is {detail!r}. Choose coarse, medium or fine.")
    kappa = sum(map(len, sequences)) / (10 if tokens == "words" else 300)
    return {"alpha": kappa / 10, "gamma": 1.0, "kappa": kappa, "eta": _ETA[detail]}
