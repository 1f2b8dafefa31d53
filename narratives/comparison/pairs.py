"""Which of several groups differ from which, in each transition and each pattern's use."""

from collections.abc import Callable
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from narratives.comparison.evidence import LEVEL
from narratives.comparison.tables import Tables, strongest_first

MOST_PAIRED = 8  # groups
COLUMNS = [
    *("test", "from", "to", "name", "low_group", "high_group", "low", "high", "p_adjusted"),
    *("difference", "adjusted_difference", "ci_lower", "ci_upper", "z", "p"),
]


def pair_table(whole: Tables, n_groups: int, of_pair: Callable[[int, int], Tables]) -> pd.DataFrame:
    """`of_pair` compares two of the groups as if there were no others.

    A pair can differ only where the groups as a whole do. Its p-value is adjusted for the cells
    where they do, and by Bonferroni's rule for the number of pairs.
    """
    among, tables = _by_test(whole), []
    for pair in combinations(range(n_groups), 2):
        for test, table in _by_test(of_pair(*pair)).items():
            gate = among[test]["p_adjusted"]
            of_few = np.where(gate <= LEVEL, table["p"] * (gate <= LEVEL).sum(), 1)
            adjusted = np.minimum(table["p_adjusted"], of_few) * comb(n_groups, 2)
            tables.append(table.assign(test=test, name="", p_adjusted=adjusted.clip(gate, 1)))
    return strongest_first(pd.concat([table[COLUMNS] for table in tables]))


def _by_test(tables: Tables) -> dict[str, pd.DataFrame]:
    use = tables.use()
    ends = {"from": use["pattern"], "to": use["pattern"]}
    return {"transition": tables.transitions(), "use": use.assign(**ends)}
