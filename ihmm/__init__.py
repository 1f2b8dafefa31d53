"""Infinite hidden Markov models (HDP-HMM) for sequences of discrete tokens."""

from ihmm.errors import ConvergenceWarning
from ihmm.estimator import InfiniteHMM, load
from ihmm.priors import Gamma

__all__ = ["ConvergenceWarning", "Gamma", "InfiniteHMM", "load"]
