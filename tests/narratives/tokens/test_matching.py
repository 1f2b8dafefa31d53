import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

BCC = "basal cell carcinoma"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (wording, [BCC])
            for wording in (
                "BCC",
                "bcc",
                "BCCs",
                "B.C.C.",
                "b c c",
                "Basal-cell carcinomas",
                "basal cell, um, carcinoma",
                "basal cell car- carcinoma",
                "basal cell cell carcinoma",
                "basal <UNSURE>cell</UNSURE> carcinoma",
                "basal cell carcinoma (BCC)",
            )
        ],
        ("comedones and bullae", ["comedo", "bulla"]),
        ("actinic keratoses", ["actinic keratosis"]),
        ("the papule's border", ["papule", "lesion border"]),
        ("it itched", ["itch"]),
        ("athletes foot", ["tinea pedis"]),
        ("hand, foot, and mouth disease", ["hand foot and mouth disease"]),
        ("the back of the hand", ["dorsal hand"]),
        ("ring like, then hyper-pigmented", ["annular", "hyperpigmentation"]),
        ("eczema/psoriasis", ["eczema", "psoriasis"]),
    ],
)
def test_a_concept_is_found_however_it_is_said(tokens_of, text, expected):
    assert tokens_of(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["scaleless", "scale-less", "armchair", "rashly", "armed", "handed", "faced", "spotted"],
        *["he left", "leaves", "patients", "a shingle", "a hive", "the sole cause", "retina"],
        *["psoriasis-like", "pseudo-cyst", "that is reassuring", "see patients back", "an ad"],
    ],
)
def test_a_word_that_only_resembles_a_term_matches_nothing(tokens_of, text):
    assert tokens_of(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is AD, like in the ad", ["atopic dermatitis"]),
        ("it is ad or lp", []),
        ("IT IS AD OR BCC", [BCC]),
        ("it is an ak", ["actinic keratosis"]),
    ],
)
def test_an_abbreviation_that_spells_a_word_needs_telling_capitals(tokens_of, text, expected):
    assert tokens_of(text) == expected


def test_timed_tokens_merge_into_one_concept_across_a_filler(table_of):
    times = [(25.23, 25.7), (25.7, 26.0), (26.0, 26.4), (26.4, 27.2)]
    segments = [
        {"text": text, "start": start, "end": end, "ends_sentence": False}
        for text, (start, end) in zip(["basal", "cell", "um", "carcinoma"], times, strict=True)
    ]
    rows = table_of(*segments)[["token", "text", "start", "end", "segment"]]
    assert rows.to_numpy().tolist() == [[BCC, BCC, 25.23, 27.2, 0]]


def test_no_match_crosses_a_sentence_a_comma_a_speaker_or_a_narrative(tokens_of, timed):
    assert tokens_of(*timed("nail bed")) == ["nail bed"]
    assert tokens_of(*timed("nail. Bed")) == ["nail"]
    assert tokens_of("nail, bed") == ["nail"]
    assert tokens_of("nail", "bed") == ["nail"]
    assert tokens_of(*timed("nail", speaker="A"), *timed("bed", speaker="B")) == ["nail"]
    assert tokens_of(*timed("nail"), *timed("bed", id="b")) == ["nail"]


def test_a_concept_repeated_at_once_counts_once_and_lasts_for_both(table_of, timed):
    table = table_of(*timed("a papule, uh, a papule"))
    assert table[["token", "start", "end"]].to_numpy().tolist() == [["papule", 1, 5]]


def test_a_concept_that_is_not_just_repeated_counts_twice(tokens_of):
    assert tokens_of("a papule here and a papule there") == ["papule"] * 2
    assert tokens_of("scale, no scale") == ["scale", "no scale"]
    for field in ("speaker", "unit"):
        assert tokens_of(*({"text": "papule", field: name} for name in "AB")) == ["papule"] * 2


SPEECH = st.lists(
    st.sampled_from(
        [BCC, "no", "not", "scale", "or", "crust", "is", "absent", "the", "red", "nail", "bed"]
    ),
    max_size=10,
).map(" ".join)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SPEECH, st.sampled_from(["um", "SIL", "<UNIN/>", "pa-"]))
def test_fillers_case_and_segmentation_change_no_concept(tokens_of, timed, text, filler):
    expected = tokens_of(text)
    assert tokens_of(text.replace(" ", f" {filler} ")) == expected
    assert tokens_of(text.upper()) == expected
    assert tokens_of(*timed(text)) == expected
