"""Numbers in place of the names of narratives, speakers and cases."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from narratives.data.corpus import Corpus

_SHORTEST, _SHORTEST_PART = 3, 4  # characters; a shorter name, like "A", is in any text
_HIDDEN = "[name]"


def numbered(values: Iterable[str], noun: str) -> dict[str, str]:
    """Such as "speaker 1" for each value, in order of appearance. "" stays as it is."""
    distinct = (value for value in dict.fromkeys(values) if value != "")
    return {"": ""} | {value: f"{noun} {k}".strip() for k, value in enumerate(distinct, 1)}


class Aliases:
    """The new names of a corpus's `ids`, `speakers` and `cases`, by the old."""

    def __init__(self, corpus: Corpus) -> None:
        self._narratives = narratives = corpus.narratives
        voices = [*narratives["speaker"].unique(), *corpus.segments["speaker"].unique()]
        self.ids = numbered(narratives.index, "")
        self.speakers = numbered(voices, "speaker")
        self.cases = numbered(narratives["case"], "case")
        # A surname alone gives a speaker away, but not the "Doctor" that all their names have.
        parts = Counter(w for name in self.speakers for w in re.findall(r"[^\W\d_]+", name.lower()))
        own = [part for part, n in parts.items() if n == 1 and len(part) >= _SHORTEST_PART]
        names = {name.lower() for name in (*self.ids, *self.speakers, *own)}
        self._names = [name for name in names if len(name) >= _SHORTEST and not name.isdigit()]

    def scrubbed(self, text: str) -> str:
        """The text without any id or speaker's name that stands in it as whole words."""
        lower = text.lower()
        found = sorted((name for name in self._names if name in lower), key=len, reverse=True)
        either = "|".join(map(re.escape, found))
        return re.sub(rf"(?i)(?<![^\W_])(?:{either})(?![^\W_])", _HIDDEN, text) if found else text

    def of_label(self, values: pd.Series) -> dict[str, str]:
        """What stands for each value of a label of text: itself, unless the values are names."""
        if values.name in ("speaker", "case"):
            return self.speakers if values.name == "speaker" else self.cases
        distinct = values.unique().tolist()
        named = any(self.scrubbed(value) != value or value in self.cases for value in distinct)
        for role in ("speaker", "case"):  # One value for each is another name for it.
            owners = self._narratives.loc[values.index, role]
            pairs = set(zip(owners, values, strict=True))
            named |= (owners != "").all() and 1 < len(pairs) == owners.nunique() == len(distinct)
        return numbered(distinct, "value") if named else dict(zip(distinct, distinct, strict=True))
