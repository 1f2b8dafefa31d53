"""Does `stability` predict another seed, and is the advice on the warm-up right?

Run `python -m benchmarks.stability seeds` or `... warmups` from the top of a clone. The public
sets are read from ../shared/data. A corpus is named with its tokens, as in `dermavqa:words`.
"""

import argparse
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM, load
from ihmm.matching import overlaps
from ihmm.stability import STABLE
from narratives.options import FitOptions, ReadOptions, TokenOptions
from narratives.patterns.model import design_of, make_model
from narratives.study.inputs import prepare
from tests.checks.planted import planted

TOP = Path(__file__).resolve().parents[1]
DATA = TOP.parent / "shared" / "data"
FILES = {
    "examples": TOP / "examples" / "narratives.csv",
    "dermavqa": DATA / "dermavqa" / "narratives.csv",
    "replicats": DATA / "replicats" / "narratives.csv",
    "aci_sections": DATA / "aci_sections" / "segments.csv",
}
PLANTED = {"clear": (8, 200, 200), "thin": (10, 400, 120)}  # states, words, sequences


@cache
def design(corpus):
    name, tokens = corpus.split(":")
    narratives, tokenizer = prepare(FILES[name], TokenOptions(tokens=tokens), ReadOptions())
    sequences = tokenizer.kind.sequences(tokenizer.tokenize(narratives), narratives)
    return design_of(sequences, tokens, "medium")


def fitted(corpus, chains, warmup, seed, folder):
    path = folder and folder / f"{corpus.replace(':', '-')}-{chains}-{warmup}-{seed}.nc"
    if path and path.exists():
        return load(path)
    if corpus.startswith("planted:"):
        model = InfiniteHMM(n_chains=chains, n_warmup=warmup, random_state=seed, n_jobs=1)
        model.fit(planted(7, *PLANTED[corpus.split(":")[1]]).train)
    else:
        options = FitOptions(chains=chains, warmup=warmup, seed=seed, jobs=1)
        model = make_model(design(corpus), options).fit(design(corpus).steps)
    if path:
        model.save(path)
    return model


def against_each_other(models):
    """One row for each pattern of each fit and each other fit."""
    found = [np.concatenate(model.predict(model.sequences_)) for model in models]
    return pd.concat(
        pd.DataFrame(
            {
                "again": overlaps(own, other, model.n_states_).max(axis=1),
                "stability": model.stability_,
                "with draws": model._summary().overlap.mean(axis=0),
            }
        )
        for model, own in zip(models, found, strict=True)
        for other in found
        if other is not own
    )


def scores(patterns, figure):
    errors, again = patterns[figure] - patterns["again"], patterns["again"]
    stable = patterns[figure] >= STABLE
    return {
        "patterns": len(patterns),
        "mean error": errors.mean(),
        "absolute error": errors.abs().mean(),
        "stable": stable.sum(),
        "again at .7": (again[stable] >= STABLE).sum(),
        "again at .5": (again[stable] >= 0.5).sum(),
    }


def compare_seeds(given):
    tables = {
        corpus: against_each_other(
            [fitted(corpus, given.chains, given.warmups[0], s, given.keep) for s in given.seeds]
        )
        for corpus in given.corpora
    }
    tables["all"] = pd.concat(tables.values())
    figures = "with draws", "stability"
    return {(name, f): scores(table, f) for name, table in tables.items() for f in figures}


def compare_warmups(given):
    rows = {}
    for corpus in given.corpora:
        for warmup in given.warmups:
            for seed in given.seeds:
                model = fitted(corpus, given.chains, warmup, seed, given.keep)
                log_joint = model.trace_["log_joint"].mean() / model.matched_draws_.shape[1]
                rows[corpus, warmup, seed] = {
                    "cause": model.disagreement_,
                    "agreement": model.agreement_,
                    "stability of a token's pattern": model.stability_ @ model.state_shares_,
                    "log joint a token": float(log_joint),
                }
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compared", choices=["seeds", "warmups"])
    parser.add_argument("corpora", nargs="*", default=["examples:words", "planted:thin"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--chains", type=int, default=4)
    parser.add_argument("--warmups", type=int, nargs="+", default=[1000])
    parser.add_argument("--keep", type=Path, help="a folder that saves fitting anything twice")
    given = parser.parse_args()
    with warnings.catch_warnings(action="ignore"):
        rows = (compare_seeds if given.compared == "seeds" else compare_warmups)(given)
    print(pd.DataFrame.from_dict(rows, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
