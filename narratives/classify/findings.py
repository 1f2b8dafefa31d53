"""What a table of scores allows one to say, in words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import pandas as pd

from narratives.classify.sets import BASELINES
from narratives.messages import option

# Fixed beforehand, so that an answer is not the best of many tries.
WITH_PATTERNS, WITH_MEASURES = "tfidf+ihmm", "tfidf+measures"

Gain = Literal["clear", "as a baseline", "one classifier", "not above chance", "none"]


class Finding(NamedTuple):
    """`clear` is whether the answer is a clear yes."""

    text: str
    clear: bool


def best_row(scores: pd.DataFrame) -> pd.Series:
    """The row with the highest AUC. It is a baseline only if there is nothing else."""
    rivals = scores[~scores["features"].isin(BASELINES)]
    return scores.loc[(rivals if len(rivals) else scores)["auc"].idxmax()]


def findings(scores: pd.DataFrame, converged: Sequence[bool] = ()) -> list[Finding]:
    """Whether the label can be predicted and, if the table tells, whether patterns add to words.

    `converged` has a value for each fit of the patterns.
    """
    found = [_prediction(scores)]
    if {"tfidf", WITH_PATTERNS} <= set(scores["features"]):
        found.append(_beyond_words(scores, WITH_PATTERNS, "patterns"))
    if not (found[-1].clear or all(converged)):
        which = f"{len(converged) - sum(converged)} of {len(converged)} fits of the patterns were"
        text = (
            f"{which if len(converged) > 1 else 'The fit of the patterns was'} not shown to have "
            "converged, so other patterns might predict better or worse. `narratives fit` on the "
            "same narratives tells whether a longer run would help."
        )
        found.append(Finding(text, False))
    if {"tfidf", WITH_MEASURES} <= set(scores["features"]):
        found.append(_beyond_words(scores, WITH_MEASURES, "the measures"))
    if speaker_tells(scores) and any(finding.clear for finding in found):
        text = (
            "The speaker alone predicts the label, and other features can recognise a speaker. "
            f"To see what holds for new speakers, run again with {option('group', 'speaker')}."
        )
        found.append(Finding(text, False))
    if scores["patterns_fitted"].str.startswith("once").any():
        text = (
            "The patterns were fitted once, and not inside each fold. Held-out text that went into "
            "that fit has shaped them, though its labels have not, so their scores may be too high."
        )
        found.append(Finding(text, False))
    return found


def speaker_tells(scores: pd.DataFrame) -> bool:
    """Whether the speaker alone did better than chance."""
    return bool((scores.loc[scores["features"] == "speaker", "auc_low"] > 0.5).any())


def gain_over_words(rows: pd.DataFrame) -> Gain:
    """How firmly one feature set's rows beat the words, chance and the baselines."""
    gained = rows["difference_low"] > 0
    helped = gained & (rows["auc_low"] > 0.5)
    if helped.all():
        return "as a baseline" if (rows["over_baseline_low"] <= 0).any() else "clear"
    if helped.any():
        return "one classifier"
    return "not above chance" if gained.any() else "none"


def interval(row: pd.Series, name: str) -> str:
    """Such as "0.81 (0.77 to 0.84)". A difference has a sign."""
    form = ".3f" if name == "auc" else "+.3f"
    return f"{row[name]:{form}} ({row[f'{name}_low']:{form}} to {row[f'{name}_high']:{form}})"


def _prediction(scores: pd.DataFrame) -> Finding:
    best = best_row(scores)
    text = f"The {best['classifier']} on {best['features']} has an AUC of {interval(best, 'auc')}. "
    baselines = scores[scores["features"].isin(BASELINES)]
    n_rivals = len(scores) - len(baselines) or len(baselines)
    text += (
        f"Allowing for its being the best of {n_rivals} rows, that " if n_rivals > 1 else "That "
    )
    clear = bool(best["auc_floor"] > 0.5)
    if not clear:
        text += "is not clearly better than chance."
    elif pd.isna(best["over_baseline"]):
        text += "is better than chance; it was not compared with a baseline."
    else:
        rival, clear = best_row(baselines), bool(best["over_baseline_floor"] > 0)
        text += "beats " if clear else "is better than chance, but does not clearly beat "
        text += f"the best baseline, {rival['features']} alone ({rival['auc']:.3f})."
    return Finding(text, clear)


def _beyond_words(scores: pd.DataFrame, features: str, what: str) -> Finding:
    rows, adds = scores[scores["features"] == features], f"{what.capitalize()} add to the words"
    answer = {
        "clear": adds,
        "as a baseline": f"{adds}, but perhaps only what a baseline already tells",
        "one classifier": f"{adds} for one classifier only, which is weak evidence",
    }.get(gain := gain_over_words(rows), f"There is no clear sign that {what} add to the words")
    gains = [
        f"{interval(row, 'difference')} with the {row['classifier']}" for _, row in rows.iterrows()
    ]
    text = f"{answer}: the AUC of {features} less that of tfidf is {' and '.join(gains)}."
    if gain == "not above chance":
        text += " That gain does not lift the AUC clearly above chance."
    return Finding(text, gain == "clear")
