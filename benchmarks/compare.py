"""How often a comparison's tests err, what they find, and how long they take.

Run `python -m benchmarks.compare TABLE` from the top of a clone. The public sets are read from
../shared/data.
"""

import argparse
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.comparison.battery import compare_sequences
from narratives.comparison.pooled import compare_within_cases
from narratives.comparison.sequences import Sequences
from narratives.comparison.tables import Tables
from narratives.comparison.wording import typical
from narratives.data.groups import Groups
from narratives.study import fit
from tests.narratives.comparison.trials import NULLS, World, findings, found_in, labelled, trial

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
KINDS = ("two", "three", "trend")
NAMES = list(NULLS)
CONFOUNDED = NAMES[5:9]  # by length, and by speaker


def nulls(n, rng):
    """Studies with any finding, where the label changes nothing."""
    for kind in KINDS:
        for name in NULLS if kind == "two" else CONFOUNDED:
            yield {"kind": kind, "label": name, **found_in(World(kind, **NULLS[name]), n, rng)}


def beyond(n, rng):
    """Where the label changes less than the test of order, or of motifs, is about."""
    for kind, name, world in (
        ("two", "the first pattern", {"start": True, "length": 8, "memory": 0, "drift": 0}),
        ("two", "the same, where order drifts", {"start": True, "length": 8, "memory": 0}),
        ("two", "use, odds times 3", {"use": 3.0}),
        ("trend", "use, odds times 2", {"use": 2.0}),
        ("two", "a transition, odds times 4", {"odds": 4.0}),
        ("two", "the same, among 20 patterns", {"odds": 4.0, "n_patterns": 20, "length": 60}),
        ("three", "a transition, odds times 4", {"odds": 4.0}),
        ("trend", "a transition, odds times 2.5", {"odds": 2.5}),
    ):
        yield {"kind": kind, "changed": name, **found_in(World(kind, **world), n, rng)}


def planted(n, rng):
    """Studies in which the planted thing itself is found."""
    for kind in KINDS:
        world = World(kind, n_cases=48)
        found = pd.Series(0, ["order", "transition", "use", "pattern", "motif of 3", "motif of 4"])
        for _ in range(n):
            for run, odds in (((0, 1), 2), ((0, 1, 2), 3), ((0, 1, 2, 3), 10), ((0, 1), 1)):
                made = trial(replace(world, run=run, odds=odds, use=1.25 if odds == 1 else 1), rng)
                tests = made.test(made.walk(rng), rng, brief=odds == 1)
                if len(run) > 2:
                    p = dict(zip(tests.counted.patterns, tests.motifs.p_adjusted, strict=True))
                    found[f"motif of {len(run)}"] += p.get(run, 1) <= 0.05
                    continue
                whole, one = (
                    (tests.order, tests.transitions) if odds > 1 else (tests.use, tests.use)
                )
                names = ["order", "transition"] if odds > 1 else ["use", "pattern"]
                found[names] += np.array([whole.overall, one.p_adjusted[1]]) <= 0.05
        yield {"kind": kind, **found}


def real(n, rng):
    """Made-up labels on public sequences."""
    wide = pd.read_csv(DATA / "tna_regulation" / "sequences.csv").stack().dropna()
    notes = pd.read_csv(DATA / "aci_sections" / "segments.csv").set_index("id")["unit"]
    for name, codes in (("aci_sections", notes), ("tna_regulation", wide.droplevel(1))):
        states, patterns = codes.factorize()
        whole = Sequences(states[None], np.bincount(codes.index.factorize()[0]), len(patterns))
        for kind, leaning in (("two", 0), ("three", 0), ("trend", 1)):
            found = 0
            for _ in range(n):
                moving = np.flatnonzero(whole.lengths > 1)
                some = rng.choice(moving, min(len(moving), 400), replace=False)
                sequences = whole.only(np.isin(range(len(whole.lengths)), some))
                logs, nobody = np.log(sequences.lengths), np.full(len(some), "")
                numbers = leaning * logs / logs.std() + rng.normal(size=len(logs))
                known = labelled(numbers, kind)[0], nobody, nobody
                tests = compare_sequences(sequences, *known, 99, rng, trend=kind == "trend")
                found += findings(tests).astype(int)
            yield {"data": name, "kind": kind, "label": ("random", "length")[leaning], **found}


def pairs(n, rng):
    """Three groups, of which the last has fourfold odds of a transition."""
    found = pd.Series(0, ["the two that are alike", "the last against both"])
    for seed in range(n):
        made = trial(World("three", odds=4.0, follows="speaker"), rng)
        with warnings.catch_warnings(action="ignore"):
            study = fit(made.frame(made.walk(rng)), states="code")
        differ = study.compare(
            "label", as_groups=True, permutations=199, seed=seed
        ).significant_pairs
        differ = differ[differ["test"] == "transition"]
        found += [any(differ["high_group"] == "1"), sum(differ["name"] == "A \u2192 B") >= 2]
    yield dict(found)


def images(n, rng):
    """Each case numbers its patterns in its own way, and has its own order."""
    worlds = {name: NULLS[name] for name in (NAMES[0], *CONFOUNDED)}
    for name, world in (worlds | {"odds of a move times 6": {"odds": 6.0}}).items():
        found = np.zeros(2, int)
        for _ in range(n):
            made = trial(World(**{"length": 12, "n_patterns": 4} | world), rng)
            sequences, cases = made.walk(rng), made.cases.astype(int)
            numbers = rng.permuted(np.tile(range(4), (cases.max() + 1, 1)), axis=1)
            own = numbers[np.repeat(cases, made.lengths), sequences.draws]
            known = made.levels, made.cases, made.speakers
            pooled = compare_within_cases(replace(sequences, draws=own), *known, 99, rng)
            found += np.array([pooled.order.overall, pooled.use.overall]) <= 0.05
        yield {"label": name, "order": found[0], "use": found[1]}


def intervals(n, rng):
    """The percentage that hold the true difference, where one move's odds are tripled."""
    for name in [NAMES[k] for k in (0, 1, 2, 4, 5, 7, 8)]:
        held = []
        for _ in range(n):
            made = trial(World(**NULLS[name], odds=3.0, memory=0.0), rng)
            tests, row = made.test(made.walk(rng), rng, 399, brief=True), []
            for evidence, truth in zip((tests.transitions, tests.use), made.truth(), strict=True):
                ends = evidence.interval()
                inside = ~((truth < ends[:, 0]) | (ends[:, 1] < truth))
                row += [inside[0, 1], inside[0, np.isfinite(ends[0, 0])].mean(), inside[1].all()]
            held.append(row)
        columns = [
            "the move",
            "each transition",
            "all at once",
            "its pattern",
            "each use",
            "all uses",
        ]
        yield {"label": name, **dict(zip(columns, 100 * np.mean(held, axis=0), strict=True))}


def power(n, rng):
    """The percentage in which a change of the size that a null study names is then found."""
    designs = [("two", NAMES[k]) for k in (0, 1, 5, 8)] + [(kind, NAMES[0]) for kind in KINDS[1:]]
    for kind, name in designs:
        found = []
        for _ in range(n):
            made = trial(World(kind, **NULLS[name]), rng)
            sequences = made.walk(rng)
            levels = pd.Series(made.doses > 0.5 if kind == "trend" else made.levels).astype(int)
            groups = Groups("label", levels, tuple("abc"[: levels.max() + 1]), (), 0, 0)
            tables = Tables(made.test(sequences, rng, 399, brief=True), sequences, groups)
            found.append(_found_when_planted(made, tables, rng))
        rates, sizes = np.nanmean(found, axis=0).reshape(2, 2).T * 100
        yield {"kind": kind, "label": name, "transition": rates[0], "points": sizes[0]} | {
            "use": rates[1],
            "points of use": sizes[1],
        }


def _found_when_planted(made, tables, rng):
    moves = tables.transitions()
    move, use = typical(moves[moves["from"] != moves["to"]]), typical(tables.use())
    forced = move["from"], move["to"], move["detectable"] / (1 - move["share"])
    tests = made.test(made.walk(rng, forced), rng, 399, brief=True)
    moved = tests.transitions.p_adjusted[move.name] <= 0.05

    sequences = made.walk(rng)
    doses = np.repeat(made.doses - made.doses.min(), made.lengths)
    chances = doses * use["detectable"] / (1 - use["share"])
    sequences.draws[0, rng.random(len(chances)) < chances] = use["pattern"]
    used = made.test(sequences, rng, 399, brief=True).use.p_adjusted[use["pattern"]] <= 0.05
    return [
        value if np.isfinite(row["detectable"]) else np.nan
        for hit, row in ((moved, move), (used, use))
        for value in (hit, row["detectable"])
    ]


def speed(_, rng):
    """CPU seconds for all tests, with 9,999 permutations."""
    for kind, n_cases, n_patterns, n_draws in (
        ("two", 48, 10, 400),
        ("two", 125, 9, 1),
        ("two", 125, 30, 1),
        ("three", 48, 10, 1),
    ):
        made = trial(World(kind, n_cases=n_cases, n_patterns=n_patterns), rng)
        sequences = made.walk(rng)
        draws = np.repeat(sequences.draws, n_draws, axis=0)
        unsure = rng.random(draws.shape) < 0.1 * (n_draws > 1)
        draws[unsure] = rng.integers(n_patterns, size=unsure.sum())
        start = time.process_time()
        made.test(replace(sequences, draws=draws), rng, 9999)
        sizes = {"narratives": len(made.lengths), "patterns": n_patterns, "draws": n_draws}
        yield {"kind": kind, **sizes, "seconds": time.process_time() - start}


def main():
    tables = (nulls, beyond, planted, real, pairs, images, intervals, power, speed)
    named = {table.__name__: table for table in tables}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=named)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for number, row in enumerate(
        named[given.table](given.studies, np.random.default_rng(given.seed))
    ):
        if not number:
            print(f"| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        cells = (f"{v:.1f}" if isinstance(v, float) else str(v) for v in row.values())
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
