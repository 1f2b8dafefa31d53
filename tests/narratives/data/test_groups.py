import numpy as np
import pandas as pd
import pytest

from narratives.data.groups import make_groups
from narratives.errors import InputError


def groups_of(values, **options):
    return make_groups(pd.DataFrame({"x": values}), "x", **options)


def test_each_text_is_a_group_and_numbers_are_if_asked():
    texts = groups_of(["b", "C", "", "a", "b"])
    assert (texts.names, texts.sizes, texts.n_missing) == (("a", "b", "C"), (1, 2, 1), 1)
    assert groups_of([10, 2, 1, 2], as_groups=True).names == ("1", "2", "10")
    assert len(groups_of([10, 2, 1, 2]).names) == 2
    assert groups_of(["1", "2", "3+"], as_groups=True).sizes == (1, 1, 1)


@pytest.mark.parametrize(
    ("values", "sizes"), [([1, 2, 3, 4], (2, 2)), ([1, 5, 5, 5], (1, 3)), ([1, 1, 1, 5], (3, 1))]
)
def test_a_trend_keeps_its_numbers_and_its_halves_keep_ties_together(values, sizes):
    groups = groups_of([*values, np.nan], trend=True)
    assert (groups.tested.tolist(), groups.sizes, groups.n_missing) == (values, sizes, 1)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["junior", "Senior", "senior "], {}, "letter case or spacing: 'Senior', 'senior '"),
        (["0", "1", "unsure"], {}, "text among its numbers: 'unsure'"),
        (["0", "1", "unsure"], {"trend": True}, "holds 'unsure'"),
        ([0, 1, np.inf], {"trend": True}, "holds 'inf'"),
        (range(21), {"as_groups": True}, "test its `trend`"),
        ([3, 3], {"trend": True}, "only one value"),
    ],
)
def test_a_slip_does_not_become_a_group(values, options, message):
    with pytest.raises(InputError, match=message):
        groups_of(values, **options)
