"""The labels that a target gives a topic model, and how well the model predicts new ones."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedGroupKFold

from narratives.data.groups import two_groups
from narratives.data.labels import label_values
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.messages.progress import inner_bar
from narratives.options.topics import TopicOptions
from narratives.topics.errors import RankError
from narratives.topics.matrices import Array
from narratives.topics.validation import draw_seed

UNKNOWN = -1
MOST_CLASSES = 10  # a column with more distinct numbers is a scale, and is cut in two
FOLDS = 5


class Target(NamedTuple):
    """Each narrative's place in `classes`, or -1."""

    column: str
    codes: Array
    classes: list[str]


def read_target(narratives: pd.DataFrame, options: TopicOptions) -> Target:
    """Each value is a class, unless there are cuts or many numbers: then two groups are."""
    values = label_values(narratives, str(options.target), "target")
    column, numeric = str(values.name), pd.api.types.is_numeric_dtype(values)
    cut = (options.low, options.high) != (None, None)
    if cut or values.nunique() < 2 or (numeric and values.nunique() > MOST_CLASSES):
        groups = two_groups(narratives, column, options.low, options.high)
        codes = groups.levels.reindex(narratives.index, fill_value=UNKNOWN).to_numpy()
        return Target(column, codes, list(groups.names))
    codes, classes = values.factorize(sort=True)
    if len(classes) > (codes != UNKNOWN).sum() / 2 and len(classes) > 2:
        raise OptionError(
            "target",
            f"{column!r} has {len(classes):,} values in {(codes != UNKNOWN).sum():,} narratives, "
            "too few of each to learn from. Choose a column of a few classes.",
        )
    return Target(column, codes, [f"{name:.10g}" if numeric else str(name) for name in classes])


def labelled_axis(target: Target, places: dict[int, Array]) -> tuple[int, Array]:
    """The first axis of a tensor whose slices have one label each, and those labels."""
    codes = pd.Series(target.codes).where(target.codes != UNKNOWN)
    for axis, place in places.items():
        if (by_slice := codes.groupby(place)).nunique().max() == 1:
            return axis, by_slice.first().fillna(UNKNOWN).to_numpy(dtype=int)
    raise InputError(
        f"With {option('over', 'speaker')}, {option('target')} must have one value a case or one "
        f"a speaker, and {target.column!r} varies within both. Use {option('over', 'position')}, "
        f"or leave out {option('over')}.",
        parameter="over",
    )


def held_out(
    predict: Callable[[Array], Array],
    target: Target,
    narratives: pd.DataFrame,
    rng: np.random.Generator,
    units: tuple[str, ...] = ("case", "speaker", "id"),
) -> pd.DataFrame | None:
    """Leave out each fold in turn, and score its predictions.

    `predict` takes a mask of the narratives to fit to, and gives a code for every narrative. The
    text goes too: left in without labels, a case takes a topic of its own, of an arbitrary class.
    The folds keep together the first of `units` of which every class has two or more.
    """
    known = np.flatnonzero(target.codes != UNKNOWN)
    truth, table = target.codes[known], narratives.reset_index().iloc[known]
    for unit in units:
        groups = table[unit].to_numpy()
        fewest = pd.Series(groups).groupby(truth).nunique().min()
        if fewest < 2 or (groups == "").any():
            continue
        splitter = StratifiedGroupKFold(
            min(FOLDS, fewest), shuffle=True, random_state=draw_seed(rng)
        )
        folds = [test for _, test in splitter.split(truth, truth, groups) if len(test)]
        if any(len(set(np.delete(truth, test))) < 2 for test in folds):
            continue
        guesses = np.empty_like(truth)
        for test in inner_bar(folds, "Checking the prediction", "folds"):
            kept = ~np.isin(narratives.reset_index()[unit], groups[test])
            try:
                with warnings.catch_warnings(action="ignore"):  # The fit to all has its say.
                    guesses[test] = predict(kept)[known[test]]
            except RankError:
                _warn_of_no_check("The topics are too many for the narratives of a fold", target)
                return None
        row = {
            "target": target.column,
            "labelled": len(known),
            "held_out": "narrative" if unit == "id" else unit,
            "folds": len(folds),
            "balanced_accuracy": recall_score(truth, guesses, average="macro"),
            "chance": 1 / len(target.classes),
        }
        return pd.DataFrame([row])
    _warn_of_no_check("A class is too rare to be held out", target)
    return None


def _warn_of_no_check(reason: str, target: Target) -> None:
    message = f"{reason}, so there is no check of whether the topics predict {target.column!r}."
    warnings.warn(message, InputWarning, stacklevel=3)
