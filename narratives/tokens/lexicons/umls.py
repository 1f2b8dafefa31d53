"""A licensed UMLS release: MRCONSO.RRF for the names, MRSTY.RRF for the semantic types."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from narratives.errors import InputError
from narratives.messages import option
from narratives.tokens.entries import Entry, vocabulary_entries

# The default types and the unit that each implies. Finding (T033) is left out: it holds a great
# many everyday phrases.
_UNITS = {
    **dict.fromkeys(["T019", "T020", "T037", "T047", "T048", "T191"], "DX"),
    **dict.fromkeys(["T023", "T029", "T030"], "LOC"),
    **dict.fromkeys(["T059", "T060", "T061", "T121", "T195"], "REC"),
    **dict.fromkeys(["T046", "T184", "T190"], ""),
}
# MRCONSO: CUI, LAT, TS, LUI, STT, SUI, ISPREF, AUI, SAUI, SCUI, SDUI, SAB, TTY, CODE, STR, SRL,
# SUPPRESS, CVF. MRSTY: CUI, TUI, STN, STY, ATUI, CVF.
_CUI, _LANGUAGE, _STATUS, _STRING_TYPE, _PREFERRED, _STRING, _SUPPRESS = 0, 1, 2, 4, 6, 14, 16
_TYPE_CODE, _TYPE_NAME = 1, 3
_SUFFIX = re.compile(
    r",? NOS$| \((?:disorder|finding|procedure|body structure|substance|product|diagnosis)\)$"
)
# Nobody says a longer name aloud, and they are much of the release.
_MOST_WORDS = 8


def read_umls(folder: Path, semantic_types: Sequence[str]) -> list[Entry]:
    """The English, unsuppressed names of the concepts of some types, read line by line."""
    names_file, types_file = _file(folder, "MRCONSO"), _file(folder, "MRSTY")
    units = _units_by_concept(types_file, semantic_types)
    wordings: dict[str, list[str]] = {}
    preferred: dict[str, str] = {}
    for row in _rows(names_file, _SUPPRESS):
        cui = row[_CUI]
        if cui in units and row[_LANGUAGE] == "ENG" and row[_SUPPRESS] in ("N", ""):
            text = _SUFFIX.sub("", row[_STRING])
            if (row[_STATUS], row[_STRING_TYPE], row[_PREFERRED]) == ("P", "PF", "Y"):
                preferred.setdefault(cui, text)
            if text.count(" ") < _MOST_WORDS:
                wordings.setdefault(cui, []).append(text)
    return vocabulary_entries(
        (preferred.get(cui, texts[0]), units[cui], "", texts) for cui, texts in wordings.items()
    )


def _units_by_concept(path: Path, semantic_types: Sequence[str]) -> dict[str, str]:
    wanted = {name.strip().casefold() for name in semantic_types or _UNITS}
    seen, units = set(), dict[str, str]()
    for row in _rows(path, _TYPE_NAME):
        if hits := wanted.intersection([row[_TYPE_CODE].casefold(), row[_TYPE_NAME].casefold()]):
            seen |= hits
            units[row[_CUI]] = units.get(row[_CUI]) or _UNITS.get(row[_TYPE_CODE], "")
    for name in semantic_types:
        if name.strip().casefold() not in seen:
            raise InputError(
                f"{path} has no semantic type {name!r}. Give {option('semantic_type')} a code "
                "such as T047 or a name such as 'Disease or Syndrome', once for each type.",
                parameter="semantic_type",
            )
    return units


def _file(folder: Path, table: str) -> Path:
    """A table's file, plain or gzipped, in the release's folder or in its META."""
    for place in (folder, folder / "META"):
        for name in (f"{table}.RRF", f"{table}.RRF.gz"):
            if (place / name).is_file():
                return place / name
    raise InputError(
        f"{folder} has no {table}.RRF. A folder given as {option('lexicon')} is read as a UMLS "
        "release: give the one that holds MRCONSO.RRF and MRSTY.RRF.",
        parameter="lexicon",
    )


def _rows(path: Path, last_field: int) -> Iterator[list[str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                row = line.split("|")
                if len(row) > last_field + 1:
                    yield row
                elif line.strip():
                    raise InputError(
                        f"{path}, line {number}, has too few fields. The file may be cut short: "
                        "copy it from the release again."
                    )
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read: {error}. Copy it from the release again."
        ) from error
