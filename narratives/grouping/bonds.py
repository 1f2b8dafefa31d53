"""What the actions demand of single images, and which demands contradict each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from narratives.grouping.metric import CONTROLS, Judged
from narratives.grouping.steps import Step
from narratives.topics.matrices import Array

MOST_JUDGED = 600


@dataclass(frozen=True)
class Bonds:
    """The demands that can hold at once. Where two cannot, the later action wins.

    Attributes:
        units: For each image a number, which it shares with those that it must be with.
        parted: Sets of images, of which no two may be in one group.
        conflicts: For each overruled step, the later steps that together contradict it.
    """

    units: Array
    parted: list[Array]
    conflicts: dict[int, list[int]]

    def signs(self) -> Array:
        """(images, images): 1 where two must be together, -1 where apart, else 0."""
        between = np.eye(len(self.units), dtype=np.int8)
        for members in self.parted:
            between[np.ix_(self.units[members], self.units[members])] = -1
        np.fill_diagonal(between, 1)
        signs = between[self.units][:, self.units]
        np.fill_diagonal(signs, 0)
        return signs


def settle(steps: Sequence[Step], n_images: int) -> Bonds:
    """Go back from the latest step, and keep each that agrees with those kept so far."""
    units = np.arange(n_images)
    joined: dict[int, Array] = {}
    parted: dict[int, Array] = {}
    conflicts = {}
    for number, step in reversed(list(enumerate(steps))):
        if step.kind == "together":
            merged = np.where(np.isin(units, units[step.members]), units[step.members[0]], units)
            for later, members in parted.items():
                if pair := _in_one_unit(members, merged):
                    chain = _chain(pair, joined | {number: step.members}, n_images)
                    conflicts[number] = sorted({later, *chain} - {number})
                    break
            else:
                units, joined[number] = merged, step.members
        elif step.kind == "apart":
            if pair := _in_one_unit(step.members, units):
                conflicts[number] = sorted(_chain(pair, joined, n_images))
            else:
                parted[number] = step.members
    return Bonds(units, list(parted.values()), conflicts)


def _in_one_unit(members: Array, units: Array) -> list[int]:
    """Two of the members that share a unit, if any do."""
    seen: dict[int, int] = {}
    for member, unit in zip(members.tolist(), units[members].tolist(), strict=True):
        if seen.setdefault(unit, member) != member:
            return [seen[unit], member]
    return []


def _chain(pair: list[int], joined: dict[int, Array], n_images: int) -> list[int]:
    """The fewest steps that link two images. Steps are nodes too, numbered after the images."""
    ends = np.array([(one, n_images + step) for step, ones in joined.items() for one in ones])
    size = ends.max() + 1
    graph = sparse.csr_array((np.ones(len(ends)), tuple(ends.T.astype(np.int32))), (size, size))
    before = breadth_first_order(graph, pair[0], directed=False)[1]
    path = [pair[1]]
    while path[-1] != pair[0]:
        path.append(int(before[path[-1]]))
    return [node - n_images for node in path if node >= n_images]


def judged_pairs(steps: Sequence[Step], bonds: Bonds) -> Judged:
    """The latest pairs of the steps that are not overruled."""
    rows = []
    for number, step in enumerate(steps):
        if number not in bonds.conflicts:
            # A set of m images makes m - 1 independent claims, and a removed image one.
            claims = len(step.members) - (step.kind != "remove")
            weight = min(1.0, claims / max(len(step.pairs), 1))
            rows += [(pair, step.kind == "together", weight, number) for pair in step.pairs]
    if not rows:
        return Judged(np.zeros((0, 1 + CONTROLS, 2), int), *np.zeros((3, 0)))
    judged = Judged(*map(np.array, zip(*rows[-MOST_JUDGED:], strict=True)))
    # An odd image is corrected again and again, and says nothing new each time.
    ends = judged.pairs[:, 0]
    uses = np.unique(np.column_stack([ends.ravel(), judged.actions.repeat(2)]), axis=0)[:, 0]
    counts = np.bincount(uses, minlength=len(bonds.units))
    repeats = counts[ends].mean(axis=1) / (1 + counts.mean())
    return judged._replace(weights=judged.weights / np.maximum(repeats, 1))
