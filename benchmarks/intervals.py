"""How often a forest's cross-validated interval misses, with and without the doubled variance.

Run with `python -m benchmarks.intervals`. The studies are simulated: 192 narratives of 24 cases.
The folds and the intervals are those of `narratives classify`. To afford hundreds of studies, the
forest is a compiled stand-in with the same rules, but 100 trees and values in 16 bins.
"""

import numba
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer

from narratives.classify import scores
from narratives.classify.folds import assign_folds
from narratives.classify.forest import SMALLEST_LEAF
from tests.checks.planted import planted

TREES, BINS, TERMS, FOLDS, FRESH = 100, 16, 200, 5, 400
GROUPS = np.arange(24).repeat(8)


@numba.njit
def best_split(X, y, rows, rng):
    """By Gini impurity, among the square root of the number of columns; -1 if there is none."""
    best, lowest, n, high = (-1, 0), np.inf, len(rows), 0
    for row in rows:
        high += y[row]
    counts = np.zeros((BINS, 2), np.int64)
    for _ in range(int(np.sqrt(X.shape[1])) if 0 < high < n else 0):
        column = int(rng.random() * X.shape[1])
        counts[:] = 0
        for row in rows:
            counts[X[row, column], y[row]] += 1
        left = up = 0
        for cut in range(BINS - 1):
            left, up = left + counts[cut, 0] + counts[cut, 1], up + counts[cut, 1]
            if n - left < SMALLEST_LEAF:
                break
            impurity = -(up**2) / max(left, 1) - (high - up) ** 2 / (n - left)
            if left >= SMALLEST_LEAF and impurity < lowest:
                best, lowest = (column, cut), impurity
    return best[0], best[1], high / n


@numba.njit
def forest(X, y, new, rng):
    chances = np.zeros(len(new))
    for _ in range(TREES):
        nodes = [((rng.random(len(y)) * len(y)).astype(np.int64), np.arange(len(new)))]
        while nodes:
            rows, asked = nodes.pop()
            column, cut, chance = best_split(X, y, rows, rng)
            if column < 0:
                for row in asked:
                    chances[row] += chance / TREES
            else:
                own, other = split(X, rows, column, cut), split(new, asked, column, cut)
                nodes.append((rows[:own], asked[:other]))
                nodes.append((rows[own:], asked[other:]))
    return chances


@numba.njit
def split(X, rows, column, cut):
    """Move the rows that go left to the front, and count them."""
    n_left = 0
    for place in range(len(rows)):
        if X[rows[place], column] <= cut:
            rows[place], rows[n_left] = rows[n_left], rows[place]
            n_left += 1
    return n_left


def one_study(X: np.ndarray, chance: np.ndarray, rng: np.random.Generator) -> list[dict]:
    """The truth is what the folds' forests score on fresh narratives, or 0.5 without an effect."""
    y, n, null = (rng.random(len(X)) < chance).astype(int), len(GROUPS), np.ptp(chance) == 0
    own, fresh = np.split(rng.permutation(len(X))[: n + FOLDS * FRESH * (not null)], [n])
    folds, held_out, later = assign_folds(y[own], GROUPS, FOLDS, 0), np.empty(n), []
    for fold, others in enumerate(np.split(fresh, FOLDS)):
        training, held = own[folds != fold], folds == fold
        found = forest(X[training], y[training], X[[*own[held], *others]], rng)
        held_out[held] = found[: held.sum()]
        later.extend(found[held.sum() :])
    truth = 0.5 if null else scores.weighted_auc(np.array(later), y[fresh], np.ones(len(fresh)))
    results = []
    for inflation in (1, scores.SHARED_TRAINING):
        table = scores.score_table({("lda", "forest"): held_out}, y[own], GROUPS, rng, inflation)
        low, high = table.loc[0, ["auc_low", "auc_high"]]
        verdicts = {"too high": low > truth, "too low": high < truth, "above 0.5": low > 0.5}
        results.append({"variance": inflation, "true AUC": truth, **verdicts})
    return results


def main() -> None:
    scores.N_RESAMPLES, rng = 300, np.random.default_rng(0)
    made = planted(0, n_states=6, n_words=TERMS, n_sequences=4000, mean_length=35)
    counts = np.array([np.bincount(words, minlength=TERMS) for words in made.train])
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()
    X = np.ceil((BINS - 1) * weights / weights.max(axis=0).clip(1e-9)).clip(0, BINS - 1)
    signal = weights @ (made.emission[0] - made.emission[1])
    for effect, n_studies in ((0, 400), (1, 100), (1.6, 100)):
        chance = expit(effect * (signal - signal.mean()) / signal.std())
        rows = [row for _ in range(n_studies) for row in one_study(X.astype(np.uint8), chance, rng)]
        print(f"\n{n_studies} studies, with log odds of {effect} for a standard deviation:")
        print(pd.DataFrame(rows).groupby("variance").mean().round(3), flush=True)


if __name__ == "__main__":
    main()
