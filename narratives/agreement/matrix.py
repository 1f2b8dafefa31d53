"""The relatedness matrix of one case: which of its concepts belong together."""

from typing import NamedTuple

import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from narratives.agreement.relatedness import Relatedness
from narratives.agreement.targets import affirmed_concepts

MOST_CONCEPTS = 30


class CaseMatrix(NamedTuple):
    """The relatedness of a case's most mentioned concepts. Its target, if any, comes first."""

    scores: pd.DataFrame
    mentions: pd.Series  # the number of narratives that affirm each concept
    target: str | None
    n_concepts: int  # in the case, drawn or not


def case_matrix(tokens: pd.DataFrame, relatedness: Relatedness, target: str | None) -> CaseMatrix:
    """From the tokens of one case. Related concepts are placed side by side."""
    counts = affirmed_concepts(tokens, relatedness)["concept"].value_counts()
    if target is not None:
        counts = counts.rename(
            lambda name: target if name.casefold() == target.casefold() else name
        )
    names = [name for name in counts.index if name != target][:MOST_CONCEPTS]
    if len(names) > 2:
        distances = squareform(1 - relatedness.matrix(names).to_numpy(), checks=False)
        tree = linkage(distances, "average", optimal_ordering=True)
        names = [names[leaf] for leaf in leaves_list(tree)]
    names = names if target is None else [target, *names]
    mentions = counts.groupby(level=0).sum().reindex(names, fill_value=0)
    return CaseMatrix(relatedness.matrix(names), mentions, target, len(counts))
