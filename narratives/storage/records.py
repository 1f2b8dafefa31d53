"""The versioned JSON files that the package saves, such as a corpus, a tokenizer or a study."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from narratives.errors import DamagedFileError, InputError, NewerFormatError, StorageError
from narratives.storage.files import File, write_whole, writing_explained
from narratives.storage.formats import NEWEST


def write_record(path: File, kind: str, content: dict[str, Any], format: int = 1) -> None:
    """Write the file in one step, and only over an older one of its kind."""
    path = Path(path)
    openings = [_opening(kind, number) for number in range(1, NEWEST[kind] + 1)]
    with writing_explained(path):
        if path.exists():
            with path.open("rb") as older:
                start = older.read(len(openings[0]))
            if not any(opening.startswith(start) for opening in openings):
                raise StorageError(
                    path,
                    f"exists and is not a {kind} that this release saved, so it is left as it is. "
                    "Choose another name, or remove it.",
                )
    write_whole(path, openings[format - 1] + json.dumps(content, default=str)[1:].encode())


@contextmanager
def reading_record(path: File, kind: str) -> Iterator[dict[str, Any]]:
    """Yield what `write_record` was given. If the block trips over it, the file is damaged."""
    damaged = DamagedFileError(
        path, "is cut short or damaged. Restore it from a copy, or make it anew."
    )
    try:
        with reading_explained(path):
            text = Path(path).read_bytes()
        content = json.loads(text)
        if not isinstance(content, dict) or content.get("kind") != f"ihmm-narratives {kind}":
            raise StorageError(path, f"is not a saved {kind}.")
        if (version := content["format"]) > NEWEST[kind]:
            raise NewerFormatError(
                path,
                f"was saved by a newer release (format {version}; this one reads format "
                f"{NEWEST[kind]}). Upgrade ihmm-narratives.",
            )
        if version not in range(1, NEWEST[kind] + 1):
            raise damaged
        yield content
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged from error


@contextmanager
def reading_explained(path: File) -> Iterator[None]:
    """Say that a saved file is missing or cannot be opened, and what to do."""
    try:
        yield
    except FileNotFoundError as error:
        remedy = "Check the path, restore it from a copy, or make it anew."
        raise DamagedFileError(path, f"cannot be read: it is missing. {remedy}") from error
    except OSError as error:
        remedy = "Check the path, and close any program that has it open."
        raise StorageError(path, f"cannot be read: {error.strerror}. {remedy}") from error


def _opening(kind: str, format: int) -> bytes:
    return json.dumps({"kind": f"ihmm-narratives {kind}", "format": format})[:-1].encode() + b", "
