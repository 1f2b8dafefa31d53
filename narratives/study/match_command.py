"""What `narratives match` does."""

import pandas as pd

from narratives.comparison.signatures import match_patterns
from narratives.results.study import Study
from narratives.storage.files import File


def match(first: File | Study, second: File | Study, *, threshold: float = 0.5) -> pd.DataFrame:
    """Each pattern of two studies with its closest in the other; the `shared` ones come first.

    Args:
        first: A study, or its folder.
        second: Another, fitted on the same kind of tokens.
        threshold: The least similarity, from 0 to 1, at which two patterns count as shared.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/narratives.csv", chains=1, warmup=50, draws=10)
        >>> match(study, study)["similarity"].round(2).unique().tolist()
        [1.0]
    """
    one, other = (s if isinstance(s, Study) else Study.load(s) for s in (first, second))
    return match_patterns(one, other, threshold)
