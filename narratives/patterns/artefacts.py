"""Patterns and transitions that rest on one speaker, on a few cases or on pasted text.

A spread is the effective number of cases or speakers (one over the chance that two tokens share
one), divided by the number to expect if the tokens had fallen at random. It is at most 1.
"""

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from narratives.data.corpus import Corpus
from narratives.data.speakers import speakers_of
from narratives.tokens.pasted import Pasted

COLUMNS = ["case_spread", "speaker_spread", "rests_on"]
_FEWEST = 5  # tokens or moves; fewer say nothing of who makes them
_MOST_OF_IT, _CHANCE = 2 / 3, 0.01
_NARROW, _FEW, _FEW_SHARE = 0.25, 3, 0.1


def token_origins(tokens: pd.DataFrame, corpus: Corpus, pasted: Pasted) -> pd.DataFrame:
    """Each token's `case`, `speaker` and whether it is `pasted`."""
    cases = tokens["id"].map(corpus.narratives["case"])
    if not (cases != "").any():  # Narratives stand in for the cases.
        cases = tokens["id"]
    origins = {"case": cases, "speaker": speakers_of(tokens, corpus)}
    return pd.DataFrame(origins | {"pasted": pasted.holds(tokens)})


def spread_table(kinds: np.ndarray, origins: pd.DataFrame, n_kinds: int) -> pd.DataFrame:
    """`COLUMNS` for each of `n_kinds`, given the kind and the origins of each token or move."""
    index = pd.RangeIndex(n_kinds)
    cases, speakers = (_spreads(kinds, origins[role], role) for role in ("case", "speaker"))
    cases, speakers = cases.reindex(index), speakers.reindex(index)
    pasted = origins["pasted"].groupby(kinds).agg(["mean", "size"]).reindex(index)
    # Where most of a corpus is from templates, that is no mark of any one pattern.
    mostly = pasted["mean"] >= max(0.5, 2 * origins["pasted"].mean())
    copied = np.where(mostly & (pasted["size"] >= _FEWEST), "pasted text", "")
    reasons = zip(speakers["reason"].fillna(""), cases["reason"].fillna(""), copied, strict=True)
    rests_on = [" and ".join(filter(None, each)) for each in reasons]
    columns = cases["spread"].astype(float), speakers["spread"].astype(float), rests_on
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def _spreads(kinds: np.ndarray, owners: pd.Series, noun: str) -> pd.DataFrame:
    """`spread` and `reason` by kind. It is empty unless there are several owners."""
    known = (owners != "").to_numpy()
    usual = owners[known].value_counts(normalize=True)
    if len(usual) < 2:
        return pd.DataFrame(columns=["spread", "reason"], dtype=object)
    counts = pd.DataFrame({"kind": kinds[known], "owner": owners[known].to_numpy()}).value_counts()
    counts = counts.rename("n").reset_index()
    sizes = counts.groupby("kind")["n"].sum()
    alike = (counts["n"] ** 2).groupby(counts["kind"]).sum() / sizes**2
    by_chance = float(usual @ usual)
    spread = ((by_chance + (1 - by_chance) / sizes) / alike).clip(upper=1)

    top = counts.drop_duplicates("kind").set_index("kind").reindex(sizes.index)
    share, base = top["n"] / sizes, top["owner"].map(usual)
    # Chernoff's bound on the chance that any one owner has so large a share.
    surprise = rel_entr(share, base) + rel_entr(1 - share, 1 - base)
    one = (share - base >= _MOST_OF_IT * (1 - base)) & (
        np.exp(-sizes * surprise) < _CHANCE / len(usual)
    )
    few = (spread < _NARROW) & (1 / alike <= max(_FEW, _FEW_SHARE / by_chance))
    reason = np.select([sizes < _FEWEST, one, few], ["", f"one {noun}", f"a few {noun}s"], "")
    return pd.DataFrame({"spread": spread, "reason": reason})
