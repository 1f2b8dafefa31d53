"""Writing one file whole or not at all, and saying why that failed."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from narratives.errors import StorageError

File = str | PathLike[str]

_FULL = "the disk is full. Free some space, or write to another disk."
_BUSY = (
    "it is open in another program, such as Excel, or it is protected. Close it and try again, or "
    "choose another folder."
)
_REMEDIES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _BUSY,
    errno.EPERM: _BUSY,
    errno.EBUSY: _BUSY,
    errno.EROFS: "the disk is read-only. Write to another one.",
}


def write_whole(path: Path, content: bytes) -> None:
    """Write under a hidden name, and rename that once it is safely on the disk."""
    partial = path.with_name(f".{secrets.token_hex(6)}.partial{path.suffix}")
    with writing_explained(path):
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing_explained(path: File) -> Iterator[None]:
    """Turn the system's refusal into one message, with `path` and the remedy."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        why = _REMEDIES.get(error.errno or 0) or f"{error.strerror or error}. Choose another place."
        raise StorageError(path, f"cannot be written: {why}") from error
