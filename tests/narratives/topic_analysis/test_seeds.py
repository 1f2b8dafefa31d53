import pandas as pd
import pytest

from narratives.errors import InputError
from narratives.readers import ReadOptions
from narratives.topic_analysis.seeds import read_seed_words

SETS = [["scale", "café au lait"], ["nevus"]]


@pytest.mark.parametrize(
    "given", ["scale, café au lait; nevus;", ["scale,café au lait", "nevus"], SETS]
)
def test_sets_can_be_typed(given):
    assert read_seed_words(given, ReadOptions()) == SETS


@pytest.mark.parametrize(
    "content",
    [
        "# mine\nscale, café au lait\n\nnevus\n".encode(),
        'sep=;\r\n"scale";"café au lait"\r\nnevus;\r\n'.encode("cp1252"),
        "scale\tcafé au lait\nnevus\t".encode("utf-16"),
    ],
)
def test_a_file_has_one_set_a_line(tmp_path, content):
    (tmp_path / "seeds").write_bytes(content)
    assert read_seed_words([str(tmp_path / "seeds")], ReadOptions()) == SETS


def test_a_workbook_has_one_set_a_row(tmp_path):
    pd.DataFrame([SETS[0], [*SETS[1], ""]]).to_excel(
        tmp_path / "seeds.xlsx", header=False, index=False
    )
    assert read_seed_words(tmp_path / "seeds.xlsx", ReadOptions()) == SETS


@pytest.mark.parametrize(("given", "message"), [("absent.txt", "no file"), (" , ", "no words")])
def test_a_missing_file_is_not_taken_for_a_word(given, message):
    with pytest.raises(InputError, match=message):
        read_seed_words(given, ReadOptions())
