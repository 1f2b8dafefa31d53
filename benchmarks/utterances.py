"""How well patterns over utterances find steps of reasoning, on public data.

    python benchmarks/utterances.py ../shared/data [--embed MODEL] [--read] [--only NAME ...]

Every fit has the default settings and is given no label. PriMock57 has no codes, so its turns are
coded by rule: the patient's, and the doctor's questions, brief replies and other statements.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from narratives import read_corpus
from narratives.study import fit


def consultations(data):
    """PriMock57 as dialogues: one row a turn, with the code that the rule gives it."""
    said = read_corpus(data / "primock57" / "transcripts").segments
    said[["id", "role"]] = said["id"].str.rsplit("_", n=1, expand=True)
    said = said[said["text"].str.replace(r"<.*?>", "", regex=True).str.contains(r"\w")]
    said = said.sort_values(["id", "start"])
    turn = (said[["id", "role"]] != said[["id", "role"]].shift()).any(axis=1).cumsum()
    turns = said.groupby(turn).agg({"id": "first", "role": "first", "text": " ".join})
    rules = [turns["role"] == "patient", turns["text"].str.contains("?", regex=False)]
    rules.append(turns["text"].str.split().str.len() <= 4)
    return turns.assign(code=np.select(rules, ["patient", "question", "reply"], "statement"))


def runs(data, embed):
    """By name: the table, the column with each row's truth or None, and the options."""
    derm = pd.read_csv(data / "dermavqa" / "narratives.csv")
    yield "aci_sections", pd.read_csv(data / "aci_sections" / "segments.csv"), "unit", {}
    yield "dermavqa", derm, None, {}
    yield "primock57", consultations(data), "code", {"split": "segments"}
    yield "replicats", pd.read_csv(data / "replicats" / "narratives.csv"), None, {}
    if embed:
        yield "dermavqa+embed", derm, None, {"embed": embed}


def measure(table, truth, options, seeds):
    given = table.filter(["id", "case", "speaker", "text"])
    first, second = (
        fit(given, tokens="utterances", id_column="id", seed=s, **options) for s in seeds
    )
    patterns = first.tokens["pattern"]
    row = {"utterances": len(patterns), "evidence": first.learnt["evidence"]}
    row["patterns"] = f"{len(first.names)}, {len(second.names)}"
    row["NMI, two seeds"] = normalized_mutual_info_score(patterns, second.tokens["pattern"])
    if truth:
        known = table[truth].to_numpy()[first.tokens["segment"]]
        row["NMI, truth"] = normalized_mutual_info_score(known, patterns)
    else:
        row["AMI, case"] = adjusted_mutual_info_score(first.origins["case"], patterns)
        row["NMI, speaker"] = normalized_mutual_info_score(first.origins["speaker"], patterns)
    return row, first


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--embed", metavar="MODEL")
    parser.add_argument("--read", action="store_true", help="print the patterns too")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--seeds", nargs=2, type=int, default=(0, 1))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {}
    for name, *run in runs(arguments.data, arguments.embed):
        if arguments.only and name not in arguments.only:
            continue
        rows[name], study = measure(*run, arguments.seeds)
        if arguments.read:
            shown = study.patterns[["name", "share", "stability", "rests_on"]]
            example = study.examples.groupby("pattern")["text"].first().str[:80]
            print(name, shown.assign(example=example).round(2).to_string(), sep="\n", flush=True)
    print(pd.DataFrame.from_dict(rows, orient="index").round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
