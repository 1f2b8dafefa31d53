import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus


@pytest.fixture
def label(read):
    def label(cells, separator=",", **options):
        rows = "".join(
            f'{n},a b,"{cell}"\n'.replace(",", separator, 2) for n, cell in enumerate(cells)
        )
        corpus = read(separator.join(["id", "text", "x\n"]) + rows, **options)
        return corpus.narratives["x"].tolist()

    return label


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["85%", "70 %", "60"], [85, 70, 60]),
        (["1,5", "2.5", "\u22123", "1e3", ".5"], [1.5, 2.5, -3, 1000, 0.5]),
        (["1,234.5", "1.234,5", "1 234,5", "1,234,567"], [1234.5, 1234.5, 1234.5, 1234567]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "2"], [1.234, 2]),
        (["TRUE", "false", "True"], [1, 0, 1]),
        (["1", "", "NA", "n/a", "-", ".a"], [1, *[math.nan] * 5]),
    ],
)
def test_labels_are_read_as_the_numbers_they_spell(label, cells, numbers):
    assert label(cells) == pytest.approx(numbers, nan_ok=True)


@pytest.mark.parametrize(
    "cells", [["007", "12"], ["1" * 20, "2"], ["none", "mild"], ["1.2.3", "%"]]
)
def test_codes_and_words_stay_text(label, cells):
    assert label(cells) == cells


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_a_number_that_reads_two_ways_needs_the_option(label, cell, separator):
    with pytest.raises(InputError, match=f"row 3: {cell} .*`decimal="):
        label(["7", cell], separator)
    assert label([cell], separator, decimal="comma") == [1.234 if "," in cell else 1234]
    assert label([cell], separator, decimal="point") == [1234 if "," in cell else 1.234]


def test_another_column_can_show_the_decimal_mark(read):
    assert read("id;text;x;y\na;b;1,234;0,5\n").narratives["x"].tolist() == [1.234]


def test_a_share_among_percentages_is_refused(label):
    with pytest.raises(InputError, match=r"row 3: 0\.7 stands among percentages"):
        label(["85%", "0.7"])


def test_a_word_among_numbers_is_reported(label):
    with pytest.warns(InputWarning, match="'about 3' in row 4"):
        assert label(["1", "2", "about 3"]) == ["1", "2", "about 3"]


def test_times_may_be_clock_times_or_milliseconds(read):
    clock = read("id;start;end;text\na;1:02,5;01:00:03;b c\n").segments
    assert clock[["start", "end"]].to_numpy().tolist() == [[62.5, 3603]]
    thousandths = read("id,start_ms,end (ms),token\na,1500,1900,b\n").segments
    assert thousandths[["start", "end"]].to_numpy().tolist() == [[1.5, 1.9]]


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_amounts_read_the_same_in_every_convention(cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    corpus = read_corpus(pd.DataFrame({"id": range(len(cells)), "text": "a b", "x": cells}))
    assert corpus.narratives["x"].tolist() == [amount / 100 for amount in cents]
