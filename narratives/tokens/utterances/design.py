"""From utterances to what the model is given, with as much evidence in each as the corpus needs.

At full weight a long sentence is twenty independent facts, and patterns split by wording. At too
little, the prior merges them all. Where that happens depends on the corpus's size and style, so
short trial fits find the least weight at which the level of detail is reached.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from narratives.errors import InputError
from narratives.tokens.detail import check_detail
from narratives.tokens.kind import ModelInput
from narratives.tokens.utterances.bags import (
    FEWEST_CASES,
    Said,
    bag_of,
    repeat_weights,
    term_weights,
)
from narratives.tokens.utterances.embedding import Projection, find_projection

# By level of detail: the least and most evidence, and the variety in patterns of equal size.
LEVELS = {"coarse": (1.0, 4.2, 3.0), "medium": (1.5, 4.7, 5.0), "fine": (2.0, 5.5, 9.0)}
_TRIALS = 3
_STEEPEST = 4  # Near the top, variety grows about as this power of the evidence.
EMBEDDING_WEIGHT = 0.25  # on the log density, at an evidence of 2
_TRIAL: dict[str, Any] = {
    "n_chains": 1,
    "n_warmup": 180,
    "n_draws": 10,
    "random_state": 0,
    "progress": False,
}


class Encoder(NamedTuple):
    """What was learnt from a corpus, to give new utterances the same form."""

    weights: dict[str, float]
    evidence: float
    projection: Projection | None

    @property
    def embedding_weight(self) -> float:
        return min(EMBEDDING_WEIGHT * self.evidence / 2, 0.4)

    def steps(self, said: Iterable[Said], factors: Iterable[float] = repeat(1.0)) -> list[Any]:
        """A bag for each utterance, or with embeddings a pair of a bag and a vector."""
        return [
            (bag, self.projection(one.vector)) if self.projection else bag  # type: ignore[arg-type]
            for one, factor in zip(said, factors, strict=False)
            for bag in [bag_of(one.text, self.weights, self.evidence, factor)]
        ]

    def to_record(self) -> dict[str, Any]:
        arrays = [array.tolist() for array in self.projection or ()]
        return {"weights": self.weights, "evidence": self.evidence, "projection": arrays}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Encoder":
        arrays = [np.array(values, float) for values in record["projection"]]
        weights = {str(term): float(weight) for term, weight in record["weights"].items()}
        return cls(weights, float(record["evidence"]), Projection(*arrays) if arrays else None)


def design_for(sequences: Sequence[Sequence[Said]], detail: str) -> ModelInput:
    """The steps and priors. They do not depend on the fit's seed, so two seeds fit one model."""
    check_detail(detail)
    said = list(chain.from_iterable(sequences))
    if len({one.case for one in said}) < FEWEST_CASES:
        said = [one._replace(case=one.narrative) for one in said]
    if not (weights := term_weights(said)):
        raise InputError(
            f"No word is used in {FEWEST_CASES} cases or narratives, so the utterances have "
            "nothing in common. Add narratives."
        )
    projection = None
    if said[0].vector is not None:
        projection = find_projection(np.array([s.vector for s in said]), [s.case for s in said])
    factors = repeat_weights(said)

    def at(evidence: float) -> ModelInput:
        encoder = Encoder(weights, evidence, projection)
        steps = iter(encoder.steps(said, factors))
        parted = [list(islice(steps, len(sequence))) for sequence in sequences]
        return ModelInput(parted, _arguments(encoder), encoder.to_record())

    return at(_evidence_for(detail, lambda evidence: _variety(at(evidence))))


def _evidence_for(detail: str, variety_at: Callable[[float], float]) -> float:
    """Bisect on a log scale, then interpolate between the nearest trials, or go beyond them."""
    (low, high, wanted), found = LEVELS[detail], {}
    for _ in range(_TRIALS):
        middle = (low * high) ** 0.5
        found[middle] = variety_at(middle)
        low, high = (low, middle) if found[middle] >= wanted else (middle, high)
    if low in found and high in found:
        return round(float(np.interp(wanted, [found[low], found[high]], [low, high])), 2)
    if low in found:
        return round(min(low * (wanted / found[low]) ** (1 / _STEEPEST), high), 2)
    return low


def _arguments(encoder: Encoder) -> dict[str, Any]:
    from ihmm import Bags, Gamma, Gaussian  # Imported late: tokenizing needs no Numba.

    emissions: Any = Bags()
    if encoder.projection:
        emissions = emissions, Gaussian("diag", weight=encoder.embedding_weight)
    # kappa is learnt, since a monologue stays in a pattern and a dialogue alternates.
    return {"alpha": 5.0, "gamma": 1.0, "kappa": Gamma(1, 0.1), "eta": 0.2, "emissions": emissions}


def _variety(design: ModelInput) -> float:
    """How many patterns of equal size would be as varied as those of a trial fit."""
    from ihmm import ConvergenceWarning, InfiniteHMM

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        shares = InfiniteHMM(**design.arguments | _TRIAL).fit(design.steps).state_shares_
    return float(np.exp(-shares @ np.log(np.maximum(shares, 1e-12))))
