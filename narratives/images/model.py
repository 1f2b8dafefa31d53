"""The patches of an image, as a pretrained vision model describes them. It runs on this machine."""

import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from narratives.errors import OptionError
from narratives.images.parts import Parts, unit
from narratives.messages import tell

RECOMMENDED = "facebook/dinov2-small"
_AREA = 224 * 224  # pixels; the size at which most such models were trained
_ON_THE_HUB = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_STRIDE = 32  # of a convolutional network
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}


@dataclass(frozen=True, eq=False)
class VisionModel:
    """A network of the transformers library, with the colour scale that it was trained on."""

    network: Any
    mean: np.ndarray
    deviation: np.ndarray

    def patches(self, image: Image.Image) -> Parts:
        """Of the whole image, in its own proportions: a crop would lose where someone looked."""
        import torch

        step = getattr(self.network.config, "patch_size", _STRIDE)
        scale = (_AREA / (image.width * image.height)) ** 0.5
        columns, rows = (max(1, round(side * scale / step)) for side in image.size)
        resized = image.resize((columns * step, rows * step), Image.Resampling.BICUBIC)
        pixels = (np.asarray(resized, np.float32) / 255 - self.mean) / self.deviation
        known = inspect.signature(self.network.forward).parameters
        any_size = {name: True for name in ["interpolate_pos_encoding"] if name in known}
        with torch.inference_mode():
            batch = torch.from_numpy(pixels).permute(2, 0, 1)[None]
            hidden = self.network(pixel_values=batch, **any_size).last_hidden_state[0].numpy()
        if hidden.ndim == 3:  # (channel, row, column)
            hidden, (rows, columns) = hidden.reshape(len(hidden), -1).T, hidden.shape[1:]
        # The class token and any registers come before the patches.
        vectors = hidden[-rows * columns :].reshape(rows * columns, hidden.shape[1])
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        codes = np.rint(vectors / scales[:, None]).astype(np.int8)
        return Parts(codes, scales, np.array([rows, columns]))

    def fingerprint(self) -> np.ndarray:
        """What it makes of a test card: the same under any name and on any machine."""
        waves = np.sin(np.arange(48 * 64 * 3).reshape(48, 64, 3) ** 1.5 / 900)
        card = Image.fromarray((127 + 127 * waves).astype(np.uint8))
        return unit(self.patches(card).vectors.mean(axis=0))


def full_name(name: str) -> str:
    """A folder's whole path, so that it is found from anywhere; or else the name on the hub."""
    path = Path(name).expanduser()
    return str(path.resolve()) if (path / "config.json").is_file() else name


@cache
def load_model(name: str) -> tuple[VisionModel, np.ndarray]:
    """With its fingerprint. From a folder or an earlier download if there is one."""
    try:
        for module in ("transformers", "torch"):
            import_module(module)
    except ImportError as error:
        needs = 'needs the extra models: pip install ".[models]".'
        raise OptionError("features", f"{name} {needs}") from error
    advice = f"One that works is {RECOMMENDED}."
    try:
        try:
            model = _load(name, local_files_only=True)
        except OSError:
            if not _ON_THE_HUB.fullmatch(name) or Path(name).exists():
                raise
            tell(f"Downloading {name}. No image leaves this machine.")
            model = _load(name, local_files_only=False)
    except OSError as error:
        raise OptionError(
            "features",
            f"is {name!r}, which is not sift, a model's folder or a model that can be downloaded. "
            f"Check the name and the connection. {advice}",
        ) from error
    except Exception as error:  # Each kind of model has its own ways to fail.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise OptionError("features", f"{name} cannot be loaded ({reason}). {advice}") from error
    try:
        return model, model.fingerprint()
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        raise OptionError(
            "features", f"{name} is no model that describes the patches of an image. {advice}"
        ) from error


def _load(name: str, **where: Any) -> VisionModel:
    from transformers import AutoModel
    from transformers.image_processing_base import ImageProcessingMixin

    with _quiet():
        network = AutoModel.from_pretrained(name, trust_remote_code=False, **where)
        try:
            given = ImageProcessingMixin.get_image_processor_dict(name, **where)[0]
        except OSError:
            given = {}
    mean, deviation = (np.array(given.get(key) or _IMAGENET[key], np.float32) for key in _IMAGENET)
    network = getattr(network, "vision_model", network)  # the half of CLIP that sees
    return VisionModel(network.float().eval(), mean, deviation)


@contextmanager
def _quiet() -> Iterator[None]:
    """The library would list the weights of a classifier's head, which is not used."""
    from transformers.utils import logging

    before = logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(before)
