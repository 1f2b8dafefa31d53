"""Small files that were once misread, each standing for a kind of fault."""

from pathlib import Path

import pytest

from narratives import study

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
FAULTS = Path(__file__).with_name("faults")


def tokens_in(name, **options):
    """Each narrative's concepts, with a minus before those that are negated."""
    table = study.concepts(FAULTS / name, **options)
    marked = table["negated"].map({True: "-", False: ""}) + table["concept"]
    return marked.groupby(table["id"]).agg(", ".join).to_dict()


def test_each_answer_of_a_checklist_belongs_to_the_finding_before_it():
    assert tokens_in("checklist.csv") == {
        "n1": "-itch, scale, -crust, ulcer",
        "n2": "-itch, -scale, crust",
        "n3": "-itch, -ulcer",
        "n4": "-scale, crust, -itch",
        "n5": "-scale, crust, -itch",
    }
    assert tokens_in("checklist.txt") == {"checklist": "-itch, scale, -crust, ulcer"}


def test_a_diagnosis_that_is_yet_to_be_ruled_out_is_not_negated():
    table = study.concepts(FAULTS / "ruled-out.csv")
    assert table.loc[table["concept"] == "melanoma", "negated"].tolist() == [False] * 4


def test_a_denial_reaches_across_the_words_between():
    found = tokens_in("missed-negation.csv")
    assert len(found) == 14
    assert all(said.split(", ")[-1].startswith("-") for said in found.values())
    assert found["n3"].endswith("-itch, -pain, -bleeding")
    assert found["n11"] == "-potassium hydroxide preparation"
    assert found["n14"] == "-papule, -pustule, -vesicle"


def test_abbreviations_match_when_listed_or_defined():
    found = tokens_in("abbreviations.csv")
    assert found["n1"].endswith("Stevens-Johnson syndrome, toxic epidermal necrolysis")
    assert found["n2"].startswith("granuloma annulare, hand, granuloma annulare")


def test_a_match_does_not_cross_a_long_silence():
    assert tokens_in("pause.TextGrid") == {"pause": "plaque, psoriasis"}


def test_a_match_does_not_cross_another_speakers_turn():
    found = tokens_in("two-speakers.TextGrid", tier="Doctor - words")
    assert found == {"two-speakers": "scale, plaque, psoriasis"}


def test_frames_of_an_ontology_that_share_an_id_are_one_term():
    table = study.concepts(FAULTS / "obo_text.txt", lexicon=FAULTS / "split_frames.obo")
    assert table["text"].tolist() == ["target lesion", "iris lesion"]
    assert set(table["concept"]) == {"target lesion"}
