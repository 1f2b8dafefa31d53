"""The files of an index.

`index.json` names all that belongs to the index, and is replaced last, in one step. Every other
file is named by what it was made from and is never changed. So a kill at any point leaves the
index as it was, and the next run finds the images that were described already.
"""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.errors import DamagedFileError, StorageError
from narratives.images.files import INDEX_DATA
from narratives.storage.columns import from_columns, to_columns
from narratives.storage.contents import read_contents
from narratives.storage.files import write_whole, writing_explained
from narratives.storage.folder import LOCK, ResultsFolder
from narratives.storage.records import reading_record, write_record

RECORD, SIFT = "index.json", "sift"
_KEY = re.compile(r"[0-9a-f]{24}")
_OURS = re.compile(rf"{_KEY.pattern}\.(npz|jpg|json)")


@dataclass(frozen=True, eq=False)
class Record:
    """What `index.json` holds.

    Attributes:
        features: "sift", or a model's name or folder.
        fingerprint: The model's. It is empty for SIFT.
        images: By case, the key of its files and the original's width and height. It is empty
            until the first run has ended.
        labels: Indexed by case.
        tables: The key of the file with the looks, the gaze and the terms.
        tokenizer: The key of the saved tokenizer, if there is speech.
        simulated: Whether any of the speech came from the demo.
    """

    features: str
    fingerprint: list[float] = field(default_factory=list)
    images: dict[str, tuple[str, int, int]] = field(default_factory=dict)
    labels: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(index=pd.Index([], "str")))
    tables: str = ""
    tokenizer: str = ""
    simulated: bool = False

    def keys(self) -> set[str]:
        return {self.tables, self.tokenizer, *(key for key, _, _ in self.images.values())} - {""}


def read_record(folder: Path) -> Record:
    with reading_record(folder / RECORD, "index") as saved:
        record = Record(
            str(saved["features"]),
            [float(value) for value in saved["fingerprint"]],
            {case: (key, int(w), int(h)) for case, (key, w, h) in saved["images"].items()},
            from_columns(saved["labels"]).set_index("case"),
            saved["tables"],
            saved["tokenizer"],
            bool(saved.get("simulated")),
        )
        # A key that was edited must not lead outside the folder.
        if not all(map(_KEY.fullmatch, record.keys())):
            raise ValueError("a key is no key")
        return record


def commit(folder: Path, record: Record) -> None:
    labels = to_columns(record.labels.rename_axis("case").reset_index())
    write_record(folder / RECORD, "index", asdict(record) | {"labels": labels})


def remove_unused(folder: Path, record: Record) -> None:
    used = record.keys()
    with writing_explained(folder):
        for path in (folder / INDEX_DATA).iterdir():
            if _OURS.fullmatch(path.name) and path.stem not in used:
                path.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, wait for another run on it, and remove what a killed one left."""
    with writing_explained(folder):
        existed = folder.exists()
    try:
        # An index is no folder of results, but may share one with them, and so shares its lock.
        with ResultsFolder(folder, read_contents(folder).command).locked():
            with writing_explained(folder):
                (folder / INDEX_DATA).mkdir(exist_ok=True)
                for partial in (folder / INDEX_DATA).glob(".*.partial.*"):
                    partial.unlink()
            yield
    finally:
        if not existed and not (folder / RECORD).exists():  # The input was refused.
            with suppress(OSError, StorageError):
                remove_unused(folder, Record(SIFT))
                (folder / INDEX_DATA).rmdir()
                (folder / LOCK).unlink(missing_ok=True)
                folder.rmdir()


def key_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def path_of(folder: Path, key: str, ending: str) -> Path:
    return folder / INDEX_DATA / f"{key}.{ending}"


def write_arrays(folder: Path, arrays: Mapping[str, np.ndarray], key: str | None = None) -> str:
    """Returns the key, which by default comes from the content."""
    np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)
    key = key or key_of(stream.getvalue())
    write_whole(path_of(folder, key, "npz"), stream.getvalue())
    return key


def read_arrays(folder: Path, key: str, remedy: str) -> dict[str, np.ndarray]:
    path = path_of(folder, key, "npz")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            return dict(saved)
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise DamagedFileError(path, f"is missing or damaged. {remedy}") from error


def as_arrays(name: str, table: pd.DataFrame) -> dict[str, np.ndarray]:
    """A long table of numbers and much repeated text, for `write_arrays`."""
    arrays = {}
    for column, values in table.items():
        if values.dtype.kind in "if":
            arrays[f"{name}.{column}"] = values.to_numpy()
        else:
            arrays[f"{name}.{column}"], texts = pd.factorize(values)
            arrays[f"texts.{name}.{column}"] = np.array(list(texts), str)
    return arrays


def as_table(name: str, arrays: Mapping[str, np.ndarray]) -> pd.DataFrame | None:
    """What `as_arrays` was given under that name, if anything."""
    columns = {}
    for label, values in arrays.items():
        if label.startswith(f"{name}."):
            texts = arrays.get(f"texts.{label}")
            column = label.removeprefix(f"{name}.")
            columns[column] = values if texts is None else texts.astype(object)[values]
    return pd.DataFrame(columns) if columns else None
