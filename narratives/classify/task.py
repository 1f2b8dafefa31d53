"""What is to be predicted, from which narratives and in which folds. Nothing is fitted here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from narratives.classify.features import measures_in, texts_of
from narratives.classify.folds import assign_folds, check_classes, choose_grouping, group_numbers
from narratives.classify.leaks import label_among_measures, spoken_label, twins_across_folds
from narratives.classify.sets import seed_for
from narratives.data.corpus import Corpus
from narratives.data.groups import Groups
from narratives.data.labels import label_values
from narratives.messages import option, some


@dataclass(frozen=True, eq=False)
class Task:
    """The narratives that have a class and at least one token.

    Attributes:
        target: The two classes.
        narratives: By id: the columns of `narrative_table`, and `case`, `text`, `group`, `fold`
            (from 0) and `high` (0 or 1).
        grouping: What a group is: "case", "speaker" or "none".
        left_out: A sentence for each reason that narratives were left out for.
        leaks: A warning for each way in which the scores may be inflated.
    """

    target: Groups
    narratives: pd.DataFrame
    grouping: str
    left_out: list[str]
    leaks: list[str]

    @property
    def levels(self) -> np.ndarray:
        return self.narratives["high"].to_numpy()

    @property
    def folds(self) -> np.ndarray:
        return self.narratives["fold"].to_numpy()

    @property
    def groups(self) -> np.ndarray:
        return self.narratives["group"].to_numpy()

    @property
    def measures(self) -> pd.DataFrame:
        """The further columns of numbers, by id; NaN where one is not known."""
        return measures_in(self.narratives)

    @property
    def filled_in(self) -> str | None:
        """A sentence on the measures that are not known, if there are such."""
        if not len(lacking := self.narratives.index[self.measures.isna().any(axis=1)]):
            return None
        return (
            f"{len(lacking):,} of {len(self.narratives):,} narratives lack measures, which are "
            f"filled in with the medians of the training narratives: {some(lacking)}."
        )

    @property
    def summary(self) -> str:
        """The folds and the classes, in words."""
        grouped = "not grouped" if self.grouping == "none" else f"grouped by {self.grouping}"
        (low, high), (n_low, n_high) = self.target.names, self.target.sizes
        return (
            f"{len(self.narratives):,} narratives in {self.folds.max() + 1} folds, {grouped}. "
            f"{self.target.column!r} is {low} in {n_low:,} and {high} in {n_high:,}."
        )


def set_task(
    corpus: Corpus, table: pd.DataFrame, target: Groups, group: str | None, n_folds: int, seed: int
) -> Task:
    """`table` is the corpus's `narrative_table`.

    Raises:
        InputError: There is too little of a class, or nothing to group by.
    """
    silent = table.loc[target.levels.index, "tokens"].map(len) == 0
    target = replace(target, levels=target.levels[~silent])
    kept, levels = corpus.narratives.loc[target.levels.index], target.levels.to_numpy()
    left_out = _left_out(target, silent.index[silent], len(corpus))
    grouping = choose_grouping(kept, group)
    groups = group_numbers(kept, grouping)
    check_classes(target, groups, grouping, left_out)
    folds = assign_folds(levels, groups, n_folds, seed_for(seed, "folds"))

    texts = texts_of(corpus)[kept.index]
    leaks = [
        spoken_label(texts, label_values(kept, target.column), target),
        twins_across_folds(texts, folds),
        label_among_measures(measures_in(table.loc[kept.index]), target),
    ]
    if grouping != "case" and kept["case"].nunique() > 1 and _parted(kept["case"], folds):
        leaks.append(
            "Narratives of one case lie in different folds, so a classifier can score by "
            "recognising the case. These scores do not hold for new cases; "
            f"{option('group', 'case')} gives those that do."
        )
    if group is None and (kept["case"] == "").all():
        leaks.append(
            "The narratives have no case, so the folds are not grouped. If several describe one "
            "image or patient, recognising it inflates the scores: name its column with "
            f"{option('case_column')}. If not, say so with {option('group', 'none')}."
        )
    columns = {"case": kept["case"], "text": texts, "group": groups, "fold": folds, "high": levels}
    narratives = table.loc[kept.index].assign(**columns)
    return Task(target, narratives, grouping, left_out, [leak for leak in leaks if leak])


def _parted(cases: pd.Series, folds: np.ndarray) -> bool:
    spread = pd.Series(folds, cases.index).groupby(cases).nunique()
    return bool((spread.drop("", errors="ignore") > 1).any())


def _left_out(target: Groups, silent: pd.Index, n_all: int) -> list[str]:
    neither = "neither {} nor {}".format(*target.names)
    reasons = {
        f"they have no value of {target.column!r}": target.n_missing,
        f"their {target.column!r} is {neither}": target.n_between,
        f"no token was found in them ({some(silent)})": len(silent),
    }
    return [
        f"{n:,} of {n_all:,} narratives are left out, since {why}."
        for why, n in reasons.items()
        if n
    ]
