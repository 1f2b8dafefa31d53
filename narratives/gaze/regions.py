"""The regions of one image, from an infinite HMM whose states are Gaussians over (x, y)."""

import warnings
from typing import NamedTuple

import numpy as np

from ihmm import Gamma, Gaussian, InfiniteHMM
from ihmm.errors import ConvergenceWarning
from narratives.gaze.mixtures import NARROWEST

# The priors. docs/measurements/gaze.md says on which images they were chosen.
USUAL_WIDTH, WIDTH_WORTH = 0.7, 5.0  # a standard deviation in degrees, and fixations
ALPHA, GAMMA, KAPPA = Gamma(2, 0.5), Gamma(2, 0.5), Gamma(1, 0.5)
CHAINS, DRAWS = 4, 24
_SPREAD = 1 / 6  # of the regions' centres, as a share of the image's diagonal
_FIRST_STATES = 16
_MANY = 400  # fixations; with more, spare states take longer to empty


class Regions(NamedTuple):
    """Those that hold a fixation, the most looked at first."""

    labels: np.ndarray  # each fixation's region, or -1 where it is missing
    means: np.ndarray  # (region, 2)
    covariances: np.ndarray  # (region, 2, 2)
    stability: np.ndarray  # the overlap to expect with a region from another seed


def warmup_for(n_fixations: int) -> int:
    return 100 if n_fixations < _MANY else 160


def fit_model(
    trials: list[np.ndarray], size: tuple[float, float], degree: float, rng: np.random.Generator
) -> InfiniteHMM:
    """Each trial is (fixation, 2) in pixels, NaN where it left the image. One must be on it."""
    points, variance = np.concatenate(trials), (USUAL_WIDTH * degree) ** 2
    worth = min(variance / (_SPREAD * np.hypot(*size)) ** 2, 1.0)
    prior = Gaussian("full", np.nanmean(points, axis=0), worth, WIDTH_WORTH, WIDTH_WORTH * variance)
    model = InfiniteHMM(
        ALPHA,
        GAMMA,
        KAPPA,
        emissions=prior,
        n_chains=CHAINS,
        n_warmup=warmup_for(len(points)),
        n_draws=DRAWS,
        n_init_states=min(_FIRST_STATES, len(points)),
        n_jobs=1,
        random_state=rng,
        progress=False,
    )
    # Chains this short cannot be judged as a whole. Each region's stability is reported instead.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(trials)


def regions_of(model: InfiniteHMM, trials: list[np.ndarray], degree: float) -> Regions:
    """The recurring states of a model that was fitted to `trials`."""
    known = ~np.isnan(np.concatenate(trials)[:, 0])
    states = np.concatenate(model.predict(trials))
    sizes = np.bincount(states[known], minlength=model.n_states_)
    order = np.argsort(-sizes, kind="stable")
    kept = order[: np.count_nonzero(sizes)]
    variances, axes = np.linalg.eigh(model.covars_[kept])
    widened = np.maximum(variances, (NARROWEST * degree) ** 2)
    return Regions(
        np.where(known, order.argsort()[states], -1),
        model.means_[kept],
        axes * widened[:, None] @ axes.swapaxes(1, 2),
        model.stability_[kept],
    )
