"""A fit as tables for other programs: one row a narrative, and the sequences side by side."""

import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.errors import Notice
from narratives.patterns.results import Results

MOST_CELLS = 4_000_000  # of one table
_FEWEST_MOVES, _MOST_MOVES = 100, 10_000  # columns; Excel has room for 16,384
OTHER_MOVES = "other_moves"


class Described(NamedTuple):
    """A table, and what its columns mean, by their names."""

    table: pd.DataFrame
    meanings: dict[str, str]


def per_narrative(results: Results) -> Described:
    """`id`, the labels, `n_tokens`, the shares as `pattern_0`, and the counts as `move_0_1`.

    If the table would be too large, the rarest moves are summed in one column.
    """
    names, counts = results.names, results.narrative_counts
    totals, n = counts.sum(axis=0), len(names)
    most = int(np.clip(MOST_CELLS // len(results.corpus), _FEWEST_MOVES, _MOST_MOVES))
    kept = np.sort(np.argsort(-totals, kind="stable")[:most])
    meanings = {"id": "Narrative", "n_tokens": "Number of tokens", "n_moves": "Number of moves"}
    meanings |= {f"pattern_{k}": f"Share of the tokens: {name}" for k, name in enumerate(names)}
    moves = {
        f"move_{i}_{j}": f"Moves: {names[i]} -> {names[j]}"
        for i, j in zip(*np.divmod(kept, n), strict=True)
    }
    meanings |= moves
    values = np.c_[counts.sum(axis=1), counts[:, kept].toarray()]
    if len(kept) < n * n:
        values = np.c_[values, np.maximum(values[:, 0] - values[:, 1:].sum(axis=1), 0)]
        meanings[OTHER_MOVES] = "The moves that have no column of their own"
        message = (
            f"The table of narratives has columns for the {most:,} commonest of {n * n:,} "
            f"transitions. The rest, {1 - totals[kept].sum() / totals.sum():.1%} of the moves, are "
            f"in {OTHER_MOVES}; `Study.narrative_counts` has them all."
        )
        warnings.warn(message, Notice, stacklevel=2)
    values = values.round(4)
    columns = ["n_moves", *moves, OTHER_MOVES][: values.shape[1]]
    whole = values.astype(np.int64)
    own = pd.DataFrame(whole if (whole == values).all() else values, columns=columns)
    if styles := results.found_styles:
        own.insert(0, "style", styles.table["style"])
        meanings["style"] = f"Style of the {styles.by}"
    table = results.narratives.rename(columns={name: f"{name}_label" for name in ("id", *own)})
    return Described(pd.concat([table.reset_index(), own], axis=1), meanings)


def wide_sequences(results: Results) -> pd.DataFrame | None:
    """`id`, and the patterns' names as `T1`, `T2` and so on; None if that would be too large.

    A cell is empty after the end, and at a gap, so that no move is counted across that.
    """
    tokens, lengths = results.tokens, results.lengths
    gaps = pd.Series((tokens["position"].to_numpy() > 0) & ~results.follows)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    steps = tokens["position"].to_numpy() + gaps.groupby(rows).cumsum().to_numpy()
    if len(lengths) * (steps.max() + 1) > 5 * MOST_CELLS:
        message = (
            f"The sequences are not written side by side, as {len(lengths):,} rows of up to "
            f"{steps.max() + 1:,} steps are too many. The table of tokens has them, a step a row."
        )
        warnings.warn(message, Notice, stacklevel=2)
        return None
    uses = Counter(results.names)
    names = [f"{name} ({k})" if uses[name] > 1 else name for k, name in enumerate(results.names)]
    cells = np.full((len(lengths), steps.max() + 1), "", object)
    cells[rows, steps] = np.array(names, object)[tokens["pattern"]]
    table = pd.DataFrame(cells, columns=[f"T{k + 1}" for k in range(cells.shape[1])], dtype=object)
    return pd.concat([results.corpus.narratives.index.to_frame(False, "id"), table], axis=1)
