"""Let a function that takes records of options be called with their fields as keywords."""

import inspect
import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import wraps
from typing import Any, TypeVar, get_args

Result = TypeVar("Result")


def with_keywords(function: Callable[..., Result]) -> Callable[..., Result]:
    """Show each keyword-only record of options, in signature and docstring, as its fields.

    The function still gets whole records, made once. A record whose default is None stays None
    unless one of its fields is given. Callers that hold a record pass it under its own name.
    """
    signature = inspect.signature(function)
    kinds = {p.name: kind for p in signature.parameters.values() if (kind := _record_kind(p))}
    own = [p for p in signature.parameters.values() if p.name not in kinds]
    homes = {field.name: name for name, kind in kinds.items() for field in fields(kind)}
    spread = [p for kind in kinds.values() for p in inspect.signature(kind).parameters.values()]

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        for name, kind in kinds.items():
            if given := {k: keywords.pop(k) for k in list(keywords) if homes.get(k) == name}:
                keywords[name] = replace(keywords.get(name) or kind(), **given)
        return function(*arguments, **keywords)

    call.__signature__ = signature.replace(parameters=[*own, *spread])  # type: ignore[attr-defined]
    call.__doc__ = _with_arguments(inspect.getdoc(function) or "", list(kinds.values()))
    return call


def _record_kind(parameter: inspect.Parameter) -> Any:
    if parameter.kind is not parameter.KEYWORD_ONLY:
        return None
    kinds = (parameter.annotation, *get_args(parameter.annotation))
    return next(
        (k for k in kinds if is_dataclass(k) and k.__module__.startswith(__package__)), None
    )


def _with_arguments(docstring: str, kinds: list[Any]) -> str:
    """The docstring, with the records' attributes at the end of its arguments."""
    entries: dict[str, str] = {}
    for base in (base for kind in kinds for base in kind.__mro__[-2::-1]):
        listed = (inspect.getdoc(base) or "").partition("Attributes:\n")[2]
        found = re.finditer(r"^ {4}(\w+):.*(?:\n {8}.*)*", listed, re.MULTILINE)
        entries |= {entry[1]: f"\n{entry[0]}" for entry in found}
    added = "".join(entries.values())
    return re.sub(r"Args:(?:\n {4}.*)+", lambda match: match[0] + added, docstring, count=1)
