"""What follows from each fixation's region: kinds of move, transitions, and measures of visits.

Each function takes fixations whose trials' rows are together and in order, with a `region` that
is missing outside the image.
"""

import numpy as np
import pandas as pd

STAY, RETURN, NEW, OUTSIDE = "stay", "return", "new", "outside"


def kinds_of_move(fixations: pd.DataFrame) -> np.ndarray:
    """Whether each fixation stays in its region, returns to an earlier one, or is in a new one."""
    regions = fixations["region"].fillna(-1).astype(int)
    stays = regions == regions.groupby(fixations["id"]).shift()
    seen = fixations.duplicated(["id", "region"])
    return np.select([regions < 0, stays, seen], [OUTSIDE, STAY, RETURN], NEW)


def count_transitions(fixations: pd.DataFrame) -> pd.DataFrame:
    """`case, from, to, count, share` for the moves made. None passes outside the image."""
    after = fixations.groupby("id")["region"].shift(-1)
    moves = pd.DataFrame({"case": fixations["case"], "from": fixations["region"], "to": after})
    counts = moves.dropna().groupby(["case", "from", "to"]).size().rename("count").reset_index()
    totals = counts.groupby(["case", "from"])["count"].transform("sum")
    return counts.assign(share=counts["count"] / totals).astype({"from": int, "to": int})


def measure_visits(fixations: pd.DataFrame, regions: pd.DataFrame) -> pd.DataFrame:
    """A row for each trial and each of its image's `regions`, also one that it never reached.

    Arrival is in seconds from the trial's first fixation. Without a clock it is the sum of the
    earlier fixations' durations, which leaves out the saccades.
    """
    trial = fixations.groupby("id", sort=False)
    waited = trial["duration"].cumsum() - fixations["duration"]
    rows = fixations.assign(
        arrival=(fixations["start"] - trial["start"].transform("first")).fillna(waited),
        enters=kinds_of_move(fixations) != STAY,
    )
    found = rows.groupby(["id", "region"]).agg(
        fixations=("order", "size"),
        dwell=("duration", "sum"),
        first_order=("order", "first"),
        first_arrival=("arrival", "min"),
        revisits=("enters", "sum"),
    )
    trials = fixations[["id", "observer", "case"]].drop_duplicates()
    table = trials.merge(regions[["case", "region", "name"]]).join(found, on=["id", "region"])
    untimed = table["id"].isin(fixations.loc[fixations["duration"].isna(), "id"])
    return table.assign(
        fixations=table["fixations"].fillna(0).astype(int),
        dwell=table["dwell"].fillna(0).mask(untimed).round(6),
        first_order=table["first_order"].astype("Int64"),
        first_arrival=table["first_arrival"].round(6),
        revisits=(table["revisits"] - 1).fillna(0).astype(int),
    )
