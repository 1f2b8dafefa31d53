"""The attributes of a fitted estimator."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ihmm import diagnostics
from ihmm.emissions import Data, Steps
from ihmm.errors import NotFittedError
from ihmm.posterior import Posterior
from ihmm.stability import shared_states
from ihmm.summary import Summary

if TYPE_CHECKING:
    import xarray as xr


class Fitted:
    """Each array is a copy, so changing one does not change the model."""

    _posterior: Posterior | None = None

    @property
    def n_states_(self) -> int:
        """The number of states that recur across draws and chains."""
        return len(self._summary().shares)

    @property
    def vocabulary_(self) -> list[Hashable]:
        """The training tokens, in the order of the columns of `emissionprob_`."""
        fit = self._started()
        if not isinstance(fit.data, Steps):
            return list(fit.vocabulary)
        return list(_only([part.vocabulary for part in fit.data.bags], "vocabulary_", "Bags"))

    @property
    def sequences_(self) -> list[Any]:
        """The training sequences. A bag comes back as a dict, and a missing vector as NaN."""
        return self._unpack(self._started().data)

    @property
    def startprob_(self) -> np.ndarray:
        """Where a sequence starts, as (state,)."""
        return self._summary().transitions[-1].copy()

    @property
    def transmat_(self) -> np.ndarray:
        """The posterior mean of pi as (from, to), given that a move ends in a recurring state."""
        return self._summary().transitions[:-1].copy()

    @property
    def transmat_interval_(self) -> np.ndarray:
        """The ends of a 95% credible interval for `transmat_`, as (2, from, to)."""
        return self._summary().interval[:, :-1].copy()

    @property
    def emissionprob_(self) -> np.ndarray:
        """Each state's distribution over `vocabulary_`, as (state, word)."""
        return self._of_one_family("emissionprob", "Bags")

    @property
    def means_(self) -> np.ndarray:
        """With `Gaussian`, each state's mean, as (state, column)."""
        return self._of_one_family("means", "Gaussian")

    @property
    def covars_(self) -> np.ndarray:
        """With `Gaussian`, each state's covariance, as (state, column, column) even if diagonal."""
        return self._of_one_family("covars", "Gaussian")

    @property
    def emissions_(self) -> list[dict[str, Any]]:
        """A dict for each family, in order.

        Tokens and bags have `vocabulary` and `emissionprob`. Vectors have `means`, `covars` and
        `prior`, which is the `Gaussian` as the data completed it, for the columns that it models.
        """
        fit, emissions = self._started(), self._summary().emissions
        if isinstance(fit.data, Steps):
            return [part.describe(own) for part, own in zip(fit.data.parts, emissions, strict=True)]
        return [
            {"vocabulary": list(fit.vocabulary), "emissionprob": np.transpose(emissions).copy()}
        ]

    @property
    def state_shares_(self) -> np.ndarray:
        """Each state's share of the training steps, over the posterior."""
        return self._summary().shares.copy()

    @property
    def leftover_(self) -> float:
        """The share of the training steps that lie in short-lived states."""
        return max(0.0, 1 - float(self._summary().shares.sum()))

    @property
    def stability_(self) -> np.ndarray:
        """For each state, the overlap (Dice) to expect with the closest state of another seed.

        With one chain it is only an upper limit: that chain cannot show what others would find.
        """
        return self._summary().stability.copy()

    @property
    def shared_states_(self) -> list[int]:
        """The stable states that every chain has by itself; none for one chain."""
        return shared_states(self._summary().stability, self._summary().in_chains)

    @property
    def agreement_(self) -> float:
        """How alike two chains group the steps, over how alike one chain's draws do.

        It is near 1 when the chains have mixed, and NaN for one chain.
        """
        return self._summary().agreement

    @property
    def converged_(self) -> bool:
        """Whether there were draws enough to judge, and the chains agreed in all that matters."""
        fit = self._finished()
        return fit.plan.n_draws >= diagnostics.FEWEST_DRAWS and not diagnostics.disagreements(fit)

    @property
    def disagreement_(self) -> Literal["unfinished search", "several groupings"] | None:
        """Why the chains disagree, if they do. A longer warm-up helps only an unfinished search."""
        fit = self._finished()
        if not diagnostics.disagreements(fit):
            return None
        return "unfinished search" if diagnostics.is_unfinished(fit) else "several groupings"

    @property
    def matched_draws_(self) -> np.ndarray:
        """The training steps' states in the thinned draws, as (draw, step); -1 is left over."""
        return self._summary().matched.copy()

    @property
    def state_draws_(self) -> np.ndarray:
        """With `keep_states`, (chain, draw, step) in each draw's own numbers, not matched."""
        fit = self._finished()
        if not fit.plan.keep_states:
            raise AttributeError("state_draws_ is kept only by InfiniteHMM(keep_states=True).")
        return np.array([run.states for run in fit.runs], np.int16)

    @property
    def trace_(self) -> "xr.Dataset":
        """Quantities that do not depend on state numbers, as (chain, draw), for ArviZ."""
        return diagnostics.trace_dataset(self._finished())

    def __sklearn_is_fitted__(self) -> bool:
        return self._posterior is not None and self._posterior.summary is not None

    def _of_one_family(self, key: str, family: str) -> np.ndarray:
        return _only([own[key] for own in self.emissions_ if key in own], f"{key}_", family)

    def _unpack(self, data: Data) -> list[Any]:
        if isinstance(data, Steps):
            return data.unpack()
        words = self._started().vocabulary
        return [[words[token] for token in part.tolist()] for part in data.split(data.tokens)]

    def _started(self) -> Posterior:
        if self._posterior is None:
            raise NotFittedError("This InfiniteHMM is not fitted yet. Call fit(sequences) first.")
        return self._posterior

    def _summary(self) -> Summary:
        if (summary := self._started().summary) is None:
            raise NotFittedError("This fit was stopped before its end. Call resume() to finish it.")
        return summary

    def _finished(self) -> Posterior:
        self._summary()
        return self._started()


def _only(found: list[Any], attribute: str, family: str) -> Any:
    if len(found) != 1:
        raise AttributeError(
            f"{attribute} needs exactly one {family} among the emissions, and this model has "
            f"{len(found)}. See emissions_, which has an entry for each family."
        )
    return found[0]
