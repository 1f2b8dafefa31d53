"""Groups of observers who look alike, where one group is a possible answer."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.comparison.mixture import FEWEST_UNITS, Mixture, find_mixture

_FROM = {
    "regions": "the order in which they visit the regions",
    "areas": "the order in which they visit the areas",
    "moves": "how they stay in a region, return to one and go to a new one",
    "images": "the order in which they visit each image's own regions",
}


class ObserverStyles(NamedTuple):
    table: pd.DataFrame  # observer, style (from 1), probability, trials
    curve: pd.DataFrame  # `Mixture.curve`, with the `basis` of each search
    summary: list[str]  # the answer, then any caution


def find_styles(
    fixations: pd.DataFrame, codes: pd.Series, basis: str, rng: np.random.Generator
) -> ObserverStyles:
    """First from the `codes` that all images share, and failing that from each image's regions."""
    observers, names = pd.factorize(fixations["observer"])
    first = ~fixations["id"].duplicated().to_numpy()
    states = pd.factorize(codes)[0]
    found = {basis: _mixture(observers, first, states, np.zeros_like(states), rng)}
    if basis == "moves" and found[basis].styles.max() < 1:
        regions, images = fixations["region"].fillna(-1), pd.factorize(fixations["case"])[0]
        found["images"] = _mixture(observers, first, regions.to_numpy(int), images, rng)
    chosen = next((name for name, one in found.items() if one.styles.max() > 0), basis)
    styles = found[chosen].styles
    table = pd.DataFrame(
        {
            "observer": names,
            "style": pd.Series(styles + 1, dtype="Int64").mask(styles < 0),
            "probability": found[chosen].memberships.max(axis=1).round(4),
            "trials": np.bincount(observers[first]),
        }
    )
    curves = [one.curve.assign(basis=name) for name, one in found.items()]
    return ObserverStyles(table, pd.concat(curves, ignore_index=True), _summary(found, chosen))


def _mixture(
    observers: np.ndarray,
    first: np.ndarray,
    states: np.ndarray,
    images: np.ndarray,
    rng: np.random.Generator,
) -> Mixture:
    """Each state of each image is a row of its own, and so is each image's start. -1 is a gap."""
    n, shape = states.max() + 1, observers.max() + 1
    before = np.where(first, n, np.roll(states, 1))
    counted = (before >= 0) & (states >= 0)
    starts = np.zeros((shape, n))
    if not images.any():  # The start is then the mixture's own.
        np.add.at(starts, (observers[first], states[first]), 1)
        counted &= ~first
    origins = np.unique((images * (n + 1) + before)[counted], return_inverse=True)[1]
    places = observers[counted], origins * n + states[counted]
    width = n * (origins.max(initial=0) + 1)
    moves = sparse.csr_array((np.ones(counted.sum()), places), (shape, width))
    return find_mixture(starts, moves, rng)


def _summary(found: dict[str, Mixture], chosen: str) -> list[str]:
    mixture = found[chosen]
    sizes = np.bincount(mixture.styles[mixture.styles >= 0])
    if mixture.curve.empty:
        return [
            f"Styles were not looked for: that takes at least {FEWEST_UNITS} observers who make a "
            f"move, and there {'is' if sizes.sum() == 1 else 'are'} {sizes.sum()}."
        ]
    if len(sizes) > 1:
        listed = f"{', '.join(map(str, sizes[:-1]))} and {sizes[-1]}"
        said = [f"The observers fall into {len(sizes)} styles, of {listed}, by {_FROM[chosen]}."]
        doubt = "A continuous range fits nearly as well, so the styles may be stretches of one."
        return said + [doubt] * (not mixture.distinct)
    answer = f"The {sizes.sum()} observers are one group: no division into styles holds up."
    if ranging := [name for name, one in found.items() if one.ranging]:
        return [answer, f"They do differ, along a continuous range, in {_FROM[ranging[0]]}."]
    return [answer, "Each may still have habits, and a small or faint group can be missed."]
