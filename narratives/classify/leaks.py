"""Ways in which a score can be too good, or absurd, through no fault of the folds."""

import re

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.metrics import pairwise_distances_argmin_min, roc_auc_score

from narratives.classify.folds import FEWEST_NARRATIVES
from narratives.data.groups import Groups
from narratives.data.labels import label_name
from narratives.messages import option, some

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_WORD = "|".join(_VALUES)
_NUMBER = rf"(?<![\w.])(?P<number>\d+(?:\.\d+)?|(?:{_WORD})\b(?:[ -](?:{_WORD})\b)?)"
_SCALE = r"\s*(?:%|per ?cent\b|(?:out of|/) ?(?:a |one )?(?:5|7|100?|five|seven|ten|hundred)\b)"
_SURE = r"(?:sure|certain|certainty|confident|confidence(?!\s+(?:interval|limit|bound)))\b"
_NEAR = r"(?:[\s,:'\u2019]+[a-z]+){0,4}?[\s,:]+"
_ABOUT_CONFIDENCE = re.compile(r"conf|certain|sure", re.I)
_FEWEST = 3  # narratives, where a match could be chance
_TWIN_DISTANCE, _TWIN_SHARE, _TWIN_SAMPLE = 0.15, 0.1, 500
_GIVEAWAY = 0.99  # the AUC of one column alone


def spoken_label(texts: pd.Series, values: pd.Series, target: Groups) -> str | None:
    """A warning if narratives seem to state their own label. Both Series are by id."""
    numeric = pd.api.types.is_numeric_dtype(values)
    found = _stated_figures(texts, values, target.column) if numeric else _named(texts, target)
    if _ABOUT_CONFIDENCE.search(target.column):
        sure = re.compile(rf"{_NUMBER}{_SCALE}\s*{_SURE}|\b{_SURE}{_NEAR}[\w.-]+{_SCALE}", re.I)
        found |= {name: match[0] for name, text in texts.items() if (match := sure.search(text))}
    if not found:
        return None
    name, words = next(iter(found.items()))
    return (
        f"The label {target.column!r} seems to be spoken in {len(found):,} of {len(texts):,} "
        f'narratives, such as "{words}" in {name}. A classifier may then just read it off. Remove '
        f"those words, or end each narrative before them with {option('cut_at')}."
    )


def twins_across_folds(texts: pd.Series, folds: np.ndarray) -> str | None:
    """A warning if many narratives of one fold have a near copy in another."""
    weights = TfidfTransformer().fit_transform(
        HashingVectorizer(ngram_range=(2, 2), alternate_sign=False, norm=None).transform(texts)
    )
    held_out, training = weights[folds == 0][:_TWIN_SAMPLE], weights[folds != 0]
    _, distances = pairwise_distances_argmin_min(held_out, training, metric="cosine")
    if (share := np.mean(distances < _TWIN_DISTANCE)) < _TWIN_SHARE:
        return None
    return (
        f"About {share:.0%} of the narratives have a near copy in another fold, so a classifier "
        "can recognise them, and its score may be far too high or too low. Give the copies one "
        "value in a column `case`, and group by it."
    )


def label_among_measures(measures: pd.DataFrame, target: Groups) -> str | None:
    """A warning if a measure has the label's name, or parts the classes as only a copy would."""
    levels = target.levels.to_numpy()
    found = []
    for name, values in measures.items():
        known = values.notna().to_numpy()
        enough = np.bincount(levels[known], minlength=2).min() >= FEWEST_NARRATIVES
        auc = roc_auc_score(levels[known], values[known]) if enough else 0.5
        if max(auc, 1 - auc) >= _GIVEAWAY or label_name([name], target.column):
            found.append(repr(name))
    if not found:
        return None
    return (
        f"The table of {option('with_')} seems to hold the label {target.column!r} itself, as "
        f"{some(found)}. If so, a classifier just reads it off: take the label, and whatever was "
        "computed from it, out of that table."
    )


def _stated_figures(texts: pd.Series, values: pd.Series, column: str) -> dict[str, str]:
    """The narratives that say their own number, as a rating or next to the label's name."""
    cue = rf"(?:{_SURE}|{re.escape(column.replace('_', ' '))}\b)"
    rated = re.compile(rf"{_NUMBER}{_SCALE}(?:\s*{_SURE})?", re.I)
    cued = re.compile(rf"\b{cue}{_NEAR}{_NUMBER}", re.I)
    factor = 100 if values.max() <= 1 and not values.isin([0, 1]).all() else 1
    found, n_saying = {}, 0
    for name, text in texts.items():
        matches = [*rated.finditer(text), *cued.finditer(text)]
        n_saying += bool(matches)
        own = (values[name], round(values[name] * factor, 6))
        if same := [match[0] for match in matches if _value(match["number"]) in own]:
            found[name] = same[0]
    # "10% of the skin" matches now and then by chance, and "one" as often as the label is 1.
    by_chance = values[list(found)].nunique() < 2 or len(found) < max(_FEWEST, 0.3 * n_saying)
    if not by_chance:
        return found
    return {
        name: words for name, words in found.items() if re.search(rf"\w\W+{_SURE}", words, re.I)
    }


def _named(texts: pd.Series, target: Groups) -> dict[str, str]:
    """The narratives that say the name of their class, if those of the other class seldom do."""
    found: dict[str, str] = {}
    for level, name in enumerate(target.names):
        pattern = re.compile(rf"(?<!\w){re.escape(name.replace('_', ' '))}(?!\w)", re.I)
        says = texts.map(lambda text, pattern=pattern: bool(pattern.search(text)))
        own, other = says[target.levels == level], says[target.levels != level]
        if own.sum() >= _FEWEST and own.mean() >= max(0.1, 3 * other.mean()):
            found |= dict.fromkeys(own.index[own], name)
    return found


def _value(number: str) -> float:
    if number[0].isdigit():
        return float(number)
    parts = [_VALUES.get(word, np.nan) for word in re.split("[ -]", number.lower())]
    return 100 if parts == [1, 100] else sum(parts)
