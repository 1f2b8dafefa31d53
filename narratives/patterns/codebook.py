"""The patterns as a table that a researcher edits."""

from collections import Counter

import numpy as np
import pandas as pd

from narratives.patterns.assignment import Assignment
from narratives.patterns.naming import telling_tokens


def codebook_table(
    original: Assignment, first_names: list[str], shown_as: np.ndarray, names: list[str]
) -> pd.DataFrame:
    """One row for each original pattern. Applying it as it stands changes no pattern."""
    # One name for several merges them, so patterns that only happen to share one are told apart.
    uses = Counter(name.casefold() for name in names)
    apart = [f"{name} ({k})" if uses[name.casefold()] > 1 else name for k, name in enumerate(names)]
    return pd.DataFrame(
        {
            "pattern": np.arange(len(shown_as)),
            "name": [apart[k] if k >= 0 else first_names[j] for j, k in enumerate(shown_as)],
            "keep": np.where(shown_as >= 0, "yes", "no"),
            "share": original.shares.round(4),
            "original_name": first_names,
            "words": [", ".join(words) for words in telling_tokens(original, 10)],
        }
    )
