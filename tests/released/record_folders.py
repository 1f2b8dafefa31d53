"""Writes format-1/. Run it with the released code alone: see README.md."""

import json
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from runs import RUNS, STORED, VALUES_FILE, printed_by, run
from samples import columns_of_tables, demo_digests, results

import ihmm
from narratives.study import Study
from narratives.study.simulation import simulate_study

WITH_REPORT = ("classify", "agreement", "topics")
STOP_AFTER = 90  # sweeps of the two chains together: five draws into each


def write_input():
    (folder := STORED / "input").mkdir(parents=True)
    rng = np.random.default_rng(0)
    table = simulate_study(rng, 8, 6)
    table["diagnosis"] = np.where(table["case"] < "I04", "psoriasis", "basal cell carcinoma")
    # A label that so few narratives can teach, or a lasso would keep no feature.
    table["scaly"] = (table["text"].str.count(r"\bscale") > 1).astype(int)
    table.to_csv(folder / "narratives.csv", index=False)
    simulate_study(rng, 4, 2)[["id", "speaker", "text"]].to_csv(folder / "new.csv", index=False)
    measures = pd.DataFrame(rng.random((len(table), 3)).round(3), table["id"], ["a", "b", "c"])
    measures.to_csv(folder / "measures.csv")

    words = simulate_study(rng, 3, 4).drop(columns="source")
    words = words.assign(word=words.pop("text").str.split().str[:60]).explode("word")
    place = words.groupby("id").cumcount()
    words = words.assign(start=(0.4 * place).round(2), end=(0.4 * place + 0.3).round(2))
    words.assign(unit=np.where(place < 30, "PRI", "DX")).to_csv(folder / "timed.csv", index=False)


def run_and_stop(line):
    """As if Ctrl-C were pressed, at a sweep of our choosing."""
    advance, sweeps = ihmm.run.advance, iter(range(STOP_AFTER))

    def one_sweep(position, data, plan, seconds, n_threads):
        if next(sweeps, None) is None:
            raise KeyboardInterrupt
        return advance(position, data, plan, 0.0, n_threads)

    with mock.patch("ihmm.run.advance", one_sweep):
        return run(line, STORED, status=130)


def values():
    """What the released code gave that is in no stored table."""
    found = {}
    for name in ("fit", "fit-timed", "demo"):
        model = ihmm.load(STORED / name / "model.nc")
        found[name] = {
            "scores": model.score_samples(model.sequences_[:3]).tolist(),
            "log_joint": model.trace_["log_joint"].to_numpy().tolist(),
        }
    runs = ihmm.load(STORED / "fit-stopped" / "checkpoint.nc")._posterior.runs
    found["fit-stopped"] = {"log_joint": [[row[0] for row in chain.trace] for chain in runs]}
    return found | {"digests": demo_digests(), "columns": columns_of_tables(results())}


if __name__ == "__main__":
    write_input()
    (STORED / "printed").mkdir()
    small = partial(simulate_study, n_physicians=6, n_images=8)
    with mock.patch("narratives.study.demonstration.simulate_study", small):
        for name, line in RUNS.items():
            if name == "fit-stopped":
                run_and_stop(line)
            else:
                printed_by(name).write_text(run(line, STORED))
    run("compare fit --by confidence --permutations 99", STORED)
    timed = STORED / "fit-timed"
    Study.load(timed).rename({0: "Läsion, as renamed"}).save(timed)
    VALUES_FILE.write_text(json.dumps(values()) + "\n")
    for report in list(STORED.rglob("report.html")):
        if report.parent.relative_to(STORED).as_posix() not in WITH_REPORT:
            report.unlink()
