"""The tokens that tell a pattern from the others, and a name made of them."""

from collections.abc import Set
from typing import TYPE_CHECKING

import numpy as np

from narratives.patterns.assignment import Assignment
from narratives.patterns.typical import have_any, shared_phrases
from narratives.tokens.languages import find_language
from narratives.tokens.utterances.bags import NUMBER, OPENING

if TYPE_CHECKING:
    from narratives.patterns.results import Results

_UNIT_SHARE = 0.6  # of a pattern's tokens; with a bare half, another unit may have as many
_WORDS, _CANDIDATES, _EXAMPLES = 3, 10, "e.g. "


def telling_tokens(
    assignment: Assignment, n: int, skipped: Set[str] = frozenset()
) -> list[list[str]]:
    """For each pattern, the `n` tokens that add most to its divergence from the whole corpus.

    That favours tokens which are both frequent in the pattern and rare outside it.
    """
    within, words = assignment.emissions, assignment.vocabulary
    overall = assignment.shares @ within / assignment.shares.sum()
    scores = within * np.log(within / overall) if len(within) > 1 else within
    if skipped:
        scores = np.where([w.removesuffix(OPENING) in skipped for w in words], 0, scores)
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, : 2 * n]
    telling = [[words[w] for w in row if scores[k, w] > 0] for k, row in enumerate(ranked)]
    # A word that opens an utterance is a term of its own, but is listed once.
    return [list(dict.fromkeys(w.removesuffix(OPENING) for w in row))[:n] for row in telling]


def grammar_words(results: "Results") -> frozenset[str]:
    """Words such as "the", which utterances' patterns count, but which tell a reader nothing."""
    kind = results.tokenizer.kind
    if not kind.quotable:
        return frozenset()
    language = find_language(getattr(kind, "language", None))
    return (language.stop_words or language.function_words) | {NUMBER}


def automatic_names(results: "Results") -> list[str]:
    """Such as "PRI: papule, plaque, macule", or for utterances "looks like, this is".

    A name claims only what most of the pattern shares. Its unit holds most of the tokens, and its
    words are marked as examples unless most of the utterances or narratives have one of them.
    """
    tokens, n, quotable = (
        results.tokens,
        len(results.assignment.shares),
        results.tokenizer.kind.quotable,
    )
    if quotable:
        candidates = shared_phrases(tokens, results.origins["case"], n, grammar_words(results))
    else:
        candidates = telling_tokens(results.assignment, _CANDIDATES)
    names, rows = [], tokens.groupby("pattern").indices
    for pattern, words in enumerate(candidates):
        own = tokens.iloc[rows.get(pattern, [])]
        units = own["unit"].value_counts(normalize=True)
        unit = next((unit for unit, share in units.items() if share >= _UNIT_SHARE), "")
        if quotable:
            held = have_any(own["token"], words)
        else:
            fitting = set(own.loc[own["unit"] == unit, "token"]) if unit else set(words)
            words = ([word for word in words if word in fitting] or words)[:_WORDS]
            held = own["token"].isin(words).groupby(own["id"]).any()
        listed = _EXAMPLES * (not held.mean() > 0.5) + ", ".join(words)
        names.append(f"{unit}: " * bool(unit) + (listed if words else f"pattern {pattern}"))
    return names
