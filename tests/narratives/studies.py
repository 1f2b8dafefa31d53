"""Small fits of simulated narratives, each made once. Every caller gets its own copy."""

import warnings
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from narratives.data.corpus import Corpus
from narratives.simulation import simulate_study
from narratives.study import fit

QUICK = {"chains": 2, "warmup": 150, "draws": 20, "jobs": 1}
PRIORS = {"alpha": "3", "gamma": "1", "kappa": "20", "eta": "0.15"}
AWKWARD = ("<script>alert(1)</script>", "{{ 7 * 7 }}", "=1+1", r"$\frac$", '"><img src=x>')
AWKWARD_LABEL = "=<b>a/b</b> {{ x }}"


def quietly_fitted(source, **options):
    with warnings.catch_warnings(action="ignore"):  # So short a fit need not converge.
        return fit(source, **QUICK | PRIORS | options)


def with_labels(study, **labels):
    narratives = study.corpus.narratives.assign(**labels)
    return replace(study, corpus=Corpus(narratives, study.corpus.segments), comparisons={})


def small(seed=0):
    """8 physicians on 24 images, with the demo's planted transition."""
    return with_labels(_small(seed))


def awkward():
    """Timed, annotated concepts, with markup and formulas wherever a user's text can go."""
    return with_labels(_awkward())


def planted(study):
    """The patterns that hold most of the findings, and most of the primary lesions."""
    units = study.tokens.groupby("unit")["pattern"]
    return tuple(int(units.get_group(unit).mode()[0]) for unit in ("SEC", "PRI"))


@cache
def _small(seed):
    return quietly_fitted(simulate_study(np.random.default_rng(seed), 8, 24), seed=seed)


@cache
def _awkward():
    rng, rows = np.random.default_rng(0), []
    for number in range(40):
        high = number % 2
        kinds = np.repeat([0, 1, 2] if high else [0, 2, 1], 6)
        for place, kind in enumerate(kinds):
            concept = f"{AWKWARD[kind]} {rng.integers(4)}"
            rows.append(
                {
                    "id": f"{AWKWARD[number % 5]} {number}",
                    "text": concept,
                    "concept": concept,
                    "unit": AWKWARD[kind + 2] if place % 6 else "",
                    "start": 10 + 2.0 * place,
                    "end": 11.5 + 2.0 * place,
                    AWKWARD_LABEL: AWKWARD[high],
                }
            )
    return quietly_fitted(pd.DataFrame(rows), id_column="id")
