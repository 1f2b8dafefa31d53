"""The estimator that users see."""

import warnings
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ihmm import compiling, diagnostics, posterior, vocabulary, watch
from ihmm.emissions import Data, Steps, reading, stored
from ihmm.errors import ParameterError
from ihmm.layout import column_problem, refuse_lengths
from ihmm.predictions import Observations, Predictions
from ihmm.sequences import pack_training
from ihmm.settings import Settings, check_count, check_room, make_generator, make_plan

if TYPE_CHECKING:
    import pandas as pd

File = str | PathLike[str]


class InfiniteHMM(Settings, Predictions):
    """A hidden Markov model whose number of states is learnt: the (sticky) HDP-HMM.

    Args:
        alpha: How closely each state's transitions follow the shared weights. Like the next
            three, it is a number, or a `Gamma` prior under which it is learnt.
        gamma: How readily new states appear.
        kappa: Extra weight on staying in a state; 0 gives the plain HDP-HMM.
        eta: How evenly a state spreads over the vocabulary.
        emissions: What a step holds: None for one token, `Bags()`, `Gaussian()`, or a tuple of
            those, which are independent given the state.
        n_chains: Independent chains.
        n_warmup: Sweeps of each chain that are not kept.
        n_draws: Sweeps of each chain that are kept.
        moves: "all", or "beam" for the published beam sampler alone, in the warm-up too.
        n_init_states: The states that a chain starts from; by default chosen from the corpus.
        keep_states: Keep every draw's states, as `state_draws_`.
        n_jobs: Threads; -1 uses every core. It does not change the result.
        random_state: A seed or a NumPy Generator.
        progress: Show a bar on standard error; by default only in a terminal or a notebook.

    The attributes that end in an underscore describe the states that recur across draws and
    chains, numbered by size.

    >>> from ihmm import InfiniteHMM
    >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
    >>> model.n_states_, model.transmat_.round().tolist()
    (2, [[0.0, 1.0], [1.0, 0.0]])
    """

    def fit(
        self, sequences: Observations, y: Any = None, *, checkpoint: File | None = None
    ) -> Self:
        """Sample the posterior given a list of sequences, each a list of steps. `y` is ignored.

        A step is a hashable token, unless `emissions` says otherwise.

        After Ctrl-C the model keeps its work, and `resume` goes on with it. With `checkpoint`,
        the model is also saved there every few seconds, on Ctrl-C and at the end.

        Warns:
            ConvergenceWarning: The chains disagree, or the states keep growing in number.
        """
        data: Data
        refuse_lengths(sequences, y)
        if self.emissions is None:
            if problem := column_problem(sequences):
                raise ParameterError("sequences", problem)
            data, words = pack_training(sequences)
        else:
            data, words = reading.read_training(self.emissions, sequences), []
        plan, rng = make_plan(self, data), make_generator(self.random_state)
        with compiling.shared(self.n_jobs if self.emissions is None else 1):
            return self._finish(posterior.start(data, words, plan, rng), checkpoint)

    def resume(self, more_draws: int = 0, *, checkpoint: File | None = None) -> Self:
        """Finish a fit that was stopped, and add `more_draws` to each chain.

        The result is exactly that of one uninterrupted fit with that many draws.

        >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
        >>> model.resume(more_draws=10).n_draws
        30
        """
        fit = self._started()
        plan = fit.plan._replace(
            n_draws=fit.plan.n_draws + check_count("more_draws", more_draws, 0)
        )
        runs = [run.thinned_for(check_room(plan, fit.data)) for run in fit.runs]
        self.n_draws = plan.n_draws
        return self._finish(replace(fit, plan=plan, runs=runs, summary=None), checkpoint)

    def fit_transform(self, sequences: Observations, y: Any = None) -> np.ndarray:
        """`fit`, then `transform` of the same sequences."""
        return self.fit(sequences, y).transform(self.sequences_)

    def diagnostics(self) -> "pd.DataFrame":
        """`mean`, `sd`, and ArviZ's `r_hat`, `ess_bulk` and `ess_tail` for each row of `trace_`.

        The last three are NaN where they cannot be told: for a constant, or under four draws.
        """
        return diagnostics.table(self._finished())

    def save(self, path: File) -> None:
        """Write the fit, finished or not, as netCDF. It holds the training sequences.

        Raises:
            FileExistsError: Something other than a model is at `path`.
        """
        from ihmm import storage  # Late, since HDF5 takes a while to load.

        plain = {name: getattr(self, name) for name in ("n_init_states", "n_jobs", "random_state")}
        arguments = {k: int(v) if isinstance(v, Integral) else None for k, v in plain.items()}
        storage.write(self._started(), arguments, Path(path))

    def _finish(self, fit: posterior.Posterior, checkpoint: File | None) -> Self:
        if checkpoint is not None:  # What would fail at the first checkpoint fails now.
            from ihmm import storage

            storage.check_target(Path(checkpoint))
            vocabulary.encode(tuple(fit.vocabulary))
            if isinstance(fit.data, Steps):
                stored.describe(fit.data)
        self._posterior = fit
        save = (lambda: None) if checkpoint is None else (lambda: self.save(checkpoint))
        watch.finish(fit, self.n_jobs, self.progress, save)
        if complaint := diagnostics.complaint(fit):
            warnings.warn(complaint, stacklevel=3)
        return self


def load(path: File) -> InfiniteHMM:
    """Read a model or a checkpoint. No code in the file is run.

    Raises:
        ModelFileError: The file is damaged, is not a model, or is from a newer release.

    >>> from tempfile import TemporaryDirectory
    >>> model = InfiniteHMM(n_warmup=50, n_draws=20, random_state=0).fit([["a", "b"] * 50])
    >>> with TemporaryDirectory() as folder:
    ...     model.save(f"{folder}/model.nc")
    ...     load(f"{folder}/model.nc").vocabulary_
    ['a', 'b']
    """
    from ihmm import storage

    fit, arguments = storage.read(Path(path))
    planned = fit.plan._asdict()
    model = InfiniteHMM(*planned.pop("priors"), **planned | arguments)
    model._posterior = fit
    model.emissions = fit.data.emissions if isinstance(fit.data, Steps) else None
    return model
