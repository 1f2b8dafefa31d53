"""The images in a folder, by case."""

import os
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from narratives.errors import InputError, InputWarning
from narratives.messages import some
from narratives.storage.files import File

ENDINGS = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".avif", ".jp2", ".ppm", ".pgm"),
)
OTHER_ENDINGS = (".heic", ".heif", ".dcm", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".svs", ".psd")
INDEX_DATA = "index-data"  # where an index keeps its thumbnails


def list_images(folder: File) -> dict[str, Path]:
    """Each image in the folder or below it, by case, sorted. No image is opened.

    A case is a file's name without its ending. Hidden files and folders of results are passed over.

    Raises:
        InputError: There is no image, or two have one name.
    """
    folder = Path(folder)
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. Give a folder of images.")
    paths = list(_files_below(folder))
    found = defaultdict(list)
    for path in paths:
        if path.suffix.lower() in ENDINGS:
            found[case_of(path)].append(path)
    others = [
        p.name for p in paths if p.suffix.lower() in OTHER_ENDINGS and case_of(p) not in found
    ]
    unread = f"Files of a kind that cannot be read were skipped: {some(others)}. Save them as JPEG."
    if not found:
        advice = unread if others else "JPEG, PNG, TIFF, BMP, GIF and WebP files are read."
        raise InputError(f"{folder} holds no images. {advice}")
    if others:
        warnings.warn(unread, InputWarning, stacklevel=2)
    if twins := [files for files in found.values() if len(files) > 1]:
        listed = some(" and ".join(str(p.relative_to(folder)) for p in files) for files in twins)
        raise InputError(
            f"In {folder}, several files would be the same case: {listed}. A case is a file's name "
            "without its ending, so rename or move one of them."
        )
    return {case: found[case][0] for case in sorted(found)}


def case_of(path: Path) -> str:
    """The file's name without its ending, with accents stored as tables store them."""
    return unicodedata.normalize("NFC", os.fsencode(path.stem).decode(errors="backslashreplace"))


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_cannot_list):
        here = Path(parent)
        folders[:] = sorted(f for f in folders if f[0] != "." and not _holds_results(here / f))
        yield from (here / name for name in sorted(names) if name[0] != ".")


def _cannot_list(error: OSError) -> None:
    message = f"The folder {error.filename} was skipped: {error.strerror}."
    warnings.warn(message, InputWarning, stacklevel=2)


def _holds_results(folder: Path) -> bool:
    """Figures and thumbnails are no cases."""
    opening = b'{"kind": "ihmm-narratives '
    if folder.name == INDEX_DATA:
        return True
    for name in ("contents.json", "index.json"):
        with suppress(OSError), (folder / name).open("rb") as file:
            if file.read(len(opening)) == opening:
                return True
    return False
