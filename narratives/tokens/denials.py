"""The whole phrase of each negated concept, such as "no sign of scale", to show it in its text.

It is found from the table of tokens and needs no lexicon, so a stored fit has it too.
"""

from bisect import bisect_left, bisect_right
from typing import Any

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.tokens.entries import Entry
from narratives.tokens.languages import Language, find_language
from narratives.tokens.matching import Match
from narratives.tokens.morphemes import split_words, wording
from narratives.tokens.negation import assertions
from narratives.tokens.offsets import OFFSETS, segment_offsets
from narratives.tokens.speech import GLUED, SPACE, Word
from narratives.tokens.table import narrative_words

_LONGEST_CUE = 4  # words, of one that follows its concept: "has been ruled out"
_CLOSING = ("not", "out", "no")  # function words that such a cue can end in


def denied_phrases(tokens: pd.DataFrame, corpus: Corpus, code: str | None) -> pd.DataFrame:
    """`OFFSETS` for the negated concepts whose cue is found, under the index of `tokens`.

    The phrases of a list overlap: in "no scale or crust", that of crust is all four words.
    """
    ids, language = tokens.loc[tokens["negated"], "id"].unique(), find_language(code)
    segments = corpus.segments[corpus.segments["id"].isin(ids)].reset_index(drop=True)
    offsets, owners = segment_offsets(segments).tolist(), segments["id"].tolist()
    concepts: dict[str, list[Any]] = {}
    columns = ["id", *OFFSETS, "text", "concept", "unit", "negated"]
    for row in tokens.loc[tokens["id"].isin(ids), columns].itertuples():
        concepts.setdefault(row.id, []).append(row)
    found = {}
    for spoken in filter(None, narrative_words(Corpus(corpus.narratives, segments), language)):
        words = split_words(spoken, language)
        begins = [offsets[word.segment] + word.begin for word in words]
        stops = [offsets[word.segment] + word.stop for word in words]
        matches = {}
        for row in concepts[owners[words[0].segment]]:
            start, stop = bisect_left(begins, row.char_start), bisect_right(stops, row.char_end)
            # The offsets may take in a cue that comes just before.
            start += row.negated and stop - start > 1 and _opens(words[start + 1 : stop], row.text)
            if start < stop:
                matches[Match(start, stop, Entry(row.concept, row.unit, "", (), ()))] = row
        cues = assertions(words, list(matches), language).negated
        starts = {match.start for match in matches}
        for match, row in matches.items():
            if row.negated and (cue := cues.get(match.start)) is not None:
                last = _cue_end(words, cue, starts, language) if cue >= match.stop else cue
                first = cue - (words[cue].gap == GLUED)  # all of "doesn't"
                found[row.Index] = (
                    min(begins[first], row.char_start),
                    max(stops[last], row.char_end),
                )
    return pd.DataFrame.from_dict(found, orient="index", columns=OFFSETS, dtype="int64")


def _opens(words: list[Word], text: str) -> bool:
    return wording(words).startswith(text)


def _cue_end(words: list[Word], cue: int, concepts: set[int], language: Language) -> int:
    """The last word of a cue that begins at `cue`."""
    last = cue
    for place in range(cue + 1, min(cue + _LONGEST_CUE, len(words))):
        if words[place].gap > SPACE or place in concepts:
            break
        form = words[place].form
        if form in _CLOSING or form not in language.function_words:
            last = place
        elif last > cue:
            break
    return last
