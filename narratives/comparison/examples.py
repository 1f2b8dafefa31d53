"""Passages in which the two groups make a move that differs between them."""

import numpy as np
import pandas as pd

from narratives.comparison.evidence import LEVEL
from narratives.comparison.tables import SIDES
from narratives.data.groups import Groups
from narratives.patterns.passages import transcripts
from narratives.patterns.results import Results

_MOST_QUOTED, _PASSAGES = 10, 3
_COLUMNS = ["from", "to", "group", "id", "position", "passage", "group_name"]


def example_table(results: Results, groups: Groups, table: pd.DataFrame) -> pd.DataFrame:
    """The surest instances of each significant move, from as many speakers as there are."""
    strongest = table[table["p_adjusted"] <= LEVEL].head(_MOST_QUOTED)
    if strongest.empty or not results.has_text:
        return pd.DataFrame([], columns=_COLUMNS)
    tokens = results.tokens
    after, worded = tokens[["pattern", "support"]].shift(-1), tokens["token"].str.strip() != ""
    moves = tokens[["id", "position", "pattern"]].assign(
        to=after["pattern"],
        sure=tokens["support"] * after["support"],
        group=tokens["id"].map(groups.levels.map(dict(enumerate(groups.names)))),
        speaker=tokens["id"].map(results.corpus.narratives["speaker"]),
    )[np.roll(results.follows & worded, -1) & worded]
    picked = []
    for row in strongest.to_dict("records"):
        made = moves[(moves["pattern"] == row["from"]) & (moves["to"] == row["to"])]
        made = made.sort_values("sure", ascending=False, kind="stable").drop_duplicates("id")
        for side in SIDES[::-1] if row["z"] > 0 else SIDES:
            found = made[made["group"] == row[f"{side}_group"]]
            found = found.iloc[np.argsort(found.groupby("speaker").cumcount(), kind="stable")]
            for narrative, place, name in found[["id", "position", "group"]].to_numpy()[:_PASSAGES]:
                picked.append((row["from"], row["to"], side, narrative, place, "", name))
    examples = pd.DataFrame(picked, columns=_COLUMNS)
    quoted = zip(transcripts(results.corpus, tokens, examples["id"]), picked, strict=True)
    return examples.assign(passage=[transcript.passage(row[4]) for transcript, row in quoted])
