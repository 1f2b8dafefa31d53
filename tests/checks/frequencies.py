"""Holding random draws against the distribution that they should have."""

from collections import Counter

import numpy as np
from scipy import stats

LEAST_P = 1e-4


def assert_drawn_from(draws, weights):
    """A chi-squared test of independent draws. Outcomes that are seldom expected are pooled."""
    seen, total = Counter(draws), sum(weights.values())
    assert all(weights.get(outcome, 0) > 0 for outcome in seen)
    expected = np.array(list(weights.values())) * len(draws) / total
    observed = np.array([seen[outcome] for outcome in weights])
    rare = expected < 10
    expected, observed = (np.append(n[~rare], n[rare].sum()) for n in (expected, observed))
    possible = expected > 0
    if possible.sum() > 1:
        assert stats.chisquare(observed[possible], expected[possible]).pvalue > LEAST_P


def assert_follows(draws, distribution):
    assert stats.kstest(draws, distribution.cdf).pvalue > LEAST_P
