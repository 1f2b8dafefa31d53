"""The options that several commands share."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from narratives.options import FitOptions, TokenOptions
from narratives.readers import ReadOptions

Tokens = Annotated[TokenOptions | None, Parameter(name="*", group=Group("Tokens", sort_key=1))]
Fitting = Annotated[FitOptions | None, Parameter(name="*", group=Group("Fitting", sort_key=2))]
Reading = Annotated[ReadOptions | None, Parameter(name="*", group=Group("Reading", sort_key=3))]
Format = Literal["pdf", "svg", "png"] | None


def keywords(*groups: Any) -> dict[str, Any]:
    """The groups' options as keywords for a function of `narratives.study`."""
    return {name: value for group in groups if group for name, value in asdict(group).items()}
