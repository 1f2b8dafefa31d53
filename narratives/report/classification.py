"""The report of `narratives classify`, and its figures."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.classify.curves import calibration_points, confusion_counts, roc_points
from narratives.classify.evaluation import Evaluation
from narratives.classify.findings import interval
from narratives.classify.sets import BASELINES
from narratives.plots.confusion import draw_confusion
from narratives.plots.curves import Curve, draw_curves
from narratives.plots.ranking import draw_ranking
from narratives.plots.scores import draw_scores
from narratives.plots.style import shortened
from narratives.report.classifying.answers import answers
from narratives.report.classifying.methods import methods
from narratives.report.classifying.trust import next_steps, remarks
from narratives.report.classifying.wording import CLASSIFIERS, Wording, pairs, points
from narratives.report.page import render

FIGURES = ("scores", "roc", "calibration", "confusion", "ranking-lasso", "ranking-forest")
_MOST_RANKED, _MOST_MISJUDGED, _LONGEST_TEXT = 20, 10, 1500
_WEIGHTS = {
    "lasso": "Change in log odds for one standard deviation",
    "forest": "Share of the fall in impurity",
}


def draw_figures(result: Evaluation) -> dict[str, Figure]:
    """Those of `FIGURES` that there is something to draw for."""
    target, best, labels = result.task.target, result.classifier, _labels(result.scores)
    sides = [f"{shortened(target.column, 18)} = {name}" for name in target.names]
    high, say = sides[1], Wording(result)
    plain = {name: say.heading(name) + " (tfidf)" * (name == "tfidf") for name in labels}
    counts = confusion_counts(result.task.levels, result.chances(best.features, best.name))
    roc = _curves(result, labels, roc_points, with_auc=True)
    few = {name: label for name, label in labels.items() if name in ("tfidf", best.features)}
    calibration = _curves(result, few, calibration_points, with_auc=False)
    figures = {
        "scores": draw_scores(result.scores, plain),
        "roc": draw_curves(roc, "False positive rate", f"True positive rate ({high})", dots=False),
        "calibration": draw_curves(
            calibration, f"Predicted probability of {high}", "Observed share", dots=True
        ),
        "confusion": draw_confusion(
            counts, target.column, target.names, f"{say.heading(best.features)}, {best.name}"
        ),
    }
    for (features, name), table in result.ranking.groupby(["features", "classifier"], sort=False):
        title = f"{say.heading(str(features))}, {name}"
        top = table.head(_MOST_RANKED)
        figures[f"ranking-{name}"] = draw_ranking(top, title, _WEIGHTS[name], sides)
    return figures


def classification_page(result: Evaluation, figures: dict[str, Figure]) -> str:
    """The whole report. `figures` are from `draw_figures`."""
    scores, misjudged, say = result.scores, result.misjudged, Wording(result)
    ranked = scores[scores["features"] == result.ranked_features]
    said = remarks(result, say)
    return render(
        "classification.html",
        result=result,
        task=result.task,
        best=result.classifier,
        say=say,
        answers=answers(result, say),
        remarks=said,
        next_steps=next_steps(result, said),
        methods=methods(result, say),
        classifiers=CLASSIFIERS,
        pairs=pairs,
        points=points,
        attempts=_attempts(scores, say),
        scores=readable_scores(scores),
        figures=figures,
        ranked=dict(zip(ranked["classifier"], ranked["auc_floor"] > 0.5, strict=True)),
        clues={name: _clues(rows, say) for name, rows in result.ranking.groupby("classifier")},
        n_misjudged=len(misjudged),
        misjudged=misjudged.head(_MOST_MISJUDGED).to_dict("records"),
        longest_text=_LONGEST_TEXT,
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


def _attempts(scores: pd.DataFrame, say: Wording) -> pd.DataFrame:
    def span(name: str, written: Callable[[float], str]) -> pd.Series:
        return scores[f"{name}_low"].map(written) + " to " + scores[f"{name}_high"].map(written)

    table = pd.DataFrame(
        {
            "Predicted from": scores["features"].map(say.heading),
            "Method": scores["classifier"].map(CLASSIFIERS).str.capitalize(),
            "Pairs right": scores["auc"],
            "Likely range": span("auc", pairs),
        }
    )
    if (is_words := scores["features"] == "tfidf").any() and not is_words.all():
        table["Gain"] = scores["difference"].mask(is_words)
        table["Range of the gain"] = span("difference", points).mask(is_words)
    return table.assign(**{"Narratives right": scores["accuracy"]})


def _clues(ranking: pd.DataFrame, say: Wording) -> pd.DataFrame:
    """The ranking in words, which the figure tells by colour."""
    quoted = "\u201c" + ranking["feature"] + "\u201d"
    return pd.DataFrame(
        {
            "Clue": ranking["feature"].mask(ranking["kind"] == "term", quoted),
            "Goes with": [f"{say.label} is {say.classes[int(w > 0)]}" for w in ranking["weight"]],
            "Weight": ranking["weight"].abs(),
        }
    )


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
