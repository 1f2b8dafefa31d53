"""Sentence embeddings from a pretrained model, less the directions in which the cases differ."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from narratives.errors import OptionError
from narratives.tokens.speech import untagged

DIRECTIONS = 16
_UTTERANCES_A_DIRECTION = 25


class Projection(NamedTuple):
    """From an embedding to a few standardised numbers."""

    centre: np.ndarray  # (dimension,)
    directions: np.ndarray  # (dimension, direction)

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.centre) @ self.directions


def embed(model: str, texts: Sequence[str]) -> np.ndarray:
    """As (text, dimension), each of length 1. It is worked out on this machine."""
    places, distinct = pd.factorize(pd.Series([" ".join(untagged(t).split()) for t in texts]))
    vectors = load_model(model).encode(list(distinct), normalize_embeddings=True)
    return np.asarray(vectors, float)[places]


@cache
def load_model(name: str) -> Any:
    """From a folder or an earlier download if there is one, so that no server is asked."""
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError as error:
        raise OptionError("embed", 'needs the extra models: pip install ".[models]".') from error
    disable_progress_bar()
    with suppress(OSError, ValueError):
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    try:
        return SentenceTransformer(name, device="cpu")
    except (OSError, ValueError) as error:
        raise OptionError(
            "embed",
            f"is {name!r}, which is neither a model's folder nor a model that can be downloaded. "
            "Check the name and the connection. One that works is "
            "sentence-transformers/all-MiniLM-L6-v2.",
        ) from error


def find_projection(vectors: np.ndarray, cases: Sequence[str]) -> Projection:
    """The directions along which utterances differ most inside a case, and least between cases."""
    centre = vectors.mean(axis=0)
    between = pd.DataFrame(vectors - centre).groupby(np.asarray(cases)).transform("mean").to_numpy()
    inside = vectors - centre - between
    wanted = int(np.clip(len(vectors) // _UTTERANCES_A_DIRECTION, 1, DIRECTIONS))
    axes = np.linalg.eigh(inside.T @ inside - between.T @ between)[1][:, ::-1][:, :wanted]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return Projection(centre, axes / np.maximum(((vectors - centre) @ axes).std(axis=0), 1e-6))
