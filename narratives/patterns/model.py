"""From a table of tokens and the user's options to an infinite HMM."""

import re
from contextlib import suppress
from typing import Any

from ihmm import Gamma, InfiniteHMM
from ihmm.priors import Priors, check_prior
from narratives.errors import InputError, OptionError
from narratives.options import FitOptions
from narratives.patterns.refusals import OPTIONS, refusals_as_input_errors
from narratives.tokens.kind import ModelInput
from narratives.tokens.kinds import kind_named

_GAMMA = re.compile(r"gamma\s*[(:]\s*(?:shape=)?([^,\s]+)\s*,\s*(?:rate=)?([^,\s)]+)\s*\)?", re.I)


def design_of(sequences: list[list[Any]], tokens: str, detail: str) -> ModelInput:
    """The steps and priors for the `sequences` of the kind of token that is called `tokens`."""
    kind = kind_named(tokens)
    if not any(sequences):
        problem = f"The narratives hold no {tokens}, so there is nothing to fit. {kind.if_none()}"
        raise InputError(problem.strip())
    with refusals_as_input_errors():
        return kind.design(sequences, detail)


def make_model(design: ModelInput, options: FitOptions) -> InfiniteHMM:
    """An unfitted model with the design's priors, or those that the user gave."""
    arguments = {argument: getattr(options, name) for argument, name in OPTIONS.items()}
    for name in Priors._fields:
        if (given := getattr(options, name)) is not None:
            arguments[name] = parse_prior(name, given) if isinstance(given, str) else given
    return InfiniteHMM(**design.arguments | arguments, moves=options.moves)


def parse_prior(name: str, text: str) -> float | Gamma:
    """A number, or a prior written as Gamma(shape, rate)."""
    with suppress(ValueError):
        match = _GAMMA.fullmatch(text.strip())
        prior = Gamma(*map(float, match.groups())) if match else float(text)
        return check_prior(name, prior)
    raise OptionError(
        name,
        f'must be a number such as 0.5, or a prior "Gamma(shape, rate)" such as "Gamma(1, 0.1)". '
        f"{text!r} is neither, or is out of range.",
    )
