"""How well `group` learns from a simulated expert, how fast a round is, and how far the map moves.

    python -m benchmarks.grouping simulated|real|speed|steadiness --work FOLDER

The images and indexes are kept in FOLDER for the next run. `real` needs ../shared/data.
"""

import argparse
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.grouping.actions import Action
from narratives.grouping.cache import Cache
from narratives.grouping.collection import collect
from narratives.grouping.history import History
from narratives.grouping.layout import grid_size, lay_out
from narratives.grouping.outcome import outcome, save_tables
from narratives.grouping.sources import Collection, all_scores, make_source, nearest
from narratives.grouping.state import advance, first_state
from narratives.grouping.steps import Step
from narratives.options import GroupOptions
from narratives.study import ImageIndex, index
from tests.checks.two_ways import KINDS, draw, next_action, precision

DATA = Path(__file__).parents[2] / "shared" / "data"
MODEL = "facebook/dinov2-small"
EXPERTS = ("random", "pairs", "sets", "mistakes")


def indexed(folder, images, **options):
    if not (folder / "index.json").exists():
        index(images, folder, **options)
    return ImageIndex.load(folder)


def drawn(work, kind):
    if not (truth := work / f"{kind}.csv").exists():
        rng = np.random.default_rng(list(KINDS).index(kind))
        draw(kind, work / "img" / kind, rng).to_csv(truth, index_label="case")
    return work / "img" / kind, pd.read_csv(truth, index_col="case")


def gains(collection, first, classes, allowed, expert, seed, stops):
    """At each stop, the change in precision at 5 of the images that are untouched by then."""
    rng, (state, distances) = np.random.default_rng(seed), first
    at_first = neighbours = nearest(distances, len(classes))
    untouched, found = np.ones(len(classes), dtype=bool), []
    for turn in range(max(stops)):
        kind, members = next_action(expert, turn, classes, neighbours, rng)
        untouched[members] = False
        step = Step(Action(kind), np.array(members))
        state, distances = advance(collection, GroupOptions(), state, distances, step)
        neighbours = nearest(distances, len(classes))
        if turn + 1 in stops:
            scored = np.flatnonzero(untouched), allowed
            found.append(
                precision(classes, neighbours, *scored) - precision(classes, at_first, *scored)
            )
    return found


def start(opened):
    collection = collect(opened, Cache(opened.folder))
    first = first_state(collection, GroupOptions())
    return collection, first, nearest(first[1], len(opened.cases))


def simulated(work, seeds):
    print("images | features | weaker way | at first |", " | ".join(EXPERTS), "| least")
    for features, kinds in (MODEL, ("figures", "patterned", "lesions", "cloth")), ("sift", KINDS):
        for kind in kinds:
            images, truth = drawn(work, kind)
            opened = indexed(work / "ix" / f"{kind}-{features[:4]}", images, features=features)
            collection, first, neighbours = start(opened)
            everyone = np.arange(len(truth)), np.ones((len(truth),) * 2, dtype=bool)
            scores = truth.apply(
                lambda way, n=neighbours, e=everyone: precision(way.to_numpy(), n, *e)
            )
            given = collection, first, truth[scores.idxmin()].to_numpy(), everyone[1]
            found = np.array([[gains(*given, e, s, [20])[0] for s in seeds] for e in EXPERTS])
            cells = [f"{gain:+.2f}" for gain in (*found.mean(axis=1), found.min())]
            row = kind, features, scores.idxmin(), f"{scores.min():.2f}", *cells
            print(*row, sep=" | ", flush=True)


def real(work, seeds):
    osie, pad, stops = DATA / "osie", DATA / "pad_ufes", (5, 10, 20, 40)
    (classed := work / "img" / "osie").mkdir(parents=True, exist_ok=True)
    for image in pd.read_csv(osie / "categories.csv")["image"]:
        shutil.copyfile(osie / "images" / f"{image}.jpg", classed / f"{image}.jpg")
    gaze = {"gaze": osie / "fixations.csv", "pixels_per_degree": 12}
    for name, images, options, target, patient in (
        ("osie", classed, {"labels": osie / "categories.csv", **gaze}, "category", "case"),
        ("pad", pad / "images", {"labels": pad / "images.csv"}, "diagnosis", "patient_id"),
    ):
        opened = indexed(work / "ix" / name, images, features=MODEL, **options)
        classes, owners = (
            pd.factorize(opened.labels.reset_index()[c])[0] for c in (target, patient)
        )
        allowed = owners[:, None] != owners
        collection, first, neighbours = start(opened)
        chance = np.mean(np.mean(classes[:, None] == classes, axis=1, where=allowed))
        at = [precision(classes, neighbours, np.arange(len(classes)), allowed, k) for k in (5, 10)]
        print(f"{name}: at first {at[0]:.3f} at 5, {at[1]:.3f} at 10; chance {chance:.2f}; {stops}")
        for expert in EXPERTS:
            found = np.array(
                [gains(collection, first, classes, allowed, expert, s, stops) for s in seeds]
            )
            cells = [f"{gain:+.3f}" for gain in (*found.mean(axis=0), found.min())]
            print(name, expert, *cells, sep=" | ", flush=True)


def speed(work, seeds):
    """Rounds with the map and the tables, on random sources as many and as wide as an index's."""
    rng, widths = np.random.default_rng(seeds[0]), [48] * 8 + [5, 5, 13, 10, 10, 12, 1, 2, 1]
    for n in 200, 2000:
        classes, everyone = rng.integers(4, size=(len(widths), n)), np.ones(n, dtype=bool)
        sources = [
            make_source("", "", rng.normal(size=(4, w))[of] + rng.normal(0, 0.5, (n, w)), everyone)
            for w, of in zip(widths, classes, strict=True)
        ]
        terms = sparse.random_array((n, 500), density=0.05, format="csr", rng=rng)
        first, names = all_scores(sources[0].vectors, everyone), list(map(str, range(n)))
        collection = Collection(names, first, sources, terms, list(map(str, range(500))))
        (folder := work / f"speed{n}").mkdir(parents=True, exist_ok=True)
        Cache(folder).keep_only([])
        history, seconds = History(collection, GroupOptions(), Cache(folder), ""), []
        for turn in range(8):
            kind, members = next_action("sets", turn, classes[1], None, rng)
            began = time.process_time()
            history.moments.append(now := history.after(Step(Action(kind), np.array(members))))
            save_tables(outcome(collection, now.state, history.distances(now)), folder)
            seconds.append(time.process_time() - began)
        print(n, "images, CPU seconds a round:", np.round(seconds, 2), flush=True)


def steadiness(work, seeds):
    """On the index that `real` made: the map as it is kept, against one drawn anew each round."""
    opened = ImageIndex.load(work / "ix" / "pad")
    collection, (state, distances), neighbours = start(opened)
    classes, rng = pd.factorize(opened.labels["diagnosis"])[0], np.random.default_rng(seeds[0])
    kept = fresh = lay_out(distances)
    rows = []
    for turn in range(20):
        kind, members = next_action("pairs", turn, classes, neighbours, rng)
        step = Step(Action(kind), np.array(members))
        state, distances = advance(collection, GroupOptions(), state, distances, step)
        before, (kept, fresh) = (kept, fresh), (lay_out(distances, kept), lay_out(distances))
        maps = zip(before, (kept, fresh), strict=True)
        rows.append([(_moved(a, b), _stayed(a, b), _near(b, distances)) for a, b in maps])
    print(pd.DataFrame(np.mean(rows, axis=0), ["kept", "anew"], ["moved", "stayed", "near"]))


def _moved(before, after):
    return (
        np.linalg.norm(after.cells - before.cells, axis=1).mean() / grid_size(len(after.cells))[0]
    )


def _stayed(before, after):
    return np.mean((before.cells == after.cells).all(axis=1))


def _near(layout, distances):
    """The share of each image's 5 nearest that are among its 15 nearest on the map."""
    shown = nearest(np.linalg.norm(layout.cells[:, None] - layout.cells, axis=2), 15)
    return np.mean((nearest(distances, 5)[:, :, None] == shown[:, None]).any(axis=2))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (simulated, real, speed, steadiness)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101])
    arguments = parser.parse_args()
    parts[arguments.part](arguments.work, arguments.seeds)
