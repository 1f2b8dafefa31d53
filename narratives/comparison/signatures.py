"""The patterns that two studies share, although their numbers mean nothing across fits."""

import warnings

import numpy as np
import pandas as pd

from narratives.data.codes import code_key
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.patterns.results import Results

_WORDS = 8


def match_patterns(first: Results, second: Results, threshold: float) -> pd.DataFrame:
    """Each pattern of either study with its closest in the other; see docs/reference/files.md."""
    _check(first, second, threshold)
    terms = [study.tokenizer.kind.terms(study.tokens) for study in (first, second)]
    if any(table.empty for table in terms):  # Codes without text have only their names.
        terms = [_names_as_terms(study) for study in (first, second)]
    counts = [pd.crosstab(table["pattern"], table["token"]) for table in terms]
    common = counts[0].columns.intersection(counts[1].columns)
    if common.empty:
        warnings.warn("The two studies have no token in common.", InputWarning, stacklevel=3)
    one, other = (_roots(table, common) for table in counts)
    similarity = np.minimum(one @ other.T, 1.0)
    # What a pattern has in common with the whole of the other study less its partner: frequent
    # words alone make any two patterns somewhat alike.
    rests = [_roots(table.sum() - table, common) for table in counts]
    background = np.maximum(one @ rests[1].T, rests[0] @ other.T)

    forward = set(enumerate(similarity.argmax(axis=1).tolist()))
    backward = {(i, j) for j, i in enumerate(similarity.argmax(axis=0).tolist())}
    rows = []
    for i, j in sorted(forward | backward):
        both = one[i] * other[j]
        words = [common[w] for w in np.argsort(-both, kind="stable")[:_WORDS] if both[w] > 0]
        pair = int(counts[0].index[i]), int(counts[1].index[j])
        alike = similarity[i, j] >= threshold and similarity[i, j] > background[i, j]
        rows.append(
            {
                "pattern_1": pair[0],
                "pattern_2": pair[1],
                "similarity": similarity[i, j],
                "shared": bool(alike and (i, j) in forward & backward),
                "background": background[i, j],
                "share_1": first.assignment.shares[pair[0]],
                "share_2": second.assignment.shares[pair[1]],
                "name_1": first.names[pair[0]],
                "name_2": second.names[pair[1]],
                "words": ", ".join(words),
            }
        )
    table = pd.DataFrame(rows)
    return table.sort_values(["shared", "similarity"], ascending=False, ignore_index=True)


def _names_as_terms(study: Results) -> pd.DataFrame:
    patterns = study.tokens[["pattern"]]
    return patterns.assign(token=np.array([*map(code_key, study.names)])[patterns["pattern"]])


def _roots(counts: pd.DataFrame, common: pd.Index) -> np.ndarray:
    """Square roots of shares: the product of two rows is their Bhattacharyya coefficient."""
    return np.sqrt(
        counts[common].to_numpy() / np.maximum(counts.sum(axis=1).to_numpy(), 1)[:, None]
    )


def _check(first: Results, second: Results, threshold: float) -> None:
    if not isinstance(threshold, int | float) or not 0 < threshold <= 1:
        raise OptionError("threshold", f"is {threshold!r}. Give a number above 0 and at most 1.")
    if first.tokenizer.tokens != second.tokenizer.tokens:
        raise InputError(
            f"The first study is of {first.tokenizer.tokens} and the second of "
            f"{second.tokenizer.tokens}, which cannot be matched. Fit both with the same "
            f"{option('tokens')}.",
            parameter="tokens",
        )
    if first.tokenizer.lexicon != second.tokenizer.lexicon:
        message = (
            "The two studies used different lexicons. A concept that they name differently counts "
            "as two, so their patterns will seem less alike than they are."
        )
        warnings.warn(message, InputWarning, stacklevel=4)
