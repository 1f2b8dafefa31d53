"""An action as it applies to one grouping: names become positions, and pairs are drawn."""

from dataclasses import dataclass, field, replace

import numpy as np

from narratives.grouping.actions import Action
from narratives.grouping.sources import Collection
from narratives.messages import some
from narratives.topics.matrices import Array, unit_rows

LEADING = 5
MOST_PAIRS = 10


def _none() -> Array:
    return np.zeros(0, dtype=int)


@dataclass(frozen=True)
class Step:
    """An action, complete as the log has it, with its images, terms and topic as positions.

    Attributes:
        pairs: What the metric learns from, with the controls: see `Judged`.
        skipped: Why the action no longer applies, if the index has changed under it.
    """

    action: Action
    members: Array = field(default_factory=_none)
    terms: Array = field(default_factory=_none)
    topic: int = -1
    pairs: Array = field(default_factory=_none)
    skipped: str = ""

    @property
    def kind(self) -> str:
        return "skipped" if self.skipped else self.action.kind


def leading_images(codes: Array, topic: int) -> Array:
    """The images whose strongest topic this is, or nearly so, the most typical first."""
    weights = codes[:, topic]
    order = np.argsort(-weights, kind="stable")
    return order[((weights > 0) & (weights >= 0.5 * codes.max(axis=1)))[order]]


def check_cases(action: Action, collection: Collection) -> None:
    if unknown := [case for case in action.cases if case not in collection.places]:
        raise action.fault(
            f"names {some(unknown)}, which the index lacks. A case is an image's file name "
            f"without its ending, such as {collection.cases[0]}."
        )


def resolve(action: Action, collection: Collection, codes: Array, groups: Array) -> Step:
    """Look the action's names and numbers up in the grouping that it was made on."""
    check_cases(action, collection)
    members = np.array([collection.places[case] for case in action.cases], dtype=int)
    if action.kind == "name" and not action.cases:
        members = np.flatnonzero(groups == action.group)
        if not len(members):
            numbers = some(map(str, np.unique(groups)), 30)
            raise action.fault(f"names group {action.group}, but the groups are {numbers}.")
        action = replace(action, group=0, cases=tuple(collection.cases[one] for one in members))
    if action.kind not in ("remove", "terms"):
        return Step(action, members)
    topic = _find_topic(action, collection, codes)
    like = tuple(collection.cases[one] for one in leading_images(codes, topic)[:LEADING])
    action = replace(action, topic=topic + 1, like=like)
    return Step(action, members, _find_terms(action, collection), topic)


def _find_topic(action: Action, collection: Collection, codes: Array) -> int:
    """The topic of that number, unless the images in `like` now lead another."""
    like = [collection.places[case] for case in action.like if case in collection.places]
    exists = action.topic <= codes.shape[1]
    if exists and like in ([], leading_images(codes, action.topic - 1)[:LEADING].tolist()):
        return action.topic - 1
    if not like:
        raise action.fault(f"names topic {action.topic}, but there are {codes.shape[1]} topics.")
    return int(unit_rows(codes[like])[0].sum(axis=0).argmax())


def _find_terms(action: Action, collection: Collection) -> Array:
    if action.terms and not collection.vocabulary:
        raise action.fault("edits terms, but the index was made without narratives.")
    places = {term.casefold(): place for place, term in enumerate(collection.vocabulary)}
    wanted = {" ".join(term.casefold().split()): term for term in action.terms}
    if unknown := [term for key, term in wanted.items() if key not in places]:
        raise action.fault(
            f"has the term {some(unknown)}, which no narrative in the index has. Its terms "
            f"include {some(collection.vocabulary)}."
        )
    return np.array([places[key] for key in wanted], dtype=int)


def pairs_to_learn_from(step: Step, codes: Array, rng: np.random.Generator) -> Array:
    """(pairs, 2): a ring through a set, or a removed image with those that lead its topic."""
    if step.kind == "remove":
        leaders = leading_images(codes, step.topic)
        leaders = leaders[~np.isin(leaders, step.members)][:3]
        pairs = np.array([(one, other) for one in step.members for other in leaders], dtype=int)
    elif step.kind in ("together", "apart"):
        ring = np.column_stack([step.members, np.roll(step.members, -1)])
        pairs = ring[:1] if len(ring) == 2 else ring
    else:
        pairs = _none()
    return rng.permutation(pairs.reshape(-1, 2))[:MOST_PAIRS]
