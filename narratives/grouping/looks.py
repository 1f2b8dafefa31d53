"""Plain qualities of an image that an expert may go by: its colour, shape, texture and layout.

An index's own features mix these, and SIFT is blind to colour. Measured one by one, each can be
recognised from a few actions.
"""

from functools import cache

import numpy as np
from PIL import Image
from scipy import fft, ndimage
from skimage.color import rgb2lab
from skimage.filters import threshold_otsu

from narratives.topics.matrices import Array

SIDE = 128  # pixels of the longer side
WAVELENGTHS = (3.0, 5.0, 8.0, 13.0, 21.0)  # pixels
DIRECTIONS = 6
FAINT = 1.5  # a contrast in Lab's lightness below which a surface counts as plain

# Each quality, and the heading under which the page shows it.
QUALITIES = {
    "colour of the subject": "colour",
    "colour of the ground": "colour",
    "range of colours": "colour",
    "outline": "shape",
    "silhouette": "shape",
    "texture of the subject": "texture",
    "texture of the whole": "texture",
    "direction": "texture",
    "size": "layout",
    "place": "layout",
    "number of parts": "layout",
}


def measure_looks(image: Image.Image) -> dict[str, Array]:
    """A short vector for each of `QUALITIES`."""
    size = [max(16, round(side * SIDE / max(image.size))) for side in image.size]
    pixels = np.asarray(image.convert("RGB").resize((size[0], size[1]), Image.Resampling.LANCZOS))
    lab = rgb2lab(pixels.astype(np.float32) / 255)
    rim = np.ones(lab.shape[:2], dtype=bool)
    rim[4:-4, 4:-4] = False
    marked = _standing_out(lab, rim)
    parts = _parts(marked)
    subject = np.any(parts, axis=0)
    inner = ndimage.binary_erosion(subject, iterations=3)
    inner = inner if inner.sum() > 30 else subject
    fine, fine_directions = _texture(lab[..., 0], inner)
    whole, whole_directions = _texture(lab[..., 0], np.ones_like(rim))
    coloured = subject & marked
    found = (
        _colour(lab[coloured if coloured.any() else subject].mean(axis=0)),
        _colour(lab[rim & ~subject if (rim & ~subject).any() else rim].mean(axis=0)),
        _range_of_colours(lab),
        np.median([_outline(part) for part in parts], axis=0),
        _silhouette(parts[0], marked),
        fine,
        whole,
        np.concatenate([fine_directions, whole_directions]),
        np.log([np.median([part.mean() for part in parts])]),
        np.argwhere(subject).mean(axis=0) / subject.shape,
        np.log([len(parts)]),
    )
    return {name: one.astype(np.float32) for name, one in zip(QUALITIES, found, strict=True)}


def _standing_out(lab: Array, rim: Array) -> Array:
    """The pixels whose colour is far from the ground's, which is a plane fitted to the rim."""
    smooth = ndimage.gaussian_filter(lab, (1, 1, 0)) * [0.7, 1, 1]  # Shadows change lightness.
    places = np.dstack([np.ones(rim.shape), *np.indices(rim.shape)])
    off = np.linalg.norm(smooth[rim] - np.median(smooth[rim], axis=0), axis=1)
    usual = off <= np.quantile(off, 0.8)
    plane = np.linalg.lstsq(places[rim][usual], smooth[rim][usual])[0]
    contrast = np.linalg.norm(smooth - places @ plane, axis=2)
    # Otsu's threshold alone can fall between two colours of a patterned subject.
    split = threshold_otsu(contrast)
    return contrast > np.clip(3.5 * np.median(contrast[rim]), 0.55 * split, split)


def _parts(marked: Array) -> list[Array]:
    """The masks of the largest part and of those near its size; the whole image if it has none."""
    closed = ndimage.binary_closing(np.pad(marked, 2), iterations=2)[2:-2, 2:-2]
    solid = ndimage.binary_opening(ndimage.binary_fill_holes(closed))
    labels, count = ndimage.label(solid)
    if count == 0:
        return [np.ones_like(marked)]
    areas = np.bincount(labels.ravel())[1:]
    largest = np.argsort(-areas, kind="stable")[:16]
    return [labels == part + 1 for part in largest if areas[part] >= areas.max() / 5]


def _colour(lab: Array) -> Array:
    """Lab with less weight on lightness, and the hue, which a paler shade keeps."""
    hue = lab[1:] / (np.linalg.norm(lab[1:]) + 5)
    return np.concatenate([lab * [0.4, 0.6, 0.6], 40 * hue])


def _range_of_colours(lab: Array) -> Array:
    """The roots of a blurred histogram."""
    bounds = np.array([(0, 100), (-60, 60), (-60, 60)])
    colours = np.clip(lab[::2, ::2].reshape(-1, 3), *bounds.T)
    counts = np.histogramdd(colours, bins=(4, 10, 10), range=bounds.tolist())[0]
    return np.sqrt(ndimage.gaussian_filter(counts / len(colours), 0.5)).ravel()


def _outline(part: Array) -> Array:
    """How strongly the part has 1 to 12 lobes, and how far it sprawls, at any size or turn."""
    points = np.argwhere(part) @ [1j, 1]
    points -= points.mean()
    lobes = np.abs(np.exp(1j * np.angle(points) * np.arange(1, 13)[:, None]).mean(axis=1))
    sprawl = 2 * np.pi * np.mean(np.abs(points) ** 2) / len(points) - 1  # 0 for a disc
    return np.sqrt(0.01 + np.append(lobes, max(sprawl, 0)))


def _silhouette(part: Array, marked: Array) -> Array:
    """The part as it is turned and with its holes, in 10 by 10 cells."""
    box = ndimage.find_objects(part.astype(int))[0]
    cut = Image.fromarray((part & marked)[box].astype(np.float32))
    return np.asarray(cut.resize((10, 10), Image.Resampling.BILINEAR)).ravel()


@cache
def _filters(shape: tuple[int, int]) -> Array:
    """Log-Gabor filters over the half spectrum, (wavelengths, directions, frequencies)."""
    frequency = (fft.rfftfreq(shape[1]) + 1j * fft.fftfreq(shape[0])[:, None]).ravel()
    octaves = np.log2(np.maximum(np.abs(frequency), 1e-6) * np.array(WAVELENGTHS)[:, None])
    turns = np.angle(frequency) - np.pi * np.arange(DIRECTIONS)[:, None] / DIRECTIONS
    return (np.exp(-3 * octaves**2)[:, None] * np.cos(turns) ** 10).astype(np.float32)


def _texture(lightness: Array, region: Array) -> tuple[Array, Array]:
    """The grain of a region whatever its turn, and its share of energy in each direction."""
    values = lightness[region]
    centred = np.where(region, lightness - values.mean(), 0)
    power = np.abs(fft.rfft2(centred)).ravel() ** 2 * 2 / (centred.size * len(values))
    energy = _filters(centred.shape) @ power
    shares = energy / (energy.sum() + FAINT**2)
    by_direction = shares.sum(axis=0)
    # Stripes have one direction, checks have two, and spots have none.
    harmonics = np.abs(fft.rfft(shares, axis=1))[:, 1:3].sum(axis=0)
    standard = (values - values.mean()) / (values.std() + FAINT)
    strength = 0.15 * np.log(values.std() + FAINT)
    spottiness = 0.4 * np.tanh(np.mean(standard**3) / 2)
    two_tone = 0.8 * np.mean(np.abs(standard))
    grain = [*np.sqrt(shares.sum(axis=1)), *1.5 * harmonics, strength, spottiness, two_tone]
    return np.array(grain), np.sqrt(by_direction)
