"""Comparisons of groups whose codes are partly inferred, from the table to the p-values."""

import numpy as np
import pandas as pd
import pytest

from narratives.errors import InputError
from narratives.study import fit

pytestmark = pytest.mark.filterwarnings("ignore::narratives.InputWarning")


def compared(rows, given):
    codes = rows["code"].map(dict(enumerate("abc"))).where(given, "")
    groups = np.where(rows["id"] < sorted(rows["id"])[len(rows) // 2], "first", "second")
    return fit(rows.assign(code=codes, group=groups), states="code").compare(
        "group", permutations=99
    )


def test_groups_that_are_coded_alike_keep_their_given_codes(simulated):
    rows = simulated(0, n=24)
    found = compared(rows, rows.index // 20 % 2 == 0)
    assert "the given codes and 20 draws" in found.sentences["test"]
    assert type(found).from_record(found.to_record()).summary == found.summary


def test_a_few_empty_rows_in_one_group_are_left_out_of_the_tests(simulated):
    rows = simulated(0, n=24)
    found = compared(rows, (rows.index % 20 != 5) | (rows.index < 240))
    assert "given codes only" in found.sentences["test"]
    assert found.counts().sum(axis=(1, 2)).tolist() == [12 * 19, 12 * 17]


def test_a_group_with_no_given_code_and_useless_words_is_refused(simulated):
    rows = simulated(0, n=24, telling=0)
    with pytest.raises(InputError, match="is second has a given code"):
        compared(rows, rows.index < 240)


def test_a_difference_is_found_in_a_group_that_nobody_coded(simulated):
    first = simulated(0, n=20, telling=0.4)
    second = simulated(1, n=20, telling=0.4, steps=(0.5, 0.45, 0.05))
    rows = pd.concat([first, second.assign(id="o" + second["id"])], ignore_index=True)
    found = compared(rows, rows.index < 400)
    assert found.overall.set_index("test").loc["order", "p"] <= 0.05
    assert "had not seen the narrative" in found.sentences["test"]
    assert any("words the same step differently" in caution for caution in found.cautions)


@pytest.mark.slow
def test_coding_only_one_group_makes_no_finding(simulated):
    findings = []
    for seed in range(60):
        rows = simulated(seed, n=30)
        found = compared(rows, rows.index < 300)
        tables = found.significant, found.significant_use, found.significant_motifs
        findings.append([*(len(table) > 0 for table in tables), *(found.overall["p"] <= 0.05)])
    assert np.sum(findings, axis=0).max() <= 8  # At a rate of 5%, more has a chance of 0.3%.
