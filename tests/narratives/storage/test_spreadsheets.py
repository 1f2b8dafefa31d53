import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.storage.spreadsheets import unescape, write_csv


def written(frame):
    stream = io.StringIO(newline="")
    write_csv(frame, stream)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))


@pytest.mark.parametrize("dtype", [str, object, "category"])
@pytest.mark.parametrize("text", ["=1+1", "+ve", "-ve", "@home", "\tx", "\rx"])
def test_formulas_in_cells_and_headers_stay_text(text, dtype):
    assert written(pd.DataFrame({text: [text]}, dtype=dtype)) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_stay_numbers_even_among_text():
    frame = pd.DataFrame({"a": [-1.5, None], "b": [-2, "-x"]})
    assert written(frame) == [["a", "b"], ["-1.5", "-2"], ["", "'-x"]]


def test_a_file_is_plain_utf8_and_the_frame_is_untouched(tmp_path):
    frame = pd.DataFrame({"id": ["=é"]})
    write_csv(frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == "id\n'=é\n".encode()
    assert frame["id"].tolist() == ["=é"]


def test_only_a_named_index_is_written():
    frame = pd.DataFrame({"a": [1]}, index=["n1"])
    assert written(frame) == [["a"], ["1"]]
    assert written(frame.rename_axis("id")) == [["id", "a"], ["n1", "1"]]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text("'=+-@\t\r\n\", aé"), min_size=1, max_size=4))
def test_escaping_can_be_undone_and_leaves_no_formula(texts):
    cells = [row[1] for row in written(pd.DataFrame({"n": 1, "text": texts}))[1:]]
    assert [unescape(cell) for cell in cells] == texts
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)
