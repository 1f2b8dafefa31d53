"""One function for each command, and the fitted study."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from narratives.study.agreement_scores import Agreement as Agreement
    from narratives.study.agreement_scores import agreement as agreement
    from narratives.study.classification import classify as classify
    from narratives.study.classified import Classification as Classification
    from narratives.study.comparing import compare as compare
    from narratives.study.comparing import match as match
    from narratives.study.demonstration import demo as demo
    from narratives.study.extraction import concepts as concepts
    from narratives.study.fitted import Study as Study
    from narratives.study.fitting import fit as fit
    from narratives.study.prediction import predict as predict
    from narratives.study.topic_finding import topics as topics
    from narratives.study.topic_results import Topics as Topics

# Each is imported when it is first used, so that a command waits only for what it needs.
_HOMES = {
    "Agreement": "agreement_scores",
    "Classification": "classified",
    "Study": "fitted",
    "Topics": "topic_results",
    "agreement": "agreement_scores",
    "classify": "classification",
    "compare": "comparing",
    "concepts": "extraction",
    "demo": "demonstration",
    "fit": "fitting",
    "match": "comparing",
    "predict": "prediction",
    "topics": "topic_finding",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
