import pytest

GA = "granuloma annulare"


@pytest.mark.parametrize(
    "definition",
    [
        "Granuloma annulare (GA)",
        "GA (granuloma annulare)",
        "Granuloma annulare, or GA, is common",
        "Granuloma annulare, also known as GA",
        "GA stands for granuloma annulare",
        "GA = granuloma annulare",
    ],
)
def test_a_defined_abbreviation_is_followed(tokens_of, definition):
    tokens = tokens_of(f"{definition}. A papule. No GA.")
    assert (tokens[0], tokens[-1]) == (GA, f"no {GA}")


def test_a_definition_holds_from_there_on_and_in_its_own_narrative(tokens_of):
    assert tokens_of("GA. A papule. Granuloma annulare (GA).") == ["papule", GA]
    assert tokens_of("Granuloma annulare (GA).", {"id": "b", "text": "A papule. GA."}) == [
        GA,
        "papule",
    ]


@pytest.mark.parametrize("text", ["Granuloma annulare (UK).", "Granuloma annulare or GA."])
def test_other_capitals_define_nothing(tokens_of, text):
    assert tokens_of(f"{text} A papule. UK GA") == [GA, "papule"]


def test_the_text_overrules_the_lexicon(tokens_of):
    assert tokens_of("A papule. AD.") == ["papule", "atopic dermatitis"]
    assert tokens_of("Alzheimer disease (AD). A papule. AD.") == ["papule"]
    assert tokens_of("Actinic damage (AD). A papule. AD.")[::2] == tokens_of("actinic damage") * 2


def test_an_unlisted_wording_of_the_same_concept_keeps_the_lexicons_meaning(tokens_of):
    assert tokens_of("Basal cell cancroid (BCC). A papule. BCC.")[-1] == "basal cell carcinoma"
