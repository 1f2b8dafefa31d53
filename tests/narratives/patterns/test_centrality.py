import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from narratives.patterns.bootstrap import bootstrap, share_intervals
from narratives.patterns.centrality import betweenness_of_draws, centrality_table, with_intervals
from narratives.patterns.counts import row_shares
from narratives.study import fit


def intervals(counts, cases):
    """`counts` are (narrative, from, to)."""
    drawn = bootstrap([sparse.csr_array(counts.reshape(len(counts), -1))], cases, counts.shape[1])
    return drawn, share_intervals(drawn, counts.sum(axis=0))


def test_strengths_leave_out_staying_and_paths_follow_the_large_shares():
    shares = np.array([[0.5, 0.45, 0.05], [0, 0.5, 0.5], [np.nan] * 3])
    table = centrality_table(shares)
    assert table["out_strength"].tolist() == pytest.approx([0.5, 0.5, 0])
    assert table["in_strength"].tolist() == pytest.approx([0, 0.45, 0.55])
    assert table["betweenness"].tolist() == [0, 1, 0]


@pytest.mark.parametrize("n", [1, 2, 5, 14])
def test_the_fast_betweenness_is_that_of_networkx(n, rng):
    edges = rng.random((8, n, n)) * (rng.random((8, n, n)) < 0.3) * (1 - np.eye(n))
    expected = [centrality_table(each)["betweenness"].tolist() for each in edges]
    assert betweenness_of_draws(edges, rng).tolist() == expected


def test_whole_cases_are_drawn_unless_they_are_too_few(rng):
    counts = np.repeat(rng.poisson(20, (12, 2, 2)), 9, axis=0)
    widths = {}
    for n_cases in (0, 4, 12):
        cases = pd.Series([f"c{k * n_cases // 108}" if n_cases else "" for k in range(108)])
        drawn, table = intervals(counts, cases)
        widths[n_cases] = drawn.unit, (table["share_high"] - table["share_low"]).mean()
    assert widths[0] == widths[4]
    assert (widths[0][0], widths[12][0]) == ("narratives", "cases")
    assert widths[12][1] > 2.5 * widths[0][1]


def test_a_move_that_was_never_seen_is_not_called_impossible():
    _, table = intervals(np.tile([[1, 0], [0, 0]], (10, 1, 1)), pd.Series([""] * 10))
    assert table.iloc[1].tolist() == pytest.approx([0, 0.2775], abs=1e-4)  # Wilson's, for 0 of 10
    assert table.iloc[2:].isna().all(axis=None)


@pytest.mark.slow
def test_intervals_hold_the_truth_when_cases_differ(rng):
    truth, held = np.array([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.4, 0.2, 0.4]]), []
    for _ in range(150):
        of_cases = row_shares(rng.gamma(10 * truth, size=(12, 3, 3))).repeat(6, axis=0)
        counts = rng.multinomial(8, of_cases)
        drawn, shares = intervals(counts, pd.Series(np.arange(72) // 6).astype(str))
        table = with_intervals(centrality_table(row_shares(counts.sum(axis=0))), drawn)
        true = centrality_table(truth)["in_strength"]
        held.append(
            (
                pd.Series(truth.ravel()).between(shares["share_low"], shares["share_high"]).mean(),
                true.between(table["in_strength_low"], table["in_strength_high"]).mean(),
            )
        )
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_the_centralities_of_tna_are_reproduced(shared_data):
    folder = shared_data / "tna_regulation"
    rows = re.findall(
        r"\| (\w+) \| ([\d.]+) \| ([\d.]+) \| (\d+) \|", (folder / "SOURCE.md").read_text()
    )
    study = fit(folder / "sequences.csv", wide=True, states="code")
    assert len(rows) == 9
    for table in (study.patterns, study.centralities):
        ours = table.set_index("name")[["out_strength", "in_strength", "betweenness"]]
        for code, *values in rows:
            assert ours.loc[code].tolist() == pytest.approx([*map(float, values)], abs=0.0005)


def test_doubt_about_the_tokens_does_not_narrow_the_intervals(rng):
    """The average of readings that are pure guesses is nearly the same in every narrative."""
    rows = pd.DataFrame({"id": np.arange(2000) // 20, "code": rng.choice([*"ab"], 2000)})
    coded = fit(rows, states="code")
    guessed = replace(coded.assignment, draws=rng.integers(2, size=(100, 2000)))
    sure, unsure = (
        (table["share_high"] - table["share_low"]).mean()
        for table in (coded.transitions, replace(coded, assignment=guessed).transitions)
    )
    assert unsure == pytest.approx(np.sqrt(2) * sure, rel=0.2)  # Each adds the same variance.
