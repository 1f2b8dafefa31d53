"""Which narratives are held out together."""

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from narratives.data.groups import Groups
from narratives.errors import InputError, OptionError
from narratives.messages import option

FEWEST_NARRATIVES = 10  # of a class
FEWEST_GROUPS = 3  # that hold a class: one to hold out, and two for the inner folds
_ATTEMPTS = 20


def choose_grouping(narratives: pd.DataFrame, group: str | None) -> str:
    """One of "case", "speaker" and "none". By default the case, if there are several."""
    if group not in (None, "case", "speaker", "none"):
        raise OptionError("group", f"is {group!r}. Choose case, speaker or none.")
    if group is None:
        return "case" if narratives["case"].nunique() > 1 else "none"
    if group != "none" and (narratives[group] == "").all():
        raise OptionError(
            "group",
            f"is {group}, but the narratives have no {group}. Name its column with "
            f"{option(group + '_column')}, or use {option('group', 'none')}.",
        )
    return group


def group_numbers(narratives: pd.DataFrame, grouping: str) -> np.ndarray:
    """Each narrative's group, from 0. One whose case or speaker is unknown is alone."""
    if grouping == "none":
        return np.arange(len(narratives))
    keys = [name or place for place, name in enumerate(narratives[grouping])]
    return pd.factorize(np.array(keys, dtype=object))[0]


def check_classes(target: Groups, groups: np.ndarray, grouping: str, left_out: list[str]) -> None:
    """Refuse a target with too little of a class to learn from and to test on."""
    for level, (name, size) in enumerate(zip(target.names, target.sizes, strict=True)):
        which = f"{target.column!r} is {name}"
        if size < FEWEST_NARRATIVES:
            raise InputError(
                f"Too few narratives are in one class: {which} in only {size}, and each class "
                f"needs at least {FEWEST_NARRATIVES}. Add narratives"
                + (
                    f", or move the cuts with {option('low')} and {option('high')}."
                    if target.n_between
                    else "."
                )
                + "".join(f" {sentence}" for sentence in left_out)
            )
        if (spread := len(set(groups[target.levels == level]))) < FEWEST_GROUPS:
            raise InputError(
                f"Too few {grouping}s are in one class: {which} in only {spread}, and folds "
                f"grouped by {grouping} need at least {FEWEST_GROUPS}. Add {grouping}s, or choose "
                f"another {option('group')}.",
                parameter="group",
            )


def assign_folds(levels: np.ndarray, groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each narrative's fold, from 0, with groups kept whole and the classes spread evenly.

    There are fewer folds than asked for if groups or the smaller class run out. Every fold leaves
    both classes to train on, if any of the attempts achieves that.
    """
    n_groups = len(set(groups))
    n_folds = max(2, min(n_folds, n_groups, int(np.bincount(levels).min())))
    folds = np.zeros(len(levels), np.int64)
    for state in np.random.default_rng(seed).integers(2**31, size=_ATTEMPTS).tolist():
        settings = {"n_splits": n_folds, "shuffle": True, "random_state": state}
        if n_groups == len(levels):
            splits = StratifiedKFold(**settings).split(levels, levels)
        else:
            splits = StratifiedGroupKFold(**settings).split(levels, levels, groups)
        for fold, (_, held_out) in enumerate(splits):
            folds[held_out] = fold
        if all(len(set(folds[levels == level])) > 1 for level in (0, 1)):
            break
    return np.unique(folds, return_inverse=True)[1]
