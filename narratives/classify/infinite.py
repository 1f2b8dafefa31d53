"""Features from the patterns of the infinite HMM."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ihmm import Gamma, InfiniteHMM
from ihmm.diagnostics import traces_of
from narratives.classify.features import UTTERANCES, Narratives, has_utterances, sequences_in
from narratives.classify.states import StateFeatures
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import FitOptions, FoldOptions
from narratives.patterns.assignment import Assignment
from narratives.patterns.model import design_of, make_model
from narratives.patterns.naming import telling_tokens
from narratives.patterns.refusals import refusals_as_input_errors
from narratives.tokens.kind import ModelInput

_LARGE = 50_000  # tokens
USUAL_EFFORT = {"chains": 2, "warmup": 400, "draws": 40}
_BRIEF = {"chains": 1, "warmup": 150, "draws": 20, "init_states": 24}
_BRIEF_FOR = {UTTERANCES: {"warmup": 200}}  # Bags need sweeps enough for splits and merges.


def with_effort(options: FitOptions, n_tokens: int, tokens: str) -> FitOptions:
    """Fill in what was not given. A large corpus gets fewer chains and sweeps."""
    given = vars(options)  # asdict would take a Gamma prior apart.
    usual: dict[str, Any] = {
        "detail": FitOptions.detail,
        **(_BRIEF | _BRIEF_FOR.get(tokens, {}) if n_tokens > _LARGE else USUAL_EFFORT),
    }
    return FitOptions(**given | {k: value for k, value in usual.items() if given[k] is None})


def smoothing_of(model: InfiniteHMM) -> float:
    """What a fitted model adds to each emission count."""
    return float(traces_of(model)["eta"].mean() if isinstance(model.eta, Gamma) else model.eta)


class PatternFeatures(StateFeatures):
    """The features of `StateFeatures`, from the patterns that `narratives fit` would find.

    Args:
        tokens: The kind of token, which the priors depend on.
        options: How to fit; by default, `FoldOptions()`. Its seed and jobs are not used.
        random_state: A seed.

    Attributes:
        converged_: Whether there were several chains, and they agreed.
    """

    _noun = "pattern"

    def __init__(
        self,
        tokens: str = "concepts",
        options: FitOptions | None = None,
        random_state: int | None = None,
    ):
        self.tokens, self.options, self.random_state = tokens, options, random_state

    @classmethod
    def of(cls, model: InfiniteHMM, names: Sequence[str] | None = None) -> Self:
        """A transformer, ready to transform, whose patterns are those of a fitted model."""
        return cls()._adopt(model, names)

    def _fit_hmm(self, narratives: Narratives) -> float:
        if has_utterances(narratives):
            raise OptionError(
                "tokens",
                f"is {self.tokens!r}, but the table is of utterances. Give "
                f"{option('tokens', UTTERANCES)}.",
            )
        model, _ = self._sample(sequences_in(narratives))
        self._adopt(model, None)
        return smoothing_of(model)

    def _sample(self, sequences: list[list[Any]]) -> tuple[InfiniteHMM, ModelInput]:
        options = with_effort(self.options or FoldOptions(), sum(map(len, sequences)), self.tokens)
        design = design_of(sequences, self.tokens, options.detail)
        model = make_model(design, replace(options, jobs=1))
        model.set_params(random_state=self.random_state, progress=False)
        with refusals_as_input_errors():
            return model.fit(design.steps), design

    def _adopt(self, model: InfiniteHMM, names: Sequence[str] | None) -> Self:
        self.transitions_ = np.vstack([model.transmat_, model.startprob_])
        self.emissions_ = np.ascontiguousarray(model.emissionprob_.T)
        self.vocabulary_ = [str(word) for word in model.vocabulary_]
        self.names_ = list(names or map(", ".join, telling_tokens(Assignment.of(model), 3)))
        self.converged_ = model.n_chains > 1 and model.converged_
        return self
