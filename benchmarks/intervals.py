"""How often a forest's cross-validated interval misses, with and without the doubled variance.

Run with `python -m benchmarks.intervals`. The studies are simulated: 192 narratives of 24 cases.
The folds, the forest and the intervals are those of `narratives classify`.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer

from narratives.classify import scores
from narratives.classify.folds import assign_folds
from narratives.classify.forest import Forest
from tests.checks.planted import planted

TERMS, FOLDS, FRESH = 200, 5, 400
GROUPS = np.arange(24).repeat(8)


def one_study(X: sparse.csr_matrix, chance: np.ndarray, rng: np.random.Generator) -> list[dict]:
    """The truth is what the folds' forests score on fresh narratives, or 0.5 without an effect."""
    y, n, null = (rng.random(len(chance)) < chance).astype(int), len(GROUPS), np.ptp(chance) == 0
    own, fresh = np.split(rng.permutation(len(y))[: n + FOLDS * FRESH * (not null)], [n])
    folds, held_out, later = assign_folds(y[own], GROUPS, FOLDS, 0), np.empty(n), []
    for fold, others in enumerate(np.split(fresh, FOLDS)):
        training, held = own[folds != fold], folds == fold
        forest, _ = Forest.fit(X[training], y[training], None, None, rng.integers(2**31))
        found = forest.predict(X[[*own[held], *others]])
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
    X = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    signal = X @ (made.emission[0] - made.emission[1])
    for effect, n_studies in ((0, 400), (1, 100), (1.6, 100)):
        chance = expit(effect * (signal - signal.mean()) / signal.std())
        rows = [row for _ in range(n_studies) for row in one_study(X, chance, rng)]
        print(f"\n{n_studies} studies, with log odds of {effect} for a standard deviation:")
        print(pd.DataFrame(rows).groupby("variance").mean().round(3), flush=True)


if __name__ == "__main__":
    main()
