"""Made-up pictures of skin, each with four places worth a look. None is clinical knowledge."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy.ndimage import fourier_gaussian, gaussian_filter

WIDTH, HEIGHT = 480, 360
PARTS = ("lesion", "surface", "satellites", "skin")
_CORNERS = np.array([[125, 95], [355, 95], [355, 265], [125, 265]])
Colour = tuple[int, int, int]


class Kind(NamedTuple):
    """A kind of lesion: how it is drawn, and what is said of it.

    Attributes:
        diagnoses: The right one, and then those that it is mistaken for.
        colour: Of the lesion and its satellites.
        mark: The colour of what lies on it.
        texture: How those marks are laid out.
        ragged: How far its outline is from a circle.
        terms: One of its own for the lesion, one for the changed surface, and one for the
            satellites.
    """

    diagnoses: tuple[str, ...]
    colour: Colour
    mark: Colour
    texture: str
    ragged: float
    terms: tuple[str, str, str]


KINDS = {
    "scaly": Kind(
        ("psoriasis", "nummular eczema", "lichen planus"),
        (196, 72, 78),
        (240, 234, 228),
        "flakes",
        0.08,
        ("plaques", "silvery scale", "bilateral"),
    ),
    "pigmented": Kind(
        ("melanoma", "seborrheic keratosis", "dysplastic nevus"),
        (112, 70, 46),
        (38, 24, 24),
        "network",
        0.22,
        ("brown", "bleeding", "asymmetric"),
    ),
    "blistering": Kind(
        ("bullous pemphigoid", "impetigo", "pemphigus vulgaris"),
        (214, 128, 118),
        (244, 218, 150),
        "blisters",
        0.1,
        ("bullae", "crust", "generalized"),
    ),
    "ringed": Kind(
        ("tinea corporis", "granuloma annulare", "pityriasis rosea"),
        (232, 176, 160),
        (170, 58, 88),
        "rings",
        0.04,
        ("pink", "excoriation", "annular"),
    ),
}


def draw(kind: Kind, rng: Generator) -> tuple[Image.Image, np.ndarray]:
    """A picture, and the x and y of each of its `PARTS`."""
    places = rng.permutation(_CORNERS) + rng.uniform(-22, 22, (4, 2))
    tone = np.array([228, 186, 160]) * rng.uniform(0.82, 1.03)
    pixels = tone + (4 * _field(30, rng) + 2 * _field(1, rng))[..., None]
    lesion, surface, satellites, _ = places
    spots = [(lesion, rng.uniform(52, 64), True), (surface, rng.uniform(32, 40), False)]
    spots += [(satellites + rng.normal(0, 17, 2), rng.uniform(6, 11), True) for _ in range(6)]
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    outline, marks = 1 + kind.ragged * _field(9, rng), _marks(kind.texture, rng)
    for (x, y), radius, coloured in spots:
        distance = np.hypot(columns - x, rows - y) * outline
        inside = np.clip((radius - distance) / 3, 0, 1)[..., None]
        pixels += inside * (0.9 if coloured else 0.35) * (kind.colour - pixels)
        on_top = np.cos((radius - distance) / 3 - 1.5) > 0.3 if marks is None else marks
        pixels += inside * on_top[..., None] * 0.85 * (kind.mark - pixels)
    pixels = gaussian_filter(pixels, (0.7, 0.7, 0))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), places


def _marks(texture: str, rng: Generator) -> np.ndarray | None:
    """Where the marks lie; None for rings, which follow each spot's outline."""
    match texture:
        case "flakes":
            return _field((1.0, 3.0), rng) > 0.7
        case "network":
            return np.abs(_field(2.5, rng)) < 0.4
        case "blisters":
            return _field(5, rng) > 0.35
    return None


def _field(grain: float | tuple[float, float], rng: Generator) -> np.ndarray:
    """Smooth noise with a standard deviation of 1."""
    spectrum = np.fft.rfft2(rng.normal(size=(HEIGHT, WIDTH)))
    noise = np.fft.irfft2(fourier_gaussian(spectrum, grain, n=WIDTH))
    return (noise - noise.mean()) / noise.std()
