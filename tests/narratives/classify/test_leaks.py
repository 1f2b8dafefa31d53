import numpy as np
import pandas as pd
import pytest

from narratives.classify.leaks import spoken_label, twins_across_folds
from narratives.data.groups import two_groups


def warning_for(column, values, texts):
    labels = pd.DataFrame({column: values * 4}).rename(index=str)
    texts = pd.Series(texts * 4, labels.index)
    return spoken_label(texts, labels[column], two_groups(labels, column))


@pytest.mark.parametrize(
    ("column", "values", "texts", "quoted"),
    [
        ("confidence", [90, 40], ["I'm ninety percent sure.", "Eczema."], "ninety percent sure"),
        ("confidence", [1, 0], ["Tinea, 80% certain.", "Eczema."], "80% certain"),
        (
            "rating",
            [0.85, 0.4],
            ["Acne, eighty-five per cent.", "Say 40%."],
            "eighty-five per cent",
        ),
        ("rating", [8, 3], ["Eight out of ten.", "My rating is a 3."], "Eight out of ten"),
        ("diagnosis", ["tinea", "acne"], ["It is Tinea.", "Papules."], "tinea"),
    ],
)
def test_a_spoken_label_is_quoted(column, values, texts, quoted):
    assert f'"{quoted}"' in warning_for(column, values, texts)


@pytest.mark.parametrize(
    ("column", "values", "texts"),
    [
        ("confidence", [90, 40], ["I am sure of it.", "It covers 10% of the skin."]),
        ("confidence", [95, 40], ["A 95% confidence interval.", "She is forty."]),
        ("correct", [1, 0], ["There is one papule.", "I am ninety percent sure."]),
        ("diagnosis", ["tinea", "acne"], ["Tinea or acne.", "Acne or tinea."]),
    ],
)
def test_other_numbers_and_names_raise_no_alarm(column, values, texts):
    assert warning_for(column, values, texts) is None


def test_near_copies_matter_only_when_folds_part_them(rng):
    texts = [" ".join(f"w{n}" for n in rng.integers(500, size=60)) for _ in range(20)]
    twins = pd.Series([text + ending for text in texts for ending in (" yes", " no")])
    assert "near copy" in twins_across_folds(twins, np.arange(40) % 2)
    assert twins_across_folds(twins, np.arange(40) // 2 % 2) is None
