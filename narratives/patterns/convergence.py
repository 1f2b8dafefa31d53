"""The verdict on a fit's chains, in plain words."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ihmm import InfiniteHMM
from ihmm.diagnostics import longer_warmup, traces_of
from ihmm.stability import STABLE
from narratives.messages import option, some

__all__ = ["GOOD_R_HAT", "STABLE", "Convergence", "judge", "of_codes", "split_r_hat"]

GOOD_R_HAT = 1.1
_FEWEST_DRAWS = 20  # a chain; R-hat on fewer says little
_MOST_LISTED = 60


class Convergence(NamedTuple):
    """The verdict.

    Attributes:
        status: The last two are for a researcher's own codes, where no model was fitted.
        r_hat: One entry for each traced quantity that varies; inf where chains are stuck.
        cause: If the chains disagree, "unfinished search" or "several groupings".
        shared: The stable patterns that every chain has; none if there is only one chain.
    """

    status: Literal["converged", "patterns agree", "disagree", "too few draws", "given", "inferred"]
    headline: str
    explanation: str
    r_hat: pd.Series
    cause: str | None = None
    shared: tuple[int, ...] = ()


def judge(model: InfiniteHMM, shown_as: np.ndarray | None = None) -> Convergence:
    """Say which of four things holds, and give R-hat as it is. `shown_as` is a codebook's."""
    traces = traces_of(model)
    n_chains, n_draws = traces["log_joint"].shape
    r_hat = pd.Series({name: split_r_hat(draws) for name, draws in traces.items()}).dropna()
    who = "The chains" if n_chains > 1 else "The two halves of the one chain"
    facts = "R-hat cannot be computed."
    if len(r_hat):
        worst = r_hat.idxmax().replace("n_states", "number of states").replace("_", " ")
        facts = f"The largest R-hat is {r_hat.max():.2f} ({worst}); "
        facts += f"under {GOOD_R_HAT} is good."
    if n_chains > 1 and n_draws >= _FEWEST_DRAWS:
        facts += f" Agreement on how the tokens are grouped is {model.agreement_:.2f}, of 1."
    if n_chains == 1:
        facts += (
            " One chain cannot show whether another would find other patterns, and on real "
            f"text most patterns recur far less than it suggests: use {option('chains', 4)}."
        )

    numbers = np.arange(model.n_states_) if shown_as is None else shown_as
    others = np.delete(numbers, model.shared_states_)
    shared = tuple(np.setdiff1d(numbers[numbers >= 0], others).tolist())
    if n_draws < _FEWEST_DRAWS:
        advice = (
            f"Fit again with more {option('draws')}, at least {_FEWEST_DRAWS}, before you rely on "
            "this."
        )
        headline = "There are too few draws to judge convergence."
        return Convergence("too few draws", headline, f"{facts} {advice}", r_hat, None, shared)
    if cause := model.disagreement_:
        if cause == "several groupings":
            headline = "The chains disagree, because the text allows several groupings."
            advice = _on_groupings(shared, numbers.max() + 1)
        else:
            headline = f"{who} disagree: the fit has not converged."
            advice = _on_searching(model)
        return Convergence("disagree", headline, f"{advice} {facts}", r_hat, cause, shared)
    caveat = " With one chain, stability is only an upper limit." * (n_chains == 1)
    if len(r_hat) and r_hat.max() < GOOD_R_HAT:
        headline = f"{who} agree, and R-hat is fine.{caveat}"
        return Convergence("converged", headline, facts, r_hat, None, shared)
    advice = (
        "The stable patterns and their order can be reported, with this R-hat. The exact number "
        "of states, the hyperparameters and the credible intervals need a longer run."
    )
    headline = f"{who} agree on the patterns, but not in fine detail.{caveat}"
    return Convergence("patterns agree", headline, f"{facts} {advice}", r_hat, None, shared)


def of_codes(*, inferred: bool) -> Convergence:
    """What stands in for the verdict where the patterns are the researcher's own codes."""
    explanation = "No patterns were searched for, so there is no convergence to judge."
    headline = "The patterns are your own codes" + ", and some rows' codes were inferred" * inferred
    status: Literal["inferred", "given"] = "inferred" if inferred else "given"
    return Convergence(status, f"{headline}.", explanation, pd.Series(dtype=float))


def _on_groupings(shared: tuple[int, ...], n_patterns: int) -> str:
    situation = (
        "Each chain is a separate search from a random start. They have settled on different "
        "solutions that fit about equally well, as repeated cluster analyses can, and running "
        "them for longer is unlikely to change that."
    )
    if not shared:
        return (
            f"{situation} No pattern is in every chain, so treat these patterns as one reading "
            f"among several. More narratives, or another {option('detail')}, may give firmer ones."
        )
    listed = f"pattern{'s' * (len(shared) > 1)} {some(map(str, shared), _MOST_LISTED)}"
    rest = (
        f" Of the others, rely only on those whose stability is at least {STABLE}."
        if len(shared) < n_patterns
        else ""
    )
    return (
        f"{situation} Every chain has {listed}.{rest} Do not report the "
        "number of patterns as a finding."
    )


def _on_searching(model: InfiniteHMM) -> str:
    remedy = option("warmup", longer_warmup(model.n_warmup))
    if model.moves == "beam":
        remedy = option("moves", "all")
    return (
        "The search for patterns was not finished, and another seed may give other ones. Fit "
        f"again with {remedy}, and meanwhile rely only on patterns whose stability is at least "
        f"{STABLE}."
    )


def split_r_hat(draws: np.ndarray) -> float:
    """The rank-normalised split R-hat of (chain, draw), as in `InfiniteHMM.diagnostics`.

    That one waits several seconds for ArviZ, which would be most of the time a report takes.
    """
    if len(draws) == 1:
        draws = _halves(draws)
    if draws.shape[1] < 4 or np.ptp(draws) == 0:
        return np.nan
    halves = _halves(draws)
    return float(np.fmax(_ratio(halves), _ratio(np.abs(halves - np.median(halves)))))


def _halves(draws: np.ndarray) -> np.ndarray:
    half = draws.shape[1] // 2
    return np.vstack([draws[:, :half], draws[:, draws.shape[1] - half :]])


def _ratio(draws: np.ndarray) -> float:
    ranks = pd.Series(draws.ravel()).rank().to_numpy().reshape(draws.shape)
    scores, n = ndtri((ranks - 3 / 8) / (draws.size + 1 / 4)), draws.shape[1]
    if not np.ptp(ranks, axis=1).any():
        return np.inf if np.ptp(ranks) else np.nan
    return np.sqrt(scores.mean(axis=1).var(ddof=1) / scores.var(axis=1, ddof=1).mean() + 1 - 1 / n)
