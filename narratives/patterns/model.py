"""From a table of tokens and the user's options to an infinite HMM."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ihmm import Gamma, InfiniteHMM
from narratives.errors import InputError
from narratives.options import FitOptions
from narratives.patterns.detail import preset

_GAMMA = re.compile(r"gamma\s*[(:]\s*(?:shape=)?([^,\s]+)\s*,\s*(?:rate=)?([^,\s)]+)\s*\)?", re.I)
_FLAGS = {
    "n_chains": "chains",
    "n_warmup": "warmup",
    "n_draws": "draws",
    "n_init_states": "init_states",
    "n_jobs": "jobs",
    "random_state": "seed",
}


def sequences_of(tokens: pd.DataFrame, ids: Iterable[str]) -> list[list[str]]:
    """One list of tokens for each of `ids`, empty for a narrative that has none."""
    found: dict[str, list[str]] = {}
    for narrative, token in zip(tokens["id"].tolist(), tokens["token"].tolist(), strict=True):
        found.setdefault(narrative, []).append(token)
    return [found.get(narrative, []) for narrative in ids]


def make_model(sequences: list[list[str]], tokens: str, options: FitOptions) -> InfiniteHMM:
    """An unfitted model for sequences of `tokens`, "concepts" or "words"."""
    if not any(sequences):
        hint = " Try --tokens words, or another --lexicon." * (tokens == "concepts")
        raise InputError(f"The narratives hold no {tokens}, so there is nothing to fit.{hint}")
    priors: dict[str, Any] = preset(options.detail, sequences, tokens)
    for name in priors:
        if (given := getattr(options, name)) is not None:
            priors[name] = parse_prior(name, given) if isinstance(given, str) else given
    counts = {argument: getattr(options, option) for argument, option in _FLAGS.items()}
    return InfiniteHMM(**priors, **counts, moves=options.moves)


def parse_prior(name: str, text: str) -> float | Gamma:
    """A number, or a prior written as Gamma(shape, rate)."""
    try:
        match = _GAMMA.fullmatch(text.strip())
        return Gamma(*map(float, match.groups())) if match else float(text)
    except ValueError:
        raise InputError(
            f'--{name} is {text!r}. Give a number such as 0.5, or a prior such as "Gamma(1, 0.1)" '
            "whose shape and rate are above 0."
        ) from None


def in_our_terms(message: str) -> str:
    """A message of ihmm's, with the command's options for the estimator's arguments."""
    message = re.sub(r"InfiniteHMM\((eta=[^)]*)\)", lambda m: m[1].replace(",", ""), message)
    message = re.sub(r'\b(alpha|kappa|eta|moves)="?([\w.]*\w)"?', r"--\1 \2", message)
    message = re.sub(r"^(alpha|gamma|kappa|eta) ", r"--\1 ", message)
    message = message.replace("an ihmm.Gamma(shape, rate)", 'a prior "Gamma(shape, rate)"')
    for argument, option in _FLAGS.items():
        flag = f"--{option.replace('_', '-')}"
        message = message.replace(f"{argument}=", f"{flag} ").replace(argument, flag)
    return message.replace("sequences holds", "The input holds")


@contextmanager
def refusals_as_input_errors() -> Iterator[None]:
    """ihmm refuses settings, sizes and files with a ValueError or an OSError."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(in_our_terms(str(error))) from error
