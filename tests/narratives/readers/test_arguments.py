"""Values that only a Python caller can give."""

import pandas as pd
import pytest

from narratives.errors import InputError
from narratives.readers import read_corpus

TABLE = pd.DataFrame({"id": ["a"], "text": ["a papule"]})


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (["a papule"], {}, "not this list.*DataFrame"),
        (TABLE, {"labels": TABLE}, "labels is the path"),
        (TABLE, {"sheet": 0}, "name of a sheet"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_with_the_right_one(source, options, message):
    with pytest.raises(InputError, match=message):
        read_corpus(source, **options)


def test_a_tier_may_be_given_as_an_integer(tmp_path):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 1, "<exists>", 2]
    for word in ("papule", "plaque"):
        lines += ['"IntervalTier"', f'"{word} tier"', 0, 1, 1, 0, 1, f'"{word}"']
    (tmp_path / "a.TextGrid").write_text("\n".join(map(str, lines)))
    assert read_corpus(tmp_path / "a.TextGrid", tier=2).segments["text"].tolist() == ["plaque"]
