"""The list in a results folder of the files that are ours, and of what they held when written."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from narratives.storage.records import reading_record, write_record

CONTENTS, _KIND = "contents.json", "list of results"
CHANGING = ""  # stands for the digest of a file that we write again and again


class Contents(NamedTuple):
    """`digests` is by file name. It is None for a file from before digests were kept."""

    command: str
    digests: dict[str, str | None]


def read_contents(folder: Path) -> Contents:
    """The listed files that are still there. There are none in a folder without a list."""
    if not (folder / CONTENTS).exists():
        return Contents("", {})
    with reading_record(folder / CONTENTS, _KIND) as record:
        root, digests = folder.resolve(), record.get("digests", {})
        # A list that was edited must not lead outside the folder.
        inside = [n for n in record["files"] if (root / n).resolve().is_relative_to(root)]
        return Contents(
            record["command"], {n: digests.get(n) for n in inside if (root / n).is_file()}
        )


def write_contents(folder: Path, contents: Contents) -> None:
    digests = dict(sorted(contents.digests.items()))
    record = {"command": contents.command, "files": list(digests), "digests": digests}
    write_record(folder / CONTENTS, _KIND, record)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def own_files(folder: Path) -> set[Path]:
    """The files directly or deeper in `folder` that its own list names, and that list."""
    try:
        names = read_contents(folder).digests
    except ValueError:  # Some other program's file of that name.
        return set()
    return {folder / name for name in (CONTENTS, *names)} if (folder / CONTENTS).exists() else set()
