"""Where results come from: the software, and whether the data is the demo's."""

import platform
from importlib.metadata import version

from narratives.data.corpus import Corpus

SOURCE, SIMULATED = "source", "simulated by narratives demo"


def is_simulated(corpus: Corpus) -> bool:
    """Whether any of the narratives came from the demo."""
    return SOURCE in corpus.narratives and SIMULATED in set(corpus.narratives[SOURCE])


def versions(*packages: str) -> str:
    """This release, Python, and the named distributions, for a methods paragraph."""
    ours, *others = (f"{name} {version(name)}" for name in ("ihmm-narratives", *packages))
    return ", ".join([ours, f"Python {platform.python_version()}", *others])
