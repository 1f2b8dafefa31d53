"""What is looked at before and during each pattern or concept, and by how long the eyes lead."""

from typing import Any

import numpy as np
import pandas as pd

from narratives.comparison.outcome import LEVEL
from narratives.messages import some
from narratives.viewing.speech.coupling import Overall, overall_test, pair_tests
from narratives.viewing.speech.lead import Lead, measure_lead, pair_lead
from narratives.viewing.speech.tracks import LEAST_TRIALS, Group, groups_of

COLUMNS = [
    *("kind", "item", "case", "region", "name", "window", "mentions", "trials"),
    *("share", "expected", "z", "p_adjusted", "pair_lead"),
]
_OF_THE_WHOLE = {"lead": "lead", "lead_low": "low", "lead_high": "high", "p_overall": "p"}


def align(
    fixations: pd.DataFrame, regions: pd.DataFrame | None, mentions: pd.DataFrame, seed: int
) -> dict[str, Any]:
    """The `alignment` table, the `lead` with its interval and `p`, its `curve`, and a `summary`.

    Args:
        fixations: With the `region` of each.
        regions: `case, region, name`. None to use `area` instead, and pool the images.
        mentions: What `mentions_of` gives.
        seed: The same seed gives the same result.
    """
    rng, column = np.random.default_rng(seed), "area" if regions is None else "region"
    groups = list(groups_of(fixations, mentions, column))
    found: dict[str, Any] = {"mentions": mentions.reset_index(drop=True)}
    found |= dict.fromkeys(["lead", "low", "high", "p", "offset", "curve"])
    if not groups:
        where = "" if column == "area" else " of one image"
        said = (
            f"No pattern or concept is spoken in {LEAST_TRIALS} trials{where}, so gaze and speech "
            "could not be tested."
        )
        return found | {
            "alignment": pd.DataFrame(columns=[*COLUMNS, *_OF_THE_WHOLE]),
            "summary": [said],
        }
    overall = overall_test(groups, rng)
    table = pair_tests(groups, rng)
    # No pair counts unless the whole does, so that the two tests together err no oftener than one.
    table["p_adjusted"] = table["p_adjusted"].clip(lower=overall.p)
    table = _described(table, groups, regions)
    lead = measure_lead(groups, overall.best, rng)
    found |= {"alignment": table, "p": overall.p, "offset": overall.offset}
    found["curve"] = lead.curve if lead else None
    if lead and overall.p <= LEVEL:
        found |= {
            "lead": round(lead.seconds, 2),
            "low": round(lead.low, 2),
            "high": round(lead.high, 2),
        }
    for name, key in _OF_THE_WHOLE.items():
        table[name] = np.nan if found[key] is None else found[key]
    return found | {"summary": _summary(overall, lead, table, mentions["id"].nunique())}


def _described(
    table: pd.DataFrame, groups: list[Group], regions: pd.DataFrame | None
) -> pd.DataFrame:
    parts = []
    for number, own in table.groupby("group"):
        group = groups[number]
        labels = np.array(group.regions, dtype=object)[own["code"]]
        marked = own.loc[own["p_adjusted"] <= LEVEL, ["place", "code"]].drop_duplicates()
        leads = {tuple(pair): pair_lead(group, *pair) for pair in marked.to_numpy().tolist()}
        own = own.join(group.items, on="place").assign(case=group.case, region=labels, name=labels)
        pairs = zip(own["place"], own["code"], strict=True)
        parts.append(own.assign(pair_lead=[leads.get(pair, np.nan) for pair in pairs]))
    table = pd.concat(parts)
    if regions is None:
        table = table.assign(region=pd.NA, name=table["name"].astype(str))
    else:
        names = regions.set_index(["case", "region"])["name"]
        table = (
            table.drop(columns="name").astype({"region": int}).join(names, on=["case", "region"])
        )
    table = table.sort_values(["p_adjusted", "z"], ascending=[True, False], ignore_index=True)
    table = table[COLUMNS].astype({"region": "Int64"})
    return table.round({"share": 4, "expected": 4, "z": 3, "pair_lead": 2})


def _summary(overall: Overall, lead: Lead | None, table: pd.DataFrame, trials: int) -> list[str]:
    if overall.offset is not None:
        side = "later" if overall.offset > 0 else "earlier"
        return [
            f"The gaze agrees best with the speech when it is about {abs(overall.offset):.0f} "
            f"seconds {side}, which is too far to be a lead. The two clocks are probably set "
            "apart, so nothing is reported as found. Check that both count from the same moment."
        ]
    if overall.p > LEVEL:
        return [
            f"In {trials:,} trials, where the eyes are was no more tied to what is being said than "
            f"with the speech shifted in time (p = {overall.p:.2g}). There is no lead to report."
        ]
    said = [
        f"Where the eyes are is tied to what is being said (p = {overall.p:.2g}, in "
        f"{trials:,} trials)."
    ]
    if lead:
        span = f"95% interval {lead.low:.2f} to {lead.high:.2f}"
        said.append(
            f"The eyes reach a region {lead.seconds:.2f} seconds before it is spoken of ({span})."
            if lead.seconds >= 0
            else f"The eyes reach a region only after it is spoken of: the lead is "
            f"{lead.seconds:.2f} seconds ({span}). That is unusual, so check the clocks."
        )
    pairs = table[table["p_adjusted"] <= LEVEL].drop_duplicates(["kind", "item", "case", "name"])
    if pairs.empty:
        return [*said, "No single pair of region and speech stands out from so many."]
    listed = (
        f"'{row.item}' with {row.name}" + f" of {row.case}" * bool(row.case)
        for row in pairs.itertuples()
    )
    return [*said, f"Pairs that stand out ({len(pairs):,}): {some(listed, 3)}."]
