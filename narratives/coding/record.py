"""Inferred codes with all that is known of their quality, and their saved form."""

import base64
import zlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

_STEPS = 10_000  # Probabilities keep four decimals.
_BEFORE_CODEBOOK = (
    "The codes were inferred, and their kappas found, before the codebook merged or left out any. "
    "For the kappa of the new scheme, change the codes in the input and fit again."
)


@dataclass(frozen=True, eq=False)
class Coding:
    """A coding of every row.

    Attributes:
        given: Whether the researcher gave the row's code.
        probabilities: As (row, code). A given code has 1.
        draws: Whole codings as (draw, row), in which the given codes stand.
        tested_draws: Codings in which coded and uncoded narratives are alike.
        tested_on: "held out" if in those every narrative is coded by a model that did not see it;
            "given" if they hold the given codes, and -1 in the other rows.
        kappas: `code, kappa, low, high, held_out, n_given`. The first row is "all".
        next_to_code: `id, empty_rows, expected_errors, reason`, the most useful first.
        cautions: Reasons to trust the codes less, as sentences.
        method: Sentences for a paper.
    """

    given: np.ndarray
    probabilities: np.ndarray
    draws: np.ndarray
    tested_draws: np.ndarray
    tested_on: str
    kappas: pd.DataFrame
    next_to_code: pd.DataFrame
    cautions: tuple[str, ...]
    method: str

    @property
    def codes(self) -> np.ndarray:
        """Each row's most probable code."""
        return self.probabilities.argmax(axis=1)

    @property
    def probability(self) -> np.ndarray:
        """The chance that each of `codes` is right."""
        return self.probabilities.max(axis=1)

    @property
    def kappa(self) -> float:
        """The kappa to expect between the inferred codes and the researcher's own."""
        return float(self.kappas["kappa"].iloc[0])

    def shown(self, shown_as: np.ndarray, names: list[str]) -> Self:
        """With `kappas` under a codebook's names. A merged code has a row for each of its parts."""
        parts, first = np.bincount(shown_as[shown_as >= 0]), self.kappas["code"].tolist()
        codes = [
            names[k] if parts[k] == 1 else f"{names[k]} ({old})"
            for k, old in zip(shown_as, first[1:], strict=True)
            if k >= 0
        ]
        kappas = self.kappas[np.r_[True, shown_as >= 0]].assign(code=[first[0], *codes])
        cautions = (*self.cautions, *[_BEFORE_CODEBOOK] * (len(names) < len(shown_as)))
        return replace(self, kappas=kappas.reset_index(drop=True), cautions=cautions)

    def to_record(self) -> dict[str, Any]:
        """JSON values, from which `from_record` gives the same coding."""
        return {
            "given": _packed(self.given),
            "probabilities": _packed(np.rint(self.probabilities * _STEPS)),
            "draws": _packed(self.draws),
            "tested_draws": _packed(self.tested_draws),
            "tested_on": self.tested_on,
            "kappas": _columns(self.kappas),
            "next_to_code": _columns(self.next_to_code),
            "cautions": list(self.cautions),
            "method": self.method,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """A damaged record raises ValueError, TypeError or LookupError."""
        kappas = pd.DataFrame(record["kappas"])
        return cls(
            _unpacked(record["given"]).astype(bool),
            _unpacked(record["probabilities"]) / _STEPS,
            _unpacked(record["draws"]),
            _unpacked(record["tested_draws"]),
            record["tested_on"],
            kappas.astype(dict.fromkeys(["kappa", "low", "high", "held_out"], float)),
            pd.DataFrame(record["next_to_code"]),
            tuple(record["cautions"]),
            record["method"],
        )


def rounded(probabilities: np.ndarray) -> np.ndarray:
    """To the decimals that are saved, with each row still adding up to 1."""
    steps = np.rint(probabilities * _STEPS)
    steps[np.arange(len(steps)), steps.argmax(axis=1)] += _STEPS - steps.sum(axis=1)
    return steps / _STEPS


def _columns(table: pd.DataFrame) -> dict[Any, Any]:
    return table.astype(object).where(table.notna(), None).to_dict("list")


def _packed(values: np.ndarray) -> dict[str, Any]:
    content = zlib.compress(values.astype("<i2").tobytes())
    return {"shape": list(values.shape), "int16": base64.b64encode(content).decode()}


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    try:
        content = zlib.decompress(base64.b64decode(packed["int16"]))
    except zlib.error as error:
        raise ValueError("The saved codes are damaged.") from error
    return np.frombuffer(content, "<i2").reshape(packed["shape"]).astype(np.int16)
