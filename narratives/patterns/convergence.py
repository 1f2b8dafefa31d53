"""The verdict on a fit's chains, in plain words."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ihmm import InfiniteHMM
from narratives.messages import option

GOOD_R_HAT = 1.1
STABLE = 0.7  # A pattern with less stability is one that the draws often cut otherwise.
_FEWEST_DRAWS = 20  # a chain; R-hat on fewer says little


class Convergence(NamedTuple):
    """`r_hat` has one entry for each traced quantity that varies; inf where chains are stuck."""

    status: Literal["converged", "patterns agree", "disagree", "too few draws"]
    headline: str
    explanation: str
    r_hat: pd.Series


def judge(model: InfiniteHMM) -> Convergence:
    """Say which of four things holds, and give R-hat as it is."""
    traces = {str(name): values.to_numpy() for name, values in model.trace_.items()}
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
            " One chain cannot show whether another would find other patterns: use "
            f"{option('chains', 4)}."
        )

    if n_draws < _FEWEST_DRAWS:
        advice = (
            f"Fit again with more {option('draws')}, at least {_FEWEST_DRAWS}, before you rely on "
            "this."
        )
        headline = "There are too few draws to judge convergence."
        return Convergence("too few draws", headline, f"{facts} {advice}", r_hat)
    if not model.converged_:
        advice = (
            f"Another seed may give other patterns. Fit again with a longer {option('warmup')} or "
            f"a coarser {option('detail')}, and meanwhile rely only on patterns whose stability "
            f"is at least {STABLE}."
        )
        headline = f"{who} disagree: the fit has not converged."
        return Convergence("disagree", headline, f"{facts} {advice}", r_hat)
    if len(r_hat) and r_hat.max() < GOOD_R_HAT:
        return Convergence("converged", f"{who} agree, and R-hat is fine.", facts, r_hat)
    advice = (
        "The stable patterns and their order can be reported, with this R-hat. The exact number "
        "of states, the hyperparameters and the credible intervals need a longer run."
    )
    headline = f"{who} agree on the patterns, but not in fine detail."
    return Convergence("patterns agree", headline, f"{facts} {advice}", r_hat)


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
