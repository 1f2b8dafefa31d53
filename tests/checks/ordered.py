"""Simulated studies whose label depends only on which of two thought units comes first."""

from importlib.resources import files

import numpy as np
import pandas as pd

UNITS = ("DEM", "LOC", "SEC", "PRI", "DX", "CONF", "REC")
WORDS = (
    ("red", "pink", "brown", "black", "white"),
    ("round", "oval", "flat", "raised", "linear"),
    ("arm", "leg", "scalp", "trunk", "hand"),
)
# Enough for `small_study`, and with priors of its own, so that no test hangs on the presets.
QUICK = {"tokens": "words", "folds": 3, "jobs": 1, "chains": 1, "warmup": 60, "draws": 8}
QUICK |= {"alpha": 1.0, "gamma": 1.0, "kappa": 50.0, "eta": 0.2, "init_states": 6}


def ordered_study(seed, n_speakers=16, n_cases=48, layout="shuffled", flipped=0.1):
    """One narrative for each speaker and case, made of runs of the lexicon's concepts.

    `correct` is 1 where SEC is first mentioned before PRI, but for the share that is `flipped`.
    With the layout "adjacent" the two follow each other in a fixed order of units; with "shuffled"
    the units come in any order; with "recurring" three of them also come up again. Half of a
    narrative's concepts are favourites of its case.
    """
    rng = np.random.default_rng(seed)
    with files("narratives.tokens").joinpath("dermatology.csv").open(encoding="utf-8") as file:
        concepts = pd.read_csv(file).groupby("unit")["concept"].agg(list)
    pools = {unit: rng.permutation(concepts[unit])[:200] for unit in UNITS}

    def common(unit, size):
        weights = 1 / np.arange(1, len(pools[unit]) + 1)
        return rng.choice(pools[unit], size, p=weights / weights.sum())

    rows = []
    for case in range(n_cases):
        favourites = {unit: common(unit, 6) for unit in UNITS}
        for speaker in range(n_speakers):
            units = list(UNITS)
            if layout == "adjacent":
                units[2:4] = rng.permutation(units[2:4])
            else:
                units = list(
                    rng.permutation(units + [*rng.choice(UNITS, 3)] * (layout != "shuffled"))
                )
            runs = []
            for unit in units:
                size = 2 + rng.poisson(40 / len(units) - 2)
                own = rng.choice(favourites[unit], size)
                runs.append(", ".join(np.where(rng.random(size) < 0.5, own, common(unit, size))))
            first = units.index("SEC") < units.index("PRI")
            rows.append((f"C{case}", f"P{speaker}", ". ".join(runs) + ".", int(first)))
    study = pd.DataFrame(rows, columns=["case", "speaker", "text", "correct"])
    flips = rng.permutation(len(study)) < round(flipped * len(study))
    return study.assign(id=study["speaker"] + "_" + study["case"], correct=study["correct"] ^ flips)


def small_study(rng, n_speakers=6, n_cases=12):
    """Three runs of words in any order. `correct` is 1 where the colours come before the shapes."""
    rows = []
    for case in range(n_cases):
        for speaker in range(n_speakers):
            order = rng.permutation(3).tolist()
            words = [word for kind in order for word in rng.permutation(WORDS[kind])[:4]]
            first = int(order.index(0) < order.index(1))
            rows.append((f"P{speaker}_C{case}", f"C{case}", f"P{speaker}", " ".join(words), first))
    return pd.DataFrame(rows, columns=["id", "case", "speaker", "text", "correct"])
