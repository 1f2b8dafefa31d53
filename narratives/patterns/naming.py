"""The tokens that tell a pattern from the others, and a name made of them."""

from typing import TYPE_CHECKING

import numpy as np

from narratives.patterns.assignment import Assignment
from narratives.patterns.typical import shared_phrases
from narratives.tokens.utterances.bags import OPENING

if TYPE_CHECKING:
    from narratives.patterns.results import Results

_UNIT_SHARE = 0.5  # A unit names a pattern when it holds this share of the pattern's tokens.


def telling_tokens(assignment: Assignment, n: int) -> list[list[str]]:
    """For each pattern, the `n` tokens that add most to its divergence from the whole corpus.

    That favours tokens which are both frequent in the pattern and rare outside it.
    """
    within, words = assignment.emissions, assignment.vocabulary
    overall = assignment.shares @ within / assignment.shares.sum()
    scores = within * np.log(within / overall) if len(within) > 1 else within
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, : 2 * n]
    telling = [[words[w] for w in row if scores[k, w] > 0] for k, row in enumerate(ranked)]
    # A word that opens an utterance is a term of its own, but is listed once.
    return [list(dict.fromkeys(w.removesuffix(OPENING) for w in row))[:n] for row in telling]


def automatic_names(results: "Results") -> list[str]:
    """Such as "PRI: papule, plaque, macule", or for utterances "looks like, this is"."""
    tokens, names = results.tokens, []
    if results.tokenizer.kind.quotable:
        shared = shared_phrases(tokens, results.origins["case"], len(results.assignment.shares))
    else:
        shared = telling_tokens(results.assignment, 3)
    for pattern, words in enumerate(shared):
        shares = tokens.loc[tokens["pattern"] == pattern, "unit"].value_counts(normalize=True)
        leading = [unit for unit, share in shares.items() if unit and share >= _UNIT_SHARE]
        names.append(": ".join([*leading[:1], ", ".join(words) or f"pattern {pattern}"]))
    return names
