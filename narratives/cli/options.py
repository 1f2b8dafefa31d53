"""The options that several commands share."""

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter

from narratives.options import CodeOptions, FitOptions, GazeOptions, TokenOptions
from narratives.readers import ReadOptions

if TYPE_CHECKING:
    _Reading = ReadOptions
    _Gazing = GazeOptions
else:

    @dataclass(frozen=True, kw_only=True)
    class _Reading(ReadOptions):
        __doc__ = ReadOptions.__doc__
        # A list such as -98,-99 would otherwise be taken for a flag.
        missing: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None

    @dataclass(frozen=True, kw_only=True)
    class _Gazing(GazeOptions):
        __doc__ = GazeOptions.__doc__
        image_at: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
        missing: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None


Codes = Annotated[CodeOptions, Parameter(name="*", group=Group("Your own codes", sort_key=0))]
Tokens = Annotated[TokenOptions | None, Parameter(name="*", group=Group("Tokens", sort_key=1))]
Fitting = Annotated[FitOptions | None, Parameter(name="*", group=Group("Fitting", sort_key=2))]
Reading = Annotated[_Reading | None, Parameter(name="*", group=Group("Reading", sort_key=3))]
Gazing = Annotated[_Gazing | None, Parameter(name="*", group=Group("Reading gaze", sort_key=4))]
# A default must be of the very class that is declared: cyclopts checks it if pydantic is imported.
USUAL_READING, USUAL_GAZING = _Reading(), _Gazing()
Format = Literal["pdf", "svg", "png"] | None
_OTHER_NAMES = {"cases": "case", "semantic_types": "semantic_type"}


def as_flag(name: str, value: object) -> str:
    """An option as it is typed in a terminal, for the messages of every layer."""
    flag = "--" + _OTHER_NAMES.get(name, name).rstrip("_").replace("_", "-")
    return flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}"
