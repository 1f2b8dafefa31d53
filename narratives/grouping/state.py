"""One round: from an action to the metric, the topics, the neighbours and the groups."""

from dataclasses import dataclass, replace

import numpy as np

from narratives.grouping.bonds import judged_pairs, settle
from narratives.grouping.factors import Topics, refit
from narratives.grouping.groups import regroup
from narratives.grouping.metric import learn_shares, learned_distances, with_controls
from narratives.grouping.sources import Collection
from narratives.grouping.steps import Step, pairs_to_learn_from
from narratives.options.grouping import GroupOptions
from narratives.topics.matrices import Array, unit_rows

ON_TOPICS = 0.4  # the distance added between images with no topic in common
BOUND = 12  # what a bond adds or takes away: more than the range of the distances


@dataclass(frozen=True)
class State:
    """The grouping after some steps. `shares` come from `learn_shares`. Groups count from 1."""

    steps: tuple[Step, ...]
    shares: Array
    topics: Topics
    groups: Array


def first_state(collection: Collection, options: GroupOptions) -> tuple[State, Array]:
    """The grouping before any action, and its distances."""
    return _round(collection, options, (), None)


def advance(
    collection: Collection, options: GroupOptions, state: State, seen: Array, step: Step
) -> tuple[State, Array]:
    """The grouping after one more step, and its distances. `seen` are those of `state`."""
    if step.kind in ("name", "skipped"):
        return replace(state, steps=(*state.steps, step)), seen
    rng = np.random.default_rng(len(state.steps))
    pairs = with_controls(pairs_to_learn_from(step, state.topics.codes, rng), seen, rng)
    return _round(collection, options, (*state.steps, replace(step, pairs=pairs)), state)


def distances_of(collection: Collection, state: State) -> Array:
    """The distances that came with `state`, which are too large to keep for every state."""
    bonds = settle(state.steps, len(collection.cases))
    learned = learned_distances(collection, judged_pairs(state.steps, bonds), state.shares)
    return _combined(learned, state.topics.codes, bonds.signs())


def _round(
    collection: Collection, options: GroupOptions, steps: tuple[Step, ...], before: State | None
) -> tuple[State, Array]:
    n_images = len(collection.cases)
    rank = options.topics or max(2, min(round(np.sqrt(1.5 * n_images)), n_images // 2, 12))
    bonds = settle(steps, n_images)
    judged, signs = judged_pairs(steps, bonds), bonds.signs()
    shares = learn_shares(collection, judged)
    learned = learned_distances(collection, judged, shares)
    topics = refit(collection, learned, signs, steps, rank, before.topics if before else None)
    distances = _combined(learned, topics.codes, signs)
    groups = regroup(distances, bonds, options.groups, before.groups if before else None)
    return State(steps, shares, topics, groups), distances


def _combined(learned: Array, codes: Array, signs: Array) -> Array:
    unit = unit_rows(codes)[0].astype(np.float32)
    overlap = unit @ unit.T
    return learned + ON_TOPICS * (overlap.mean() - overlap) - BOUND * signs
