"""Narratives that belong together, such as those of one case."""

import numpy as np
import pandas as pd


def cluster_numbers(names: np.ndarray) -> np.ndarray:
    """A number for each name, in order of appearance, and then one for each "" on its own."""
    codes, distinct = pd.factorize(pd.Series(names).replace("", None))
    return np.where(codes < 0, len(distinct) + np.cumsum(codes < 0) - 1, codes)
