import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus
from narratives.storage.spreadsheets import write_csv

CONCEPTS = "id,position,text,concept,unit,negated,start,end,speaker,correct\n"


def test_rows_that_share_an_id_are_one_narrative(read):
    corpus = read("id,text,Thought unit,score\nb,b 1,PRI,3\na,a 1,,4\nb,b 2,NA,\na,a 2,DX,4\n")
    assert corpus.narratives["score"].to_dict() == {"b": 3, "a": 4}
    assert corpus.segments["text"].tolist() == ["b 1", "b 2", "a 1", "a 2"]
    assert corpus.segments["unit"].tolist() == ["PRI", "", "", "DX"]
    assert corpus.segments["ends_sentence"].all()


@pytest.mark.parametrize("column", ["token", "Word", "text"])
def test_timed_tokens_do_not_end_sentences(read, column):
    segments = read(f"id,start,end,{column}\na,25.23,25.6,basal\na,25.6,26,cell\n").segments
    assert segments["start"].tolist() == [25.23, 25.6]
    assert not segments["ends_sentence"].any()


@pytest.mark.filterwarnings("ignore:Rows were out of order")
@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.permutations(range(12)), st.sampled_from(["start", "position"]))
def test_rows_in_any_order_are_put_in_spoken_order(numbers, key):
    frame = pd.DataFrame([(n % 3, n, f"w{n}") for n in numbers], columns=["id", key, "token"])
    said = read_corpus(frame).segments.groupby("id")["text"].agg(list).to_dict()
    assert said == {str(k): [f"w{n}" for n in range(k, 12, 3)] for k in range(3)}


def test_a_column_that_varies_within_a_narrative_stays_with_the_segments(read):
    with pytest.warns(InputWarning, match="vary within a narrative.*: mood"):
        corpus = read("id,text,mood\na,x y,calm\na,y z,tense\n")
    assert corpus.segments["mood"].tolist() == ["calm", "tense"]
    assert "mood" not in corpus.narratives


def test_a_corrected_table_of_concepts_reads_back(read):
    with pytest.warns(InputWarning, match=r"Empty narratives \(2 of 3\): b, c"):
        corpus = read(
            CONCEPTS + "a,0,no scale,scale,SEC,TRUE,1.5,2,dr1,1\n"
            "a,1,mole,,DX,FALSE,2,3,dr1,1\n"
            "a,,,papule,PRI,,,,,\n"
            "a,2,BCC,basal cell carcinoma,DX,False,3,4,dr1,1\n"
            "b,,,,,,,,dr1,\nc,0,wrong,,,0,,,dr2,0\n"
        )
    assert corpus.segments[["concept", "unit", "negated", "speaker"]].to_numpy().tolist() == [
        ["scale", "SEC", True, "dr1"],
        ["papule", "PRI", False, "dr1"],
        ["basal cell carcinoma", "DX", False, "dr1"],
    ]
    assert list(corpus.narratives) == ["case", "speaker", "correct"]


def test_a_bare_table_of_concepts_is_read(read):
    segments = read("id,concept\na,papule\na,scale\n").segments
    assert segments[["text", "concept"]].to_numpy().tolist() == [["", "papule"], ["", "scale"]]


def test_our_own_escaping_is_undone(tmp_path):
    frame = pd.DataFrame({"id": ["-1", "'=a"], "text": ["=x y", "'tis"], "+ve": [-1.5, 2]})
    write_csv(frame, tmp_path / "own.csv")
    corpus = read_corpus(tmp_path / "own.csv")
    assert corpus.narratives["+ve"].to_dict() == {"-1": -1.5, "'=a": 2}
    assert corpus.segments["text"].tolist() == ["=x y", "'tis"]


def test_columns_can_be_named_and_ids_made_of_two(read):
    corpus = read(
        "id,Doctor,Image,What was said\n1,d1,i1,a b\n2,d2,i1,c d\n",
        id_column="doctor+image",
        speaker_column="Doctor",
        case_column="image",
        text_column="what was said",
    )
    assert corpus.narratives.loc["d2_i1"].to_dict() == {
        "case": "i1",
        "speaker": "d2",
        "id_label": 2,
    }


def test_labels_named_like_our_columns_are_kept_under_another_name(read):
    corpus = read("id,text,concept,position\na,b c,ABCD,resident\n", text_column="text")
    assert corpus.narratives.iloc[0, 2:].to_dict() == {
        "concept_label": "ABCD",
        "position_label": "resident",
    }


def test_rows_without_ids_are_numbered(read):
    corpus = read("Title\n\nspeaker,case,text\nd1,i1,a b\n\nd1,i2,c d\n")
    assert corpus.narratives.index.tolist() == ["1", "2"]


def test_timed_tokens_without_ids_are_one_narrative(read):
    with pytest.warns(InputWarning, match="read as one narrative"):
        assert read("start,token\n1,a\n2,b\n").segments["id"].tolist() == ["study", "study"]


def test_a_data_frame_reads_like_its_file(read):
    frame = pd.DataFrame({"text": ["a b", "c d"], "case": [1.0, 2.0], "x": [1.234, None]})
    corpus = read_corpus(frame.set_axis(pd.Index(["007", "NA"], name="ID")))
    assert_frame_equal(
        corpus.narratives, read("id,text,case,x\n007,a b,1,1.234\nNA,c d,2,\n").narratives
    )


def test_spellings_that_differ_in_case_are_one_value(read):
    with pytest.warns(InputWarning, match="'DR1' as 'dr1', 'Yes' as 'yes'"):
        corpus = read("id,speaker,text,ok\na,DR1,x,yes\nb,dr1,x,Yes\nc,dr1,x,yes\n")
    assert corpus.narratives[["speaker", "ok"]].to_numpy().tolist() == [["dr1", "yes"]] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("speaker,case,text\nd,i,a b\nd,i,c d\n", "each row of .* is read as a whole narrative"),
        ("recording,text\nr,a b\nr,c d\n", "each row of .* is read as a whole narrative"),
        ("id,text\na,x y\nb,x y\nc,x y\nb,y z\n", "joined into one narrative each: b"),
        ("id,text,unit\na,x y,ICU\n", "Rename it if it is a label"),
        ("id,start,end,token\na,100,450,x\n", "milliseconds"),
        ("id,start,token\na,2,x\na,1,y\n", "sorted by start"),
        ("id,case,text\na,1,x y\nb,,x y\n", r"no case \(1\): b"),
        ("id,speaker,text\n1,d1,a b\n1,d2,c d\n", "several speakers.*d1, d2"),
        ("id,text\na,x y\nA,y z\n", "differ only in letter case are different narratives"),
        ("id,text,\na,red, scaly\n", "under no heading"),
    ],
)
def test_a_doubtful_reading_is_reported(read, content, message):
    with pytest.warns(InputWarning, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\na,x\n,y\n", "row 3: the column 'id' is empty"),
        ("id,case,text\na,1,x\na,2,y\n", "row 3: the id 'a' .* another case.*`id_column`"),
        ("file,start,token\nf,5,x\ng,1,y\n", "parts of narratives.*`id_column`"),
        ("doc,concept\nf,x\ng,y\n", "parts of narratives.*`id_column`"),
        ("id,text,token\na,x y,x\n", "any of text, token.*`text_column`"),
        ("id,utterance,said\na,1,a red plaque\n", "'utterance' or in 'said'"),
        ("id,text,concept\na,there is a red plaque on the arm,x\n", "`text_column` text"),
        ("id,start,text\na,Monday,x\n", "row 2: 'Monday' .* is not a time"),
        ("id,start,end,text\na,2,1,x\n", "row 2: it ends before it starts"),
        ("id,concept,negated\na,x,maybe\n", "row 2: negated is 'maybe'"),
        ("id,position,concept\na,2,x\na,,y\na,1,z\n", "row 4: .* not in the order of 'position'"),
        ("id,position,token\na,1,w\na,2,x\na,1,y\n", "row 4: .* not in the order of 'position'"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_remedy(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_named_column_that_is_missing_lists_the_header(read):
    with pytest.raises(InputError, match=r"no column 'image'.*`case_column` one of id, text"):
        read("id,text\na,b\n", case_column="image")


def test_annotated_sections_keep_their_units(shared_data):
    with pytest.warns(InputWarning, match="header"):
        corpus = read_corpus(shared_data / "aci_sections" / "segments.csv")
    assert (len(corpus), len(corpus.segments), corpus.segments["unit"].nunique()) == (207, 1695, 8)


@pytest.mark.parametrize(
    "name",
    ["replicats/narratives.csv", "medec_ms/narratives.csv", "pubmedqa_cot/narratives.csv.gz"],
)
def test_public_tables_read_as_pandas_reads_them(shared_data, name):
    corpus, expected = read_corpus(shared_data / name), pd.read_csv(shared_data / name)
    assert corpus.narratives["correct"].tolist() == expected["correct"].tolist()
    assert corpus.segments["text"].tolist() == expected["text"].str.normalize("NFC").tolist()
