import numpy as np
import pandas as pd
import pytest

from narratives.errors import InputError, InputWarning
from narratives.readers import ReadOptions, read_corpus
from narratives.tables.features import read_features

NARRATIVES = pd.DataFrame(
    {"id": ["007", "b", "c"], "speaker": list("xyx"), "case": list("kkl"), "text": "papule"}
)


@pytest.fixture
def read(tmp_path):
    def read(text, narratives=NARRATIVES):
        (tmp_path / "gaze.csv").write_text(text)
        return read_features(tmp_path / "gaze.csv", read_corpus(narratives), ReadOptions())

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,dwell,visits\nc,,\nb,2.5,0\n007,1.5,3\n",
        "Gaze;;;\n\nCase;Speaker;Dwell;Visits\nk;y;2,5;0\nl;x;NA;NA\nk;x;1,5;3\n",
    ],
)
def test_rows_are_matched_by_their_keys_and_an_empty_one_is_absent(read, text):
    features = read(text)
    assert list(features) == ["dwell", "visits"]
    np.testing.assert_array_equal(features, [[1.5, 3], [2.5, 0], [np.nan, np.nan]])


def test_text_and_row_numbers_are_left_out_and_unmatched_rows_are_reported(read):
    with pytest.warns(InputWarning) as caught:
        features = read(",id,note,dwell\n0,007,calm,1\n1,b,tired,2\n2,z,calm,3\n")
    assert list(features) == ["dwell"]
    said = " ".join(str(one.message) for one in caught)
    assert all(part in said for part in ("column 1, note", "row 4 (z)", "no row in"))


def test_a_table_of_cases_is_said_to_decide_the_clusters(read):
    with pytest.warns(InputWarning, match="draws them into one cluster"):
        assert read("case,size\nk,1\nl,2\n")["size"].tolist() == [1, 1, 2]


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
def test_ids_are_never_matched_to_row_numbers(read):
    with pytest.raises(InputError, match="only row numbers"):
        read("id,dwell\n1,5\n2,6\n3,7\n", NARRATIVES[["text"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,a\n007,1\nb,-1\n", "row 3: the column 'a' is negative"),
        ("id,a,b\n007,1,2\nb,3,\n", "row 3: the column 'b' is blank"),
        ("id,a\n007,1\nb,2\nc,3 ms\n", "row 4: '3 ms' in the column 'a' is not a number"),
        ("id,a\nb,1\nb,2\n", "row 3: this id has an earlier row"),
        ("id,a\nb,0\n", "only zeros"),
        ("id,a\nb,left\n", "no column of numbers"),
        ("a,b\n1,2\n", "to be used as `with_`"),
        ("id,a\nq,1\n", "No row of"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
