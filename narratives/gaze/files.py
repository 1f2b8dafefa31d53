"""Find the files of gaze in a folder, and name the observers and cases that they leave unnamed."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from narratives.errors import InputError, OptionError
from narratives.gaze.formats import SUFFIXES, read_file
from narratives.gaze.formats.export import NotGaze
from narratives.gaze.trial import Reading, Trial
from narratives.messages import option, some
from narratives.storage.contents import own_files
from narratives.tables.files import stem_of, suffix_of
from narratives.tables.table import NotATable

_HIDDEN = (".", "~$", "__MACOSX")
# What programs add to the name of a recording, for each kind of file that they export.
_KIND = re.compile(
    r"(^|[ _-]+)(all[ _-](gaze|data)|fixations?([ _-]data)?|gaze([ _]positions)?|samples|events)"
    r"(_on_surface.*)?$",
    re.IGNORECASE,
)
_PLUMBING = re.compile(r"(/\d{3})?/exports/\d{3}(/surfaces)?$")  # Pupil Core's own folders


def read_path(path: Path, reading: Reading) -> Iterator[tuple[str, str, list[Trial]]]:
    """Each file's name, format and trials. One file at a time is in memory."""
    pattern = _pattern(reading.gaze.name_pattern)
    if not path.is_dir():
        kind, trials = read_file(path, reading)
        yield str(path), kind, _named(trials, path, path.parent, _own_name(path), pattern, reading)
        return
    faults, found = [], False
    recordings = _recordings(path, reading)
    homes = {(_own_name(copies[0]), _home(copies[0])) for copies in recordings}
    uses = Counter(name for name, _ in homes)
    for copies in recordings:
        for file in copies:
            try:
                kind, trials = read_file(file, reading)
            except (NotGaze, NotATable) as error:
                faults.append(error)
                reading.note("Files with no gaze ({n}) were passed over: {some}.", [str(file)])
                continue
            found = True
            reading.note(
                "Files that hold the same recording as another, or go with it, were passed over "
                "({n}): {some}.",
                map(str, copies[copies.index(file) + 1 :]),
            )
            name = _own_name(file)
            if uses[name] > 1:  # such as data.csv in each observer's folder
                name = _home(file) if len(uses) == 1 else f"{_home(file)}/{name}"
            yield str(file), kind, _named(trials, file, path, name, pattern, reading)
            break
    if not found:
        raise (
            faults[0]
            if faults
            else InputError(
                f"{path} has no gaze. That is in files that end in {some(SUFFIXES, 30)}."
            )
        )


def _recordings(folder: Path, reading: Reading) -> list[list[Path]]:
    """The files of each recording, with the one to read first."""
    every = sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith(_HIDDEN) for part in path.relative_to(folder).parts)
        and path.is_file()
    )
    ours = {path for parent in {path.parent for path in every} for path in own_files(parent)}
    groups: dict[tuple[Path, str, str], list[Path]] = {}
    for path in every:
        if path not in ours and suffix_of(path) in SUFFIXES:
            home = path.parent.parent if path.parent.name == "surfaces" else path.parent
            name, _, surface = stem_of(path).partition("_on_surface")
            groups.setdefault((home, _KIND.sub("", name), surface), []).append(path)
    for home, name, _ in [key for key in groups if key[2]]:  # Gaze on a surface is the better.
        groups[home, name, _] += groups.pop((home, name, ""), [])

    def rank(path: Path) -> tuple[bool, ...]:
        name = stem_of(path).lower()
        raw = bool(re.search("(gaze|samples|positions|all.data)(_on_surface.*)?$", name))
        # A file called all_gaze or All-Data has both the samples and the tracker's fixations.
        whole = bool(re.search("all.(gaze|data)$", name))
        return "_on_surface" not in name, not whole, raw != reading.gaze.detect

    return [sorted(paths, key=rank) for paths in groups.values()]


def _home(path: Path) -> str:
    return _PLUMBING.sub("", path.resolve().parent.as_posix()).rpartition("/")[2]


def _own_name(path: Path) -> str:
    """The file's name less the kind of export, or if nothing is left its folder's."""
    return _KIND.sub("", stem_of(path)) or _home(path)


def _pattern(given: str | None) -> re.Pattern[str] | None:
    try:
        pattern = None if given is None else re.compile(given, re.IGNORECASE)
    except re.error as error:
        raise OptionError(
            "name_pattern", f"'{given}' is not a regular expression: {error}."
        ) from error
    if pattern and not set() < {*pattern.groupindex} <= {"observer", "speaker", "case", "trial"}:
        raise OptionError(
            "name_pattern",
            "needs groups called observer, case or trial, as in '(?P<observer>.+)_(?P<case>.+)'.",
        )
    return pattern


def _named(
    trials: list[Trial],
    path: Path,
    top: Path,
    observer: str,
    pattern: re.Pattern[str] | None,
    reading: Reading,
) -> list[Trial]:
    """The trials, with what the file's name says of them."""
    given = {}
    if pattern:
        within = (path.parent.relative_to(top) / stem_of(path)).as_posix()
        name = within if "/" in pattern.pattern.replace("[^/]", "") else stem_of(path)
        if not (match := pattern.fullmatch(name)):
            raise InputError(
                f"{path}: {option('name_pattern')} '{pattern.pattern}' does not match '{name}'. It "
                "must match the whole name, less the ending.",
                parameter="name_pattern",
            )
        fields = {"speaker": "observer", "trial": "name"}
        given = {fields.get(role, role): text for role, text in match.groupdict().items() if text}
    for trial in trials:
        vars(trial).update(given)
        if not trial.observer:
            trial.observer = observer
            reading.note(
                "Where a file names no observer, its own name or its folder's was used ({n}): "
                f"{{some}}. To take a part of that name, give {option('name_pattern')}.",
                [observer],
            )
    return trials
