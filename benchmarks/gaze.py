"""Measure `narratives gaze` on public and simulated gaze, for docs/measurements/gaze.md.

python -m benchmarks.gaze scores | maps | stability | faces | false | speed
"""

import argparse
import resource
import subprocess
import sys
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans

from narratives.study import gaze
from narratives.viewing.tables import STEADY

DATA = Path(__file__).parents[2] / "shared" / "data"
OSIE = {"image_size": "400x300", "pixels_per_degree": 12, "jobs": 1}
WHOLE = pd.DataFrame({"area": ["all"], "left": 0, "top": 0, "right": 400, "bottom": 300})
FACE = pd.DataFrame(
    [
        ("left eye", 90, 170, 148, 232),
        ("right eye", 172, 170, 230, 232),
        ("centre", 130, 170, 190, 310),
    ],
    columns=["area", "left", "top", "right", "bottom"],
)


def osie(first, n):
    rows = pd.read_csv(DATA / "osie" / "fixations.csv")
    return rows[rows["image"].between(first, first + n - 1)]


def scores():
    """Every third observer is held out. The priors were chosen on images 1101 to 1130."""
    for first in (1001, 1051, 1151):
        rows = osie(first, 24)
        held = rows["observer"].str[1:].astype(int) % 3 == 0
        found = gaze(rows[~held], score=rows[held], **OSIE).scores.set_index("model")
        print(first, found["log_density"].round(2).to_dict())


def accuracy(table, seed):
    """Of one start of k-means, under the best matching of clusters to images."""
    clusters = KMeans(table["case"].nunique(), n_init=1, random_state=seed)
    counts = pd.crosstab(clusters.fit_predict(table.iloc[:, 3:]), table["case"]).to_numpy()
    return counts[linear_sum_assignment(-counts)].sum() / len(table)


def maps():
    """The maps were chosen on images 1101 to 1148. One area spares fitting any regions."""
    for first in (1001, 1049, 1153):
        found = gaze(osie(first, 48), areas=WHOLE, **OSIE)
        for name in ("features", "maps"):
            each = [accuracy(getattr(found, name), seed) for seed in range(5)]
            print(first, name, f"{np.mean(each):.2f} ({min(each):.2f} to {max(each):.2f})")


def stability():
    """Each region's overlap (Dice) with the closest one of another seed."""
    first, second = (gaze(osie(1001, 24), seed=seed, **OSIE) for seed in (0, 1))
    overlaps = []
    for _, rows in first.fixations.groupby("case", sort=False):
        both = pd.crosstab(rows["region"], second.fixations["region"]).to_numpy()
        overlaps += [*(2 * both / np.add.outer(both.sum(axis=1), both.sum(axis=0))).max(axis=1)]
    regions = first.regions.assign(overlap=overlaps)
    for steady, own in regions.groupby(regions["stability"] >= STEADY):
        means = np.average(own[["stability", "overlap"]], axis=0, weights=own["fixations"])
        print(steady, len(own), own["fixations"].sum(), means.round(2))


def faces():
    for areas in (None, FACE):
        source = DATA / "emhmm_faces" / "fixations_by_correctness.csv"
        found = gaze(source, areas=areas, image_size="320x420")
        print(*found.summary, found.style_curve, *found.compare("correct").summary, sep="\n")
        print(found.comparisons["correct"].overall)
    on_eyes = found.fixations["area"].str.contains("eye").groupby(found.fixations["observer"])
    print("On the eyes:", on_eyes.mean().describe().round(2).to_dict())


def false(runs=100):
    """How often a label that has nothing to do with the gaze gets a finding."""
    from narratives.simulation import simulate_multimodal

    rng = np.random.default_rng(0)
    made = simulate_multimodal(rng, 12, 8)
    studies = {
        "osie": gaze(osie(1001, 8), **OSIE),
        "simulated": gaze(made.fixations, image_size="480x360", pixels_per_degree=20, jobs=1),
    }
    for name, found in studies.items():
        observers, names = pd.factorize(found.trials["observer"])
        stays = (found.fixations["move"] == "stay").groupby(found.fixations["observer"]).mean()
        leaning = np.where(stays[names] > stays.median(), 0.8, 0.2)[observers]
        labels = {
            "by trial": lambda o=observers: rng.random(len(o)) < 0.5,
            "by observer": lambda o=observers: rng.permutation(o.max() + 1)[o] % 2,
            "with habits": lambda p=leaning: rng.random(len(p)) < p,
        }
        for kind, draw in labels.items():
            findings = 0
            for seed in range(runs):
                found.trials["label"] = draw().astype(int)
                vars(found).pop("study", None)  # It holds the earlier labels.
                findings += found.compare("label", permutations=199, seed=seed).differs
            print(name, kind, f"{findings} of {runs}", flush=True)


def speed():
    """The whole command on 200 images, with its report."""
    with TemporaryDirectory() as out:
        source, began = DATA / "osie", time.perf_counter()
        command = [sys.executable, "-m", "narratives.cli", "gaze", source / "fixations.csv"]
        flags = ["--images", source / "images", "--pixels-per-degree", "12", "--jobs", "1"]
        subprocess.run([*command, "--out", out, *flags], check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{time.perf_counter() - began:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of CPU")
        size = Path(out, "report.html").stat().st_size
        print(f"{used.ru_maxrss / 1e3:.0f} MB of memory; a report of {size / 1e6:.1f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scores, maps, stability, faces, false, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    warnings.simplefilter("ignore")
    for part in parser.parse_args().parts:
        parts[part]()
