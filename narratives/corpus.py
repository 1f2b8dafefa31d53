"""Narratives with their times and labels."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Corpus:
    """The narratives of one study.

    Attributes:
        narratives: One row a narrative, empty ones too, indexed by `id` (text) in reading order.
            `case` and `speaker` are text, "" where unknown. Every other column is a label.
        segments: One row a stretch of speech (a whole narrative, an utterance or a timed token),
            grouped by narrative and in spoken order. `id`, `text`, `speaker`, `unit` (an annotated
            thought unit) and `concept` (one that is already extracted) are text, "" where there
            is none; `negated` is a bool that goes with `concept`; `start` and `end` are seconds,
            NaN where unknown; `ends_sentence` is False where the sentence may run on into the
            next segment, as it does between timed tokens.
    """

    narratives: pd.DataFrame
    segments: pd.DataFrame
