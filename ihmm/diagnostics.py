"""Whether the chains agree, judged on quantities that do not depend on state numbers.

With thousands of tokens, R-hat tells chains apart over a few short-lived states that change
nothing in the summary. So it is reported as it is, while the warning asks whether the chains are
far enough apart to give different answers.
"""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from ihmm import warmup
from ihmm.errors import DisagreementWarning
from ihmm.matching import LARGE, SMALL
from ihmm.posterior import Posterior
from ihmm.priors import Gamma
from ihmm.run import TRACED, Plan
from ihmm.stability import shared_states

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

    from ihmm.fitted import Fitted

FEWEST_DRAWS = 4
LEAST_AGREEMENT = 0.75
MOST_LOG_JOINT_GAP = 0.1  # a token, or a number of a vector
HARMLESS_LOG_JOINT_GAP = 100  # in all: in a small corpus, one passing state makes as much
MOST_STATES_GAP = 0.35  # as a share of the mean
MOST_LARGE_STATES_GAP = 0.15  # as a share of the most
MOST_SELF_TRANSITIONS_GAP = 0.1
STUCK = 8.0  # Chains at rest pass that `doubt_of_rest` with a chance under 1 in 1,000.
MISSED_STATE = "a state that is far better split in two"
# Signs of an unfinished search, mostly in the log joint a token; see docs/methods/stability.md.
FEWEST_TO_SHOW_REST = 20  # draws
MOST_DRIFT = 0.01  # from the first half of the draws to the second
MOST_LAG = 0.04  # of a chain from the middle one
LAG_IN_NOISE = 2.5  # standard deviations within a chain, which a lag must pass too


def traces(posterior: Posterior) -> dict[str, np.ndarray]:
    """Each quantity as (chain, draw), less the hyperparameters that are fixed or unused."""
    fixed = [k for k, prior in posterior.plan.priors._asdict().items() if type(prior) is not Gamma]
    fixed += ["eta"] * (not posterior.data.uses_eta)
    values = np.array([run.trace for run in posterior.runs])
    return {name: values[:, :, i] for i, name in enumerate(TRACED) if name not in fixed}


def traces_of(model: "Fitted") -> dict[str, np.ndarray]:
    """A model's `trace_` without xarray, which loads Dask too if that is installed."""
    return traces(model._finished())


def trace_dataset(posterior: Posterior) -> "xr.Dataset":
    import xarray as xr

    variables = {name: (("chain", "draw"), values) for name, values in traces(posterior).items()}
    plan = posterior.plan
    return xr.Dataset(variables, {"chain": range(plan.n_chains), "draw": range(plan.n_draws)})


def table(posterior: Posterior) -> "pd.DataFrame":
    """One row a quantity; see `InfiniteHMM.diagnostics`."""
    import pandas as pd

    trace = trace_dataset(posterior)
    columns = {"mean": trace.mean(), "sd": trace.std()}
    with warnings.catch_warnings():  # ArviZ announces its next release, and divides 0 by 0.
        warnings.simplefilter("ignore")
        import arviz as az

        if posterior.plan.n_draws >= FEWEST_DRAWS:
            # ArviZ wants two chains, and the halves of one can stand in.
            alone = posterior.plan.n_chains == 1 and posterior.plan.n_draws >= 2 * FEWEST_DRAWS
            halves = {name: (("chain", "draw"), _halves(v.values)) for name, v in trace.items()}
            if alone or posterior.plan.n_chains > 1:
                columns["r_hat"] = az.rhat(type(trace)(halves) if alone else trace)
            columns["ess_bulk"] = az.ess(trace, method="bulk")
            columns["ess_tail"] = az.ess(trace, method="tail")
    frame = pd.DataFrame(
        {
            column: {name: float(values[name]) for name in trace}
            for column, values in columns.items()
        }
    ).reindex(columns=["mean", "sd", "r_hat", "ess_bulk", "ess_tail"])
    # ArviZ counts every draw of a constant as effective.
    frame.loc[frame["sd"] <= 1e-12 * frame["mean"].abs(), ["r_hat", "ess_bulk", "ess_tail"]] = (
        np.nan
    )
    return frame.rename_axis("quantity")


def disagreements(posterior: Posterior) -> list[str]:
    """What the chains, or the halves of a chain, differ in by enough to matter."""
    assert posterior.summary is not None
    found, unit = [], posterior.data.unit
    if posterior.summary.agreement < LEAST_AGREEMENT:
        found.append(f"how they group the {unit}s (agreement {posterior.summary.agreement:.2f})")
    if posterior.plan.n_draws < FEWEST_DRAWS:
        return found
    values, n_steps = traces(posterior), posterior.data.n_steps
    # Two thresholds, so that a state which hovers about one of them makes no difference.
    fewest, most = _count_states(posterior, SMALL).min(), _count_states(posterior, LARGE).max()
    if most - fewest > max(0.7, MOST_LARGE_STATES_GAP * most):
        found.append(f"the number of large states ({fewest:.0f} to {most:.0f})")
    states = values["effective_states"]
    joint_gap = max(
        MOST_LOG_JOINT_GAP * (posterior.data.size / n_steps), HARMLESS_LOG_JOINT_GAP / n_steps
    )
    for what, draws, most in (
        (f"the log joint probability a {unit}", values["log_joint"] / n_steps, joint_gap),
        ("the effective number of states", states, MOST_STATES_GAP * states.mean()),
        ("the share of self-transitions", values["self_transitions"], MOST_SELF_TRANSITIONS_GAP),
    ):
        halves = _halves(draws)
        means, noise = halves.mean(axis=1), np.sqrt(halves.var(axis=1, ddof=1).mean())
        if np.ptp(means) > max(most, 2 * noise):
            found.append(f"{what} ({means.min():.2f} to {means.max():.2f})")
    # Without a search, chains can agree because they all lack the same state.
    if not found and not _is_searched(posterior.plan) and posterior.doubt_of_rest > STUCK:
        found.append(MISSED_STATE)
    return found


def _is_searched(plan: Plan) -> bool:
    return plan.moves == "all" and warmup.can_split(plan.n_warmup)


def is_unfinished(posterior: Posterior) -> bool:
    """Whether a longer search may bring the chains together, supposing that they disagree.

    It will not if they have come to rest at groupings that fit about equally well.
    """
    plan, data = posterior.plan, posterior.data
    if not _is_searched(plan) or plan.n_chains == 1 or plan.n_draws < FEWEST_TO_SHOW_REST:
        return True
    fits = traces(posterior)["log_joint"] / data.n_steps
    early, late = np.split(_halves(fits), 2)
    noise, levels = np.sqrt(late.var(axis=1, ddof=1).mean()), fits.mean(axis=1)
    is_moving = abs(late.mean() - early.mean()) > max(MOST_DRIFT, noise)
    most_lag = max(MOST_LAG * np.sqrt(data.size / data.n_steps), LAG_IN_NOISE * noise)
    return bool(is_moving or np.abs(levels - np.median(levels)).max() > most_lag)


def complaint(posterior: Posterior) -> DisagreementWarning | None:
    """The one warning, if it is due."""
    if not (found := disagreements(posterior)):
        return None
    assert posterior.summary is not None
    plan, summary = posterior.plan, posterior.summary
    who = "The chains" if plan.n_chains > 1 else "The two halves of the chain"
    problem = f"{who} disagree on {' and on '.join(found)}."
    if found == [MISSED_STATE]:
        problem = f"The search is not finished: it has left {MISSED_STATE}."
    if not is_unfinished(posterior):
        shared = ", ".join(map(str, shared_states(summary.stability, summary.in_chains)))
        return DisagreementWarning(
            f"{problem} They have settled at groupings that fit about equally well, so the data "
            "allow several.",
            f"The states that every chain has are: {shared or 'none'}. Rely only on states whose "
            "stability is high.",
        )
    advice: dict[str, Any] = {"n_warmup": longer_warmup(plan.n_warmup)}
    remedy = f"Fit again with a longer warm-up (n_warmup={advice['n_warmup']})"
    if plan.moves == "beam":
        advice = {"moves": "all"}
        remedy = 'The beam sampler alone is slow to converge: fit again with moves="all"'
    return DisagreementWarning(
        problem, f"{remedy}. Meanwhile rely only on states whose stability is high.", advice
    )


def longer_warmup(n_warmup: int) -> int:
    """What to try after a search that was not finished."""
    return max(4 * n_warmup, 1000)


def _count_states(posterior: Posterior, share: float) -> np.ndarray:
    """How many states have that share of the tokens, on average in each chain."""
    least = share * posterior.data.n_steps
    numbers = [np.sum(np.bincount(draw.states) >= least) for draw in posterior.thinned]
    return np.reshape(numbers, (posterior.plan.n_chains, -1)).mean(axis=1)


def _halves(draws: np.ndarray) -> np.ndarray:
    half = draws.shape[1] // 2
    return np.vstack([draws[:, :half], draws[:, -half:]])
