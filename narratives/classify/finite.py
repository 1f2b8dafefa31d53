"""Features from a finite HMM whose number of states is cross-validated."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ihmm import baum_welch
from ihmm.finite import FiniteHMM
from ihmm.sequences import Sequences, pack, pack_training
from narratives.classify.features import Narratives, groups_in, sequences_in
from narratives.classify.states import StateFeatures

_SMOOTHING = 0.1
_FOLDS = 3
_RESTARTS = 2


class FiniteFeatures(StateFeatures):
    """The features of `StateFeatures`, from an HMM fitted by Baum-Welch.

    Args:
        n_states: The numbers to try. They are tried from the smallest, until the likelihood of
            held-out groups stops rising. Labels play no part.
        max_iter: The most iterations of one fit.
        random_state: A seed.
    """

    def __init__(
        self,
        n_states: Sequence[int] = (2, 4, 8, 16, 32),
        max_iter: int = 60,
        random_state: int | None = None,
    ):
        self.n_states, self.max_iter, self.random_state = n_states, max_iter, random_state

    def _fit_hmm(self, narratives: Narratives) -> float:
        rng = np.random.default_rng(self.random_state)
        sequences = sequences_in(narratives)
        data, words = pack_training(sequences)
        n_states = self._choose(sequences, groups_in(narratives), rng)
        fits = [self._baum_welch(data, n_states, rng) for _ in range(_RESTARTS)]
        self.transitions_, self.emissions_ = max(fits, key=lambda f: f.log_likelihoods(data).sum())
        self.vocabulary_ = [str(word) for word in words]
        leading = np.argsort(-self.emissions_.T, axis=1, kind="stable")[:, :3]
        self.names_ = [", ".join(self.vocabulary_[w] for w in row) for row in leading]
        return _SMOOTHING

    def _choose(self, sequences: list[list[str]], groups: np.ndarray, rng: Generator) -> int:
        folds = (rng.permutation(groups.max() + 1) % _FOLDS)[groups]
        splits = []
        for fold in np.unique(folds):
            if any(training := [sequences[i] for i in np.flatnonzero(folds != fold)]):
                data, words = pack_training(training)
                held_out = [sequences[i] for i in np.flatnonzero(folds == fold)]
                splits.append((data, pack(held_out, words)))
        best, reached = min(self.n_states), -np.inf
        for n in sorted(self.n_states):
            score = sum(self._baum_welch(a, n, rng).log_likelihoods(b).sum() for a, b in splits)
            if score <= reached:
                break
            best, reached = n, score
        return best

    def _baum_welch(self, data: Sequences, n_states: int, rng: Generator) -> FiniteHMM:
        first = baum_welch.start(data, n_states, rng)
        return baum_welch.fit(first, data, smoothing=_SMOOTHING, max_iter=self.max_iter, tol=2e-4)
