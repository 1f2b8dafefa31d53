"""From a task to its scores, its out-of-fold predictions and the classifier to keep."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from narratives.classify.classifier import Classifier, likelier_levels
from narratives.classify.features import Features
from narratives.classify.findings import Finding, best_row, findings
from narratives.classify.scores import score_table
from narratives.classify.sets import BASELINES, seed_for
from narratives.classify.task import Task
from narratives.classify.validation import ALL, Validation
from narratives.options import FitOptions
from narratives.tokens import Tokenizer


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How well each feature set predicts a label. docs/classify.md explains the tables' columns.

    Attributes:
        scores: One row for each feature set and classifier.
        predictions: One row for each of those and each narrative, made while it was held out.
        ranking: The features that the fullest set's classifiers use, the weightiest first.
        classifier: The row with the highest AUC, baselines aside, trained on all the narratives.
        task: The narratives, their classes and their folds.
        options: How the patterns were fitted, and the seed.
        converged: For each fit of the patterns that the folds used, whether its chains agreed.
        from_study: Whether `ranking` and `classifier` use the patterns of an earlier fit.
        simulated: Whether the narratives are the demo's.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    ranking: pd.DataFrame
    classifier: Classifier
    task: Task
    options: FitOptions
    converged: list[bool]
    from_study: bool
    simulated: bool

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of {self.task.target.column!r} in "
            f"{len(self.task.narratives):,} narratives: {len(self.scores)} scores>"
        )

    @classmethod
    def of(
        cls,
        task: Task,
        validation: Validation,
        *,
        tokenizer: Tokenizer,
        options: FitOptions,
        reading: dict[str, str],
        simulated: bool,
        fit_once: bool,
        from_study: bool,
    ) -> Self:
        """Score a cross-validation. `reading` is kept with the classifier."""
        rng = np.random.default_rng(seed_for(options.seed, "bootstrap"))
        scores = score_table(validation.chances, task.levels, task.groups, rng)
        where = "once, on all narratives" if fit_once else "inside each fold"
        scores["patterns_fitted"] = np.where(
            scores["features"].str.contains("ihmm"), where, "never"
        )

        best = best_row(scores)
        classifier = Classifier(
            task.target.column,
            task.target.names,
            _final_blocks(validation, best["features"]),
            validation.final[best["features"], best["classifier"]][0],
            tokenizer,
            reading,
            _cautions(task, best, simulated),
        )
        converged = [
            block.transformer.converged_
            for (name, fold), block in validation.blocks.items()
            if name == "ihmm" and (fold == ALL) == fit_once
        ]
        tables = _predictions(task, validation), _ranking(validation, _fullest(scores))
        return cls(scores, *tables, classifier, task, options, converged, from_study, simulated)

    def chances(self, features: str, classifier: str) -> np.ndarray:
        """One row's held-out probabilities of the high class, in the order of the narratives."""
        table = self.predictions
        chosen = (table["features"] == features) & (table["classifier"] == classifier)
        return table.loc[chosen, "probability_high"].to_numpy()

    @property
    def findings(self) -> list[Finding]:
        """What the scores allow one to say."""
        return findings(self.scores, self.converged)

    @property
    def ranked_features(self) -> str:
        """The feature set that `ranking` describes."""
        return _fullest(self.scores)

    @property
    def misjudged(self) -> pd.DataFrame:
        """The narratives that the best row got wrong while they were held out, surest first."""
        table = self.predictions
        wrong = table[
            (table["features"] == self.classifier.features)
            & (table["classifier"] == self.classifier.name)
            & (table["level"] != table["actual"])
        ]
        wrong = wrong[["id", "case", "speaker", "actual", "level", "probability"]]
        wrong = wrong.join(self.task.narratives["text"], on="id")
        return wrong.sort_values("probability", ascending=False, kind="stable", ignore_index=True)


def _fullest(scores: pd.DataFrame) -> str:
    """The set with the most kinds of feature, and among equals the one with patterns."""
    names = scores["features"]
    return max(names, key=lambda name: (name.count("+"), "ihmm" in name, name not in BASELINES))


def _final_blocks(validation: Validation, features: str) -> dict[str, Features]:
    return {name: validation.blocks[name, ALL].transformer for name in features.split("+")}


def _predictions(task: Task, validation: Validation) -> pd.DataFrame:
    known = task.narratives[["case", "speaker", "fold"]].reset_index(names="id")
    actual = np.array(task.target.names)[task.levels]
    tables = [
        known.assign(features=features, classifier=classifier, actual=actual).join(
            likelier_levels(chances, task.target.names)
        )
        for (features, classifier), chances in validation.chances.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _ranking(validation: Validation, features: str) -> pd.DataFrame:
    blocks = _final_blocks(validation, features).values()
    columns = pd.DataFrame([c for b in blocks for c in b.describe()], columns=["kind", "feature"])
    tables = []
    for (name, classifier), (_, weights) in validation.final.items():
        if name == features:
            table = columns.assign(features=name, classifier=classifier, weight=weights)
            table = table[weights != 0]
            tables.append(table.sort_values("weight", key=abs, ascending=False, kind="stable"))
    order = ["features", "classifier", "kind", "feature", "weight"]
    return pd.concat(tables, ignore_index=True)[order]


def _cautions(task: Task, best: pd.Series, simulated: bool) -> list[str]:
    """What whoever applies the classifier later should know of its training."""
    cautions = ["This classifier was trained on simulated narratives."] * simulated
    if not best["auc_floor"] > 0.5:
        cautions.append(
            f"In cross-validation this classifier was not clearly better than chance (AUC "
            f"{best['auc']:.2f}, {best['auc_low']:.2f} to {best['auc_high']:.2f})."
        )
    elif best["over_baseline_floor"] <= 0:
        cautions.append("In cross-validation this classifier did not clearly beat the baselines.")
    if task.target.n_between:
        cautions.append(
            "The classifier knows only narratives whose {!r} is {} or {}, and will put any other "
            "into one of the two.".format(task.target.column, *task.target.names)
        )
    if task.leaks:
        cautions.append("This classifier's scores may be inflated; its report says why.")
    return cautions
