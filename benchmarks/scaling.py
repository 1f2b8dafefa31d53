"""Time each command at a usual size and at ten times that, on simulated studies.

Run with `python -m benchmarks.scaling`, and perhaps some commands' names. Times are CPU seconds.
`topics` is timed as a whole command, with its start. The others run in this process after a first
small run and without figures, so that imports, compiling and drawing cannot hide what grows.
"""

import argparse
import io
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from narratives.cli import main as narratives
from narratives.simulation import simulate_multimodal, simulate_study
from tests.checks.planted import planted

SPEAKERS, CASES, IMAGES, OBSERVERS = 16, 12, 4, 4
_NARRATIVES, _IMAGES = f"{SPEAKERS * CASES} narratives", f"{IMAGES} images"
_SHORT = "--chains 1 --warmup 40 --draws 10 --jobs 1"
COMMANDS = {  # in an order in which each finds the folder that it needs
    "fit --states": ("fit coded.csv --states code --out fit", _NARRATIVES),
    "compare": ("compare fit --by correct", _NARRATIVES),
    "styles": ("styles fit", _NARRATIVES),
    "codebook": ("codebook fit", _NARRATIVES),
    "sample": ("sample fit", _NARRATIVES),
    "share": ("share fit --out shared", _NARRATIVES),
    "match": ("match fit fit", _NARRATIVES),
    "coders": ("coders coders.csv --columns code,other", _NARRATIVES),
    "agreement": ("agreement spoken.csv --against confidence --out agreement", _NARRATIVES),
    "classify": (
        f"classify spoken.csv --target correct --features tfidf+ihmm --folds 2 --out cv {_SHORT}",
        _NARRATIVES,
    ),
    "fixations": (
        "fixations samples.csv --pixels-per-degree 20",
        f"{OBSERVERS * IMAGES} trials at 250 Hz",
    ),
    "gaze": (
        "gaze fixations.csv --images images --pixels-per-degree 20 --out gaze --jobs 1",
        _IMAGES,
    ),
    "index": ("index images --speech transcripts.csv --out index", _IMAGES),
    "search": ("search index --case I01", _IMAGES),
    "group": ("group index --actions actions.jsonl", _IMAGES),
}
_NEEDS = dict.fromkeys(
    ("compare", "styles", "codebook", "sample", "share", "match"), "fit --states"
)
_NEEDS |= dict.fromkeys(("search", "group"), "index")
_WORDS = np.array(
    ["".join(w) for w in product("bdfgklmnprstvz", "aeiou", "bdgklmnpr", "aiou", "x")]
)


def trials(n_cases: int) -> pd.DataFrame:
    case, speaker = np.divmod(np.arange(n_cases * SPEAKERS), SPEAKERS)
    return pd.DataFrame({"id": range(len(case)), "case": case, "speaker": speaker})


def planted_words(n_cases: int) -> pd.DataFrame:
    """Narratives of about 35 words, from 17 states and 1,759 words. The cases are all alike."""
    said = planted(0, n_sequences=n_cases * SPEAKERS, mean_length=35).train
    return trials(n_cases).assign(text=[" ".join(_WORDS[words]) for words in said])


def coded_rows(n_cases: int, rng: np.random.Generator) -> pd.DataFrame:
    """Rows of three words and one of six codes, about ten to a narrative."""
    table = trials(n_cases).assign(correct=rng.integers(2, size=n_cases * SPEAKERS))
    made = planted(0, 6, 300, len(table), mean_length=10)
    words = np.array([rng.choice(300, (len(made.train_states), 3), p=p) for p in made.emission])
    said = _WORDS[words[made.train_states, np.arange(words.shape[1])]]
    rows = table.loc[table.index.repeat(list(map(len, made.train)))]
    return rows.assign(text=list(map(" ".join, said)), code=_WORDS[made.train_states])


def write_speech(n_cases: int, rng: np.random.Generator) -> None:
    simulate_study(rng, SPEAKERS, n_cases).to_csv("spoken.csv", index=False)
    rows = coded_rows(n_cases, rng)
    other = rows["code"].where(rng.random(len(rows)) < 0.8, rng.permutation(rows["code"]))
    rows.assign(other=other).to_csv("coders.csv", index=False)
    rows.assign(code=rows["code"].where(rows["id"] % 15 == 0)).to_csv("coded.csv", index=False)


def write_gaze(n_images: int, rng: np.random.Generator) -> None:
    made = simulate_multimodal(rng, OBSERVERS, n_images)
    made.write(".")
    looks = made.fixations.reset_index(drop=True)
    rows = looks.loc[looks.index.repeat(np.ceil(250 * (looks["end"] - looks["start"])))]
    samples = rows[["observer", "case"]].assign(
        time_ms=4 * rows.groupby(["observer", "case"]).cumcount(),
        x=rng.normal(rows["x"], 0.5).round(1),
        y=rng.normal(rows["y"], 0.5).round(1),
    )
    samples.to_csv("samples.csv", index=False)
    Path("actions.jsonl").write_text(json.dumps({"action": "together", "cases": ["I01", "I02"]}))


def seconds_of(line: str) -> float:
    start = time.process_time()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(io.StringIO()) as said:
        status = narratives(shlex.split(line))
    if status:
        raise RuntimeError(f"`narratives {line}` failed: {said.getvalue()}")
    return time.process_time() - start


def time_commands(names: list[str], n_cases: int, n_images: int) -> dict[str, float]:
    wanted = {*names, *(_NEEDS[name] for name in names if name in _NEEDS)}
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        threadpool_limits(1),
        patch("narratives.results.study_folder.draw_all", return_value={}),
        patch("matplotlib.figure.Figure.savefig", lambda *_, **__: None),
    ):
        write_speech(n_cases, np.random.default_rng(0))
        write_gaze(n_images, np.random.default_rng(0))
        return {name: seconds_of(line) for name, (line, _) in COMMANDS.items() if name in wanted}


def whole_command(*arguments: str) -> float:
    before = sum(os.times()[2:4])
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "narratives.cli", *arguments]
    subprocess.run(command, check=True, capture_output=True, env=one_thread)
    return sum(os.times()[2:4]) - before


def topics_ratio(demo: bool = False) -> tuple[float, float]:
    """The seconds of `narratives topics` on 7,680 narratives of 480 cases, and on 768 of 48.

    They are planted words, or with `demo` the concepts in the demo's kind of text.
    """
    from narratives.topics import AnchorConcepts

    AnchorConcepts(2, random_state=0).fit(np.eye(3))  # Compiling is no part of either time.
    seconds = []
    with TemporaryDirectory() as folder:
        for n_cases in (480, 48):
            rng, file = np.random.default_rng(0), f"{folder}/{n_cases}.csv"
            table = simulate_study(rng, SPEAKERS, n_cases) if demo else planted_words(n_cases)
            table.to_csv(file, index=False)
            tokens, out = "concepts" if demo else "words", f"{folder}/{n_cases}"
            seconds.append(whole_command("topics", file, "--tokens", tokens, "--out", out))
    return seconds[0], seconds[1]


def rows(names: list[str]) -> Iterator[tuple[str, str, float, float]]:
    if "topics" in names:
        yield "`topics`, planted words", "768 narratives", *topics_ratio()
        yield "`topics`, the demo's text", "768 narratives", *topics_ratio(demo=True)
    if names := [name for name in COMMANDS if name in names]:
        time_commands(names, CASES, IMAGES)
        small, large = (time_commands(names, n * CASES, n * IMAGES) for n in (1, 10))
        yield from ((f"`{name}`", COMMANDS[name][1], large[name], small[name]) for name in names)


def main() -> None:
    every = ["topics", *COMMANDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help=f"any of {', '.join(every)}; default all")
    names = parser.parse_args().commands or every
    if unknown := set(names) - set(every):
        parser.error(f"no such command: {', '.join(sorted(unknown))}")
    print("| command | usual size | seconds | at ten times the size | ratio |")
    print("| --- | --- | --- | --- | --- |")
    for name, size, large, small in rows(names):
        print(f"| {name} | {size} | {small:.2f} | {large:.2f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
