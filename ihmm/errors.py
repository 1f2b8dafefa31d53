"""What `ihmm` raises and warns of. Each carries its facts, so that none is known by its wording."""

from pathlib import Path
from typing import Any

__all__ = [
    "ConvergenceWarning",
    "DamagedModelError",
    "DisagreementWarning",
    "GrowingStatesWarning",
    "ModelFileError",
    "NewerModelError",
    "NotFittedError",
    "ParameterError",
    "TooManyStatesError",
    "UnseenTokenWarning",
]


class ParameterError(ValueError):
    """An argument cannot be used. `parameter` is its name, and `problem` is the rest of the text.

    A fault at one place in the data is named with that place, as in `sequences[3][0]`.

    >>> error = ParameterError("n_chains", "must be 1 or more.")
    >>> error.parameter, str(error)
    ('n_chains', 'n_chains must be 1 or more.')
    """

    def __init__(self, parameter: str, problem: str) -> None:
        super().__init__(parameter, problem)
        self.parameter, self.problem = parameter, problem

    def __str__(self) -> str:
        return f"{self.parameter} {self.problem}"


class NotFittedError(ValueError, AttributeError):
    """The model has no finished fit. It is both, like scikit-learn's, so that `hasattr` works."""


class ModelFileError(ValueError):
    """The file at `path` cannot be read as a model; `problem` says why."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(path, problem)
        self.path, self.problem = path, problem

    def __str__(self) -> str:
        return f"{self.path} {self.problem}"


class DamagedModelError(ModelFileError):
    """The file is cut short or damaged, or is no netCDF file at all."""


class NewerModelError(ModelFileError):
    """A newer release saved the file."""


class _Advised(Exception):
    def __init__(
        self, problem: str = "", remedy: str = "", advice: dict[str, Any] | None = None
    ) -> None:
        super().__init__(problem, remedy, advice)
        self.problem, self.remedy, self.advice = problem, remedy, dict(advice or {})

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}".rstrip()


class TooManyStatesError(_Advised, ValueError):
    """The priors let the states grow past what fits in memory.

    `problem`, `remedy` and `advice` are as in `ConvergenceWarning`.
    """


class ConvergenceWarning(_Advised, UserWarning):
    """The chains disagree, or their states keep growing in number.

    The text is `problem`, which names no argument, and then `remedy`. `advice` holds the values
    that the remedy suggests, by argument, such as `{"n_warmup": 4000}`.

    >>> import warnings, ihmm
    >>> with warnings.catch_warnings(action="ignore", category=ihmm.ConvergenceWarning):
    ...     rough = ihmm.InfiniteHMM(n_warmup=5, n_draws=5).fit([list("abcab")])
    """


class DisagreementWarning(ConvergenceWarning):
    """The chains, or the halves of the one chain, would give different answers."""


class GrowingStatesWarning(ConvergenceWarning):
    """The states keep growing in number."""


class UnseenTokenWarning(UserWarning):
    """Some tokens were not in the training sequences, and count as missing."""
