import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.tokens import Tokenizer
from narratives.tokens.negation import cues, grammar

# Each text, with the wordings that are negated in it and those that are not.
DENIALS = [
    ("no scale", "scale", ""),
    ("there is no, um, scale", "scale", ""),
    ("no scale or crust on the scalp", "scale crust", "scalp"),
    ("no scale, crust, or ulceration", "scale crust ulceration", ""),
    ("no scale crust or ulceration", "scale crust ulceration", ""),
    ("no fever, hiccups, or rash", "fever rash", ""),
    ("no red skin", "red", "skin"),
    ("no improvement with steroids", "improvement", "steroids"),
    ("no scale/crust", "scale crust", ""),
    ("neither scale nor crust", "scale crust", ""),
    ("denies fever, itching, and pain", "fever itching pain", ""),
    ("no red, scaly plaques", "red scaly plaques", ""),
    ("no obvious surrounding erythema", "erythema", ""),
    ("no evidence of melanoma", "melanoma", ""),
    ("no need for a biopsy", "biopsy", ""),
    ("no chest pain", "pain", "chest"),
    ("no scale but crust", "scale", "crust"),
    ("no scale, erythematous plaque", "scale", "erythematous plaque"),
    ("no scale erythematous plaque", "scale", "erythematous plaque"),
    ("no scale, erythematous plaque or patch", "scale", "erythematous plaque patch"),
    ("no scale, psoriasis or eczema", "scale", "psoriasis eczema"),
    ("no scale and the plaque is red", "scale", "plaque red"),
    ("no scale. Crust", "scale", "Crust"),
    ("a plaque without scale or crust", "scale crust", "plaque"),
    ("non-scaly plaque, nonblanching purpura", "scaly blanching", "plaque purpura"),
    ("not itchy or painful", "itchy painful", ""),
    ("I don't think it's melanoma", "melanoma", ""),
    ("it isn't eczema, psoriasis", "eczema", "psoriasis"),
    ("it's not on the face", "face", ""),
    ("scale is absent", "scale", ""),
    ("scale is absent erythematous plaque", "scale", "erythematous plaque"),
    ("scale and crust are absent", "scale crust", ""),
    ("scale on the plaque is not seen", "scale", "plaque"),
    ("scale: none", "scale", ""),
    ("fragrance-free moisturizer", "fragrance", "moisturizer"),
    ("melanoma was ruled out", "melanoma", "ruled out"),
    ("biopsy ruled out melanoma", "melanoma", "biopsy ruled out"),
    ("I'm not very sure about melanoma", "very sure", "melanoma"),
]


@pytest.mark.parametrize(("text", "negated", "affirmed"), DENIALS)
def test_a_cue_reaches_what_it_denies_and_no_further(table_of, text, negated, affirmed):
    table = table_of(text)
    assert " ".join(table["text"][table["negated"]]) == negated
    assert " ".join(table["text"][~table["negated"]]) == affirmed


@pytest.mark.parametrize(
    "text",
    [
        "cannot rule out melanoma",
        "melanoma can't be ruled out",
        "melanoma has not been excluded",
        "biopsy to rule out melanoma",
        "melanoma should be ruled out",
        "until melanoma is ruled out",
        "to make sure it's not a melanoma",
        "it might not be melanoma",
        "not sure psoriasis or eczema",
        "no doubt psoriasis or eczema",
        "no idea, psoriasis or eczema",
        "not only scale but also crust",
        "with or without scale",
        "not without scale",
        "scale is not absent",
        "whether or not lesions are present",
        "isn't it psoriasis?",
        "No, psoriasis",
        "No, um, psoriasis",
        "no no it's psoriasis",
        "no I think psoriasis",
        "a papule no a plaque",
        "do not pick the rash",
        "does not respond to steroids",
        "no luck with steroids",
        "The headache? No, it's at the front",
        "I can't see your face",
        "no harm in an antibiotic, something like doxycycline",
        "no change of weight, maybe",
        "non-melanoma skin cancer",
    ],
)
def test_what_only_looks_like_a_denial_negates_nothing(table_of, text):
    table = table_of(text)
    assert len(table) > 0
    assert not table["negated"].any()


def test_a_negated_concept_is_another_token_of_the_same_concept(table_of):
    table = table_of("scale here and no scale there")
    assert table["token"].tolist() == ["scale", "no scale"]
    assert table["concept"].tolist() == ["scale", "scale"]


def test_a_cue_does_not_reach_another_speaker(tokens_of, timed):
    assert tokens_of(*timed("no", speaker="A"), *timed("scale", speaker="B")) == ["scale"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("migraine without aura", ["migraine without aura"]),
        ("non-healing ulcer", ["non-healing", "ulcer"]),
        ("no fever or ulcer", ["afebrile", "no ulcer"]),
        ("no migraine without aura", ["no migraine without aura"]),
        ("not sure ulcer or aura", ["no sure", "ulcer", "aura"]),
    ],
)
def test_a_term_that_holds_a_cue_stands_as_it_is(tokens_of, tmp_path, text, expected):
    path = tmp_path / "lexicon.csv"
    path.write_text(
        "concept,unit,synonyms\nmigraine without aura,,\naura,,\nnon-healing,,\nulcer,,\n"
        "afebrile,,no fever\nsure,CONF,\n"
    )
    assert tokens_of(text, using=Tokenizer(lexicon=path)) == expected


PIECES = sorted(cues.FIRST_WORDS | grammar.PREPOSITIONS | grammar.COPULAS)
PIECES += ["scale", "red", "nail", "history of", "or", "and", ",", ".", "/", "out", "the back"] * 4


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_no_cue_reaches_into_another_sentence(tokens_of, text):
    tokens = tokens_of(f"Melanoma. {text} . Psoriasis")  # Two dots together are a hesitation.
    assert (tokens[0], tokens[-1]) == ("melanoma", "psoriasis")
