import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from narratives.agreement import rank_correlations
from narratives.errors import InputError, InputWarning


def correlate(x, y):
    return rank_correlations(pd.DataFrame({"x": x, "y": y}), ["x"], "y").iloc[0]


def test_a_worked_example_leaves_out_the_case_without_a_score():
    row = correlate([1, 2, 3, 4, np.nan], [1, 3, 2, 4, 0])
    assert row[["cases", "spearman", "kendall"]].tolist() == pytest.approx([4, 0.8, 4 / 6])


def test_a_perfect_ranking_of_three_cases_is_not_significant():
    row = correlate([1, 2, 3], [10, 20, 30])
    assert row[["spearman_p", "kendall_p"]].tolist() == pytest.approx([1 / 3, 1 / 3])


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.integers(3, 12).flatmap(lambda n: st.permutations(range(n))))
def test_kendall_matches_scipy_and_reversing_the_order_flips_both_signs(order):
    x = np.arange(len(order))
    row, reverse = correlate(x, order), correlate(-x, order)
    assert row[["kendall", "kendall_p"]].tolist() == pytest.approx(stats.kendalltau(x, order)[:])
    assert reverse["spearman"] == pytest.approx(-row["spearman"])
    assert reverse["spearman_p"] == pytest.approx(row["spearman_p"])


@pytest.mark.parametrize("y", [[1, 1, 1], [1, 2, np.nan], [0.3, 0.1 + 0.2, 0.3], [np.nan] * 3])
def test_too_few_cases_or_a_constant_column_give_no_coefficient(y):
    with pytest.warns(InputWarning, match="no rank correlation"):
        assert correlate([1, 2, 3], y)[["spearman", "kendall"]].isna().all()


def test_text_is_not_ranked():
    with pytest.raises(InputError, match="'y' holds text"):
        correlate([1, 2, 3], ["low", "medium", "high"])
