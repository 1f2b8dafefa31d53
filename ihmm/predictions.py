"""What a fitted estimator says of sequences, and the sequences that it simulates."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from ihmm import limits, posterior
from ihmm.emissions import Data, Steps, reading
from ihmm.errors import ParameterError, UnseenTokenWarning
from ihmm.finite import FiniteHMM
from ihmm.fitted import Fitted
from ihmm.layout import column_problem, refuse_lengths
from ihmm.sequences import pack
from ihmm.settings import Seed, check_count, make_generator

Observations = Iterable[Iterable[Any]]  # sequences of steps


class Predictions(Fitted):
    """The estimator's methods that leave the fit as it is."""

    n_jobs: int | None
    random_state: Seed

    def predict(self, sequences: Observations) -> list[np.ndarray]:
        """Each step's most probable state, as one array a sequence.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> [states] = model.predict([["a", "b", "a"]])
        >>> (states == states[0]).tolist()
        [True, False, True]
        """
        data = self._pack(sequences)
        return data.split(self._summary().hmm.decode(data).astype(np.int64))

    def predict_proba(self, sequences: Observations) -> list[np.ndarray]:
        """Each step's distribution over the states, as (length, n_states_) a sequence.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> model.predict_proba([["a", "b", "a"]])[0].shape
        (3, 2)
        """
        data = self._pack(sequences)
        return data.split(self._summary().hmm.marginals(data))

    def predict_next(self, sequences: Observations) -> np.ndarray:
        """The probabilities of each sequence's next token, as (sequence, `vocabulary_`).

        They are averaged over the posterior, as `score_samples` is. An empty sequence gets those
        of a first token.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> model.predict_next([["a"], ["a", "b"]]).round().tolist()
        [[0.0, 1.0], [1.0, 0.0]]
        """
        if isinstance(self._finished().data, Steps):
            raise ParameterError("emissions", "must be None for predict_next, which is for tokens.")
        data = self._pack(sequences)
        limits.check_entries((len(data.offsets) - 1) * data.n_rows, "sequences")
        return posterior.next_tokens(self._started(), data)

    def transform(self, sequences: Observations) -> np.ndarray:
        """The expected share of each state, as (sequence, n_states_); zeros for an empty one.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> model.transform([["a", "b"], []]).round(1).tolist()
        [[0.5, 0.5], [0.0, 0.0]]
        """
        data = self._pack(sequences)
        parts = data.split(self._summary().hmm.marginals(data))
        shares = [part.sum(axis=0) / max(len(part), 1) for part in parts]
        return np.reshape(shares, (len(parts), self.n_states_))

    def score_samples(self, sequences: Observations) -> np.ndarray:
        """Each sequence's log predictive probability, averaged over the posterior."""
        data = self._pack(sequences)
        return posterior.log_predictive(self._started(), data, self.n_jobs)

    def score(self, sequences: Observations, y: Any = None) -> float:
        """The log predictive probability for each step that is not missing.

        With weights under 1 it is tempered: it compares models, but is not a probability.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> model.score([["a", "b", "a", "b"]]) > model.score([["a", "a", "b", "b"]])
        True
        """
        refuse_lengths(sequences, y)
        data = self._pack(sequences)
        if not (n_known := np.count_nonzero(data.observed)):
            raise ParameterError(
                "sequences", f"holds no {data.unit} that the model knows, so it has no score."
            )
        return float(posterior.log_predictive(self._started(), data, self.n_jobs).sum() / n_known)

    def sample(self, lengths: Iterable[int], random_state: Seed = None) -> list[Any]:
        """Simulate one sequence for each length from the recurring states.

        Without a `random_state` it uses the model's, so a seeded model repeats itself.

        >>> from ihmm import InfiniteHMM
        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> [len(sequence) for sequence in model.sample([4, 2])]
        [4, 2]
        """
        hmm, data = self._summary().hmm, self._started().data
        if not isinstance(lengths, Iterable):
            raise ParameterError(
                "lengths", f"must be a list, one a sequence, such as [{lengths!r}]."
            )
        checked = [check_count(f"lengths[{i}]", length, 0) for i, length in enumerate(lengths)]
        if sum(checked) > (most := limits.most(f"{data.unit}s")):
            raise ParameterError("lengths", f"add up to more than the limit of {most:,}.")
        rng = make_generator(self.random_state if random_state is None else random_state)
        if not isinstance(data, Steps):
            return self._unpack(hmm.simulate(np.array(checked, np.int64), rng)[0])
        silent = FiniteHMM(hmm.transitions, np.ones((1, self.n_states_)))
        layout, states = silent.simulate(np.array(checked, np.int64), rng)
        return data.simulate(hmm.emissions, states, layout, rng)

    def _pack(self, sequences: Observations) -> Data:
        fit = self._finished()
        data: Data
        if isinstance(fit.data, Steps):
            data = reading.read_like(fit.data, sequences)
            n_unseen = sum(part.n_unseen for part in data.bags)
            n_tokens = n_unseen + sum(part.size for part in data.bags)
        else:
            if problem := column_problem(sequences):
                warnings.warn(f"sequences {problem}", stacklevel=3)
            data = pack(sequences, fit.vocabulary)
            n_unseen, n_tokens = int(np.sum(~data.observed)), data.n_steps
        if n_unseen:
            warnings.warn(
                f"{n_unseen:,} of {n_tokens:,} tokens are unseen: they were not in the "
                "training sequences. They count as missing observations.",
                UnseenTokenWarning,
                stacklevel=3,
            )
        return data
