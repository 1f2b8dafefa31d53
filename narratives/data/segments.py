"""Build the frames of a corpus from what a reader found."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus


class Speech(NamedTuple):
    """A stretch of speech in a file that holds one narrative. See `Corpus.segments`."""

    text: str
    speaker: str = ""
    unit: str = ""
    start: float = np.nan
    end: float = np.nan
    ends_sentence: bool = True


_DEFAULTS = {
    "id": "",
    "text": "",
    "speaker": "",
    "unit": "",
    "concept": "",
    "negated": False,
    "start": np.nan,
    "end": np.nan,
    "ends_sentence": True,
}
COLUMNS = tuple(_DEFAULTS)
# A further column, for our own tables of concepts: "yes" where a lexicon filled in the row, so
# that its unit is an annotation only if it has been changed.
PREFILLED = "prefilled"
# Another: whether the row's finding is hypothetical, past or a relative's.
CONTEXT, CONTEXTS = "context", ("hypothetical", "past", "relative")


def segment_frame(length: int, **columns: Any) -> pd.DataFrame:
    """Segments with every documented column; those not given take their defaults."""
    index = pd.RangeIndex(length)
    return pd.DataFrame(
        {
            name: pd.Series(columns.get(name, default), index=index, dtype=type(default))
            for name, default in _DEFAULTS.items()
        }
    )


def one_narrative(name: str, speech: Iterable[Speech]) -> Corpus:
    """The corpus of a file that holds a single narrative."""
    said = [part._replace(text=part.text.strip()) for part in speech]
    said = [part for part in said if part.text or part.unit]
    columns = {field: [getattr(part, field) for part in said] for field in Speech._fields}
    speakers = {part.speaker for part in said} - {""}
    speaker = speakers.pop() if len(speakers) == 1 else ""
    narratives = pd.DataFrame({"case": "", "speaker": speaker}, pd.Index([name], name="id"))
    return Corpus(narratives, segment_frame(len(said), id=name, **columns))


def are_tokens(texts: Sequence[str] | np.ndarray) -> bool:
    """Whether these are single words, as an aligner writes them, rather than utterances."""
    words = [" " not in text for text in texts if text]
    return len(words) > 1 and sum(words) >= 0.8 * len(words)
