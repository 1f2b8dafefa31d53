"""The published regions: a Gaussian mixture over place and duration, its size chosen by BIC."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

NARROWEST = 0.5  # degrees: the least standard deviation of a region, in any direction
MOST_COMPONENTS = 10
_SECONDS_A_DEGREE = 0.04  # So the same floor keeps a component's durations 20 ms wide.
_FEWEST_EACH = 5  # fixations for each component that is tried


class Mixture(NamedTuple):
    """The components, heaviest first, in pixels and, if there is a third column, in seconds."""

    weights: np.ndarray
    means: np.ndarray  # (component, column)
    covariances: np.ndarray  # (component, column, column)
    labels: np.ndarray  # each fixation's likeliest component
    criteria: np.ndarray  # AIC and BIC for 1, 2, ... components, as (size, 2)

    def log_density(self, places: np.ndarray) -> np.ndarray:
        """Of each (x, y), in pixels, whatever its duration."""
        logs = [
            np.log(weight)
            + np.atleast_1d(multivariate_normal.logpdf(places, mean[:2], cov[:2, :2]))
            for weight, mean, cov in zip(self.weights, self.means, self.covariances, strict=True)
        ]
        return logsumexp(logs, axis=0)


def fit_mixture(
    points: np.ndarray, degree: float, rng: np.random.Generator, most: int = MOST_COMPONENTS
) -> Mixture:
    """`points` has x and y, and may have durations. A `degree` is that many pixels."""
    units = np.array([degree, degree, _SECONDS_A_DEGREE])[: points.shape[1]]
    scaled = np.repeat(points / units, 1 + (len(points) == 1), axis=0)  # It refuses one point.
    sizes = range(1, int(np.clip(len(points) // _FEWEST_EACH, 1, most)) + 1)
    seed = int(rng.integers(2**31))
    with warnings.catch_warnings(action="ignore"):  # of points that repeat, at the larger sizes
        fits = [
            GaussianMixture(size, reg_covar=NARROWEST**2, random_state=seed).fit(scaled)
            for size in sizes
        ]
    criteria = np.array([(fit.aic(scaled), fit.bic(scaled)) for fit in fits])
    best = fits[criteria[:, 1].argmin()]
    order = np.argsort(-best.weights_, kind="stable")
    return Mixture(
        best.weights_[order],
        best.means_[order] * units,
        best.covariances_[order] * np.outer(units, units),
        order.argsort()[best.predict(scaled[: len(points)])],
        criteria + 2 * len(points) * np.log(units).sum(),
    )
