"""The concepts by which a query is widened."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from narratives.agreement.definitions import definition_vectors
from narratives.tokens.entries import Entry

RELATED = 0.85  # the published threshold
# A parent that is this close is the same thing said less exactly, as psoriasis for plaque
# psoriasis. Others this close may be opposites, as the upper and the lower lip.
CLOSE_PARENT = 0.7


class RelatedConcepts:
    """Which of the `known` concepts, those of an index, a search for another should find."""

    def __init__(self, entries: Sequence[Entry], known: Iterable[str]) -> None:
        self._rows = {entry.concept: row for row, entry in enumerate(entries)}
        names = {concept.casefold(): concept for concept in self._rows}
        self._parents = {entry.concept: names.get(entry.parent.casefold()) for entry in entries}
        self._known = [concept for concept in known if concept in self._rows]
        self._vectors = definition_vectors(entries, {})
        self._known_vectors = self._vectors[[self._rows[concept] for concept in self._known]]
        self._kinds: dict[str, set[str]] = defaultdict(set)
        for concept in self._known:
            above = self._parents[concept]
            while above and concept not in self._kinds[above]:  # A lexicon may have a loop.
                self._kinds[above].add(concept)
                above = self._parents[above]

    def of(self, concept: str) -> list[str]:
        """Its kinds, its parent if that is close, and all that are very close."""
        if concept not in self._rows:
            return []
        cosines = self._known_vectors @ self._vectors[[self._rows[concept]]].toarray()[0]
        close = {
            other
            for other, cosine in zip(self._known, cosines, strict=True)
            if cosine > (CLOSE_PARENT if other == self._parents[concept] else RELATED)
        }
        return sorted((close | self._kinds[concept]) - {concept})
