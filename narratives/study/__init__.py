"""One function for each command, and the fitted study."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from narratives.study.demonstration import demo as demo
    from narratives.study.extraction import concepts as concepts
    from narratives.study.fitted import Study as Study
    from narratives.study.fitting import fit as fit

# Each is imported when it is first used, so that a command waits only for what it needs.
_HOMES = {
    "Study": "fitted",
    "concepts": "extraction",
    "demo": "demonstration",
    "fit": "fitting",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
