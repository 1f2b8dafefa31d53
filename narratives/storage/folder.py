"""A folder of results, and the one way to save into it.

A file that is not ours is never touched. One of ours is replaced only after the results that it
belongs to were copied into `previous/`, unless it can be made again and nobody has edited it.
"""

import shutil
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import pandas as pd
from filelock import FileLock, Timeout

from narratives.errors import Notice, StorageError
from narratives.storage.contents import (
    CHANGING,
    Contents,
    digest_of,
    read_contents,
    write_contents,
)
from narratives.storage.files import writing_explained
from narratives.storage.spreadsheets import write_csv

# By file name: a table, a text, or a function that writes the file at the path that it is given.
Files: TypeAlias = Mapping[str, pd.DataFrame | str | Callable[[Path], object]]

PREVIOUS, LOCK = "previous", ".lock"
_STAGE = ".partial-"
_HALF_WRITTEN = f".{'[0-9a-f]' * 12}.partial.*"


@dataclass(frozen=True)
class ResultsFolder:
    """The folder at `path`, for the results of one `command`."""

    path: Path
    command: str

    def check(self, names: Iterable[str] = ()) -> dict[str, str | None]:
        """Refuse, before any long work, a folder where `names` cannot be written.

        Returns the files in it that are ours, with their digests.
        """
        with writing_explained(self.path):
            above = (self.path, *self.path.absolute().parents)
            if not next(path for path in above if path.exists()).is_dir():
                raise StorageError(self.path, "is a file, or lies inside one. Give a folder.")
            owner, ours = read_contents(self.path)
            if ours and owner != self.command:
                raise StorageError(
                    self.path,
                    f"holds the results of `narratives {owner}`, which those of `narratives "
                    f"{self.command}` would replace. Choose another folder.",
                )
            for path in (self.path / name for name in names if name not in ours):
                if path.exists() or path.is_symlink():
                    raise StorageError(
                        path,
                        "was not written by this program, so it is left as it is. Move it, or "
                        "choose another folder.",
                    )
        return ours

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder, wait for others who write to it, and remove what a killed run left."""
        self.check()
        with writing_explained(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path.resolve() / LOCK, is_singleton=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                message = f"Waiting for another command that is writing to {self.path}."
                warnings.warn(message, Notice, stacklevel=3)
                lock.acquire()
        try:
            if lock.lock_counter == 1:
                self._remove_leftovers()
            yield
        finally:
            lock.release()

    def save(
        self, files: Files, *, kept: Collection[str] = (), expendable: Collection[str] = ()
    ) -> None:
        """Make `files` the folder's results: all of them, or on any failure none.

        Args:
            files: What to write.
            kept: Our older files that still hold. The others are removed.
            expendable: Our older files that lose nothing by being replaced or removed.
        """
        self.check(files)
        with self.locked(), self._stage() as stage:
            new = {name: self._write(stage / "new", name, files[name]) for name in files}
            old = self.check(new)
            now = {name: digest_of(self.path / name) for name in old}
            staying = {name: old[name] for name in kept if name in old}
            outgoing = [n for n in old if now[n] != new.get(n) and (n in new or n not in staying)]
            precious = any(
                n not in expendable or old[n] not in (now[n], CHANGING) for n in outgoing
            )
            spent = {n for n in expendable if old.get(n) == CHANGING}
            earlier = {n: old[n] for n in (old if precious else outgoing) if n not in spent}
            # A checkpoint goes last of all, so that it outlives a kill before all is in place.
            outgoing.sort(key=spent.__contains__)
            backup = self._copy(earlier, stage / "old")
            if precious:
                backup = self._keep(backup)
            try:
                write_contents(self.path, Contents(self.command, new | old))
                self._move_in(stage / "new", [n for n in new if now.get(n) != new[n]], outgoing)
                write_contents(self.path, Contents(self.command, staying | new))
            except BaseException:
                if self._restore(backup, old, new.keys() - old.keys()) and precious:
                    shutil.rmtree(backup)
                raise
        if precious:
            message = f"{self.path} held earlier results. They are now in {backup}."
            warnings.warn(message, Notice, stacklevel=3)

    def claim(self, name: str) -> Path:
        """List a file as ours that will be written straight into the locked folder."""
        ours = self.check([name])
        write_contents(self.path, Contents(self.command, ours | {name: CHANGING}))
        return self.path / name

    def set_aside(self, name: str) -> Path:
        """Move one of our files out of the locked folder. Returns the folder that it went to."""
        with self._stage() as stage:
            place = self._keep(self._copy({name: CHANGING}, stage / "old"))
            (self.path / name).unlink()
        return place

    @contextmanager
    def _stage(self) -> Iterator[Path]:
        with writing_explained(self.path), TemporaryDirectory("", _STAGE, self.path) as stage:
            yield Path(stage)

    def _write(self, stage: Path, name: str, content: object) -> str:
        """Write one file into the stage, and return its digest."""
        path = stage / name
        try:
            with writing_explained(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, pd.DataFrame):
                    write_csv(content, path)
                elif callable(content):
                    content(path)
                else:
                    path.write_text(str(content), encoding="utf-8", errors="replace", newline="")
        except StorageError as error:  # The user knows nothing of the stage.
            raise StorageError(self.path / name, error.problem) from error
        return digest_of(path)

    def _copy(self, digests: dict[str, str | None], target: Path) -> Path:
        """Copy some of our files with a list of them, so that the copy is a results folder too."""
        target.mkdir()
        for name in digests:
            with writing_explained(self.path / name):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.path / name, target / name)
        write_contents(target, Contents(self.command, digests))
        return target

    def _keep(self, copy: Path) -> Path:
        stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
        places = (self.path / PREVIOUS / (stamp + f"-{n}" * (n > 1)) for n in count(1))
        place = next(place for place in places if not place.exists())
        place.parent.mkdir(exist_ok=True)
        return copy.rename(place)

    def _move_in(self, stage: Path, names: list[str], outgoing: list[str]) -> None:
        for name in (*names, *(name for name in outgoing if name not in names)):
            with writing_explained(target := self.path / name):
                if name in names:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    (stage / name).replace(target)
                else:
                    target.unlink()

    def _restore(self, backup: Path, old: dict[str, str | None], added: Iterable[str]) -> bool:
        """Undo a save that failed midway. Returns whether all is as it was."""
        with suppress(OSError, StorageError):
            for name in added:
                (self.path / name).unlink(missing_ok=True)
            for name in read_contents(backup).digests:
                target = self.path / name
                if not target.exists() or digest_of(target) != digest_of(backup / name):
                    shutil.copy2(backup / name, target)
            write_contents(self.path, Contents(self.command, old))
            return True
        return False

    def _remove_leftovers(self) -> None:
        with writing_explained(self.path):
            for stage in self.path.glob(f"{_STAGE}*/"):
                shutil.rmtree(stage)
            for partial in self.path.glob(_HALF_WRITTEN):
                partial.unlink()
