"""How well search finds cases of the same class, on public data, and what it costs.

    python benchmarks/search.py ../shared/data [--keep FOLDER] [--only NAME ...]

`looks` scores the commands as they are. `steps` takes the model's score apart, on two halves of
the queries. `words` searches one writer's answers with another's. `size` times 2,000 cases.
`interval` tries the interval of precision on simulated collections.
"""

import argparse
import shutil
import time
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image

from narratives.images.attention import MIDDLE, WHOLE
from narratives.images.model import RECOMMENDED
from narratives.retrieval import building, words
from narratives.retrieval.patches import PatchSpace, pooled
from narratives.retrieval.scoring import score_rankings
from narratives.retrieval.store import key_of, path_of
from narratives.study import ImageIndex, index, search

TARGETS = {"osie": ("category", None), "pad_ufes": ("diagnosis", "patient_id")}


def indexed(data, keep, name, features):
    out = keep / f"{name}-{Path(features).name}"
    if name == "pad_ufes":
        labels = data / name / "images.csv"
        return index(data / name / "images", out, features=features, labels=labels)
    (classed := keep / "osie-classed").mkdir(exist_ok=True)
    for case in pd.read_csv(labels := data / name / "categories.csv")["image"]:
        shutil.copy(data / name / "images" / f"{case}.jpg", classed)
    gaze = {"gaze": data / name / "fixations.csv", "pixels_per_degree": 12}
    return index(classed, out, features=features, labels=labels, **gaze)


def without_gaze(made):
    if made.features == "sift":
        return replace(made, fixations=None)
    vectors = np.array([pooled(made.parts(case), None) for case in made.cases])
    return replace(made, fixations=None, vectors=vectors)


def looks(data, keep):
    for name, (target, patient) in TARGETS.items():
        for features in ("sift", RECOMMENDED):
            made = indexed(data, keep, name, features)
            for one in [without_gaze(made), made] if made.fixations is not None else [made]:
                found = search(one, all=True, target=target, exclude_same=patient)
                about = {"set": name, "features": features, "gaze": one.fixations is not None}
                yield about | found.scores.iloc[-1].to_dict()


def steps(data, keep):
    for name, (target, patient) in TARGETS.items():
        made = indexed(data, keep, name, RECOMMENDED)
        classes = pd.factorize(made.labels[target])[0]
        groups = pd.factorize(made.labels[patient] if patient else made.labels.index)[0]
        half = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % 2
        for step, scores in _scores_by_step(made, groups):
            first = np.argsort(-np.where(groups[:, None] == groups, -np.inf, scores))[:, :10]
            hits = (classes[first] == classes[:, None]).mean(axis=1)
            halves = {f"half {n + 1}": hits[half == n].mean() for n in (0, 1)}
            yield {"set": name, "step": step, "precision": hits.mean(), **halves}


def _scores_by_step(made, groups):
    for step, attention in {"the mean patch": WHOLE, "towards the middle": MIDDLE}.items():
        vectors = np.array([pooled(made.parts(case), attention) for case in made.cases])
        yield step, vectors @ vectors.T
    vectors, space = made.vectors, made.patch_space
    if made.fixations is not None:
        yield "by gaze instead", vectors @ vectors.T
    yield "centred", space.centred @ space.centred.T
    yield "with neighbours", np.array([space.scores(vector) for vector in vectors])
    held_out = np.zeros((len(vectors), len(vectors)))
    for query, others in enumerate(groups[:, None] != groups):
        held_out[query, others] = PatchSpace(vectors[others]).scores(vectors[query])
    yield "the query's patient not in the index", held_out


def by_words(data, keep):
    """Each case has its first answer in the index. Where it has a second, that is the query."""
    answers = pd.read_csv(data / "dermavqa" / "narratives.csv").drop_duplicates("text")
    second = answers.duplicated("case")
    (blank := keep / "blank").mkdir(exist_ok=True)
    for case in answers["case"].unique():
        Image.new("L", (4, 4)).save(blank / f"{case}.png")
    usual = words.RELATED_WEIGHT
    for tokens, weight in [("concepts", usual), ("concepts", 0), ("words", 0)]:
        with TemporaryDirectory() as out:
            made = index(blank, out, speech=answers[~second], tokens=tokens)
            words.RELATED_WEIGHT, ranks = weight, []
            for case, text in answers.loc[second, ["case", "text"]].to_numpy():
                found = search(made, text=text).results["case"].tolist()
                ranks.append(found.index(case) + 1 if case in found else np.inf)
            words.RELATED_WEIGHT = usual
        about = {"tokens": tokens, "widened": weight > 0, "queries": len(ranks)}
        shares = {f"in the first {k}": np.mean(np.array(ranks) <= k) for k in (1, 10)}
        yield about | shares | {"chance of 10": 10 / len(made.cases)}


def size(data, keep, cases=2000):
    """The descriptors of real photographs, repeated under new names, with their gaze."""
    made = indexed(data, keep, "osie", RECOMMENDED)
    with TemporaryDirectory() as out:
        (Path(out) / "index-data").mkdir()
        images, gaze = {}, []
        for number in range(cases):
            case, name = made.cases[number % len(made.cases)], f"c{number:04}"
            key, *sides = made.record.images[case]
            images[name] = (new := key_of(name.encode()), *sides)
            gaze.append(made.fixations[made.fixations["case"] == case].assign(case=name))
            for ending in ("npz", "jpg"):
                shutil.copy(path_of(made.folder, key, ending), path_of(Path(out), new, ending))
        labels = pd.DataFrame({"kind": np.arange(cases) % 6}, list(images))
        record = replace(made.record, images=images, labels=labels)
        building.finish(ImageIndex(Path(out), record, made.vectors, pd.concat(gaze), None))
        tasks = {
            "adding labels": lambda: index(None, out, labels=labels.reset_index(names="case")),
            "one query": lambda: search(out, case="c0000"),
            "all queries, scored": lambda: search(out, all=True, target="kind"),
        }
        megabytes = sum(path.stat().st_size for path in Path(out).rglob("*.*")) / 1e6
        for task, run in tasks.items():
            start = time.process_time()
            run()
            yield {"task": task, "CPU seconds": time.process_time() - start, "MB": megabytes}


def interval(data, keep, cases=60):
    """Points in three classes, which lie `apart`. The truth is the mean of all the collections."""
    rng = np.random.default_rng(9)
    for apart in (0, 1.5, 3):
        rows = []
        for _ in range(200):
            classes = rng.choice(3, cases, p=[0.5, 0.3, 0.2])
            points = rng.normal(size=(cases, 3)) + apart * np.eye(3)[classes]
            orders = np.linalg.norm(points[:, None] - points, axis=2).argsort()[:, 1:]
            row = score_rankings(dict(enumerate(orders)), classes, np.arange(cases), [10]).iloc[0]
            each = (classes[orders[:, :10]] == classes[:, None]).mean(axis=1)
            rows.append([*row[["precision", "low", "high"]], each.std(ddof=1) / cases**0.5])
        found, low, high, error = np.array(rows).T
        truth = found.mean()
        yield {
            "precision": truth,
            "covered": np.mean((low <= truth) & (truth <= high)),
            "if queries were independent": np.mean(abs(found - truth) < 2 * error),
        }


def main():
    parts = {"looks": looks, "steps": steps, "words": by_words, "size": size, "interval": interval}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder in which the indexes are kept")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as scratch:
        (keep := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for name in given.only:
            table = pd.DataFrame(parts[name](given.data, keep))
            print(table.round(3).to_string(index=False), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
