"""What to tell the researcher about inferred codes: what to code next, and what to beware of."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from narratives.coding.folds import Folds
from narratives.coding.layout import Layout
from narratives.messages import option, some

_LISTED, _ENOUGH_NARRATIVES, _RARE = 10, 10, 3
_WEAK, _POOR, _WIDE = 0.7, 0.4, 0.3  # kappas: of the whole coding, of one code, of an interval


def next_to_code(layout: Layout, probabilities: np.ndarray, names: list[str]) -> pd.DataFrame:
    """The narratives with the most codes in doubt, spread over the cases and the speakers."""
    errors = layout.sums(1 - probabilities.max(axis=1))
    empty, coded = layout.lengths - layout.n_given, layout.n_given > 0
    doubts = np.column_stack([layout.sums(p * (1 - p)) for p in probabilities.T])
    shared = {
        role: each
        for role, each in layout.sources.items()
        if len(set(each) - {""}) < sum(each != "")
    }
    # Dividing by the root of the length weighs what a narrative teaches against the work it takes.
    worth, picked = np.where(empty > 0, errors / np.sqrt(np.maximum(empty, 1)), -1.0), []
    for _ in range(min(_LISTED, np.sum(empty > 0))):
        new = {r: (each != "") & ~pd.Index(each).isin(each[coded]) for r, each in shared.items()}
        best = int(np.argmax(worth * (1 + sum(new.values()) / 2)))
        reason = f"Least sure of {names[doubts[best].argmax()]!r}."
        if fresh := [role for role, is_new in new.items() if is_new[best]]:
            reason += f" No coded narrative has its {' or '.join(fresh)}."
        picked.append((layout.ids[best], int(empty[best]), round(float(errors[best]), 1), reason))
        worth[best], coded[best] = -1, True
    return pd.DataFrame(picked, columns=["id", "empty_rows", "expected_errors", "reason"])


def cautions(
    layout: Layout,
    folds: Folds,
    kappas: pd.DataFrame,
    held_out: np.ndarray,
    probabilities: np.ndarray,
) -> Iterator[str]:
    """Whatever should make a researcher trust these codes less than their kappa suggests."""
    given, overall, each = layout.given, kappas.iloc[0], kappas.iloc[1:]
    silent = np.array([not text.strip() for text in layout.texts])[~given]
    if silent.any():
        yield (
            f"{silent.sum():,} of the {len(silent):,} rows without a code have no text, so their "
            "codes are guessed from their place in the order."
        )
    passed_over = pd.Series(layout.speakers[(layout.n_given > 0)[layout.owners] & ~given])
    passed_over = passed_over[~passed_over.isin(layout.speakers[given])].value_counts()
    if unheard := passed_over.index[passed_over >= _RARE].tolist():
        yield (
            f"In the coded narratives, no row of {some(map(repr, unheard))} has a code, so those "
            "rows got the codes of the other speakers. If your scheme is not about them, give "
            f"them a code of their own, or use {option('only_speaker')}."
        )
    if not overall["kappa"] >= _WEAK:
        yield (
            f"The inferred codes are weak: expect a kappa of {overall['kappa']:.2f} with your own. "
            "Shares and transitions that count them are blurred, and real differences look "
            "smaller. Code more narratives, or merge codes that are hard to tell apart."
        )
    n_coded = np.sum(layout.n_given > 0)
    if np.sum(~given) >= 30 and (
        n_coded < _ENOUGH_NARRATIVES or overall["high"] - overall["low"] > _WIDE
    ):
        yield (
            f"With {given.sum():,} coded rows in {n_coded} narratives, the expected kappa is rough "
            f"({overall['low']:.2f} to {overall['high']:.2f}), and so are the probabilities."
        )
    pairs = np.unique(np.c_[layout.codes, layout.owners][given], axis=0)
    rare = np.bincount(pairs[:, 0], minlength=len(each)) < _RARE
    if rare.any():
        yield (
            f"Fewer than {_RARE} narratives have {some(map(repr, each['code'][rare]))}: too few "
            "to learn such a code, so expect it to be missed."
        )
    if overall["kappa"] >= _POOR and (poor := ~rare & (each["kappa"] < _POOR)).any():
        yield (
            f"The kappa is under {_POOR} for {some(map(repr, each['code'][poor]))}. Do not rely "
            "on the inferred rows there."
        )
    for role in folds.narrow:
        yield (
            f"The coded narratives come from too few {role}s to hold any out, and most of the "
            f"other rows come from new ones. The expected kappa and the probabilities may be too "
            f"high: code narratives of other {role}s."
        )
    sure, usual = probabilities[~given].max(axis=1), held_out[given].max(axis=1)
    noise = pd.Series(usual).groupby(layout.owners[given]).mean().sem()
    if len(sure) >= 30 and usual.mean() - sure.mean() > np.clip(3 * noise, 0.02, 0.1):
        yield (
            f"The uncoded rows are unlike the coded ones: the model is {sure.mean():.0%} sure of "
            f"them, against {usual.mean():.0%}. The expected kappa may be too high: code some of "
            "them, best at random."
        )
    sizes = np.array([len(text) for text in layout.texts]) + 1.0
    bare = layout.n_given[layout.owners] == 0
    if bare.sum() >= 30 and not 0.5 < (ratio := sizes[bare].mean() / sizes[given].mean()) < 2:
        yield (
            f"The rows of the uncoded narratives are {ratio:.1f} times as long as the coded ones. "
            "If they were cut by another rule, their transitions differ for that reason alone."
        )
    if len(sure) >= 30 and abs(layout.places[given].mean() - layout.places[~given].mean()) > 0.25:
        yield (
            "The coded rows and the empty ones lie in different parts of their narratives, so the "
            "expected kappa may not hold. Code some narratives from start to end."
        )


def method(layout: Layout, folds: Folds) -> str:
    """Sentences for a paper's methods."""
    held = " and ".join(f"{role}s" for role in folds.together) or "narratives"
    return (
        f"Codes were given for {layout.given.sum():,} rows in {np.sum(layout.n_given > 0):,} "
        f"narratives. The other {np.sum(~layout.given):,} were inferred, without the labels, by "
        "ridge regression on each row's words and a conditional random field over the order. The "
        f"expected kappa comes from holding out whole {held} in {folds.n} folds."
    )
