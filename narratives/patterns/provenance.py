"""How the demo's data says that it is simulated, wherever it is taken."""

from narratives.corpus import Corpus

SOURCE, SIMULATED = "source", "simulated by narratives demo"


def is_simulated(corpus: Corpus) -> bool:
    """Whether any of the narratives came from the demo."""
    return SOURCE in corpus.narratives and SIMULATED in set(corpus.narratives[SOURCE])
