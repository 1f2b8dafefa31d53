"""Which codings groups are compared on, when some codes are inferred.

Given codes are exact and inferred ones are blurred. If one group has more of the first kind, that
alone is a difference. So both kinds are used together only where the groups have them alike.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from narratives.data.groups import Groups
from narratives.errors import InputError
from narratives.patterns.results import Results

_BALANCED = 0.05  # the least p-value of a link between the label and being coded
_USELESS = 0.2  # a kappa
GIVEN_ONLY = "These tests and shares count the given codes only, none that was inferred."
WORDING = (
    "Inferred codes rest on the words. If one group words the same step differently, its codes "
    "can be wrong in its own way, and no test can tell that from a real difference. Check some "
    "narratives of each group with `narratives sample` and `narratives coders`."
)


class Basis(NamedTuple):
    """The results to count; by id, a share to allow for or None; and that in a sentence."""

    results: Results
    inferred: pd.Series | None = None
    said: str = ""


def basis_of(results: Results, groups: Groups) -> Basis:
    """Only the label and which rows were coded decide this, never the codes."""
    coding, tokens = results.coding, results.tokens
    if coding is None:
        return Basis(results.tested)
    inferred = (tokens["source"] == "inferred").groupby(tokens["id"]).mean()
    levels = groups.tested[groups.tested.index.isin(inferred.index)]
    shares = inferred[levels.index].to_numpy(float)
    if not shares.any():
        return Basis(results)
    if coding.kappa >= _USELESS and _balanced(
        shares, levels.to_numpy(), groups.numbers is not None
    ):
        return Basis(
            results,
            inferred,
            f"The groups were coded about equally, so the tests use the given codes and "
            f"{len(coding.draws)} draws of the others, and allow for how much of each narrative "
            "was inferred.",
        )
    if coding.tested_on == "held out":
        return Basis(
            results.tested,
            said="So that being coded by hand cannot pass for a difference, these tests and shares "
            "use inferred codes throughout, each from a model that had not seen the narrative.",
        )
    for level in set(groups.levels) - set(groups.levels[levels.index[shares < 1]]):
        raise InputError(
            f"No narrative whose {groups.column!r} is {groups.names[level]} has a given code, and "
            "the inferred ones cannot be compared with the others. Code some of that group."
        )
    return Basis(results.tested, said=GIVEN_ONLY)


def _balanced(shares: np.ndarray, levels: np.ndarray, trend: bool) -> bool:
    """Whether the groups differ by no more than chance in how much was inferred."""
    # A move has two ends, so the share of moves that are exact goes with the square.
    for values in (shares, shares * (1 - shares)):
        if np.ptp(values) == 0 or np.ptp(levels) == 0:
            continue
        means = pd.Series(values).groupby(levels).transform("mean")
        linked = (
            np.corrcoef(values, levels)[0, 1] ** 2 if trend else means.var(ddof=0) / values.var()
        )
        freedom = 1 if trend else len(np.unique(levels)) - 1
        if chdtrc(freedom, len(values) * linked) < _BALANCED:
            return False
    return True
