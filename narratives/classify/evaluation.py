"""From a plan to its scores, its out-of-fold predictions and the classifier to keep."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from narratives.classify.classifier import Classifier, likelier_levels
from narratives.classify.features import CODES
from narratives.classify.findings import Finding, best_row, findings
from narratives.classify.planning import ClassifyPlan
from narratives.classify.sets import fullest
from narratives.classify.task import Task
from narratives.classify.validation import Row, Validation, validating
from narratives.options import FitOptions


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How well each feature set predicts a label. The tables are those of the results folder.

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
    def of(cls, plan: ClassifyPlan, progress: bool | None = None) -> Self:
        """Cross-validate every row, and train the best and the ranked ones on all narratives."""
        task, ranked_set = plan.task, fullest(features for features, _ in plan.rows)
        ranked = [row for row in plan.rows if row[0] == ranked_set]
        with validating(plan, progress) as validation:
            scores = validation.scores(also_on_all=ranked)
            best = best_row(scores)
            blocks, model, _ = validation.on_all((best["features"], best["classifier"]))
            ranking = _ranking(validation, ranked)
        classifier = Classifier(
            task.target.column,
            task.target.names,
            blocks,
            model,
            plan.tokenizer,
            plan.reading,
            _cautions(task, best, plan.simulated),
            plan.split,
        )
        converged = [
            validation.blocks["ihmm", fold].transformer.converged_
            for fold in ([0] if plan.fit_once else validation.folds)
            if ("ihmm", fold) in validation.blocks and CODES not in plan.table
        ]
        return cls(
            scores=scores,
            predictions=_predictions(plan, validation),
            ranking=ranking,
            classifier=classifier,
            task=task,
            options=plan.fitting,
            converged=converged,
            from_study=plan.earlier is not None,
            simulated=plan.simulated,
        )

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
        return fullest(self.scores["features"])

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


def _predictions(plan: ClassifyPlan, validation: Validation) -> pd.DataFrame:
    task = plan.task
    known = task.narratives[["case", "speaker", "fold"]].reset_index(names="id")
    actual = np.array(task.target.names)[task.levels]
    tables = [
        known.assign(features=features, classifier=classifier, actual=actual).join(
            likelier_levels(validation.chances((features, classifier)), task.target.names)
        )
        for features, classifier in plan.rows
    ]
    return pd.concat(tables, ignore_index=True)


def _ranking(validation: Validation, rows: list[Row]) -> pd.DataFrame:
    tables = []
    for features, classifier in rows:
        blocks, _, weights = validation.on_all((features, classifier))
        columns = [column for block in blocks.values() for column in block.describe()]
        table = pd.DataFrame(columns, columns=["kind", "feature"])
        table = table.assign(features=features, classifier=classifier, weight=weights)[weights != 0]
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
