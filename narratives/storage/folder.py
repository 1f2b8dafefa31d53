"""A folder of results. It lists the files that are ours, and no other is ever replaced."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from narratives.errors import InputError
from narratives.storage.records import reading_record, write_record

CONTENTS = "contents.json"


def check_folder(folder: Path, command: str, names: Iterable[str]) -> list[str]:
    """Refuse, before any long work, a folder where `command` cannot write `names`.

    Returns the files in it that are ours.
    """
    with _explained(folder):
        if not next(
            path for path in (folder, *folder.absolute().parents) if path.exists()
        ).is_dir():
            raise InputError(f"{folder} is a file, or lies inside one. Give a folder.")
        owner, ours = command, []
        if (folder / CONTENTS).exists():
            with reading_record(folder / CONTENTS, "list of results") as record:
                owner, ours = record["command"], list(record["files"])
        # A list that was edited must not lead outside the folder.
        root = folder.resolve()
        ours = [name for name in ours if (root / name).resolve().is_relative_to(root)]
        ours = [name for name in ours if (root / name).is_file()]
        if ours and owner != command:
            raise InputError(
                f"{folder} holds the results of `narratives {owner}`, which those of `narratives "
                f"{command}` would replace. Choose another folder."
            )
        for name in names:
            if name not in ours and ((folder / name).exists() or (folder / name).is_symlink()):
                raise InputError(
                    f"{folder / name} was not written by this program, so it is left as it is. "
                    "Move it, or choose another folder."
                )
    return ours


@contextmanager
def writing(folder: Path, command: str, *, afresh: bool) -> Iterator[Path]:
    """Yield an empty folder to write into; when the block ends, move its files into `folder`.

    With `afresh`, our older files that were not written again are removed, since they describe
    another result. If the block fails, `folder` stays as it was.
    """
    check_folder(folder, command, ())
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder) as temporary:
            yield (staged := Path(temporary))
            new = sorted(p.relative_to(staged).as_posix() for p in staged.rglob("*") if p.is_file())
            old = check_folder(folder, command, new)
            _list(folder, command, {*old, *new})
            for name in new:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).replace(folder / name)
        if afresh:
            for name in set(old) - set(new):
                (folder / name).unlink()
            _list(folder, command, new)


def claim(folder: Path, command: str, names: list[str]) -> None:
    """Make the folder, and list files as ours that will be written straight into it."""
    ours = check_folder(folder, command, names)
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
    _list(folder, command, {*ours, *names})


def _list(folder: Path, command: str, names: Iterable[str]) -> None:
    write_record(folder / CONTENTS, "list of results", {"command": command, "files": sorted(names)})


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror or error}.") from error
