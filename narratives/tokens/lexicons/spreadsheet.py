"""A lexicon kept as a table: concept, unit, parent, synonyms, abbreviations, definition."""

import re
import unicodedata
from difflib import get_close_matches
from pathlib import Path

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.tables.columns import plain
from narratives.tables.context import Context
from narratives.tables.opening import read_sheet
from narratives.tables.table import Table, to_table
from narratives.tokens.entries import Entry, looks_like_acronym, make_entry
from narratives.tokens.morphemes import term_words

_COLUMNS = {
    "concept": ("concept", "concepts"),
    "unit": ("unit", "thoughtunit"),
    "parent": ("parent",),
    "synonyms": ("synonyms", "synonym"),
    "abbreviations": ("abbreviations", "abbreviation"),
}
_UNITS = ("DEM", "LOC", "CON", "SEC", "DIS", "PRI", "DX", "DIF", "REC", "CONF")


def read_spreadsheet(path: Path) -> list[Entry]:
    """One entry a concept. A concept may have several rows, as long as they agree."""
    context = Context(ReadOptions())
    table = to_table(read_sheet(path, context), context)
    entries: dict[str, Entry] = {}
    definitions = dict(table.cells.get("definition", {}))
    owners: dict[str, tuple[str, object]] = {}
    columns = _columns(table)
    # In a lexicon that is typed in capitals, FEVER is a word like CHEST PAIN.
    in_capitals = all(name.isupper() for name in columns[0]) and not all(
        map(looks_like_acronym, columns[0])
    )
    for row, *cells in zip(table.cells.index, *columns, strict=True):
        entry = _entry(table, row, in_capitals, *cells)._replace(
            definition=definitions.get(row, "")
        )
        name = entry.concept.casefold()
        for term in (*entry.terms, *entry.cased_terms):
            spelling = " ".join(word.form for word in term_words(term))
            if not spelling:
                context.note(
                    "These terms hold a filler, a fragment or a tag, and so can never match: "
                    "{some}. Spell them out.",
                    [f"{term!r} in row {row} of {table.source}"],
                )
                continue
            key = spelling if term in entry.terms else term
            owner, first_row = owners.setdefault(key, (name, row))
            if owner != name:
                raise table.error(
                    row,
                    f"{term!r} already means {entries[owner].concept!r} (row {first_row}). "
                    "Keep it for one of the two concepts.",
                )
        entries[name] = _joined(table, row, entries[name], entry) if name in entries else entry
    context.warn()
    return list(entries.values())


def _columns(table: Table) -> list[list[str]]:
    """The cells of each known column, blank for one that is missing."""
    header = {plain(name): name for name in table.cells.columns}
    unknown = set(header).difference(*_COLUMNS.values())
    columns = []
    for column, spellings in _COLUMNS.items():
        found = [name for name in table.cells.columns if plain(name) in spellings]
        if len(found) > 1:
            raise InputError(f"{table.source} has {len(found)} {column} columns. Keep one.")
        if not found and (close := get_close_matches(column, unknown, n=1, cutoff=0.8)):
            raise InputError(
                f"{table.source} has a column {header[close[0]]!r}. If it is the lexicon's "
                f"{column!r}, call it that; if not, add an empty column {column!r}."
            )
        if not found and column == "concept":
            raise InputError(
                f"{table.source} has no concept column. Give the lexicon this header: "
                f"{','.join(_COLUMNS)}"
            )
        columns.append(table.cells[found[0]].tolist() if found else [""] * len(table.cells))
    return columns


def _entry(table: Table, row: object, in_capitals: bool, *cells: str) -> Entry:
    concept, unit, parent = (" ".join(cell.split()) for cell in cells[:3])
    if not concept:
        raise table.error(row, "the concept is blank. Fill in its name, or delete the row.")
    synonyms, abbreviations = (_terms(table, row, cell) for cell in cells[3:])
    is_acronym = looks_like_acronym(concept) and not (in_capitals and len(concept) > 3)
    (abbreviations if is_acronym else synonyms).insert(0, concept)
    code = plain(unicodedata.normalize("NFKC", unit)).upper()
    return make_entry(concept, code if code in _UNITS else unit, parent, synonyms, abbreviations)


def _terms(table: Table, row: object, cell: str) -> list[str]:
    if "|" not in cell and re.search(r"[,;\n]", cell):
        raise table.error(
            row,
            f"{cell!r} could be one term or several. Put | between terms, or after the term if "
            "it is only one.",
        )
    return [term for term in cell.split("|") if term.strip()]


def _joined(table: Table, row: object, first: Entry, again: Entry) -> Entry:
    if first.unit and again.unit and first.unit != again.unit:
        raise table.error(
            row,
            f"{again.concept!r} has the unit {again.unit}, but {first.unit} in an earlier row. "
            "Give it one unit.",
        )
    return first._replace(
        unit=first.unit or again.unit,
        parent=first.parent or again.parent,
        definition=first.definition or again.definition,
        terms=tuple(dict.fromkeys(first.terms + again.terms)),
        cased_terms=tuple(dict.fromkeys(first.cased_terms + again.cased_terms)),
    )
