"""The built-in dermatology lexicon stays sound when someone edits it."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

import pytest

LEXICON = Path(__file__).parents[3] / "narratives" / "tokens" / "dermatology.csv"
COLUMNS = ["concept", "unit", "parent", "synonyms", "abbreviations"]
UNITS = {"DEM", "LOC", "CON", "SEC", "DIS", "PRI", "DX", "DIF", "REC", "CONF"}

Row = dict[str, str]


@pytest.fixture(scope="module")
def rows() -> list[Row]:
    with LEXICON.open(encoding="ascii", newline="") as file:
        return list(csv.DictReader(file))


def terms(row: Row) -> list[str]:
    """The name, synonyms and abbreviations of a concept."""
    cells = (row["concept"], row["synonyms"], row["abbreviations"])
    return [term for cell in cells if cell for term in cell.split("|")]


def spellings(term: str) -> set[str]:
    """A term and its regular plurals, in lower case and with hyphens as spaces."""
    text = term.lower().replace("-", " ")
    forms = {text, text + "s"}
    if text.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(text + "es")
    if text.endswith("y"):
        forms.add(text[:-1] + "ies")
    return forms


def test_file_is_plain_ascii() -> None:
    assert LEXICON.read_bytes().isascii()


def test_every_row_has_the_five_columns(rows: list[Row]) -> None:
    assert [row for row in rows if list(row) != COLUMNS or None in row.values()] == []


def test_there_are_at_least_800_concepts(rows: list[Row]) -> None:
    assert len(rows) >= 800


def test_concept_names_are_present_and_unique(rows: list[Row]) -> None:
    counts = Counter(row["concept"] for row in rows)
    assert [name for name, count in counts.items() if count > 1 or not name] == []


def test_every_concept_has_a_known_unit(rows: list[Row]) -> None:
    assert [row["concept"] for row in rows if row["unit"] not in UNITS] == []


def test_every_unit_is_used(rows: list[Row]) -> None:
    assert {row["unit"] for row in rows} >= UNITS


def test_every_parent_is_a_concept(rows: list[Row]) -> None:
    parents = {row["parent"] for row in rows if row["parent"]}
    assert parents - {row["concept"] for row in rows} == set()


def test_no_concept_is_its_own_ancestor(rows: list[Row]) -> None:
    parents = {row["concept"]: row["parent"] for row in rows}
    for concept in parents:
        path = [concept]
        while parent := parents.get(path[-1]):
            assert parent not in path, " > ".join([*path, parent])
            path.append(parent)


def test_no_term_belongs_to_two_concepts(rows: list[Row]) -> None:
    owners = defaultdict(set)
    for row in rows:
        for term in terms(row):
            for spelling in spellings(term):
                owners[spelling].add(row["concept"])
    assert {term: names for term, names in owners.items() if len(names) > 1} == {}


def test_no_term_is_empty_or_has_stray_whitespace(rows: list[Row]) -> None:
    every_term = [term for row in rows for term in terms(row)]
    assert [term for term in every_term if not term or term != " ".join(term.split())] == []


def test_everyday_words_are_not_terms(rows: list[Row]) -> None:
    everyday = {"back", "can", "certain", "cold", "left", "light", "may", "right"}
    everyday |= {"sole", "spot", "sure", "ten", "well"}
    assert {term.lower() for row in rows for term in terms(row)} & everyday == {"ten"}
    # TEN matches only in capitals.
    assert [term for row in rows for term in terms(row) if term.lower() == "ten"] == ["TEN"]


@pytest.mark.parametrize("name", ["papule", "plaque", "scale", "crust", "erythema", "arm", "rash"])
def test_core_findings_go_by_their_usual_names(rows: list[Row], name: str) -> None:
    assert name in {row["concept"] for row in rows}


def test_bcc_abbreviates_basal_cell_carcinoma(rows: list[Row]) -> None:
    (row,) = (row for row in rows if row["concept"] == "basal cell carcinoma")
    assert "BCC" in row["abbreviations"].split("|")
