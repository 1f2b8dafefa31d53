"""Whether the grouping meets each action."""

from typing import NamedTuple

import numpy as np

from narratives.grouping.bonds import settle
from narratives.grouping.factors import leading_terms
from narratives.grouping.groups import named_group
from narratives.grouping.state import State


class Verdict(NamedTuple):
    """`status` is "met", "not met", "overruled", "replaced" or "skipped".

    `conflicts` are the positions of the steps that it cannot hold together with, and an
    overruled step is the earliest of them.
    """

    status: str
    conflicts: list[int]


def judge(state: State) -> list[Verdict]:
    """A verdict for each step."""
    overruled = settle(state.steps, len(state.groups)).conflicts
    sets = [{step, *later} for step, later in overruled.items()]
    return [
        Verdict(
            "overruled" if number in overruled else _status(state, number),
            sorted({other for one in sets if number in one for other in one} - {number}),
        )
        for number in range(len(state.steps))
    ]


def _status(state: State, number: int) -> str:
    step = state.steps[number]
    if step.skipped:
        return "skipped"
    later = [other for other in state.steps[number + 1 :] if other.kind == step.kind]
    if step.kind == "terms":
        if any(other.topic == step.topic for other in later):
            return "replaced"
        is_met = set(leading_terms(state.topics, step.topic, len(step.terms))) == set(step.terms)
    elif step.kind == "name":
        group = named_group(step, state.groups)
        if group and any(named_group(other, state.groups) == group for other in later):
            return "replaced"
        is_met = group > 0
    elif step.kind == "remove":
        is_met = not state.topics.codes[step.members, step.topic].any()
    else:
        wanted = 1 if step.kind == "together" else len(step.members)
        is_met = len(np.unique(state.groups[step.members])) == wanted
    return "met" if is_met else "not met"
