"""Code a few narratives, and get the rest. docs/methods/coding.md explains the method."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

from narratives.coding.advice import cautions, method, next_to_code
from narratives.coding.expectation import expected_kappas
from narratives.coding.features import settings, views
from narratives.coding.folds import FEWEST_FOLDS, Folds, make_folds
from narratives.coding.layout import Layout
from narratives.coding.order import clues, decode, learn
from narratives.coding.record import Coding, rounded
from narratives.coding.ridge import Ridge
from narratives.errors import InputError

DRAWS, MOST_CODES = 20, 60
_MOST_TAUGHT, _MOST_WEIGHED = 3000, 6000  # rows that teach the words, and that teach the order
_FEW_UNCODED, _USELESS = 0.05, 0.2  # a share of the narratives, and a kappa


def infer_codes(
    rows: pd.DataFrame, n_codes: int, rng: Generator, names: Sequence[str] | None = None
) -> Coding:
    """Infer each empty code from the row's words and its place in the order.

    `rows` has each narrative's rows together and in order, with `id` and `code` (from 0, or -1
    where empty), and optionally `text`, `speaker`, `case` and `after_gap`. It has no label, so no
    label can shape a code.
    """
    layout = Layout.of(rows)
    names = [str(name) for name in (range(n_codes) if names is None else names)]
    _check(layout, names)
    folds = make_folds(layout, rng)
    n_rows, given = len(layout.codes), layout.given
    held_out, blind_draws = np.zeros((n_rows, n_codes)), np.zeros((DRAWS, n_rows), np.int16)
    with threadpool_limits(1):  # The products are small, and threads get in each other's way.
        coder = _Coder(layout, n_codes, folds, rng)
        for fold in range(folds.n):
            own = np.flatnonzero(folds.of[layout.owners] == fold)
            held_out[own], blind_draws[:, own] = coder.code(own, np.full(len(own), -1), [fold])
        probabilities, draws = coder.code(np.arange(n_rows), layout.codes, [])

    kappas = expected_kappas(layout, folds, held_out, probabilities, names, rng)
    sharpness = _sharpness(held_out[given], layout.codes[given])
    held_out = np.exp(_tempered(held_out, sharpness))
    probabilities[~given] = np.exp(_tempered(probabilities[~given], sharpness))
    probabilities = rounded(probabilities)
    # Given codes are exact and inferred ones are blurred, so a test must have only one kind.
    few_uncoded = np.mean(2 * layout.n_given < layout.lengths) <= _FEW_UNCODED
    on_given = few_uncoded or not kappas["held_out"].iloc[0] >= _USELESS
    return Coding(
        given,
        probabilities,
        draws.astype(np.int16),
        np.tile(layout.codes.astype(np.int16), (DRAWS, 1)) if on_given else blind_draws,
        "given" if on_given else "held out",
        kappas,
        next_to_code(layout, probabilities, names),
        tuple(cautions(layout, folds, kappas, held_out, probabilities)),
        method(layout, folds),
    )


def _check(layout: Layout, names: list[str]) -> None:
    n_empty, n_coded = np.sum(~layout.given), np.sum(layout.n_given > 0)
    empty = f"{n_empty:,} {'row has' if n_empty == 1 else 'rows have'} no code"
    if n_coded < FEWEST_FOLDS:
        raise InputError(
            f"{empty}, and only {n_coded} of the {len(layout.ids):,} narratives "
            f"{'has' if n_coded == 1 else 'have'} any. Inferring codes needs at least "
            f"{FEWEST_FOLDS} coded narratives, and works well from about 15. Code more, or fill "
            "in or remove the empty rows."
        )
    if len(used := np.unique(layout.codes[layout.given])) < 2:
        raise InputError(
            f"{empty}, and all the others have the code {names[used[0]]!r}, so there is nothing "
            "to tell it from. In the narratives that you coded, give the other rows a code too, "
            "such as 'other'."
        )
    if len(names) > MOST_CODES:
        raise InputError(
            f"{empty}, and there are {len(names):,} different codes. At most {MOST_CODES} can be "
            "inferred. Merge rare codes, or fill in or remove the empty rows."
        )


class _Coder:
    """Codes narratives as a model would that had never seen some of the folds."""

    def __init__(self, layout: Layout, n_codes: int, folds: Folds, rng: Generator) -> None:
        self._layout, self._rng, self._settings = layout, rng, settings(layout)
        self._folds = folds.of[layout.owners]
        # Past the limit, every code gives up rows only once the commoner ones are down to its size.
        given = rng.permutation(np.flatnonzero(layout.given))
        ranks = pd.Series(given).groupby(layout.codes[given]).cumcount().to_numpy()
        taught = np.sort(given[np.argsort(ranks, kind="stable")[:_MOST_TAUGHT]])
        self._ridges = [
            Ridge(view, taught, layout.codes, n_codes, self._folds) for view in views(layout)
        ]
        weighed = []
        for fold in range(folds.n):
            coded = rng.permutation(np.flatnonzero((layout.n_given > 0) & (folds.of == fold)))
            before = layout.n_given[coded].cumsum() - layout.n_given[coded]
            weighed.extend(coded[before < _MOST_WEIGHED / folds.n])
        self._weighed = np.flatnonzero(np.isin(layout.owners, weighed))

    def code(
        self, rows: np.ndarray, codes: np.ndarray, without: list[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities and draws for the `rows` of whole narratives, keeping their `codes`."""
        layout = self._layout
        taught = self._weighed[~np.isin(self._folds[self._weighed], without)]
        scores = [self._unseen_scores(ridge, taught, without) for ridge in self._ridges]
        weights = learn(clues(layout, self._settings, taught, *scores), layout.codes[taught])
        scores = [self._unseen_scores(ridge, rows, without) for ridge in self._ridges]
        seen = clues(layout, self._settings, rows, *scores)
        return decode(weights, seen, codes, DRAWS, self._rng)

    def _unseen_scores(self, ridge: Ridge, rows: np.ndarray, without: list[int]) -> np.ndarray:
        """No row is scored by a regression that learnt from the row's own narrative."""
        coded = self._layout.n_given[self._layout.owners[rows]] > 0
        folds = np.where(coded, self._folds[rows], -1)
        parts = [ridge.scores(rows[folds == fold], {fold, *without}) for fold in np.unique(folds)]
        return np.vstack(parts)[np.argsort(np.argsort(folds, kind="stable"))]


def _sharpness(probabilities: np.ndarray, codes: np.ndarray) -> float:
    """The power of the held-out probabilities that foretells their codes best."""

    def loss(power: float) -> float:
        logs = _tempered(probabilities, power)[np.arange(len(codes)), codes]
        return -logs.sum() + np.log(power) ** 2 / (2 * 0.3**2)

    return float(minimize_scalar(loss, bounds=(0.2, 1.25)).x)


def _tempered(probabilities: np.ndarray, power: float) -> np.ndarray:
    return log_softmax(power * np.log(np.maximum(probabilities, 1e-9)), axis=1)
