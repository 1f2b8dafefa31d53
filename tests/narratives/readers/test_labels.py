import pytest

from narratives.errors import InputError, InputWarning

STUDY = "id,speaker,case,text\n007,dr1,i1,a b\n008,dr2,i1,c d\n"


@pytest.fixture
def join(read, write):
    return lambda labels, study=STUDY: read(study, labels=write(labels, "labels.csv")).narratives


@pytest.mark.parametrize(
    "labels",
    [
        "id,sure\n008,60\n007,85\n",
        "Ratings\n\nCase;Speaker;Sure\ni1;dr2;60%\ni1;dr1;85,0\n",
        "id,rater,sure\n007,A,80\n007,B,90\n007,C,\n008,A,60\n",
    ],
)
def test_labels_join_by_id_or_by_speaker_and_case_and_raters_are_averaged(join, labels):
    narratives = join(labels)
    assert list(narratives) == ["case", "speaker", "sure"]
    assert narratives["sure"].to_dict() == {"007": 85, "008": 60}


def test_a_label_of_a_case_goes_to_all_its_narratives(join):
    assert join("case,truth\ni1,BCC\n")["truth"].tolist() == ["BCC", "BCC"]


def test_labels_can_supply_speaker_and_case(join):
    narratives = join("id,speaker,case\na,01,02\n", "id,text\na,b c\n")
    assert narratives.loc["a"].to_dict() == {"case": "02", "speaker": "01"}


def test_what_does_not_match_is_reported_on_both_sides(join):
    with pytest.warns(InputWarning) as caught:
        narratives = join("id,sure\n007,1\n009,2\n")
    assert str(caught[0].message).endswith("match no narrative (1): row 3 (009).")
    assert str(caught[1].message).endswith("labels.csv (1): 008.")
    assert narratives["sure"].isna().tolist() == [False, True]


def test_ids_that_a_spreadsheet_shortened_still_match(join):
    with pytest.warns(InputWarning, match=r"7 to 007, 008\.TextGrid to 008"):
        assert join("id,sure\n7,1\n008.TextGrid,2\n")["sure"].tolist() == [1, 2]


def test_an_id_that_could_be_either_of_two_matches_neither(join):
    with pytest.raises(InputError, match=r"No row .* matches"):
        join("id,sure\n7,1\n", "id,text\n07,a b\n007,c d\n")


def test_repeated_rows_without_a_rater_are_averaged_and_reported(join):
    with pytest.warns(InputWarning, match=r"averaged \(1\): 007"):
        assert join("id,sure\n007,1\n007,2\n008,3\n")["sure"].tolist() == [1.5, 3]


def test_text_on_which_raters_differ_is_missing_and_reported(join):
    with pytest.warns(InputWarning, match=r"'right' differs.*: 007"):
        narratives = join("id,rater,right\n007,A,yes\n007,B,no\n008,A,no\n008,B,no\n")
    assert narratives["right"].dropna().to_dict() == {"008": "no"}


@pytest.mark.parametrize(
    ("labels", "study", "message"),
    [
        ("file,sure\n007,1\n", STUDY, "needs a column called id"),
        ("id,sure\n", STUDY, "It has no rows"),
        ("id,sure\n1,1\n", "text\na b\n", "only row numbers"),
        ("speaker,case,sure\nd,i,1\n", "id,text\na,b\n", "`name_pattern`"),
        ("doctor,case,sure\ndr1,i1,1\ndr2,i1,0\n", STUDY, "row 3: this case has an earlier row"),
        ("id,rater,sure\n007,A,1\n007,A,2\n", STUDY, "row 3: this rater has rated this id twice"),
        ("id,case,sure\n007,i9,1\n", STUDY, "'007' is about case 'i9'"),
        ("id,sure\na,1\n", "id,text,sure\na,b,2\n", "both have a column 'sure'"),
    ],
)
def test_labels_that_could_land_on_the_wrong_narrative_are_refused(join, labels, study, message):
    with pytest.raises(InputError, match=message):
        join(labels, study)


def test_ids_that_became_floats_still_match(join):
    with pytest.warns(InputWarning, match=r"7\.0 to 007"):
        assert join("id,sure\n7.0,1\n8.0,2\n")["sure"].tolist() == [1, 2]


def test_two_spellings_of_an_id_are_not_taken_for_one(join):
    with pytest.raises(InputError, match=r"No row .* matches"):
        join("id,sure\n7,1\n07,2\n")


@pytest.mark.parametrize("spelling", ["DR1", "dr1.", "\uff44\uff52\uff11"])
def test_a_speaker_typed_in_two_ways_is_one(join, spelling):
    study = "id,speaker,case,text\na,dr1,i1,a b\nb,dr1,i2,c d\n"
    with pytest.warns(InputWarning, match="taken to be the same|in spite of"):
        narratives = join(f"speaker,case,sure\n{spelling},i1,1\ndr1,i2,2\n", study)
    assert narratives["sure"].tolist() == [1, 2]


def test_a_chosen_column_may_be_in_the_labels_alone(read, write):
    labels = write("id,physician\na,dr1\n", "labels.csv")
    with pytest.warns(InputWarning, match="`speaker_column='physician'`"):
        read("id,text\na,b\n", labels=labels)
    corpus = read("id,text\na,b\n", labels=labels, speaker_column="physician")
    assert corpus.narratives["speaker"].tolist() == ["dr1"]
    with pytest.raises(InputError, match="no column 'nurse'"):
        read("id,text\na,b\n", labels=labels, speaker_column="nurse")
