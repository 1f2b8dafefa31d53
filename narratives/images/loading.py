"""From an image's file to the picture that a viewer shows: upright, in 8-bit sRGB."""

import io
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from narratives.errors import InputError, InputWarning
from narratives.storage.files import File

MAX_PIXELS = 80_000_000
# Not all that Pillow knows: it would hand an EPS file to another program.
_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "AVIF", "JPEG2000", "PPM")
_ON_ITS_SIDE = (5, 6, 7, 8)  # values of the EXIF orientation


class Picture(NamedTuple):
    """`image` is RGB and may be reduced. `size` is the upright original's (width, height)."""

    image: Image.Image
    size: tuple[int, int]


def load_image(path: File, longest: int | None = None) -> Picture:
    """Read an image, reduced so that no side is above `longest` pixels.

    Transparent parts become white. Of several pages or frames, the first is read.

    Raises:
        InputError: The file is missing, damaged, enormous or no image.
    """
    path = Path(path)
    enormous = InputError(f"{path} has more than {MAX_PIXELS // 10**6} megapixels. Reduce it.")
    if not path.is_file():
        raise InputError(f"{path} {'is no file' if path.exists() else 'does not exist'}.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return _as_shown(image, longest)
    except Image.DecompressionBombError:
        raise enormous from None
    except PermissionError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    except UnidentifiedImageError as error:
        raise InputError(f"{path} is damaged, or is no JPEG, PNG or TIFF image.") from error
    except Exception as error:  # Pillow's decoders raise errors of many types.
        raise InputError(f"{path} is damaged or cut short ({error}).") from error


def load_or_skip(path: File, longest: int | None = None) -> Picture | None:
    """As `load_image`, but a file that cannot be read is named in a warning."""
    try:
        return load_image(path, longest)
    except InputError as error:
        warnings.warn(f"Skipped an image: {error}", InputWarning, stacklevel=2)
        return None


def jpeg_of(image: Image.Image, longest: int, quality: int = 85) -> bytes:
    """A small copy, with none of the original's metadata, such as where it was taken."""
    small = image.copy()
    small.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    small.info = {}
    small.save(stream := io.BytesIO(), "JPEG", quality=quality)
    return stream.getvalue()


def _as_shown(image: Image.Image, longest: int | None) -> Picture:
    width, height = image.size
    # Pillow turns a TIFF itself, and gives its upright size from the start.
    if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in _ON_ITS_SIDE:
        width, height = height, width
    if longest:
        image.draft(None, (longest, longest))  # A JPEG is then decoded at a fraction of the cost.
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    shown = _in_rgb(image)
    if longest:
        shown.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    shown.info = {}
    return Picture(shown, (width, height))


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":
        return Image.fromarray(_in_eight_bits(np.asarray(image))).convert("RGB")
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        with suppress(ImageCms.PyCMSError):  # Viewers too pass over a faulty profile.
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            image = converted or image
    return image.convert("RGB")


def _in_eight_bits(grey: np.ndarray) -> np.ndarray:
    """Pillow would cut off all above 255. Cameras store 8, 10 or 12 bits in 16, too."""
    whites = [255, 1023, 4095, 65535] if grey.dtype.kind != "f" else [1, 255, 65535]
    values = np.nan_to_num(grey.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    white = next((white for white in whites if values.max() <= white), values.max())
    return np.rint(values * (255 / white)).astype(np.uint8)
