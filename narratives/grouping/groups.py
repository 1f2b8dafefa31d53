"""Cut the images into groups that keep the bonds, and that stay as they are without good cause."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform
from scipy.special import ndtr

from narratives.grouping.bonds import Bonds
from narratives.grouping.steps import Step
from narratives.topics.matrices import Array

MOST_CHOSEN, MOST_OPENED = 12, 30
GAIN = 0.03  # in silhouette, before the groups are made anew


def regroup(distances: Array, bonds: Bonds, count: int | None, before: Array | None) -> Array:
    """Each image's group, from 1. `count` is the number of groups, or None to choose it."""
    gaps = ndtr(distances)
    np.fill_diagonal(gaps, 0)
    tree = ward(np.sqrt(squareform(gaps, checks=False)))
    most = max(2, min(MOST_CHOSEN, len(gaps) // 2))
    cuts = [fcluster(tree, k, "maxclust") for k in ([count] if count else range(2, most + 1))]
    scores = np.array([_silhouette(gaps, cut) for cut in cuts])
    best = cuts[np.argmax(scores >= scores.max() - GAIN / 2)]  # the fewest that do about as well
    groups = _improved(gaps, best, bonds, count or MOST_OPENED)
    if before is None:
        sizes = np.bincount(groups)
        return np.argsort(np.argsort(-sizes, kind="stable"))[groups] + 1
    kept = _improved(gaps, before, bonds, count or MOST_OPENED)
    is_short = count is not None and kept.max() < groups.max()
    is_worse = _silhouette(gaps, kept) < _silhouette(gaps, groups) - GAIN
    return _numbered_like(groups if is_short or is_worse else kept, before)


def _mean_gaps(gaps: Array, groups: Array) -> tuple[Array, Array]:
    """Each image's mean gap to each group, and the groups as rows of indicators."""
    members = (groups[:, None] == np.unique(groups)).astype(np.float32)
    return gaps @ members / members.sum(axis=0), members


def _silhouette(gaps: Array, groups: Array) -> float:
    means, members = _mean_gaps(gaps, groups)
    if members.shape[1] == 1:
        return 0.0
    sizes = members @ members.sum(axis=0)
    own = means[members > 0] * sizes / np.maximum(sizes - 1, 1)
    other = np.where(members > 0, np.inf, means).min(axis=1)
    return float(np.mean((sizes > 1) * (other - own) / np.maximum(np.maximum(own, other), 1e-9)))


def _improved(gaps: Array, groups: Array, bonds: Bonds, most: int) -> Array:
    """Kernel k-means, in which a unit moves as one. The groups come back numbered from 0."""
    for _ in range(10):
        means, members = _mean_gaps(gaps, groups)
        spreads = np.sum(means * members, axis=0) / members.sum(axis=0)
        costs = np.zeros(means.shape)
        np.add.at(costs, bonds.units, means - spreads / 2)
        last, groups = groups, np.unique(_assigned(costs, bonds, most), return_inverse=True)[1]
        if np.array_equal(last, groups):
            break
    return groups


def _assigned(costs: Array, bonds: Bonds, most: int) -> Array:
    """Each unit's cheapest group that holds none of its rivals; a new one if they fill all."""
    chosen = costs.argmin(axis=1)
    rivals: dict[int, list[Array]] = {}
    for members in bonds.parted:
        for unit in (units := bonds.units[members]):
            rivals.setdefault(unit, []).append(units)
    chosen[list(rivals)] = -1
    # The unit that would lose most by taking its second choice chooses first.
    for unit in sorted(rivals, key=lambda unit: -np.ptp(np.sort(costs[unit])[:2])):
        taken = set(chosen[np.concatenate(rivals[unit])].tolist())
        choices = [*np.argsort(costs[unit], kind="stable").tolist(), *range(costs.shape[1], most)]
        chosen[unit] = next((group for group in choices if group not in taken), choices[0])
    return chosen[bonds.units]


def _numbered_like(groups: Array, before: Array) -> Array:
    """Give each group the number of the earlier one that it overlaps, or else a free one."""
    overlaps = np.zeros((groups.max() + 1, max(groups.max() + 1, before.max())))
    np.add.at(overlaps, (groups, before - 1), 1)
    lowest_first = 1e-6 * np.arange(overlaps.shape[1])
    return linear_sum_assignment(lowest_first - overlaps)[1][groups] + 1


def named_group(step: Step, groups: Array) -> int:
    """The group that holds more than half of the images that were named, or 0."""
    counts = np.bincount(groups[step.members])
    return int(counts.argmax()) if 2 * counts.max() > len(step.members) else 0


def group_names(steps: Sequence[Step], groups: Array) -> dict[int, str]:
    names = {number: f"group {number}" for number in np.unique(groups).tolist()}
    for step in steps:
        if step.kind == "name" and (number := named_group(step, groups)):
            names[number] = step.action.name
    return names
