"""Arrays that save time at the next start. Deleting them loses nothing."""

import io
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from narratives import __version__
from narratives.errors import StorageError
from narratives.storage.files import write_whole
from narratives.topics.matrices import Array

CACHE = ".grouping"


@dataclass(frozen=True)
class Cache:
    """The cache in an index's `folder`. Another release may compute otherwise, and has its own."""

    folder: Path

    def load(self, name: str) -> dict[str, Array] | None:
        with (
            suppress(OSError, EOFError, ValueError, BadZipFile),
            self._path(name).open("rb") as file,
            np.load(file, allow_pickle=False) as saved,
        ):
            return dict(saved)
        return None

    def save(self, name: str, arrays: Mapping[str, Array]) -> None:
        np.savez(stream := io.BytesIO(), allow_pickle=False, **arrays)
        with suppress(OSError, StorageError):
            self._path(name).parent.mkdir(exist_ok=True)
            write_whole(self._path(name), stream.getvalue())

    def keep_only(self, names: Collection[str]) -> None:
        with suppress(OSError):
            for path in set((self.folder / CACHE).glob("*.npz")) - set(map(self._path, names)):
                path.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / CACHE / f"{__version__}-{name}.npz"
