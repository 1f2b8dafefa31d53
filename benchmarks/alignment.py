"""Measure, on simulated studies, how gaze is set beside speech.

`python benchmarks/alignment.py` counts the runs with a finding, with and without coupling. The
regions are the planted ones and the patterns are the concepts' thought units, so that a run takes
a second. `--demo` instead runs the whole of `narratives demo --multimodal` for each seed.
"""

import argparse
import warnings
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from narratives.simulation import simulate_multimodal
from narratives.study import concepts, demo_multimodal
from narratives.viewing.speech.alignment import align
from narratives.viewing.speech.coupling import overall_test
from narratives.viewing.speech.tracks import groups_of

OBSERVERS, CASES = 12, 8


def planted(rng, lead=1.2):
    made = simulate_multimodal(rng, OBSERVERS, CASES, lead)
    looks = made.fixations.assign(region=pd.factorize(made.parts)[0])
    looks["id"] = looks["observer"] + "_" + looks["case"]
    terms = concepts(made.transcripts).rename(columns={"concept": "item"})
    begins = terms["unit"].ne(terms.groupby("id")["unit"].shift()).cumsum()
    runs = terms.groupby(begins).agg({"id": "first", "unit": "first", "start": "min", "end": "max"})
    runs = runs.rename(columns={"unit": "item"}).assign(kind="pattern")
    return looks, pd.concat([runs, terms.assign(kind="concept")[runs.columns]], ignore_index=True)


def shifted(study, rng, least, most, each=False):
    looks, said = study
    ids = said["id"].unique()
    shifts = rng.uniform(least, most, len(ids)) * rng.choice([-1, 1], len(ids))
    by = said["id"].map(pd.Series(shifts if each else shifts[0], ids))
    return looks, said.assign(start=said["start"] + by, end=said["end"] + by)


def swapped(study, rng):
    """Each observer gets another's speech on the same image."""
    looks, said = study
    names = rng.permutation(looks["observer"].unique())
    others = said["id"].str[:3].map(dict(zip(names, np.roll(names, 1), strict=True)))
    return looks, said.assign(id=others + said["id"].str[3:])


def drifting(rng, kind):
    """Gaze and speech that each go through four stages, and know nothing of one another."""
    looks, said = [], []
    for case in range(CASES):
        for observer in range(OBSERVERS):
            length, who = rng.uniform(15, 45), (f"{observer}_{case}", str(observer), str(case))
            taste = 3 * np.eye(4)[observer % 4] * (kind == "taste")

            def draw(times, length=length, taste=taste):
                stage = {"clock": times / 7.5, "both": np.interp(times, [0, 4, length], [0, 1, 4])}
                stage = stage.get(kind, 4 * times / length)
                logits = taste - (kind != "taste") * 2 * (stage[:, None] - np.arange(4) - 0.5) ** 2
                return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)

            starts = np.arange(0, length, 0.4)
            regions = np.repeat(draw(starts[::3]), 3)
            looks += [(*who, r, t, t + 0.37) for r, t in zip(regions, starts, strict=False)]
            onsets = np.sort(rng.uniform(0, length, int(length / 2)))
            spoken = zip(draw(onsets), onsets, strict=True)
            said += [(who[0], "pattern", str(item), t, t + 1) for item, t in spoken]
    return (
        pd.DataFrame(looks, columns=["id", "observer", "case", "region", "start", "end"]),
        pd.DataFrame(said, columns=["id", "kind", "item", "start", "end"]),
    )


def within(study):
    looks, said = study
    return looks, said[said["start"].between(0, said["id"].map(looks.groupby("id")["end"].max()))]


def aligned(study, seed):
    looks, said = within(study)
    return align(looks, looks[["case", "region"]].drop_duplicates().assign(name="A"), said, seed)


def has_finding(study, rng, column):
    """Neither a lead nor a pair is reported unless this test passes."""
    looks, said = within(study)
    groups = list(groups_of(looks.assign(area=looks["region"]), said, column))
    return overall_test(groups, rng).p <= 0.05


def table(runs, only):
    rng = np.random.default_rng(0)
    for lead in () if only else (0.3, 1.2, 3.0):
        found = [aligned(planted(rng, lead), seed) for seed in range(max(1, runs // 20))]
        print(f"planted lead {lead}:", *("{lead} ({low} to {high})".format(**f) for f in found))
    studies = [planted(rng) for _ in range(max(1, runs // 10))]
    nulls = {
        "all clocks shifted by 7 to 15 s": lambda s: shifted(s, rng, 7, 15),
        "each trial's by up to 15 s, at least 7": lambda s: shifted(s, rng, 7, 15, each=True),
        "another observer's speech": lambda s: swapped(s, rng),
        "both drift with the seconds": lambda s: drifting(rng, "clock"),
        "both drift with the share of the trial": lambda s: drifting(rng, "share"),
        "a first stage of 4 s, then with the share": lambda s: drifting(rng, "both"),
        "each observer has a taste in both": lambda s: drifting(rng, "taste"),
    }
    for name, make in nulls.items():
        if only not in name:
            continue
        counts = np.zeros(2, int)
        for seed in range(runs):
            study = make(studies[seed % len(studies)])
            counts += [has_finding(study, rng, column) for column in ("region", "area")]
        print(
            f"{name}: a finding in {counts[0]} of {runs} runs; with areas {counts[1]}", flush=True
        )


def demos(runs):
    for seed in range(runs):
        with TemporaryDirectory() as out:
            found = demo_multimodal(out, seed=seed)
            styles = pd.read_csv(f"{out}/simulated/planted-styles.csv")
        styles = styles.merge(found.styles, on="observer")
        print(
            f"seed {seed}: regions {found.regions.groupby('case').size().tolist()},",
            f"styles {adjusted_rand_score(styles['style_x'], styles['style_y']):.2f},",
            f"lead {found.speech['lead']}. {found.comparisons['correct'].answer}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--demo", action="store_true")
    parser.add_argument("--only", default="", help="the rows whose names have these words")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    demos(arguments.runs) if arguments.demo else table(arguments.runs, arguments.only)
