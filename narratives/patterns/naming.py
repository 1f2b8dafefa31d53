"""The tokens that tell a pattern from the others, and a name made of them."""

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM

_UNIT_SHARE = 0.5  # A unit names a pattern when it holds this share of the pattern's tokens.


def telling_tokens(model: InfiniteHMM, n: int) -> list[list[str]]:
    """For each pattern, the `n` tokens that add most to its divergence from the whole corpus.

    That favours tokens which are both frequent in the pattern and rare outside it.
    """
    within, words = model.emissionprob_, model.vocabulary_
    overall = model.state_shares_ @ within / model.state_shares_.sum()
    scores = within * np.log(within / overall) if len(within) > 1 else within
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :n]
    return [[str(words[w]) for w in row if scores[k, w] > 0] for k, row in enumerate(ranked)]


def automatic_names(model: InfiniteHMM, tokens: pd.DataFrame) -> list[str]:
    """Such as "PRI: papule, plaque, macule". `tokens` has the columns `pattern` and `unit`."""
    names = []
    for pattern, words in enumerate(telling_tokens(model, 3)):
        shares = tokens.loc[tokens["pattern"] == pattern, "unit"].value_counts(normalize=True)
        leading = [unit for unit, share in shares.items() if unit and share >= _UNIT_SHARE]
        names.append(": ".join([*leading[:1], ", ".join(words) or f"pattern {pattern}"]))
    return names
