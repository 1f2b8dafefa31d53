"""Read every transcript in a folder."""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.data.segments import COLUMNS, one_narrative
from narratives.errors import InputError
from narratives.messages import option, some
from narratives.readers.formats import SUFFIXES, read_file
from narratives.readers.formats.copies import richest
from narratives.readers.formats.errors import NotATranscript
from narratives.readers.formats.whisper_table import run_on
from narratives.readers.rows import to_corpus
from narratives.readers.wide import wide_corpus
from narratives.storage.contents import own_files
from narratives.tables.context import Context
from narratives.tables.files import stem_of, suffix_of
from narratives.tables.table import NotATable, Sheet, Table, to_table

_NOT_TRANSCRIPTS = re.compile(r"read_?me|licen[cs]e", re.IGNORECASE)
_BY_PRODUCTS = (".eaf", ".json")  # often left beside the transcript that was exported from them
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


class Part(NamedTuple):
    """One file's narratives.

    Attributes:
        name: The file's name less its ending, after any subfolders.
        source: How messages name the file.
        corpus: Its narratives.
        numbered: Whether their ids are merely row numbers.
    """

    name: str
    source: str
    corpus: Corpus
    numbered: bool


def read_part(path: Path, name: str, context: Context) -> Part:
    """Read one file."""
    content = read_file(path, context)
    if isinstance(content, Sheet):
        corpus, numbered = table_corpus(to_table(content, context), name, context)
        whole_file = len(corpus) == 1 and corpus.narratives.index[0] == name
        return Part(
            name,
            str(path),
            run_on(corpus) if whole_file and not context.codes else corpus,
            numbered,
        )
    if len(voices := {part.speaker for part in content}) == 2 and "" in voices:
        context.note(
            "Speech with no name was given to the only speaker who is named in {some}.", [str(path)]
        )
    return Part(name, str(path), one_narrative(name, content), numbered=False)


def table_corpus(table: Table, name: str, context: Context) -> tuple[Corpus, bool]:
    """The narratives in a table, and whether their ids are merely row numbers."""
    return (wide_corpus if context.codes and context.codes.wide else to_corpus)(
        table, name, context
    )


def read_folder(folder: Path, context: Context) -> list[Part]:
    """Read the files of a folder and its subfolders in the order of their names."""
    labels = Path(context.options.labels).expanduser().resolve() if context.options.labels else None
    files = [path for path in _files(folder) if path.resolve() != labels]
    names = _names([path for path in files if _may_be_transcript(path)])
    passed_over = [path.relative_to(folder).as_posix() for path in files if path not in names]
    namesakes: dict[str, list[Path]] = {}
    for path, name in names.items():
        namesakes.setdefault(name, []).append(path)
    parts: list[Part] = []
    fault: InputError | None = None
    for name, paths in namesakes.items():
        found, faults = _read_namesakes(paths, name, context)
        parts += found
        for path, error in faults.items():
            shown = [path.relative_to(folder).as_posix()]
            if isinstance(error, NotATranscript):
                passed_over += shown
            elif isinstance(error, NotATable):
                fault = fault or error
                context.note(
                    "Tables with no rows or no text column ({n}) were passed over: {some}. Give "
                    f"{option('text_column')} if they hold narratives, or {option('labels')} if "
                    "they hold labels.",
                    shown,
                )
            elif suffix_of(path) in _BY_PRODUCTS and found:
                context.note(
                    "Files that could not be read ({n}) were passed over for another of the same "
                    "name: {some}. Give one alone to see why.",
                    shown,
                )
            else:
                raise error
    if not parts:
        raise fault or InputError(
            f"{folder} has no transcripts. They are files that end in {some(SUFFIXES, 30)}."
        )
    context.note("Files that are not transcripts ({n}) were passed over: {some}.", passed_over)
    if len(suffixes := {suffix_of(Path(part.source)) for part in parts}) > 1:
        context.note(
            "The folder has files of several formats, and all were read as narratives: {some}.",
            sorted(suffixes),
        )
    return parts


def _read_namesakes(
    paths: list[Path], name: str, context: Context
) -> tuple[list[Part], dict[Path, InputError]]:
    """The parts in files of one name, and why the other files could not be read."""
    readings, faults = [], {}
    for path in paths:
        own = replace(context, notes={})  # nothing is reported of a copy that is not used
        try:
            readings.append((read_part(path, name, own), own))
        except InputError as error:
            faults[path] = error
    readings = _without_copies(readings, context)
    for _, own in readings:
        for message, places in own.notes.items():
            context.note(message, places)
    return [part for part, _ in readings], faults


def _without_copies(
    readings: list[tuple[Part, Context]], context: Context
) -> list[tuple[Part, Context]]:
    """Of files with one name, only the richest, if each holds the same narrative."""
    if len(readings) < 2 or any(
        part.corpus.narratives.index.tolist() != [part.name] for part, _ in readings
    ):
        return readings
    readings = sorted(readings, key=lambda read: SUFFIXES.index(suffix_of(Path(read[0].source))))
    found = richest([part.corpus.segments for part, _ in readings])
    if found is None:
        return readings
    best, alike = found
    context.note(
        "Recordings that are there in several formats ({n}) were read once, from the file with "
        "the most detail: {some}."
        if alike
        else "Some recordings ({n}) are there in several formats whose words differ, and were "
        "read from one: {some}. If you corrected another, move the rest out of the folder.",
        [readings[best][0].source],
    )
    return [readings[best]]


def combine(parts: list[Part], context: Context) -> Corpus:
    """Put the narratives of several files together."""
    owners: dict[str, str] = {}
    for part in parts:
        for name in part.corpus.narratives.index:
            if owners.setdefault(name, part.source) != part.source:
                raise InputError(
                    f"{owners[name]} and {part.source} both have a narrative '{name}'. Move one "
                    "file out of the folder, or make the ids differ, as "
                    f"{option('id_column', 'speaker+case')} may.",
                    parameter="id_column",
                )
    narratives = pd.concat([part.corpus.narratives for part in parts])
    for name, column in narratives.items():
        if column.dtype.kind == "O":
            if len({isinstance(value, str) for value in column.dropna()}) > 1:
                context.note(
                    "Labels that are numbers in some files and not in others are kept as text: "
                    "{some}.",
                    [str(name)],
                )
            narratives[name] = column.map(_as_text, na_action="ignore")
    segments = pd.concat([part.corpus.segments for part in parts], ignore_index=True)
    for name in segments.columns.difference(COLUMNS):
        segments[name] = segments[name].fillna("")
    return Corpus(narratives, segments)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _may_be_transcript(path: Path) -> bool:
    return suffix_of(path) in SUFFIXES and not _NOT_TRANSCRIPTS.fullmatch(stem_of(path))


def _names(files: list[Path]) -> dict[Path, str]:
    """Each file's path from the deepest folder that holds them all, less its ending."""
    top = os.path.commonpath([path.parent for path in files]) if files else ""
    names = [(path.parent.relative_to(top) / stem_of(path)).as_posix() for path in files]
    return {
        path: unicodedata.normalize("NFC", name) for path, name in zip(files, names, strict=True)
    }


def _files(folder: Path) -> list[Path]:
    """Every file that is neither hidden nor one of our results, and every link to a folder.

    The links are not followed.
    """

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be opened: {error.strerror}.") from error

    found, ours = [], set()
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        ours |= own_files(Path(parent))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in files + links if not name.startswith(_HIDDEN)]
    return sorted(set(found) - ours, key=lambda path: path.parts)
