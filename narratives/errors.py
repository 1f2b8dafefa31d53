"""How the package tells a user that something is wrong. Callers go by type, never by wording."""

from os import PathLike
from pathlib import Path
from typing import Any

from narratives.messages import option

__all__ = [
    "DamagedFileError",
    "InputError",
    "InputWarning",
    "NewerFormatError",
    "Notice",
    "OptionError",
    "StorageError",
]


class InputError(ValueError):
    """A mistake in a user's file or options. The message names the place and what to do next.

    Attributes:
        parameter: The Python name of the option that is at fault or would mend it, if there is one.
    """

    def __init__(self, *message: Any, parameter: str | None = None) -> None:
        super().__init__(*message)
        self.parameter = parameter


class OptionError(InputError):
    """An option cannot be used as it was given.

    Examples:
        >>> error = OptionError("chains", "must be 1 or more.")
        >>> error.parameter, str(error)
        ('chains', '`chains` must be 1 or more.')
    """

    def __init__(self, parameter: str, problem: str) -> None:
        super().__init__(f"{option(parameter)} {problem}", parameter=parameter)
        self.problem = problem

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parameter, self.problem)


class StorageError(InputError):
    """Saved results at `path` cannot be read or written."""

    def __init__(self, path: str | PathLike[str], problem: str) -> None:
        super().__init__(f"{path} {problem}")
        self.path, self.problem = Path(path), problem

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.problem)


class DamagedFileError(StorageError):
    """A saved file is missing, cut short, or does not belong with the others."""


class NewerFormatError(StorageError):
    """A newer release saved the file."""


class InputWarning(UserWarning):
    """Something about the input that changes what the results mean, but does not stop the work."""


class Notice(InputWarning):
    """Something that was done for the user, who should know of it and need do nothing."""
