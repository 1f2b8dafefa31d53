"""Infinite hidden Markov models (HDP-HMM) for sequences of tokens, bags of tokens and vectors."""

from ihmm.emissions import Bags, Gaussian
from ihmm.errors import ConvergenceWarning
from ihmm.estimator import InfiniteHMM, load
from ihmm.priors import Gamma

__all__ = ["Bags", "ConvergenceWarning", "Gamma", "Gaussian", "InfiniteHMM", "load"]
