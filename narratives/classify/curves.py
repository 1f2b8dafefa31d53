"""The points behind the figures, from held-out probabilities of the high class."""

import numpy as np
import pandas as pd
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, roc_curve

_MOST_BINS, _FEWEST_IN_BIN = 10, 20


def roc_points(levels: np.ndarray, chances: np.ndarray) -> pd.DataFrame:
    """The shares of the `low` and of the `high` class that each threshold calls high."""
    low, high, _ = roc_curve(levels, chances)
    return pd.DataFrame({"low": low, "high": high})


def calibration_points(levels: np.ndarray, chances: np.ndarray) -> pd.DataFrame:
    """The mean `predicted` probability and the `observed` share, in bins of about equal size."""
    n_bins = int(np.clip(len(levels) // _FEWEST_IN_BIN, 2, _MOST_BINS))
    observed, predicted = calibration_curve(levels, chances, n_bins=n_bins, strategy="quantile")
    return pd.DataFrame({"predicted": predicted, "observed": observed})


def confusion_counts(levels: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Narratives as (actual, predicted), low before high."""
    return confusion_matrix(levels, (chances > 0.5).astype(int), labels=[0, 1])
