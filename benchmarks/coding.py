"""How well empty codes are inferred, and whether comparisons stay honest, on public data.

    python benchmarks/coding.py ../shared/data accuracy [--runs 10] [--only NAME ...]
    python benchmarks/coding.py ../shared/data comparisons|planted [--runs 200] [--only NAME ...]

PriMock57 has no codes, so its turns are coded by the rule of `utterances.py`. That rule reads the
question marks, so all punctuation is then removed. The noisy version has half of the doctor's
codes drawn again at random, as a stand-in for a scheme that the words tell only in part.
"""

import argparse
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score
from utterances import consultations

from narratives.coding.inference import infer_codes
from narratives.comparison.method import Request
from narratives.comparison.transitions import compare_groups
from narratives.study import fit

CODED, PERMUTATIONS = 15, 199


def tables(data):
    sections = pd.read_csv(data / "aci_sections" / "segments.csv")
    sections = sections.assign(code=sections["unit"])[["id", "text", "code"]]
    sentences = sections.assign(text=sections["text"].str.split(r"(?<=[.!?])\s+")).explode("text")
    turns = consultations(data)
    turns["text"] = turns["text"].str.replace(r"<.*?>|[^\w\s']", "", regex=True).str.lower()
    rng, doctor = np.random.default_rng(0), turns["role"] != "patient"
    redrawn = rng.choice(turns.loc[doctor, "code"], len(turns))
    noisy = turns.assign(code=turns["code"].mask(doctor & (rng.random(len(turns)) < 0.5), redrawn))
    # Chains of thought, coded by whether a sentence has a figure or a denial, which is then cut.
    thoughts = pd.read_csv(data / "pubmedqa_cot" / "narratives.csv.gz").head(500)
    thoughts = thoughts.assign(text=thoughts["text"].str.split(r"(?<=[.!?])\s+")).explode("text")
    rules = [thoughts["text"].str.contains(cue) for cue in (r"\d", r"\b(?:not|no)\b")]
    thoughts["code"] = np.select(rules, ["figure", "denial"], "other")
    thoughts["text"] = thoughts["text"].str.replace(r"\d|\b(?:not|no)\b", "", regex=True)
    found = {
        "sentences": sentences,
        "sentences, neighbours coded": sentences,
        "sections": sections,
        "openings": sections.assign(text=sections["text"].str.split().str[1:3].str.join(" ")),
        "turns": turns,
        "noisy turns": noisy,
        "noisy turns, speakers": noisy.assign(speaker=noisy["role"]),
        "three cases": thoughts[["id", "case", "text", "code"]],
        "one speaker": thoughts[["id", "speaker", "text", "code"]],
    }
    return {name: table.reset_index(drop=True) for name, table in found.items()}


def accuracy(name, table, rng):
    truth, names = pd.factorize(table["code"])
    pool = table
    if name.endswith("neighbours coded"):  # Neighbouring notes share a source and a style.
        first = rng.integers(table["id"].nunique() - CODED)
        pool = table[table["id"].isin(table["id"].unique()[first : first + CODED])]
    if name == "three cases":
        pool = table[table["case"].isin(rng.choice(table["case"].unique(), 3, replace=False))]
    if name == "one speaker":
        pool = table[table["speaker"] == rng.choice(table["speaker"].unique())]
    given = table["id"].isin(rng.permutation(pool["id"].unique())[:CODED]).to_numpy()
    began = time.process_time()
    coding = infer_codes(table.assign(code=np.where(given, truth, -1)), len(names), rng)
    seconds = time.process_time() - began
    real = cohen_kappa_score(truth[~given], coding.codes[~given])
    sure, right = coding.probability[~given], (coding.codes == truth)[~given]
    overall = coding.kappas.iloc[0]
    return {
        "kappa": real,
        "expected less real": coding.kappa - real,
        "held out less real": overall["held_out"] - real,
        "within .07": abs(coding.kappa - real) <= 0.07,
        "in interval": overall["low"] <= real <= overall["high"],
        "calibration": np.abs(np.bincount((sure * 10).astype(int), sure - right)).sum() / len(sure),
        "warned": any("unlike" in each or "rough" in each for each in coding.cautions),
        "seconds": seconds,
    }


# The table, the narratives in each group, and how many of each group are coded.
STUDIES = {
    "coded from one group": ("sentences", 30, (15, 0)),
    "one group wholly coded": ("openings", 30, (30, 0)),
    "coded from both": ("openings", 30, (15, 15)),
}


def comparison(table, size, coded, rng, planted=False):
    ids = rng.permutation(table["id"].unique())[: 2 * size]
    rows = table[table["id"].isin(ids)]
    rows = rows.assign(group=np.where(rows["id"].isin(ids[:size]), "a", "b"))
    if planted:  # In most notes of one group, the examination comes last.
        late = rows["id"].isin(ids[size : size + 2 * size // 3]) & (rows["code"] == "exam")
        rows = (
            rows.assign(late=late).sort_values(["id", "late"], kind="stable").drop(columns="late")
        )
    given = rows["id"].isin([*ids[: coded[0]], *ids[size : size + coded[1]]])
    study = fit(rows.assign(code=rows["code"].where(given, "")), states="code")
    request = Request("group", permutations=PERMUTATIONS)
    found = compare_groups(study, request)
    unprotected = replace(study.assignment, tested_draws=study.assignment.draws)
    naive = compare_groups(replace(study, coding=None, assignment=unprotected), request)
    return {
        "transitions": len(found.significant) > 0,
        **{f"overall {test}": p <= 0.05 for test, p in found.overall[["test", "p"]].to_numpy()},
        "use": len(found.significant_use) > 0,
        "motifs": len(found.significant_motifs) > 0,
        "unprotected order": naive.overall["p"].iloc[0] <= 0.05,
        "kappa": study.coding.kappa,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["accuracy", "comparisons", "planted"])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    found = tables(given.data)
    for name in given.only or (found if given.what == "accuracy" else STUDIES):
        rngs = [np.random.default_rng([3, run]) for run in range(given.runs)]
        if given.what == "accuracy":
            runs = pd.DataFrame([accuracy(name, found[name], rng) for rng in rngs]).astype(float)
            summary = runs.agg(["mean", "min", "max"])
        else:
            table, *sizes = STUDIES[name]
            runs = [comparison(found[table], *sizes, r, given.what == "planted") for r in rngs]
            summary = pd.DataFrame(runs).agg(["mean"])
        print(name, summary.round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
