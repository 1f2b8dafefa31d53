"""Results under a codebook. The original ones are kept whole, so that it can be undone."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from narratives.patterns.regrouping import (
    is_unchanged,
    membership,
    regrouped_assignment,
    renumbered,
)
from narratives.patterns.results import Edit, Results
from narratives.patterns.tables import with_patterns
from narratives.tokens.cells import CODE
from narratives.tokens.pasted import leaving_out

_EDITED = ("tokens", "names", "assignment", "coding", "edit")


def fields_of(results: Results) -> dict[str, Any]:
    """What makes the same results again."""
    return {field.name: getattr(results, field.name) for field in fields(Results)}


def regrouped(results: Results, shown_as: np.ndarray, names: list[str]) -> Results:
    """The original patterns under the numbers `shown_as` and these names, in place of any edit."""
    unedited = {name: getattr(results.original, name) for name in _EDITED}
    before = Results(**fields_of(results) | unedited)
    tokens, assignment = every_row(before, shown_as, names), before.assignment
    absent = tokens["pattern"] < 0
    if absent.any() or not is_unchanged(shown_as):
        assignment = regrouped_assignment(assignment, shown_as, ~absent.to_numpy())
    changes = {
        "tokens": leaving_out(tokens, absent) if absent.any() else tokens,
        "names": names,
        "assignment": assignment,
        "coding": before.coding and before.coding.shown(shown_as, names),
        "edit": Edit(before, shown_as),
    }
    return Results(**fields_of(before) | changes)


def every_row(original: Results, shown_as: np.ndarray, names: list[str]) -> pd.DataFrame:
    """All the original tokens under a codebook. The `pattern` of one that is left out is -1."""
    tokens = original.tokens
    patterns = renumbered(tokens["pattern"].to_numpy(), shown_as)
    if not is_unchanged(shown_as):
        draws = renumbered(original.assignment.draws, shown_as)
        tokens = with_patterns(tokens, patterns, _chances(original, shown_as, patterns), draws)
        tokens.loc[patterns < 0, ["probability", "support"]] = np.nan
    if CODE in tokens:
        shown = np.where(patterns < 0, tokens[CODE], np.array(names, object)[patterns])
        tokens = tokens.assign(**{CODE: pd.Series(shown, tokens.index, dtype=str)})
    return tokens


def token_rows(results: Results) -> pd.DataFrame:
    """The table for `tokens.csv`, where a token that is left out has its row but no pattern."""
    if len(results.tokens) == len(results.original.tokens):
        return results.tokens
    rows = every_row(results.original, results.shown_as, results.names)
    return rows.assign(pattern=rows["pattern"].astype("Int64").mask(rows["pattern"] < 0))


def _chances(original: Results, shown_as: np.ndarray, patterns: np.ndarray) -> np.ndarray:
    """Each token's probability of being in any of the parts of its pattern."""
    if original.model is not None:
        chances = np.concatenate(original.model.predict_proba(original.model.sequences_))
    elif original.coding is not None:
        chances = original.coding.probabilities
    else:
        return np.ones(len(patterns))
    return np.minimum((chances @ membership(shown_as))[np.arange(len(patterns)), patterns], 1.0)
