"""From images' files to their descriptors and thumbnails in the index."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from narratives.errors import DamagedFileError, InputWarning, OptionError
from narratives.images.loading import jpeg_of, load_or_skip
from narratives.images.model import load_model
from narratives.images.parts import Parts
from narratives.images.sift import keypoints
from narratives.messages.progress import bar
from narratives.retrieval.store import SIFT, Record, key_of, path_of, read_arrays, write_arrays
from narratives.storage.contents import digest_of
from narratives.storage.files import write_whole

LONGEST, THUMBNAIL = 640, 320  # pixels
_SAME_MODEL = 0.999  # the least cosine of two fingerprints
_REMEDY = "Run `narratives index` on the images again."


def describe(image: Image.Image, record: Record) -> Parts:
    """With the features of this index."""
    if record.features == SIFT:
        return keypoints(image)
    if not is_same_model(record.features, record):
        raise OptionError(
            "features",
            f"{record.features} has changed since it made this index, so that images cannot be "
            "compared. Name a copy of the earlier model, or make a new index.",
        )
    return load_model(record.features)[0].patches(image)


def is_same_model(name: str, record: Record) -> bool:
    ours, theirs = np.array(record.fingerprint), load_model(name)[1]
    return ours.shape == theirs.shape and ours @ theirs > _SAME_MODEL


def describe_all(
    files: Mapping[str, Path], folder: Path, record: Record, progress: bool | None
) -> dict[str, tuple[str, int, int]]:
    """Describe those that are not yet described. Returns `Record.images` for the readable ones."""
    found = {}
    for case, path in bar(files.items(), "Describing", "images", progress):
        try:
            key = key_of(f"{record.fingerprint} {digest_of(path)}".encode())
        except OSError as error:
            message = f"Skipped an image: {path} cannot be opened: {error.strerror}."
            warnings.warn(message, InputWarning, stacklevel=2)
            continue
        if size := _size_if_described(folder, key) or _describe_file(path, folder, key, record):
            found[case] = (key, *size)
    return found


def read_parts(folder: Path, key: str) -> Parts:
    arrays = read_arrays(folder, key, _REMEDY)
    return Parts(*(arrays[name] for name in Parts._fields))


def _size_if_described(folder: Path, key: str) -> tuple[int, int] | None:
    with suppress(DamagedFileError):
        if path_of(folder, key, "jpg").is_file():
            width, height = read_arrays(folder, key, _REMEDY)["size"].tolist()
            return width, height
    return None


def _describe_file(path: Path, folder: Path, key: str, record: Record) -> tuple[int, int] | None:
    if (picture := load_or_skip(path, LONGEST)) is None:
        return None
    parts = describe(picture.image, record)
    write_whole(path_of(folder, key, "jpg"), jpeg_of(picture.image, THUMBNAIL))
    write_arrays(folder, parts._asdict() | {"size": np.array(picture.size)}, key)
    return picture.size
