"""Simulated images that can be grouped in two ways, and simulated experts who want one of them."""

from itertools import product

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw
from scipy import ndimage

SIDE = 192
COLOURS = np.array([(200, 50, 45), (50, 150, 70), (55, 85, 200), (215, 170, 40)])
SKIN_COLOURS = np.array([(110, 70, 45), (190, 85, 85), (55, 45, 50), (130, 80, 130)])
Y, X = np.indices((SIDE, SIDE))


def _mask(centre, radii, turn):
    angles = turn + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    corners = centre + (radii * np.array([np.cos(angles), np.sin(angles)])).T
    image = Image.new("L", (2 * SIDE, 2 * SIDE))
    ImageDraw.Draw(image).polygon([tuple(2 * corner) for corner in corners], fill=255)
    return np.asarray(image.reduce(2))[..., None] / 255


def _figure(shape, centre, radius, rng):
    """A disc, a square, a triangle or a star."""
    radii = [np.full(40, 0.85), np.ones(4), np.full(3, 1.1), np.tile([1.1, 0.5], 5)][shape]
    return _mask(centre, radius * radii, rng.uniform(0, 2 * np.pi))


def _pattern(kind, rng, turn=None):
    """Stripes, dots, checks or clouds, from 0 to 1."""
    turn = rng.uniform(0, np.pi) if turn is None else turn
    along = (X + 1j * Y) * np.exp(1j * turn) * 2 * np.pi / rng.uniform(11, 18)
    u, v = np.sin(along.real + rng.uniform(0, 7)), np.sin(along.imag + rng.uniform(0, 7))
    clouds = ndimage.gaussian_filter(rng.normal(size=X.shape), rng.uniform(2, 4))
    found = [u > 0, u + v > 1.1, u * v > 0, np.clip(0.5 + clouds / clouds.std() / 4, 0, 1)][kind]
    return found[..., None].astype(float)


def _ground(rng):
    return np.full((SIDE, SIDE, 3), rng.uniform(200, 240)) + rng.normal(0, 4, 3)


def _one(shape, fill, rng):
    mask = _figure(shape, rng.uniform(0.4, 0.6, 2) * SIDE, rng.uniform(0.22, 0.35) * SIDE, rng)
    return mask * fill + (1 - mask) * _ground(rng)


def figures(colour, shape, rng):
    return _one(shape, COLOURS[colour] + rng.normal(0, 14, 3), rng)


def scattered(colour, shape, rng):
    image, fill = _ground(rng), COLOURS[colour] + rng.normal(0, 14, 3)
    for _ in range(rng.integers(4, 9)):
        mask = _figure(shape, rng.uniform(0.12, 0.88, 2) * SIDE, rng.uniform(13, 21), rng)
        image = mask * fill + (1 - mask) * image
    return image


def cloth(colour, texture, rng):
    tint = 0.5 * (COLOURS[colour] + rng.normal(0, 14, 3)) + rng.uniform(70, 110)
    return tint * (1 - rng.uniform(0.35, 0.6) * _pattern(texture, rng))


def patterned(shape, texture, rng):
    return _one(shape, rng.uniform(90, 190, 3) * (1 - 0.6 * _pattern(texture, rng)), rng)


def lesions(colour, border, rng):
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    lobes, depth = [(2, 0.03), (2, 0.3), (rng.integers(4, 6), 0.2), (rng.integers(9, 13), 0.18)][
        border
    ]
    wobble = sum(rng.normal(0, 0.02) * np.cos(k * angles + rng.uniform(0, 7)) for k in range(2, 8))
    radii = rng.uniform(35, 55) * (1 + depth * np.cos(lobes * angles) + wobble)
    mask = _mask(rng.uniform(0.42, 0.58, 2) * SIDE, radii, rng.uniform(0, 7))
    mask = ndimage.gaussian_filter(mask, (1.5, 1.5, 0))
    light = 1 + (rng.normal(0, 0.1) * (X / SIDE - 0.5) + rng.normal(0, 0.1) * (Y / SIDE - 0.5))
    skin = np.array([225, 180, 155]) * rng.uniform(0.85, 1.05)
    image = mask * (SKIN_COLOURS[colour] + rng.normal(0, 8, 3)) + (1 - mask) * skin
    return image * light[..., None] * (1 - 0.12 * _pattern(3, rng))


def hatched(shape, direction, rng):
    stripes = _pattern(0, rng, direction * np.pi / 4 + rng.normal(0, 0.1))
    return _one(shape, rng.uniform(90, 190, 3) * (1 - 0.6 * stripes), rng)


KINDS = {
    "figures": (figures, "colour", "shape"),
    "scattered": (scattered, "colour", "shape"),
    "cloth": (cloth, "colour", "texture"),
    "patterned": (patterned, "shape", "texture"),
    "lesions": (lesions, "colour", "border"),
    "hatched": (hatched, "shape", "direction"),
}


def draw(kind, folder, rng, each=6, levels=4):
    """Write `each` images for every pair of levels. Returns the two groupings, by case."""
    paint, *ways = KINDS[kind]
    cells = rng.permutation(list(product(range(levels), repeat=2)) * each)
    truth = pd.DataFrame(cells, [f"i{number:04}" for number in range(len(cells))], ways)
    folder.mkdir(parents=True, exist_ok=True)
    for case, cell in zip(truth.index, cells, strict=True):
        pixels = paint(*cell, rng) + rng.normal(0, 4, (SIDE, SIDE, 3))
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        image.save(folder / f"{case}.png", compress_level=1)
    return truth


def next_action(expert, turn, classes, neighbours, rng):
    """The kind of an action and its images' positions. A class below 0 is not known.

    "random" judges any pair, so that most of its actions set apart. "pairs" and "sets" take
    turns at joining and parting. "mistakes" parts a wrong neighbour or joins a missing one, and
    "worst" always takes the nearest wrong one. `neighbours` are positions, nearest first.
    """
    known = np.flatnonzero(classes >= 0)
    if expert == "random":
        pair = rng.choice(known, 2, replace=False)
        return ("together" if classes[pair[0]] == classes[pair[1]] else "apart"), pair.tolist()
    joining = turn % 2 == 0
    for first in rng.permutation(known):
        others = known[(classes[known] == classes[first]) == joining]
        others = rng.permutation(others[others != first])
        near = neighbours[first, :5] if expert in ("mistakes", "worst") else []
        if expert == "mistakes":
            others = others[np.isin(others, near) != joining]
        elif expert == "worst":
            others = neighbours[first][np.isin(neighbours[first], others)]
            others = others[-1:] if joining else others[:1] if np.isin(near, others).any() else []
        if len(others):
            chosen = others[: 3 if expert == "sets" and joining else 1]
            return ("together" if joining else "apart"), [int(first), *map(int, chosen)]
    return next_action("pairs", turn, classes, neighbours, rng)


def precision(classes, neighbours, queries, allowed, k=5):
    """The share of each query's k nearest `allowed` images that have its class, on average.

    `allowed` is (images, images).
    """
    nearest = [[other for other in neighbours[q] if allowed[q, other]][:k] for q in queries]
    return float(np.mean(classes[np.array(nearest)] == classes[queries][:, None]))
