"""Each family's marginal likelihood, from SciPy alone, and the exact posterior that follows."""

import itertools
from collections import Counter
from functools import cache

import numpy as np
from scipy import special, stats

from ihmm import Bags, Gaussian
from tests.checks import exact


def of_bags(bags, vocabulary, eta):
    """A ratio of Dirichlet normalisers, each read off SciPy's density at the centre."""
    counts = Counter()
    for bag in bags:
        counts.update(bag or {})
    weights = np.array([counts[word] for word in vocabulary], float)
    centre = np.full(len(weights), 1 / len(weights))
    prior, posterior = (stats.dirichlet.logpdf(centre, eta + w) for w in (0 * weights, weights))
    return prior + special.xlogy(weights, centre).sum() - posterior


def of_vectors(vectors, family):
    """Prior times likelihood over posterior, at one value of the parameters."""
    points = np.reshape([v for v in vectors if v is not None], (-1, len(family.mean)))
    mean, scale = np.array(family.mean), np.array(family.scale)
    if family.covariance == "full":
        return _of_block(points, mean, scale, family)
    blocks = zip(points.T, mean, scale, strict=True)
    return sum(_of_block(x[:, None], np.array([m]), np.array([[s]]), family) for x, m, s in blocks)


def _of_block(points, mean, scale, family):
    def log_prior(mean, mean_weight, dof, scale):
        of_sigma = stats.invwishart.logpdf(sigma, dof, scale)
        return of_sigma + stats.multivariate_normal.logpdf(mu, mean, sigma / mean_weight)

    mu, sigma, w, before = mean + 0.3, scale, family.weight, family.mean_weight
    after = before + w * len(points)
    centre = (before * mean + w * points.sum(axis=0)) / after
    squares = w * points.T @ points + before * np.outer(mean, mean)
    spread = scale + squares - after * np.outer(centre, centre)
    likelihood = sum(w * stats.multivariate_normal.logpdf(x, mu, sigma) for x in points)
    posterior = log_prior(centre, after, family.dof + w * len(points), spread)
    return log_prior(mean, before, family.dof, scale) + likelihood - posterior


def log_evidence(emissions, steps, members, eta):
    """Of the steps with these numbers, as one state."""
    if isinstance(emissions, tuple):
        columns = zip(*(step or [None] * len(emissions) for step in steps), strict=True)
        pairs = zip(emissions, columns, strict=True)
        return sum(log_evidence(family, column, members, eta) for family, column in pairs)
    own = [steps[t] for t in members]
    if isinstance(emissions, Bags):
        return of_bags(own, {word for bag in steps for word in bag or ()}, eta)
    return of_vectors(own, emissions)


def posterior(emissions, sequences, alpha, gamma, kappa, eta):
    """Each partition's probability, and the posterior means of kappa and eta.

    Those two may be (shape, rate) priors, which are integrated by quadrature.
    """
    steps = list(itertools.chain(*sequences))
    starts = {0, *itertools.accumulate(map(len, sequences))}
    of_state = cache(lambda members, eta: np.exp(log_evidence(emissions, steps, members, eta)))
    joint, sums = {}, np.zeros(2)
    for z in exact.partitions(len(steps)):
        groups = [tuple(np.flatnonzero(np.equal(z, k))) for k in set(z)]
        paths = [
            (k, w * exact._path_prior(z, starts, alpha, gamma, k)) for k, w in exact._nodes(kappa)
        ]
        fits = [(e, w * np.prod([of_state(g, e) for g in groups])) for e, w in exact._nodes(eta)]
        joint[z] = sum(p for _, p in paths) * sum(p for _, p in fits)
        means = [np.average(v, weights=p) for v, p in map(np.transpose, (paths, fits))]
        sums += joint[z] * np.array(means)
    total = sum(joint.values())
    return {z: p / total for z, p in joint.items()}, *(sums / total)


def _cases():
    bags = [{"a": 1.0, "b": 0.4}, {"c": 2.3}, {"a": 0.7, "c": 0.2}, {"b": 1.5, "a": 0.1}]
    vectors = [[0.2, 1.1], [1.9, -0.4], [0.7, 1.6], [-0.6, 0.1]]
    full = Gaussian("full", [0.3, 0.5], 0.6, 3.5, [[1.5, -0.6], [-0.6, 1.1]])
    diag = Gaussian("diag", [0.3, 0.5], 0.6, 2.5, [1.5, 0.7])
    tempered = Gaussian("full", [0.0, 0.4], 0.3, 2.5, [[0.9, 0.3], [0.3, 0.6]], weight=0.4)
    product = [
        (bags[0], vectors[0], bags[1], vectors[2]),
        (bags[1], vectors[1], {"d": 0.5}, None),
        None,
        ({}, vectors[3], bags[1], vectors[0]),
    ]
    families = {
        "bags": (Bags(), bags),
        "full": (full, vectors),
        "diag": (diag, vectors),
        "tempered": (tempered, vectors),
        "product": ((Bags(), tempered, Bags(), diag), product),
    }
    return {name: (family, [steps[:3], steps[3:]]) for name, (family, steps) in families.items()}


CASES = _cases()  # by name: the emissions, and four steps in two sequences
