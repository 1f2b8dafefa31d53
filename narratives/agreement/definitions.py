"""Extended definitions: what is written about a concept, its parent and its children."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from narratives.tokens.english import FUNCTION_WORDS
from narratives.tokens.entries import Entry
from narratives.tokens.inflection import uninflect
from narratives.tokens.morphemes import term_words
from narratives.topics.matrices import Matrix

# With equal weights, a concept and its only child could not be told from synonyms.
OWN_WEIGHT = 2.0


def definition_vectors(entries: Sequence[Entry], definitions: Mapping[str, str]) -> Matrix:
    """One sparse row of length 1 an entry, over the words of the whole lexicon.

    A word is weighted by its rarity among the concepts. The concept, its parent and its children
    are each scaled to length 1 before they are added, or a parent with many synonyms would make
    all its children look the same.
    """
    wordings = [
        [e.concept, *e.terms, *e.cased_terms, e.definition, definitions.get(e.concept, "")]
        for e in entries
    ]
    # A parent that has no entry of its own is known by its name alone.
    rows = {entry.concept.casefold(): row for row, entry in enumerate(entries)}
    for entry in entries:
        if entry.parent and entry.parent.casefold() not in rows:
            rows[entry.parent.casefold()] = len(wordings)
            wordings.append([entry.parent])
    own = sparse.csr_array(TfidfVectorizer(analyzer=_words, binary=True).fit_transform(wordings))

    children = [row for row, entry in enumerate(entries) if entry.parent]
    parents = [rows[entries[row].parent.casefold()] for row in children]
    links = sparse.csr_array(
        (np.ones(len(children)), (np.array(children, np.int32), np.array(parents, np.int32))),
        shape=(len(wordings), len(wordings)),
    )
    extended = OWN_WEIGHT * own + links @ own + normalize(links.T @ own)
    return sparse.csr_array(normalize(extended))[: len(entries)]


def _words(texts: list[str]) -> list[str]:
    forms = [word.form for text in texts for word in term_words(text)]
    # A name such as "maybe" is all function words, and must still be like itself.
    return [uninflect(form)[0] for form in forms if form not in FUNCTION_WORDS] or [texts[0]]
