"""Time `ihmm` beside hmmlearn on a simulated study, and plot accuracy against seconds.

Run with `python -m benchmarks.speed` from the top of a clone, on an idle machine. Name some of the
measures to run only those. The manual's plot is drawn only if `plot` is named.
Memory is read as Linux reports it.
"""

import argparse
import logging
import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from matplotlib.figure import Figure
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from benchmarks import waiting
from ihmm import ConvergenceWarning, Gaussian, InfiniteHMM
from tests.checks.planted import accuracy, planted, told_the_states
from tests.checks.vectors import planted_vectors

CORPUS = planted(1)
TOKENS, LENGTHS = np.concatenate(CORPUS.train)[:, None], [len(s) for s in CORPUS.train]
PLOT = Path(__file__).parents[1] / "docs" / "images" / "speed.png"
SHORT = {"n_chains": 1, "n_warmup": 20, "n_draws": 10, "random_state": 0}
MILLION = """
import numpy as np, ihmm
from tests.checks.planted import planted, simulate
c = planted(1)
data = simulate(c.start, c.transition, c.emission, {lengths}, np.random.default_rng(0))[0]
ihmm.InfiniteHMM(**{arguments}).fit(data).predict(data)
print(open("/proc/self/status").read())
"""
TEN_SWEEPS = "import ihmm; ihmm.InfiniteHMM(n_chains=1, n_warmup=5, n_draws=5).fit([[0, 1] * 100])"


def seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def peer(n_states: int, n_iter: int = 200, tol: float = 1.0) -> CategoricalHMM:
    """hmmlearn's fit, from transitions that are half the identity and half uniform."""
    options = {"implementation": "scaling", "init_params": "se", "random_state": 0}
    model = CategoricalHMM(n_states, n_iter=n_iter, tol=tol, **options)
    model.transmat_ = (np.eye(n_states) + 1 / n_states) / 2
    return model.fit(TOKENS, LENGTHS)


def ours(**arguments: Any) -> InfiniteHMM:
    return InfiniteHMM(random_state=0, **arguments).fit(CORPUS.train)


def point(fit: Callable[[], Any]) -> tuple[float, float]:
    """The seconds that one fit takes, and its accuracy."""
    began = time.perf_counter()
    model = fit()
    spent = time.perf_counter() - began
    if isinstance(model, InfiniteHMM):
        return spent, accuracy(CORPUS.train_states, np.concatenate(model.predict(CORPUS.train)))
    return spent, accuracy(CORPUS.train_states, model.predict_proba(TOKENS, LENGTHS).argmax(axis=1))


def row(measure: str, result: str, target: str) -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)


def sweep() -> None:
    arguments = {"moves": "beam", "n_init_states": 40, "n_chains": 1, "n_draws": 1, "n_jobs": 1}
    works = [partial(peer, 40, n, -np.inf) for n in (1, 11)]
    works += [partial(ours, n_warmup=n, **arguments) for n in (0, 200)]
    with threadpool_limits(1):  # in turn, so that a busy spell slows both
        times = np.median([[seconds(work, 1) for work in works] for _ in range(5)], axis=0)
    theirs, own = (times[1] - times[0]) / 10, (times[3] - times[2]) / 200
    result = f"{1000 * own:.1f} ms against {1000 * theirs:.0f} ms: {theirs / own:.0f} times faster"
    row("a beam sweep from 40 states, against an hmmlearn iteration", result, "15; aim for 30")


def default() -> None:
    pairs = [(point(lambda: ours(n_jobs=2)), point(lambda: peer(17))) for _ in range(3)]
    (own, found), (theirs, their_found) = np.median(pairs, axis=0)
    result = f"{own:.1f} s against {theirs:.1f} s: {own / theirs:.2f} times; "
    result += f"accuracy {found:.2f} against {their_found:.2f}"
    row("the default fit, against hmmlearn told the 17 states", result, "0.8; aim for 0.4")


def gaussian() -> None:
    for columns, gap in ((2, 2.5), (20, 4.0)):
        corpus = planted_vectors(1, columns, gap, "correlated")
        stacked = np.concatenate(corpus.sequences), list(map(len, corpus.sequences))
        model = InfiniteHMM(emissions=Gaussian(), n_jobs=2, random_state=0)
        clone(model).set_params(n_chains=1, n_warmup=200).fit(corpus.sequences[:5])  # compiles
        own = seconds(partial(model.fit, corpus.sequences), 1)
        peers = (GaussianHMM(8, "full", n_iter=100, random_state=seed) for seed in range(3))
        theirs = np.mean([seconds(partial(each.fit, *stacked), 1) for each in peers])
        result = f"{own:.1f} s against {theirs:.1f} s: {own / theirs:.2f} times"
        row(f"the same for `Gaussian()` in {columns} columns", result, "2; aim for 0.7")


def commands() -> None:
    for cells in waiting.in_imports():
        row(*cells)


def growth() -> None:
    for cells in waiting.at_ten_times():
        row(*cells)


def protocol() -> None:
    for moves in ("beam", "all"):
        arguments = {"moves": moves, "n_chains": 20, "n_warmup": 1800, "n_jobs": 2}
        spent, found = point(partial(ours, **arguments))
        result = f"{spent:.0f} s; accuracy {found:.2f}"
        row(f'20 chains of 2,000 sweeps, `moves="{moves}"`', result, "300 s")


def scale() -> None:
    larger = planted(1, n_sequences=7680).train
    small = seconds(lambda: InfiniteHMM(**SHORT, n_jobs=1).fit(CORPUS.train))
    large = seconds(lambda: InfiniteHMM(**SHORT, n_jobs=1).fit(larger))
    result = f"{large:.2f} s against {small:.2f} s: {large / small:.1f} times"
    row("ten times the tokens", result, "at most 12 times")
    one, two = (
        seconds(lambda n=n: InfiniteHMM(**SHORT, moves="beam", n_jobs=n).fit(larger))
        for n in (1, 2)
    )
    row("one beam chain on those, with two threads", f"{two:.2f} s against {one:.2f} s", "")


def memory() -> None:
    for name, lengths in (("one sequence", "[10**6]"), ("100,000 sequences", "[10] * 10**5")):
        code = MILLION.format(lengths=lengths, arguments=SHORT)
        status = subprocess.check_output([sys.executable, "-Wignore", "-c", code], text=True)
        peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024
        row(f"a million tokens in {name}", f"{peak / 1e6:.0f} MB", "1 GB")


def start() -> None:
    for name, target, command in (
        ("`narratives --help`", "0.5 s", [Path(sys.executable).with_name("narratives"), "--help"]),
        ("importing `ihmm` and ten sweeps", "3 s", [sys.executable, "-Wignore", "-c", TEN_SWEEPS]),
    ):
        spent = seconds(lambda command=command: subprocess.check_output(command), 5)
        row(name, f"{spent:.2f} s", target)


def plot() -> None:
    def stopped_at(n: int, **arguments: Any) -> tuple[float, float]:
        return point(lambda: ours(n_warmup=n, n_draws=n // 5, n_jobs=2, **arguments))

    curves = {
        "ihmm, 4 chains": [stopped_at(n) for n in (60, 125, 250, 500, 1000, 2000)],
        "ihmm, beam sampler alone": [stopped_at(n, moves="beam") for n in (125, 500, 1000, 2000)],
        "hmmlearn, told the 17 states": [
            point(lambda n=n: peer(17, n, -np.inf)) for n in (10, 30, 100, 200, 400)
        ],
    }
    ax = (figure := Figure(figsize=(7, 3.6), layout="constrained")).subplots()
    styles = zip(["#0072B2", "#009E73", "#D55E00"], "os^", strict=True)
    for (name, points), (colour, marker) in zip(curves.items(), styles, strict=True):
        ax.plot(*zip(*points, strict=True), color=colour, marker=marker, label=name)
    ax.axhline(told_the_states(CORPUS)[0], color="grey", ls="--", label="the true parameters")
    ax.set(xlabel="Seconds", ylabel="Share of tokens in the right state", xscale="log", ylim=(0, 1))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(PLOT, dpi=130)


def main() -> None:
    every = commands, sweep, default, gaussian, growth, protocol, scale, memory, start, plot
    measures = {measure.__name__: measure for measure in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="measure", help=", ".join(measures))
    names = parser.parse_args().names or [name for name in measures if name != "plot"]
    if unknown := set(names) - set(measures):
        parser.error(f"{unknown.pop()} is not one of {', '.join(measures)}")
    warnings.simplefilter("ignore", ConvergenceWarning)
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # It finds 40 states too many.
    InfiniteHMM(n_chains=1, n_warmup=200, n_draws=4).fit([[0, 1] * 30_000])  # compiles the kernels
    row("measure", "result", "target")
    row("---", "---", "---")
    for name in names:
        measures[name]()


if __name__ == "__main__":
    main()
