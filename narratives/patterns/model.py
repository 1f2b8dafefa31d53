"""From a table of tokens and the user's options to an infinite HMM."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ihmm import Gamma, InfiniteHMM
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options import FitOptions
from narratives.patterns.detail import preset
from narratives.patterns.refusals import OPTIONS

_GAMMA = re.compile(r"gamma\s*[(:]\s*(?:shape=)?([^,\s]+)\s*,\s*(?:rate=)?([^,\s)]+)\s*\)?", re.I)


def sequences_of(tokens: pd.DataFrame, ids: Iterable[str]) -> list[list[str]]:
    """One list of tokens for each of `ids`, empty for a narrative that has none."""
    found: dict[str, list[str]] = {}
    for narrative, token in zip(tokens["id"].tolist(), tokens["token"].tolist(), strict=True):
        found.setdefault(narrative, []).append(token)
    return [found.get(narrative, []) for narrative in ids]


def make_model(sequences: list[list[str]], tokens: str, options: FitOptions) -> InfiniteHMM:
    """An unfitted model for sequences of `tokens`, "concepts" or "words"."""
    if not any(sequences):
        hint = f" Try {option('tokens', 'words')}, or another {option('lexicon')}." * (
            tokens == "concepts"
        )
        raise InputError(f"The narratives hold no {tokens}, so there is nothing to fit.{hint}")
    priors: dict[str, Any] = preset(options.detail, sequences, tokens)
    for name in priors:
        if (given := getattr(options, name)) is not None:
            priors[name] = parse_prior(name, given) if isinstance(given, str) else given
    counts = {argument: getattr(options, name) for argument, name in OPTIONS.items()}
    return InfiniteHMM(**priors, **counts, moves=options.moves)


def parse_prior(name: str, text: str) -> float | Gamma:
    """A number, or a prior written as Gamma(shape, rate)."""
    try:
        match = _GAMMA.fullmatch(text.strip())
        return Gamma(*map(float, match.groups())) if match else float(text)
    except ValueError:
        raise OptionError(
            name,
            f'is {text!r}. Give a number such as 0.5, or a prior such as "Gamma(1, 0.1)" '
            "whose shape and rate are above 0.",
        ) from None
