"""Time the full table of `narratives classify` for the demo's 768 simulated narratives.

Run with `python benchmarks/classify.py`. The time includes reading, the report and the files.
With `--shuffles N` it instead counts how often the findings say yes to labels that mean nothing.
With `--utterances NAME` it scores patterns of utterances on that set in ../shared/data.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from narratives.cli.classify import show_scores
from narratives.simulation import simulate_study
from narratives.study import classify, fit

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def time_table(jobs: int) -> None:
    table = simulate_study(np.random.default_rng(0))
    wall, cpu = time.perf_counter(), time.process_time()
    with TemporaryDirectory() as folder:
        result = classify(table, "correct", folder, jobs=jobs, progress=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    show_scores(result.scores)
    print(f"\n{len(result.scores)} rows in {wall:.0f} s ({cpu:.0f} s of CPU)")


def count_false_findings(n_shuffles: int, jobs: int) -> None:
    """On 192 narratives. The labels play no part in the patterns, so those are fitted once."""
    rng = np.random.default_rng(0)
    table = simulate_study(rng, n_physicians=8, n_images=24)
    options = {"patterns": fit(table, chains=2, warmup=400, draws=40, jobs=jobs), "jobs": jobs}
    said, tables = np.zeros(2, int), []
    for seed in range(n_shuffles):
        table["correct"] = rng.permutation(table["correct"])
        features = "tfidf,tfidf+ihmm,length"
        result = classify(table, "correct", features=features, fit_once=True, seed=seed, **options)
        said += [finding.clear for finding in result.findings[:2]]
        tables.append(result.scores)
    for name, rows in pd.concat(tables).groupby("classifier"):
        above, below = (rows["auc_low"] > 0.5).mean(), (rows["auc_high"] < 0.5).mean()
        print(f"{name}: the AUC was {rows['auc'].mean():.3f} (sd {rows['auc'].std():.3f}).")
        print(f"  Its interval lay above 0.5 in {above:.1%} of the rows, and below in {below:.1%}.")
    print(f"The best row beat the baseline in {said[0]}, and patterns added to words in {said[1]}.")


def score_utterances(name: str, jobs: int) -> None:
    """What patterns of utterances add to the words, for `correct` and with the defaults."""
    [source] = (DATA / name).glob("narratives.csv*")
    features, cpu = "tfidf,ihmm,tfidf+ihmm,length,speaker", time.process_time()
    result = classify(source, "correct", tokens="utterances", features=features, jobs=jobs)
    print(result.task.summary)
    show_scores(result.scores, result.converged)
    print(result.ranking.groupby("classifier").head(8).to_string(index=False))
    print(f"\n{time.process_time() - cpu:.0f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--shuffles", type=int)
    parser.add_argument("--utterances", choices=["pubmedqa_cot", "replicats"])
    arguments = parser.parse_args()
    if arguments.utterances:
        score_utterances(arguments.utterances, arguments.jobs)
    elif arguments.shuffles:
        count_false_findings(arguments.shuffles, arguments.jobs)
    else:
        time_table(arguments.jobs)


if __name__ == "__main__":
    main()
