"""What is known of each image: its picture, its size, the size of a degree, and what missed it."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.errors import InputError, InputWarning
from narratives.gaze.record import UNNAMED, Gaze
from narratives.gaze.scale import ASSUMPTION, assumed_pixels_per_degree
from narratives.images.loading import jpeg_of, load_or_skip
from narratives.messages import option, some

FEW_FIXATIONS = 20
_WILD = 3  # times a guessed size, past which a fixation cannot have been on the image
_LONGEST = {12: 1024, 60: 640, 300: 400}  # pixels of a stored picture, for up to so many images
_SMALLEST = 200


def load_pictures(
    paths: Mapping[str, Path],
) -> tuple[dict[str, bytes], dict[str, tuple[int, int]]]:
    """Small JPEG copies, and the originals' sizes. The more there are, the smaller the copies."""
    longest = next((side for most, side in _LONGEST.items() if len(paths) <= most), _SMALLEST)
    pictures, sizes = {}, {}
    for case, path in paths.items():
        if picture := load_or_skip(path, longest):
            pictures[case], sizes[case] = jpeg_of(picture.image, longest), picture.size
    return pictures, sizes


def pictures_of(
    gaze: Gaze, pictures: Mapping[str, bytes], sizes: Mapping[str, tuple[int, int]]
) -> tuple[Gaze, dict[str, bytes]]:
    """The pictures that were looked at. Gaze that names no image is on the only one there is."""
    if not gaze.named_cases and len(pictures) == 1:
        [name] = pictures
        return replace(gaze, image_sizes={UNNAMED: sizes[name]}), {UNNAMED: pictures[name]}
    cases = gaze.trials["case"].unique()
    lacking = [case for case in cases if case not in pictures]
    if len(lacking) == len(cases):
        raise InputError(
            f"No file in {option('images')} is named after an image in the gaze. It has "
            f"{some(pictures)}, and the gaze has {some(cases)}. A case is a file's name without "
            "its ending.",
            parameter="images",
        )
    if lacking:
        _warn(f"Images with no file in {option('images')} are drawn blank: {some(lacking)}.")
    return gaze, {case: pictures[case] for case in cases if case in pictures}


def describe_scenes(gaze: Gaze) -> pd.DataFrame:
    """By case: `width` and `height`, whether that size is `known`, and `pixels_per_degree`."""
    cases = gaze.trials["case"].unique()
    unknown = [case for case in cases if case not in gaze.image_sizes]
    places = gaze.fixations.loc[gaze.fixations["case"].isin(unknown), ["x", "y"]]
    # One size for all, so that a cell of the grid is the same place in each.
    guess = np.ceil(1.02 * places.quantile(0.995).clip(1)).tolist()
    sizes = [gaze.image_sizes.get(case, guess) for case in cases]
    scenes = pd.DataFrame(sizes, pd.Index(cases, name="case"), ["width", "height"]).astype(int)
    scenes["known"] = ~scenes.index.isin(unknown)
    assumed = assumed_pixels_per_degree(scenes["width"], scenes["height"])
    scenes["pixels_per_degree"] = gaze.pixels_per_degree or assumed
    if unknown:
        which = "the images" if len(unknown) == len(cases) else some(unknown)
        _warn(
            f"The size of {which} is not known, so it is taken to be {guess[0]:.0f}x{guess[1]:.0f} "
            "pixels, which covers nearly all fixations. The grid's cells depend on it. Give "
            f"{option('images')} or {option('image_size')}."
        )
    if not gaze.pixels_per_degree:
        _warn(
            f"A degree of visual angle is taken to be {scenes['pixels_per_degree'].median():.3g} "
            f"pixels, {ASSUMPTION}. It sets how small a region can be. Give "
            f"{option('pixels_per_degree')}."
        )
    return scenes


def on_image(fixations: pd.DataFrame, scenes: pd.DataFrame) -> np.ndarray:
    """Whether each fixation lies on its image. A guessed size rules out only the wild ones."""
    own = scenes.loc[fixations["case"]]
    ends = own[["width", "height"]].to_numpy() * np.where(own[["known"]], 1, _WILD)
    places = fixations[["x", "y"]].to_numpy()
    return np.asarray(((places >= 0) & (places <= ends)).all(axis=1))


def check_coverage(fixations: pd.DataFrame, inside: np.ndarray) -> None:
    """Say what is left out for lying outside, and which images have too little to go on."""
    remedy = (
        f"If they are places on the screen, give {option('screen')} and {option('image_at')}; if "
        f"they are measured from the centre, give {option('origin')}."
    )
    if not inside.any():
        raise InputError(f"Every fixation lies outside its image. {remedy}")
    if outside := int((~inside).sum()):
        _warn(
            f"Fixations outside their image ({outside:,} of {len(inside):,}) are in no region and "
            f"no cell of the grid.{f' {remedy}' if inside.mean() < 0.9 else ''}"
        )
    counts = pd.Series(inside).groupby(fixations["case"].to_numpy(), sort=False).sum()
    if len(thin := counts[counts < FEW_FIXATIONS]):
        _warn(
            f"Images with under {FEW_FIXATIONS} fixations, too few to trust their regions "
            f"({len(thin):,}): {some(f'{case} has {n}' for case, n in thin.items())}."
        )


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
