"""The estimator's arguments: scikit-learn's protocol for them, and their checks."""

from dataclasses import KW_ONLY, dataclass, fields
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from ihmm import limits, warmup
from ihmm.emissions import Data, Emissions
from ihmm.errors import ParameterError
from ihmm.priors import Gamma, Prior, Priors, check_prior
from ihmm.run import Plan

Seed = int | Generator | None


@dataclass(eq=False, repr=False)
class Settings:
    """scikit-learn's BaseEstimator would do this, but takes a second to import."""

    alpha: Prior = Gamma(1.0, 0.1)  # noqa: RUF009 (a Gamma is frozen)
    gamma: Prior = Gamma(1.0, 20.0)  # noqa: RUF009
    kappa: Prior = 0.0
    eta: Prior = Gamma(1.0, 1.0)  # noqa: RUF009
    _: KW_ONLY
    emissions: Emissions | None = None
    n_chains: int = 4
    n_warmup: int = 1000
    n_draws: int = 200
    moves: str = "all"
    n_init_states: int | None = None
    keep_states: bool = False
    n_jobs: int | None = -1
    random_state: Seed = None
    progress: bool | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change arguments. They take effect at the next `fit`."""
        if unknown := sorted(params.keys() - self.get_params()):
            raise ParameterError(
                unknown[0], f"is not an argument; they are {', '.join(self.get_params())}."
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        shown = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        changed = [f"{name}={a!r}" for name, (a, b) in shown.items() if repr(a) != repr(b)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs, outputs = InputTags(two_d_array=False), TransformerTags(preserves_dtype=[])
        return Tags(None, TargetTags(required=False), outputs, input_tags=inputs)


def make_plan(settings: Settings, data: Data) -> Plan:
    """Check the arguments, and fill in the one that depends on the corpus."""
    priors = Priors(*(check_prior(name, getattr(settings, name)) for name in Priors._fields))
    if settings.moves not in ("all", "beam"):
        raise ParameterError("moves", f"must be 'all' or 'beam', not {settings.moves!r}.")
    n_jobs = settings.n_jobs
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ParameterError(
            "n_jobs", f"must be a number of threads, or -1 for all cores, not {n_jobs!r}."
        )
    n_init_states = settings.n_init_states
    if n_init_states is None:
        n_init_states = warmup.default_n_states(data, settings.moves)
    plan = Plan(
        priors,
        settings.moves,
        check_count("n_chains", settings.n_chains, 1),
        check_count("n_warmup", settings.n_warmup, 0),
        check_count("n_draws", settings.n_draws, 1),
        check_count("n_init_states", n_init_states, 1),
        bool(settings.keep_states),
    )
    if plan.n_init_states > (most := limits.most_states(data.n_rows)):
        raise ParameterError(
            "n_init_states", f"is {plan.n_init_states:,}, and the limit is {most:,}."
        )
    return check_room(plan, data)


def check_room(plan: Plan, data: Data) -> Plan:
    """Refuse a plan whose draws would not fit in memory."""
    limits.check_draws(plan.n_chains, plan.n_draws, plan.keep_states * data.n_steps)
    return plan


def check_count(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ParameterError(name, f"must be a whole number of {least} or more, not {value!r}.")
    return int(value)


def make_generator(random_state: Seed) -> Generator:
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ParameterError(
            "random_state",
            f"must be None, a whole number of 0 or more, or a NumPy Generator, "
            f"not {random_state!r}.",
        ) from None
