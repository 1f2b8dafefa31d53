import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus

DIALOGUES = "id,speaker,text\na,Doctor,a plaque\na,Patient,it itches\nb,Patient,hello there\n"


def test_only_speaker_drops_other_turns_and_reports_narratives_without_them(read):
    with pytest.warns(InputWarning, match=r"does not speak \(1\) were left out: b"):
        corpus = read(DIALOGUES + "b,Patient,good bye\n", only_speaker="doctor")
    assert corpus.narratives["speaker"].to_dict() == {"a": "Doctor"}
    assert corpus.segments["text"].tolist() == ["a plaque"]


def test_an_unknown_speaker_lists_the_known_ones(read):
    with pytest.raises(InputError, match="the speakers are Doctor, Patient"):
        read(DIALOGUES, only_speaker="Nurse")


def test_turns_without_a_name_are_reported_when_dropped(read):
    with pytest.warns(InputWarning, match="no speaker's name"):
        read("id,speaker,text\na,D,a b\na,P,c d\na,,e f\n", only_speaker="D")


def test_cut_at_drops_the_match_and_what_follows(read):
    corpus = read(
        'id,text\na,"A red scaly plaque. I\'m  90% SURE."\na,Yes.\n', cut_at=r"i'm \d+% sure"
    )
    assert corpus.segments["text"].tolist() == ["A red scaly plaque."]


def test_a_concept_is_cut_whole(read):
    corpus = read("id,concept\na,basal cell carcinoma\na,fairly certain\n", cut_at="certain")
    assert corpus.segments["concept"].tolist() == ["basal cell carcinoma"]


def test_narratives_that_are_not_cut_or_lose_most_are_reported(read):
    with pytest.warns(InputWarning) as caught:
        read("id,text\na,a plaque\nb,not sure but a red scaly plaque\n", cut_at="sure")
    assert "matched in 1 of 2 narratives. The others are kept whole: a." in str(caught[0].message)
    assert "more than half of some narratives (1): b." in str(caught[1].message)


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "cd"]), min_size=1, max_size=3), min_size=1),
    st.sampled_from(["a b", " b", "d"]),
)
def test_the_cut_does_not_depend_on_where_segments_break(pieces, pattern):
    texts = [" ".join(piece) for piece in pieces]
    corpus = read_corpus(pd.DataFrame({"id": "n", "text": texts}), cut_at=pattern)
    assert " ".join(corpus.segments["text"]) == " ".join(texts).partition(pattern)[0].strip()


def test_a_speaker_is_found_under_what_zoom_adds_to_the_name(read):
    table = "id,speaker,text\nn1,Kim (she/her),a b\nn1,Ann,c d\nn1,Kim | Ward 4,e f\n"
    with pytest.warns(InputWarning, match=r"kept the turns of Kim \(she/her\), Kim \| Ward 4"):
        assert read(table, only_speaker="Kim").segments["text"].tolist() == ["a b", "e f"]
