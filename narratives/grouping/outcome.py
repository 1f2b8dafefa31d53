"""A grouping as tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.grouping.groups import group_names
from narratives.grouping.sources import Collection, nearest
from narratives.grouping.state import State
from narratives.grouping.verdicts import judge
from narratives.storage.folder import ResultsFolder
from narratives.topics.matrices import Array

NEIGHBOURS = 10
FIRST = "overall likeness"
TABLES = ("groups.csv", "neighbours.csv")


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """What `group` returns.

    Attributes:
        groups: `case, group`: the name that the expert gave its group, or such as "group 2".
        neighbours: `case, rank, neighbour`: each image's ten nearest.
        actions: `action, cases, status, conflicts_with` for each action that was not undone,
            numbered from 1.
        sources: Each source's share in the likeness, as learned from the actions.

    Examples:
        >>> from PIL import Image
        >>> from narratives.study import group, index
        >>> Path("tiles").mkdir()
        >>> for colour in "red", "maroon", "blue", "navy":
        ...     Image.new("RGB", (40, 30), colour).save(f"tiles/{colour}.png")
        >>> found = group(index("tiles", "tiled"), actions=[])
        >>> list(found.groups), len(found.neighbours)
        (['case', 'group'], 12)
    """

    groups: pd.DataFrame
    neighbours: pd.DataFrame
    actions: pd.DataFrame
    sources: pd.Series

    def __repr__(self) -> str:
        return (
            f"<Grouping of {len(self.groups):,} images in {self.groups['group'].nunique()} groups>"
        )


def outcome(collection: Collection, state: State, distances: Array) -> Grouping:
    cases, names = np.array(collection.cases, dtype=object), group_names(state.steps, state.groups)
    near = nearest(distances, NEIGHBOURS)
    images, ranks = np.indices(near.shape).reshape(2, -1)
    actions = pd.DataFrame(
        [
            (step.action.kind, list(step.action.cases), status, [one + 1 for one in conflicts])
            for step, (status, conflicts) in zip(state.steps, judge(state), strict=True)
        ],
        pd.RangeIndex(1, len(state.steps) + 1, name="number"),
        ["action", "cases", "status", "conflicts_with"],
    )
    return Grouping(
        pd.DataFrame({"case": cases, "group": [names[group] for group in state.groups.tolist()]}),
        pd.DataFrame({"case": cases[images], "rank": ranks + 1, "neighbour": cases[near.ravel()]}),
        actions,
        pd.Series(shares_by_heading(collection, state), name="share"),
    )


def shares_by_heading(collection: Collection, state: State) -> dict[str, float]:
    shares = {FIRST: 1 - float(state.shares.sum())}
    for source, share in zip(collection.sources, state.shares.sum(axis=1).tolist(), strict=True):
        shares[source.heading] = shares.get(source.heading, 0) + share
    return shares


def results_folder(folder: Path) -> ResultsFolder:
    return ResultsFolder(folder, "group")


def save_tables(found: Grouping, folder: Path) -> None:
    """A table that the user has edited is first copied to `previous/`."""
    tables = dict(zip(TABLES, (found.groups, found.neighbours), strict=True))
    results_folder(folder).save(tables, expendable=tables)
