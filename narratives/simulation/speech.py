"""A made-up study in which the answer is known. Nothing in it is clinical knowledge.

Each narrative walks between seven kinds of remark. Correct ones more often go from findings to the
primary lesion. Physicians differ in skill, in talkativeness and in their habits of order, and
images in difficulty, so there is also something for a comparison to be misled by.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from narratives.data.provenance import SIMULATED, SOURCE
from narratives.simulation import phrases

SITE, FINDINGS, PRIMARY, DIFFERENTIAL, DIAGNOSIS, PATIENT, ADVICE = range(7)
_NEXT = np.array(  # The weight of each next kind of remark; the last two only open and close.
    [
        [0.0, 6.0, 3.0, 0.5, 0.1],
        [3.0, 0.0, 3.0, 4.0, 0.6],
        [2.0, 5.5, 0.0, 2.5, 0.5],
        [1.5, 4.5, 1.5, 0.0, 1.5],
        [1.0, 4.0, 1.5, 2.5, 0.0],
    ]
)
_PLANTED_ODDS = 4.0  # of going from findings to the primary lesion, correct against wrong
_LONGEST_LIST = 7
_CONCEPTS = 37  # before the closing diagnosis and plan


class _Image(NamedTuple):
    difficulty: float
    family: tuple[str, ...]  # diagnoses that look alike; the first is right
    patient: tuple[str, ...]
    salience: dict[str, float]  # how readily each term comes to mind


class _Physician(NamedTuple):
    skill: float
    talkativeness: float
    habits: np.ndarray


def simulate_study(rng: Generator, n_physicians: int = 16, n_images: int = 48) -> pd.DataFrame:
    """One row a narrative, as a user would keep them.

    `correctness` goes from 0 to 3, `correct` is 1 where that is at least 2, and `confidence` goes
    from 0 to 100.

    Examples:
        >>> simulate_study(np.random.default_rng(0), n_physicians=2, n_images=2)["id"].tolist()
        ['P01_I01', 'P01_I02', 'P02_I01', 'P02_I02']
    """
    images = [_image(number, rng) for number in range(n_images)]
    rows = []
    for p in range(1, n_physicians + 1):
        habits = rng.lognormal(0, 0.3, _NEXT.shape)
        physician = _Physician(rng.normal(0, 0.6), rng.lognormal(0, 0.15), habits)
        for i, image in enumerate(images, 1):
            insight = 0.3 + physician.skill - image.difficulty + rng.logistic()
            correctness = int(np.digitize(insight, [-1.2, 0, 1.2]))
            confidence = 5 * round(20 * expit(0.8 + 0.25 * insight + rng.normal(0, 1)))
            rows.append(
                {
                    "id": f"P{p:02}_I{i:02}",
                    "case": f"I{i:02}",
                    "speaker": f"P{p:02}",
                    "text": _narrative(physician, image, correctness >= 2, confidence, rng),
                    "correct": int(correctness >= 2),
                    "correctness": correctness,
                    "confidence": confidence,
                    SOURCE: SIMULATED,
                }
            )
    return pd.DataFrame(rows)


def _image(number: int, rng: Generator) -> _Image:
    family = rng.permutation(phrases.FAMILIES[number % len(phrases.FAMILIES)]).tolist()
    patient = tuple(_any(options, rng) for options in phrases.TRAITS)
    lists = phrases.SITES, phrases.FINDINGS, phrases.PRIMARY, phrases.PLAN
    usual = {term: 1 / (rank + 4) for terms in lists for rank, term in enumerate(terms)}
    usual |= {term: 1 + 2 * (term in family) for term in (*phrases.DISEASES, *patient)}
    salience = {term: weight * rng.gamma(3) for term, weight in usual.items()}
    return _Image(rng.normal(0, 0.7), tuple(family), patient, salience)


def _narrative(
    physician: _Physician, image: _Image, correct: bool, confidence: int, rng: Generator
) -> str:
    weights = _NEXT * physician.habits
    weights[FINDINGS, PRIMARY] *= _PLANTED_ODDS if correct else 1
    answer = image.family[0] if correct else _any(image.family[1:], rng)
    speech = _Speech(image, answer, confidence, rng)
    wanted = _CONCEPTS * physician.talkativeness * rng.lognormal(-0.1, 0.2)
    if rng.random() < 0.8:
        speech.remark(PATIENT)
    kind = last = int(rng.choice([SITE, FINDINGS, PRIMARY], p=[0.75, 0.15, 0.1]))
    while speech.n_concepts < wanted:
        speech.remark(last := kind)
        kind = int(rng.choice(len(weights), p=weights[kind] / weights[kind].sum()))
    if last != DIAGNOSIS:
        speech.remark(DIAGNOSIS)
    speech.remark(ADVICE)
    return " ".join(speech.sentences)


class _Speech:
    """One narrative as it is being spoken."""

    def __init__(self, image: _Image, answer: str, confidence: int, rng: Generator) -> None:
        self.image, self.answer, self.confidence, self.rng = image, answer, confidence, rng
        self.sentences: list[str] = []
        self.said: set[str] = set()
        self.n_concepts = 0

    def remark(self, kind: int) -> None:
        """Add a sentence of one kind."""
        rng = self.rng
        if kind == PATIENT:
            terms = self._pick(self.image.patient, 2)
            sentence = f"the patient is {_listed(terms)}"
        elif kind == SITE:
            terms = self._pick(phrases.SITES, 2)
            sentence = _any(phrases.SITE_FRAMES, rng).format(_listed(terms))
        elif kind == FINDINGS:
            terms = ["no " * (rng.random() < 0.08) + t for t in self._pick(phrases.FINDINGS, 3)]
            listed = re.sub(r"\b(no [a-z ]+?)(,| and) ", r"\1, but there is ", _listed(terms))
            sentence = _any(phrases.FINDING_FRAMES, rng).format(listed)
        elif kind == PRIMARY:
            terms = self._pick(phrases.PRIMARY, 3)
            sentence = _any(phrases.LESION_FRAMES, rng).format(_described(terms))
        elif kind == DIFFERENTIAL:
            terms = [_any(phrases.DOUBTS, rng), *self._pick(phrases.DISEASES, 2)]
            sentence = f"{terms[0]} {_listed(terms[1:], 'or')}"
        elif kind == DIAGNOSIS:
            sure = rng.random() < self.confidence / 100
            terms = [_any(phrases.SURE if sure else phrases.UNSURE, rng), self.answer]
            sentence = "this is {} {}".format(*terms)
        else:
            terms = self._pick(phrases.PLAN, 3)
            sentence = _any(phrases.PLAN_FRAMES, rng).format(_listed(terms))
        if rng.random() < 0.2:
            sentence = f"{_any(phrases.FILLERS, rng)}, {sentence}"
        self.sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
        self.n_concepts += len(terms)

    def _pick(self, terms: tuple[str, ...], mean: float) -> list[str]:
        """About `mean` terms that the image brings to mind, less often those already said."""
        n = min(self.rng.geometric(1 / mean), len(terms), _LONGEST_LIST)
        weights = np.array([self.image.salience[t] * (0.3 if t in self.said else 1) for t in terms])
        first = np.argsort(self.rng.exponential(size=len(terms)) / weights)[:n]
        picked = [terms[place] for place in self.rng.permutation(first)]
        self.said.update(picked)
        return picked


def _described(terms: list[str]) -> str:
    """Adjectives and nouns in any order, as in "pink, raised papules and shiny ones"."""
    joined = "".join(term + (";" if term in phrases.LESIONS else ", ") for term in terms)
    for noun in phrases.LESIONS:
        joined = joined.replace(f", {noun};", f" {noun};")
    parts = joined.removesuffix(";").split(";")
    return _listed([part.removesuffix(", ") + " ones" * part.endswith(", ") for part in parts])


def _any(options: tuple[str, ...] | list[str], rng: Generator) -> str:
    return options[rng.integers(len(options))]


def _listed(terms: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(terms[:-1]), terms[-1]]))
