import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.readers import read_corpus


@pytest.fixture
def corpus():
    rows = {"id": ["007", "NA"], "text": ["a plaque", "naïve"], "start": [0.1 + 0.2, None]}
    return read_corpus(pd.DataFrame(rows | {"n": [1, 2], "x": [1 / 3, None], "site": ["a", None]}))


def assert_round_trips(corpus, path):
    corpus.save(path)
    loaded = Corpus.load(path)
    assert_frame_equal(loaded.narratives, corpus.narratives, check_exact=True)
    assert_frame_equal(loaded.segments, corpus.segments, check_exact=True)


def test_length_is_the_number_of_narratives(corpus):
    assert len(corpus) == 2


def test_a_saved_corpus_loads_exactly(corpus, tmp_path):
    assert_round_trips(corpus, tmp_path / "corpus.json")


def test_a_corpus_without_segments_loads_exactly(corpus, tmp_path):
    assert_round_trips(Corpus(corpus.narratives, corpus.segments[:0]), tmp_path / "corpus.json")


def test_labels_added_in_python_load_exactly(corpus, tmp_path):
    narratives = corpus.narratives.assign(
        level=pd.Categorical(["low", None], ["low", "high"], ordered=True),
        seen=pd.to_datetime(["2024-03-14", None]),
        count=pd.array([1, None], dtype="Int64"),
        sure=[True, False],
    )
    assert_round_trips(Corpus(narratives, corpus.segments), tmp_path / "corpus.json")


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.lists(st.tuples(st.text(), st.floats(), st.integers(-(2**62), 2**62)), min_size=1))
def test_any_text_and_number_loads_exactly(tmp_path_factory, rows):
    frame = pd.DataFrame(rows, columns=["id", "start", "count"])
    assert_round_trips(Corpus(frame.set_index("id"), frame), tmp_path_factory.mktemp("c") / "c")


def test_a_truncated_file_is_called_cut_short(corpus, tmp_path):
    path = tmp_path / "corpus.json"
    corpus.save(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"corpus\.json is cut short"):
        Corpus.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*Upgrade"),
        ({"kind": 1}, "not a saved"),
        ({"segments": 1}, "damaged"),
    ],
)
def test_a_file_that_is_not_format_1_is_refused(corpus, tmp_path, change, message):
    path = tmp_path / "corpus.json"
    corpus.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        Corpus.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.json cannot be read"):
        Corpus.load(tmp_path / "gone.json")
