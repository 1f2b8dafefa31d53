"""The versioned JSON files that the package saves: a corpus, a tokenizer, a study."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from narratives.errors import InputError

FORMAT = 1


def write_record(path: str | PathLike[str], kind: str, content: dict[str, Any]) -> None:
    """Write the file in one step, and only over an older one of its kind."""
    from ihmm.files import replacing  # Imported late: reading needs no Numba.

    path = Path(path)
    opening = json.dumps({"kind": f"ihmm-narratives {kind}", "format": FORMAT})[:-1] + ", "
    try:
        if path.exists():
            with path.open("rb") as older:
                if not opening.encode().startswith(older.read(len(opening))):
                    raise InputError(
                        f"{path} exists and is not a {kind} that this release saved, so it is "
                        "left as it is. Choose another name, or remove it."
                    )
        with replacing(path) as partial:
            partial.write_text(opening + json.dumps(content, default=str)[1:], encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


@contextmanager
def reading_record(path: str | PathLike[str], kind: str) -> Iterator[dict[str, Any]]:
    """Yield what `write_record` was given. If the block trips over it, the file is damaged."""
    damaged = InputError(
        f"{path} is cut short or damaged. Restore it from a copy, or make it anew."
    )
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise damaged from error
    if not isinstance(content, dict) or content.get("kind") != f"ihmm-narratives {kind}":
        raise InputError(f"{path} is not a saved {kind}.")
    version = content.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} was saved by a newer release (format {version}; this one reads format "
            f"{FORMAT}). Upgrade ihmm-narratives."
        )
    if version != FORMAT:
        raise damaged
    try:
        yield content
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged from error
