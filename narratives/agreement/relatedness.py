"""How closely two concepts are related, from 0 to 1."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.agreement.definitions import definition_vectors
from narratives.agreement.tables import read_definitions, read_pairs
from narratives.errors import InputError, InputWarning
from narratives.messages import some
from narratives.options import TokenOptions
from narratives.tables.opening import Source
from narratives.tokens.lexicons import load_lexicons
from narratives.tokens.matching import Index, build_index, find_matches
from narratives.tokens.morphemes import term_words
from narratives.topics.matrices import Array, Matrix


class Relatedness:
    """The cosine of two concepts' extended definitions, or the scores in a table of your own.

    A concept has 1 with itself and its synonyms. One that is not known has 0 with all others.

    Args:
        lexicon: As for `Tokenizer`. It gives the synonyms and, unless there is a table, the names,
            definitions, parents and children that are compared. Use `()` for a table of words.
        table: A file or DataFrame with the columns `first`, `second` and `relatedness`. Each pair
            holds in both orders, and one that is not listed has 0.
        definitions: A file or DataFrame with the columns `concept` and `definition`, whose words
            are added to the lexicon's.
        semantic_types: As for `Tokenizer`.

    Examples:
        >>> Relatedness().matrix("BCC", "basal cell carcinoma").round(2).iloc[0].tolist()
        [1.0]
    """

    def __init__(
        self,
        lexicon: str | PathLike[str] | Sequence[str | PathLike[str]] = ("dermatology",),
        *,
        table: Source | None = None,
        definitions: Source | None = None,
        semantic_types: Sequence[str] = (),
    ) -> None:
        if table is not None and definitions is not None:
            raise InputError("A table of relatedness leaves no use for definitions. Give only one.")
        sources = [lexicon] if isinstance(lexicon, str | PathLike) else list(lexicon)
        needed = sources or table is None
        self._entries = load_lexicons(sources, semantic_types) if needed else []
        self._names = {entry.concept.casefold(): entry.concept for entry in self._entries}
        self._scores: Matrix = None
        if table is None:
            self._rows = {key: row for row, key in enumerate(self._names)}
            self._vectors = definition_vectors(self._entries, self._definitions(definitions))
        else:
            pairs = read_pairs(table, self._key)
            self._rows = {key: row for row, key in enumerate(dict.fromkeys(a for a, _ in pairs))}
            ends = np.array([[self._rows[key] for key in pair] for pair in pairs]).T
            self._scores = sparse.csr_array((list(pairs.values()), tuple(ends)))

    def name(self, wording: str) -> str:
        """The lexicon's name for a wording, or the wording itself if it is not one whole term."""
        tidy = " ".join(wording.split())
        if tidy.casefold() in self._names:
            return self._names[tidy.casefold()]
        words = term_words(tidy)
        matches = find_matches(words, self._index) if words else []
        whole = len(matches) == 1 and (matches[0].start, matches[0].stop) == (0, len(words))
        return matches[0].entry.concept if whole else tidy

    def knows(self, wording: str) -> bool:
        """Whether the table lists a concept or, without a table, the lexicon has it."""
        return self._key(wording) in self._rows

    def matrix(self, rows: Iterable[str], columns: Iterable[str] | None = None) -> pd.DataFrame:
        """The relatedness of each of `rows` to each of `columns`, by default the same concepts."""
        rows = _listed(rows)
        columns = rows if columns is None else _listed(columns)
        return pd.DataFrame(self.sparse_matrix(rows, columns).toarray(), rows, columns)

    def sparse_matrix(self, rows: Iterable[str], columns: Iterable[str]) -> sparse.csr_array:
        """The values of `matrix` without its zeros, as `KnowledgeGuidedNMF` takes them."""
        first, second = ([self._key(name) for name in _listed(names)] for names in (rows, columns))
        left, right = _selector(first, self._rows), _selector(second, self._rows)
        if self._scores is None:
            scores = (left @ self._vectors) @ (right @ self._vectors).T
        else:
            scores = left @ self._scores @ right.T
        every = {key: place for place, key in enumerate(dict.fromkeys(first))}
        scores = sparse.csr_array(
            scores.maximum(_selector(first, every) @ _selector(second, every).T)
        )
        scores.data = scores.data.clip(max=1)
        return scores

    @cached_property
    def _index(self) -> Index:
        return build_index(self._entries)

    def _key(self, wording: str) -> str:
        return self.name(wording).casefold()

    def _definitions(self, source: Source | None) -> dict[str, str]:
        given = {} if source is None else read_definitions(source)
        if unknown := [wording for wording in given if not self.knows(wording)]:
            warnings.warn(
                f"Definitions of concepts that the lexicon lacks ({len(unknown):,} of "
                f"{len(given):,}) are not used: {some(unknown)}.",
                InputWarning,
                stacklevel=3,
            )
        joined: dict[str, str] = {}
        for wording, text in given.items():
            name = self.name(wording)
            joined[name] = f"{joined.get(name, '')} {text}"
        return joined


def relatedness_for(
    tokenizing: TokenOptions, table: Source | None = None, definitions: Source | None = None
) -> Relatedness:
    """By the lexicon among a command's options. A table of words is taken as it is spelt."""
    as_spelt = tokenizing.tokens == "words" and table is not None
    return Relatedness(
        () if as_spelt else tokenizing.lexicon,
        table=table,
        definitions=definitions,
        semantic_types=tokenizing.semantic_type,
    )


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _selector(keys: list[str], places: dict[str, int]) -> Matrix:
    """One row a key, with a 1 at its place; all zeros for a key that has none."""
    found: Array = np.array([places.get(key, -1) for key in keys], dtype=int)
    rows = np.flatnonzero(found >= 0)
    return sparse.csr_array(
        (np.ones(len(rows)), (rows, found[rows])), shape=(len(keys), len(places))
    )
