"""Measure the detection of fixations.

`python benchmarks/fixations.py coders` gives kappa with the two coders of lund2013, in
../shared/data. It also chooses the detector's constants on six recordings and scores the seventh.
`rates` does the same with those recordings thinned, made noisy and put on an uneven clock.
`hour` times a simulated hour at 1,000 Hz, as a table and as an EyeLink file of two eyes.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from narratives.gaze.detection import Settings, detect
from narratives.gaze.trial import Samples

LUND = Path(__file__).resolve().parents[2] / "shared" / "data" / "lund2013" / "samples.csv"
DEGREE, SHORTEST = 32, 0.05
TRIED = {
    "smoothing": (0.004, 0.006, 0.008, 0.01),
    "edge": (2.5, 3, 3.5, 4),
    "settling": (0.005, 0.01, 0.02),
}


def recordings():
    """Each recording's samples, and whether each of the two coders calls a sample fixation."""
    for _, own in pd.read_csv(LUND).groupby(["observer", "image"]):
        x, y = (own[axis].mask((own["x"] == 0) & (own["y"] == 0)).to_numpy() for axis in "xy")
        samples = Samples(own["time_ms"].to_numpy() / 1000, x, y, x * np.nan)
        yield samples, own[["coder_mn", "coder_ra"]].to_numpy() == 1


def inside(time, found):
    latest = np.searchsorted(found.start, time, "right") - 1
    return (latest >= 0) & (time <= np.r_[found.end, 0][latest])


def kappas(marks, coded):
    marks, coded = np.concatenate(marks)[:, None], np.concatenate(coded)
    chance = marks.mean() * coded.mean(0) + (1 - marks.mean()) * (1 - coded.mean(0))
    return (((marks == coded).mean(0) - chance) / (1 - chance)).round(3)


def count(coded):
    return sum(int(np.sum(np.diff(own[:, 0], prepend=False) & own[:, 0])) for own in coded)


def coders():
    samples, coded = zip(*recordings(), strict=True)

    def marks(settings, degree=DEGREE):
        return [inside(one.time, detect(one, degree, SHORTEST, settings)) for one in samples]

    print("the coders with each other", kappas([own[:, 0] for own in coded], coded)[1])
    print("as released", kappas(released := marks(Settings()), coded))
    print("each recording", *(kappas([m], [c]) for m, c in zip(released, coded, strict=True)))
    for degree in (16, 64):
        print(f"told {degree} pixels a degree", kappas(marks(Settings(), degree), coded))
    grid = [dict(zip(TRIED, values, strict=True)) for values in product(*TRIED.values())]
    tried = [marks(replace(Settings(), **constants)) for constants in grid]
    held_out = []
    for left in range(len(samples)):
        others = [n for n in range(len(samples)) if n != left]
        scores = [kappas([m[n] for n in others], [coded[n] for n in others]).mean() for m in tried]
        held_out.append(tried[best := int(np.argmax(scores))][left])
        print("  without recording", left + 1, "the choice is", grid[best])
    print("chosen on the other six", kappas(held_out, coded))
    every = np.array([kappas(one, coded) for one in tried])
    print(f"over all {len(grid)} choices: from", every.min(0), "to", every.max(0))


def rates():
    samples, coded = zip(*recordings(), strict=True)
    rng = np.random.default_rng(0)
    print(f"rate, noise in degrees, kappas, fixations (the first coder has {count(coded)})")
    for rate, noise in product((30, 60, 120, 250, 2000), (0, 0.15, 0.5)):
        marks, truths, total = [], [], 0
        for one, truth in zip(samples, coded, strict=True):
            time = np.arange(0, one.time[-1], 1 / rate)
            time = time + rng.uniform(0, 0.4 / rate, len(time))
            x, y = (np.interp(time, one.time, values) for values in (one.x, one.y))
            x, y = rng.normal([x, y], noise * DEGREE)
            found = detect(Samples(time, x, y, x * np.nan), DEGREE, SHORTEST)
            marks.append(inside(time, found))
            truths.append(truth[np.searchsorted(one.time, time).clip(max=len(truth) - 1)])
            total += len(found.x)
        print(rate, noise, kappas(marks, truths), total)


def hour():
    rng, minute = np.random.default_rng(0), 60_000
    places = np.repeat(rng.uniform(100, 900, (200, 2)), 300, 0) + rng.normal(0, 0.5, (minute, 2))
    files = {
        "hour.csv": ("observer,image,time_ms,x,y,pupil\n", "P01,I01,{{}},{:.2f},{:.2f},1234.0\n"),
        "hour.asc": (
            "** CONVERTED FROM hour.edf\nSTART\t1000000\tLEFT\tRIGHT\tSAMPLES\n",
            "{{}}" + "\t{0:7.1f}\t{1:7.1f}\t 1234.0" * 2 + "\t.....\n",
        ),
    }
    for name, (header, form) in files.items():
        rows = "".join(form.format(*place) for place in places)
        with TemporaryDirectory() as folder:
            with (path := Path(folder, name)).open("w") as stream:
                stream.write(header)
                for start in range(10**6, 10**6 + 60 * minute, minute):
                    stream.write(rows.format(*range(start, start + minute)))
            command = [sys.executable, "-m", "narratives.cli", "fixations", str(path)]
            run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            found = run.stdout.read().count(b"\n") - 1
            used = os.wait4(run.pid, 0)[2]
            print(
                f"{name}, {path.stat().st_size / 1e6:.0f} MB: {found:,} of 12,000 fixations, "
                f"{used.ru_utime + used.ru_stime:.1f} CPU s, {used.ru_maxrss / 1024:.0f} MB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["coders", "rates", "hour"])
    globals()[parser.parse_args().what]()
