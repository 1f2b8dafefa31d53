"""Long silences, which no term runs across."""

import numpy as np
import pandas as pd

from narratives.tokens.speech import CLAUSE, HESITATION, Word

# In seconds. A speaker may search longer for the word after "there is no" than inside a term.
ENDS_TERM, ENDS_DENIAL = 2.0, 5.0
# What an aligner or a transcriber writes where nothing is said.
_NOTHING = r"(?i)\W*(?:sil|sp|silence|pause|eps|p)?\W*"


def silences_before(segments: pd.DataFrame) -> dict[int, float]:
    """The long silences, in seconds, by the row of the segment that follows each."""
    if segments["end"].isna().all():
        return {}
    texts = segments["text"]
    distinct = pd.Series(texts.unique())
    spoken = ~texts.isin(distinct[distinct.str.fullmatch(_NOTHING)]).to_numpy()
    rows = np.flatnonzero(spoken)
    starts, ends = (segments[name].to_numpy(dtype=float)[rows] for name in ("start", "end"))
    lengths = starts[1:] - ends[:-1]
    is_long = lengths >= ENDS_TERM
    return dict(zip(rows[1:][is_long].tolist(), lengths[is_long].tolist(), strict=True))


def mark_silences(words: list[Word], silences: dict[int, float]) -> set[int]:
    """Widen, in place, the gap before each word that follows a silence, and give those places."""
    places = set()
    for place in range(1, len(words) if silences else 0):
        word, earlier = words[place], words[place - 1].segment
        if word.segment == earlier:
            continue
        # Fillers may lie between the two words.
        longest = max(silences.get(row, 0.0) for row in range(earlier + 1, word.segment + 1))
        if longest:
            places.add(place)
            gap = CLAUSE if longest >= ENDS_DENIAL else HESITATION
            words[place] = word._replace(gap=max(word.gap, gap))
    return places
