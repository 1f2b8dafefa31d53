"""The questions that a classification answers, in words that need no glossary."""

from typing import NamedTuple

import pandas as pd

from narratives.classify.evaluation import Evaluation
from narratives.classify.findings import WITH_MEASURES, WITH_PATTERNS, best_row, gain_over_words
from narratives.classify.sets import BASELINES
from narratives.report.classifying.wording import CLASSIFIERS, Wording, pairs, points
from narratives.report.fit.wording import listed, percent


class Answer(NamedTuple):
    """`verdict` has to be true for a reader who stops there."""

    question: str
    verdict: str
    reason: str


def answers(result: Evaluation, say: Wording) -> list[Answer]:
    """Whether, how well, and what order and any measures add."""
    found = [_whether(result, say), _how_well(result, say), _of_order(result, say)]
    if "measures" in say.blocks:
        question = f"Do your measures add anything to the {say.words}?"
        found.append(Answer(question, *_gain(result, say, WITH_MEASURES)))
    return found


def _whether(result: Evaluation, say: Wording) -> Answer:
    scores, best = result.scores, best_row(result.scores)
    baselines = scores[scores["features"].isin(BASELINES)]
    n_tried = len(scores) - len(baselines) or len(baselines)
    subject = f"The best of {n_tried} attempts" if n_tried > 1 else "The prediction"
    subject += f", from {say.source(best['features'])},"
    rival = best_row(baselines) if 0 < len(baselines) < len(scores) else None

    if not best["auc_floor"] > 0.5:
        verdict = "Not clearly."
        reason = f"{subject} did not clearly beat guessing. There may still be something to find."
        if best["auc_low"] > 0.5:
            verdict = "Perhaps, but not clearly."
            reason = (
                f"{subject} beat guessing. But with {len(set(result.task.groups)):,} {say.unit}s, "
                "the best of so many could do that by luck."
            )
        elif rival is not None and (told := baselines[baselines["auc_floor"] > 0.5]).size:
            alone = say.source(best_row(told)["features"])
            verdict = f"Clearly only from {alone.removesuffix(' alone')}."
            reason = f"{subject} did not clearly beat guessing, but {alone} did."
    elif best["features"] in BASELINES:
        verdict = f"Yes, from {say.source(best['features'])}."
        reason = "That beat guessing. What was said was not tried."
    elif rival is None:
        verdict, reason = "Yes, better than by guessing.", f"{subject} clearly beat it."
    elif best["over_baseline_floor"] > 0:
        verdict = "Yes."
        others = listed(f"the {name}" for name in baselines["features"].unique())
        reason = f"{subject} clearly beat guessing, and what can be told from {others}."
    else:
        verdict = f"Yes, but not clearly better than from {say.source(rival['features'])}."
        reason = f"{subject} beat guessing, but that may be no more than "
        reason += "who spoke." if rival["features"] == "speaker" else "how much was said."
        if not rival["auc"] > 0.5:  # The comparison was then with chance, by a second test.
            verdict, reason = "Perhaps.", f"{subject} beat guessing, but only just."
    if best["auc_floor"] > 0.5 and result.task.leaks:
        verdict = "It seems so, but the scores may be inflated."
    elif best["auc_floor"] > 0.5 and say.once and "ihmm" in best["features"]:
        verdict += " The score may be too high."
    return Answer(f"Can {say.label} be predicted?", verdict, reason)


def _how_well(result: Evaluation, say: Wording) -> Answer:
    best, sizes = best_row(result.scores), result.task.target.sizes
    n, n_larger = sum(sizes), max(sizes)
    n_right = round(best["accuracy"] * n)
    verdict = f"Right in {pairs(best['auc'])} of pairs; guessing gets 50%."
    reason = (
        "A pair is one narrative from each group, and the task is to tell which is which. The "
        f"true figure is likely between {pairs(best['auc_low'])} and {pairs(best['auc_high'])}. "
        f"Taken one at a time, {n_right:,} of the {n:,} narratives ({percent(n_right / n)}) were "
        f"put in the right group{'.' if n_right > n_larger else ', which is no gain:'} "
        f"{'Always' if n_right > n_larger else 'always'} answering "
        f"{say.classes[sizes.index(n_larger)]} would get {n_larger:,}."
    )
    return Answer("How well did the best attempt do?", verdict, reason)


def _of_order(result: Evaluation, say: Wording) -> Answer:
    verdict, reason = _gain(result, say, WITH_PATTERNS)
    holds = "codes" if say.given else "patterns"
    if verdict.startswith(("Yes", "Perhaps")):
        reason += f" The gain may come from how much each of the {holds} is used, not from order."
    question = f"Do the {holds} and their order add anything to the {say.words}?"
    if say.given and say.words == "codes":
        question = "Does the order of the codes add anything to their counts?"
    return Answer(question, verdict, reason)


def _gain(result: Evaluation, say: Wording, features: str) -> tuple[str, str]:
    scores, added = result.scores, say.source(features.removeprefix("tfidf+"))
    rows = scores[scores["features"] == features]
    if rows.empty or "tfidf" not in set(scores["features"]):
        needed = f"{say.source('tfidf')} both with and without {added}"
        return "This was not tested.", f"That takes a run that tries {needed}."
    reason = f"Adding {added} changed the share of pairs that were right by {_changes(rows)}."
    gain = gain_over_words(rows)
    if gain in ("none", "not above chance"):
        if (rows["difference_high"] < 0).all():
            return "No, the predictions got worse.", reason
        if gain == "not above chance":
            reason += " But the gain did not lift the score clearly above guessing."
        return "There is no clear sign of it.", reason
    doubts = {
        "with only one of the two methods, which is weak evidence": gain == "one classifier",
        "but length or speaker may tell as much": gain == "as a baseline",
        "but the prediction itself is in doubt": not best_row(scores)["auc_floor"] > 0.5,
        "but the scores may be inflated": result.task.leaks or (say.once and "ihmm" in features),
    }
    doubt = next((text for text, holds in doubts.items() if holds), None)
    return f"Perhaps, {doubt}." if doubt else "Yes.", reason


def _changes(rows: pd.DataFrame) -> str:
    return listed(
        f"{points(row['difference'])} points (likely {points(row['difference_low'])} to "
        f"{points(row['difference_high'])})"
        + f" with {CLASSIFIERS[row['classifier']]}"
        * (len(rows) > 1)
        for row in rows.to_dict("records")
    )
