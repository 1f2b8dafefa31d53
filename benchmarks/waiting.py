"""The rows of `benchmarks.speed` that time whole commands, each in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scaling import planted_words, topics_ratio

EXAMPLES = str(Path(__file__).parents[1] / "examples" / "narratives.csv")
IMPORTS = "import pandas, sklearn.linear_model, matplotlib.pyplot, numba"

Row = tuple[str, str, str]


def python(*arguments: str, **variables: str) -> float:
    """Wall-clock seconds."""
    began, environment = time.perf_counter(), os.environ | variables
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)
    return time.perf_counter() - began


def narratives(*arguments: str, **variables: str) -> float:
    with TemporaryDirectory() as out:
        return python("-m", "narratives.cli", *arguments, "--out", out, **variables)


def in_imports() -> Iterator[Row]:
    unit = median(python("-c", IMPORTS) for _ in range(3))
    with TemporaryDirectory() as cache:
        cold = narratives("fit", EXAMPLES, NUMBA_CACHE_DIR=cache)
        warm = median(narratives("fit", EXAMPLES, NUMBA_CACHE_DIR=cache) for _ in range(3))
        demo = narratives("demo", NUMBA_CACHE_DIR=cache)
    for name, spent, target in (
        ("`fit examples/narratives.csv`", warm, "2.2; aim for 1.5"),
        ("the same, with nothing compiled yet", cold, "8; aim for 5"),
        ("`demo`", demo, "11; aim for 6"),
    ):
        yield name, f"{spent:.1f} s: {spent / unit:.1f} imports of {unit:.1f} s", target


def at_ten_times() -> Iterator[Row]:
    short, fits = ("--chains", "2", "--warmup", "200", "--draws", "50"), []
    with TemporaryDirectory() as folder:
        for n_cases in (480, 48):
            planted_words(n_cases).to_csv(file := f"{folder}/{n_cases}.csv", index=False)
            fits.append(narratives("fit", file, "--tokens", "words", *short))
    for name, (large, small) in (("fit --tokens words", fits), ("topics", topics_ratio())):
        result = f"{large:.0f} s against {small:.0f} s: {large / small:.1f} times"
        yield f"`{name}` on 7,680 narratives, against 768", result, "10; aim for 7"
