"""Measure the topic models beside their published figures, on the sets in ../shared/data.

Run with `python benchmarks/topics.py`, or name some sections: `python benchmarks/topics.py graph`.
Everything runs on one thread, and times are CPU seconds. The estimators keep their defaults.
"""

import argparse
import resource
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from narratives import study, topics
from narratives.errors import InputWarning
from narratives.topics.errors import UnplacedDocumentsWarning

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    published: str = ""


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def figures(values: Any, digits: int = 3) -> str:
    return ", ".join(f"{value:z.{digits}f}".removeprefix("0") for value in values)


def goal(text: str, met: Any) -> str:
    return f"{text}: {'met' if np.all(met) else 'MISSED'}"


def newsgroups(part: str) -> tuple[Any, Any]:
    folder = DATA / "20news-ssnmf"
    return sparse.load_npz(folder / f"X_{part}.npz").T, np.load(folder / "meta.npz")[f"y_{part}"]


def peak_megabytes() -> float:
    """The peak size of a process that imports the libraries, reads the data and fits once."""
    topics.SemiSupervisedNMF(13, random_state=0).fit(*newsgroups("trainval"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def semisupervised(first: int) -> Iterator[Row]:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as fresh:
        peak = fresh.submit(peak_megabytes).result()
    (X, y), test = newsgroups("trainval"), newsgroups("test")
    seconds = []
    for data_loss, label_loss, target, published in (
        ("frobenius", "frobenius", 79.0, "79.2 (authors' code)"),
        ("frobenius", "kl", None, "78.8 (authors' code)"),
        ("kl", "frobenius", 81.4, "81.88"),
        ("kl", "kl", 81.4, "81.2 (authors' code)"),
    ):
        scores = []
        for seed in range(first, first + 11):
            model = topics.SemiSupervisedNMF(13, data_loss, label_loss, random_state=seed)
            seconds.append(timed(model.fit, X, y)[1])
            scores.append(100 * model.score(*test))
        yield Row(
            f"semi-supervised NMF ({data_loss}, {label_loss}), % accuracy, 11 starts",
            f"{np.mean(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})",
            goal(f"{target}", np.mean(scores) >= target) if target else "",
            published,
        )
    slowest = max(seconds)
    yield Row(
        "the median and the slowest of those fits",
        f"{np.median(seconds):.2f} s, {slowest:.2f} s",
        goal("1 s", slowest < 1),
        "12 to 27 s (authors' code)",
    )
    yield Row(
        "peak memory of the process",
        f"{peak:.0f} MB",
        goal("400 MB", peak < 400),
        "over 1.4 GB (authors' code)",
    )
    for share in (0.2, 0.02):
        scores = []
        for seed in range(first, first + 5):
            hidden = np.where(np.random.default_rng(seed).random(len(y)) < share, y, -1)
            model = topics.SemiSupervisedNMF(13, random_state=seed).fit(X, hidden)
            scores.append(100 * model.score(*test))
        yield Row(
            f"(kl, frobenius) with {share:.0%} of the labels, 5 starts", f"{np.mean(scores):.1f}"
        )


def guided(first: int) -> Iterator[Row]:
    X = sparse.load_npz(DATA / "20news-guided" / "X.npz").T
    meta = np.load(DATA / "20news-guided" / "meta.npz")
    vocabulary = meta["vocabulary"].tolist()
    for groups, target, published in (
        ({"pitch": 4, "medical": 5, "space": 6}, (0.82, 0.75, 0.89), ".842, .758, .894"),
        ({"motorcycle": 3, "religion": 9, "sale": 2}, None, ".819, .835, .922"),
    ):
        seeds, aucs = [[vocabulary.index(word)] for word in groups], []
        for seed in range(first, first + 10):
            model = topics.GuidedNMF(4, seeds, random_state=seed)
            weights = model.fit_transform(X)[:, model.seeded_topics_]
            truth = meta["y"][:, None] == list(groups.values())
            aucs.append(roc_auc_score(truth, weights, average=None))
        mean = np.mean(aucs, axis=0)
        verdict = goal(figures(target, 2), mean >= target) if target else ""
        yield Row(
            f"guided NMF, AUC for {', '.join(groups)}, 10 starts", figures(mean), verdict, published
        )


def neural_nmf(first: int) -> Iterator[Row]:
    X = np.load(DATA / "neuralnmf-synthetic" / "data.npz")["X"].T

    def worst(kind: Any) -> Any:
        errors = [
            [kind(ranks, random_state=seed).fit(X).errors_[-1] for seed in range(first, first + 10)]
            for ranks in ((9,), (9, 4), (9, 4, 2))
        ]
        return np.max(errors, axis=1)

    what = "error at (9), (9, 4), (9, 4, 2), worst of 10 seeds"
    errors, target = worst(topics.NeuralNMF), (0.025, 0.290, 0.475)
    yield Row(
        f"Neural NMF, {what}",
        figures(errors),
        goal(figures(target), errors <= target),
        ".029, .310, .492",
    )
    yield Row(
        "hierarchical NMF, the same", figures(worst(topics.HierarchicalNMF)), "", ".053, .399, .860"
    )
    run = partial(study.topics, narratives_file("replicats"), tokens="words", ranks=(25, 10, 4))
    for neural in (False, True):
        found = run(neural=neural, seed=first)
        yield Row(f"{found.method} on replicats, error at 25, 10, 4", figures(found.model.errors_))


def neural_ncpd(first: int) -> Iterator[Row]:
    tensors = np.load(DATA / "neuralncpd-synthetic" / "data.npz")

    def errors_of(kind: Any, T: Any) -> Any:
        seeds = range(first, first + 10)
        return np.array([kind((7, 4, 2), random_state=seed).fit(T).errors_ for seed in seeds])

    for noise, target, neural, standard in (
        ("low", (0.097, 0.220, 0.531), ".096, .231, .530", ".096, .468, .815"),
        ("high", (0.281, 0.316, 0.502), ".277, .326, .501", ".277, .428, .716"),
    ):
        errors = errors_of(topics.NeuralNCPD, tensors[f"{noise}_noise"])
        hits = int((errors <= target).all(axis=1).sum())
        yield Row(
            f"Neural NCPD, {noise} noise, mean error at 7, 4, 2",
            f"{figures(errors.mean(axis=0))}; {hits} of 10 seeds within target",
            goal(f"{figures(target)} on 9 of 10", hits >= 9),
            neural,
        )
        errors = errors_of(topics.HierarchicalNCPD, tensors[f"{noise}_noise"])
        yield Row("hierarchical NCPD, the same", figures(errors.mean(axis=0)), "", standard)


def graph(first: int) -> Iterator[Row]:
    coil = np.load(DATA / "coil20" / "data.npz")
    X = normalize(coil["pixels"] / 4080)
    for weight, target, published in ((100, 0.876, ".876"), (0, None, ".744")):
        scores = []
        for seed in range(first, first + 5):
            weights = topics.GraphNMF(20, weight, random_state=seed).fit_transform(X)
            clusters = KMeans(20, n_init=20, random_state=seed).fit_predict(weights)
            scores.append(topics.clustering_scores(coil["y"], clusters).nmi)
        mean = np.mean(scores)
        verdict = goal(figures([target]), mean >= target) if target else ""
        yield Row(
            f"graph NMF on COIL-20, weight {weight}, NMI, 5 starts",
            figures([mean]),
            verdict,
            published,
        )


def narratives_file(name: str) -> Path:
    return next((DATA / name).glob("narratives.csv*"))


def cluster_by_case(name: str, seeds: range) -> Iterator[Row]:
    """What `narratives topics INPUT --tokens words` reports."""
    run = partial(study.topics, narratives_file(name), tokens="words")
    runs = [timed(partial(run, seed=seed)) for seed in seeds]
    scores = pd.concat([found.scores for found, _ in runs])
    for method, rows in scores.groupby("method", sort=False):
        least, most = (figures([end]) for end in rows["accuracy"].agg(["min", "max"]))
        yield Row(
            f"{name}, {method}: accuracy, NMI, AMI, {len(seeds)} start(s)",
            figures(rows[["accuracy", "nmi", "ami"]].mean())
            + f" (accuracy {least} to {most})" * (len(seeds) > 1),
        )
    yield Row(f"{name}, one run of all four", f"{np.mean([s for _, s in runs]):.0f} s")


SECTIONS: dict[str, Callable[[int], Iterator[Row]]] = {
    "semisupervised": semisupervised,
    "guided": guided,
    "neural-nmf": neural_nmf,
    "neural-ncpd": neural_ncpd,
    "graph": graph,
    "replicats": lambda first: cluster_by_case("replicats", range(first, first + 10)),
    "pubmedqa": lambda first: cluster_by_case("pubmedqa_cot", range(first, first + 1)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--seed", type=int, default=0, help="the first of the consecutive seeds")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if not DATA.is_dir():
        parser.error(f"the data sets are not in {DATA}")
    warnings.filterwarnings("ignore", category=UnplacedDocumentsWarning)  # counted in accuracy
    warnings.filterwarnings("ignore", category=InputWarning)
    print("| what | measured | target | published |\n| --- | --- | --- | --- |")
    with threadpool_limits(1):
        for name in arguments.sections or SECTIONS:
            for row in SECTIONS[name](arguments.seed):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
