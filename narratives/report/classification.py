"""The report of `narratives classify`, and its figures."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.classify import forest, lasso
from narratives.classify.curves import calibration_points, confusion_counts, roc_points
from narratives.classify.evaluation import Evaluation
from narratives.classify.findings import interval
from narratives.classify.scores import N_RESAMPLES
from narratives.classify.sets import BASELINES, blocks_of
from narratives.messages import some
from narratives.plots.confusion import draw_confusion
from narratives.plots.curves import Curve, draw_curves
from narratives.plots.ranking import draw_ranking
from narratives.plots.scores import draw_scores
from narratives.plots.style import shortened
from narratives.report.page import render

FIGURES = ("scores", "roc", "calibration", "confusion", "ranking-lasso", "ranking-forest")
_MOST_RANKED, _MOST_MISJUDGED, _LONGEST_TEXT = 20, 10, 1500
_MOST_NAMED = 30
_CUTS = {
    "sentences": "sentences",
    "segments": "the input's rows, turns or cues",
    "pauses": "stretches of speech between pauses",
}
_WEIGHTS = {
    "lasso": "Change in log odds for one standard deviation",
    "forest": "Share of the fall in impurity",
}


def draw_figures(result: Evaluation) -> dict[str, Figure]:
    """Those of `FIGURES` that there is something to draw for."""
    target, best, labels = result.task.target, result.classifier, _labels(result.scores)
    sides = [f"{shortened(target.column, 18)} = {name}" for name in target.names]
    high = sides[1]
    counts = confusion_counts(result.task.levels, result.chances(best.features, best.name))
    roc = _curves(result, labels, roc_points, with_auc=True)
    few = {name: label for name, label in labels.items() if name in ("tfidf", best.features)}
    calibration = _curves(result, few, calibration_points, with_auc=False)
    figures = {
        "scores": draw_scores(result.scores, labels),
        "roc": draw_curves(roc, "False positive rate", f"True positive rate ({high})", dots=False),
        "calibration": draw_curves(
            calibration, f"Predicted probability of {high}", "Observed share", dots=True
        ),
        "confusion": draw_confusion(
            counts, target.column, target.names, f"The {best.name} on {labels[best.features]}"
        ),
    }
    for (features, name), table in result.ranking.groupby(["features", "classifier"], sort=False):
        title = f"The {name} on {features}"
        top = table.head(_MOST_RANKED)
        figures[f"ranking-{name}"] = draw_ranking(top, title, _WEIGHTS[name], sides)
    return figures


def classification_page(result: Evaluation, figures: dict[str, Figure]) -> str:
    """The whole report. `figures` are from `draw_figures`."""
    scores, misjudged = result.scores, result.misjudged
    ranked = scores[scores["features"] == result.ranked_features]
    return render(
        "classification.html",
        result=result,
        task=result.task,
        target=result.task.target,
        best=result.classifier,
        options=result.options,
        scores=readable_scores(scores),
        figures=figures,
        ranked=dict(zip(ranked["classifier"], ranked["auc_floor"] > 0.5, strict=True)),
        n_misjudged=len(misjudged),
        misjudged=misjudged.head(_MOST_MISJUDGED).to_dict("records"),
        longest_text=_LONGEST_TEXT,
        blocks=blocks_of(scores["features"]),
        counting=[b for b in ("tfidf", "lda", "hmm") if b in blocks_of(scores["features"])],
        cuts=_CUTS,
        measure_names=some(result.task.measures, _MOST_NAMED),
        once=scores["patterns_fitted"].str.startswith("once").any(),
        n_folds=len(set(result.task.folds)),
        n_groups=len(set(result.task.groups)),
        n_resamples=N_RESAMPLES,
        lasso=lasso,
        forest=forest,
    )


def readable_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores as text, each with its interval."""
    table = pd.DataFrame(
        {
            "features": scores["features"].map(_labels(scores)),
            "classifier": scores["classifier"],
            "accuracy": scores["accuracy"].map("{:.1%}".format),
            "majority": scores["majority"].map("{:.1%}".format),
            "AUC (95% interval)": scores.apply(interval, axis=1, args=("auc",)),
        }
    )
    if (is_words := scores["features"] == "tfidf").any() and not is_words.all():
        differences = scores.apply(interval, axis=1, args=("difference",))
        table["difference from tfidf"] = differences.mask(is_words, "")
    return table


def _labels(scores: pd.DataFrame) -> dict[str, str]:
    return {
        name: name + " (baseline)" * (name in BASELINES) + " (fitted once)" * ("once" in fitted)
        for name, fitted in zip(scores["features"], scores["patterns_fitted"], strict=True)
    }


def _curves(
    result: Evaluation,
    labels: dict[str, str],
    points: Callable[[np.ndarray, np.ndarray], pd.DataFrame],
    *,
    with_auc: bool,
) -> dict[str, list[Curve]]:
    panels: dict[str, list[Curve]] = {}
    for features, name, auc in result.scores[["features", "classifier", "auc"]].to_numpy():
        if features in labels:
            x, y = points(result.task.levels, result.chances(features, name)).to_numpy().T
            label = labels[features] + f", AUC {auc:.2f}" * with_auc
            panels.setdefault(name.capitalize(), []).append(Curve(features, label, x, y))
    return panels
