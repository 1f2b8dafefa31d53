"""How the warm-up tells a better set of states from a worse one.

The joint probability of steps and states will not do, since fewer states win it merely by leaving
less doubt about each step.
"""

import math
from dataclasses import replace

import numpy as np

from ihmm.emissions import Data, Sequences, Steps
from ihmm.state import ChainState, log_joint, mean_parameters

PIECE = 97  # tokens; a prime, so that the folds do not fall in step with periodic data
N_FOLDS = 5
SMALL_SHARE = 0.01  # of the tokens


class CrossValidation:
    """For tokens: the log-likelihood of held-out pieces, less a price for each state.

    Cross-validation favours too many states, because they were drawn in sight of the held-out
    tokens; the price makes up for that. It rises with the vocabulary, which is what gives a spare
    state the freedom to fit noise.
    """

    def __init__(self, data: Sequences) -> None:
        lengths = np.diff(np.union1d(data.offsets, np.arange(0, data.n_steps, PIECE)))

        def select(pieces: np.ndarray) -> Sequences:
            offsets = np.append(0, np.cumsum(lengths[pieces]))
            return Sequences(data.tokens[np.repeat(pieces, lengths)], offsets, data.n_words)

        trains = [np.arange(len(lengths)) % N_FOLDS != fold for fold in range(N_FOLDS)]
        self.folds = [
            (np.repeat(train, lengths), select(train), select(~train)) for train in trains
        ]
        self.price = np.log(data.n_steps) * min(1 + np.log10(data.n_words), 4)

    def score(self, state: ChainState) -> float:
        return self._held_out(state) - self.price * state.n_states

    def score_settled(self, state: ChainState) -> float:
        """For states drawn under the priors, which charge for each already.

        The smallest come and go. So only the larger ones are priced, and at half.
        """
        n_large = np.count_nonzero(np.bincount(state.states) > SMALL_SHARE * len(state.states))
        return self._held_out(state) - self.price * n_large / 2

    def _held_out(self, state: ChainState) -> float:
        total = 0.0
        for chosen, train, test in self.folds:
            parameters = mean_parameters(replace(state, states=state.states[chosen]), train)
            total += parameters.log_likelihoods(test, rough=True).sum()
        return float(total)


class Evidence:
    """For bags and vectors: an estimate of the evidence, with the paths summed out.

    It is log p(x, z) - log p(z | x, the mean parameters), after Cheeseman and Stutz, and log gamma
    for each state. Here a step says much about its state, which makes that estimate close, while
    cross-validation keeps far more states than the posterior has.
    """

    def __init__(self, data: Steps) -> None:
        self.data = data

    def score(self, state: ChainState) -> float:
        hmm = mean_parameters(state, self.data)
        doubt = -hmm.log_path_chance(self.data, state.states)
        price = -math.log(state.hyperparameters.gamma)
        return float(log_joint(state, self.data) + doubt - price * state.n_states)

    score_settled = score


def judge_for(data: Data) -> CrossValidation | Evidence:
    return Evidence(data) if isinstance(data, Steps) else CrossValidation(data)
