"""The tests of order, use and motifs, on arrays."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from narratives.comparison.battery import compare_sequences
from narratives.comparison.pooled import compare_within_cases
from narratives.comparison.sequences import Sequences
from narratives.comparison.surplus import surplus
from tests.narratives.comparison.trials import NULLS, World, found_in, trial, tried

KINDS = ("two", "three", "trend")


@pytest.mark.parametrize("length", [2, 3, 4])
def test_runs_cross_no_narrative_gap_or_token_without_a_pattern(length, rng):
    lengths = rng.integers(0, 12, 30)
    owners = np.repeat(np.arange(30), lengths)
    draws = rng.integers(-1, 3, (2, len(owners)))
    follows = (np.diff(owners, prepend=-1) == 0) & (rng.random(len(owners)) < 0.9)
    wanted = Counter()
    for row in draws:
        for t in range(len(row) - length + 1):
            if min(run := row[t : t + length]) >= 0 and all(follows[t + 1 : t + length]):
                wanted[owners[t], int("".join(map(str, run)), 3)] += 0.5
    codes, counts = Sequences(draws, lengths, 3, follows).runs(length)
    assert {(i, codes[k]): n for (i, k), n in counts.todok().items()} == wanted


def test_motifs_are_expected_so_that_each_group_keeps_its_own_transitions(rng):
    made = trial(World("three", odds=4.0, n_patterns=4), rng)
    codes, counts = made.walk(rng).runs(3)
    observed, expected, beyond = surplus(codes, counts, codes, made.levels, 4, 2)
    by_move = np.eye(16)[codes % 16]
    left = np.eye(3)[made.levels].T @ (observed - expected)
    np.testing.assert_allclose(left @ by_move, 0, atol=0.1)
    np.testing.assert_allclose(left.sum(axis=0), 0, atol=0.1)
    np.testing.assert_allclose(beyond @ by_move, 0, atol=1e-3)
    assert np.abs(left).max() > 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_transition_is_one_of_order_and_makes_no_motif(kind, rng):
    tests = tried(World(kind, odds=5.0, n_cases=24), rng)
    assert tests.order.overall <= 0.05
    assert tests.transitions.z.argmax() == 1
    assert tests.transitions.sides[1, 1] == (2 if kind == "three" else 1)
    assert tests.motifs.p_adjusted.min() > 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_more_use_of_a_pattern_is_no_change_of_order(kind, rng):
    tests = tried(World(kind, use=3.0), rng)
    assert max(tests.use.overall, tests.use.p_adjusted[1], tests.transitions.overall) == 0.01
    assert tests.order.overall > 0.01


@pytest.mark.parametrize("run", [(0, 1, 2), (0, 1, 2, 3)])
def test_a_planted_motif_is_found(run, rng):
    tests = tried(World(run=run, odds=15.0, n_cases=48, n_patterns=5), rng)
    place = tests.counted.patterns.index(run)
    assert tests.motifs.p_adjusted[place] <= 0.05
    assert tests.motifs.z[place] > 0


@pytest.mark.parametrize("name", list(NULLS)[::2])
def test_an_interval_leaves_out_zero_just_where_the_test_does(name, rng):
    made = trial(World(**NULLS[name], odds=4.0), rng)
    tests = made.test(made.walk(rng), rng, brief=True)
    for evidence in (tests.transitions, tests.use):
        (lower, upper), p = evidence.interval().swapaxes(0, 1), [evidence.p, evidence.p_adjusted]
        np.testing.assert_array_equal((lower > 0) | (upper < 0), np.array(p) <= 0.05)
        assert not np.any((lower > evidence.difference) | (upper < evidence.difference))


def test_copies_of_a_speakers_narratives_do_not_narrow_an_interval(rng):
    made = trial(World(follows="speaker", noise=0.0, n_cases=4), rng)
    once, widths = made.walk(rng), []
    for times in (1, 10):
        copies = Sequences(np.tile(once.draws, times), np.tile(once.lengths, times), 6)
        known = (np.tile(each, times) for each in (made.levels, made.cases, made.speakers))
        ends = compare_sequences(copies, *known, 199, rng, brief=True).use.interval()
        widths.append(np.mean(ends[0, 1] - ends[0, 0]))
    assert widths[1] == pytest.approx(widths[0], rel=0.15)


def test_the_scale_of_a_trend_changes_nothing(rng):
    made = trial(World("trend", odds=2.0, n_cases=6), rng)
    sequences = made.walk(rng)
    one, other = (
        made._replace(levels=levels).test(sequences, np.random.default_rng(1))
        for levels in (made.levels, 1e6 * made.levels + 1e9)
    )
    np.testing.assert_allclose(one.transitions.difference, other.transitions.difference, atol=1e-6)
    np.testing.assert_array_equal(one.motifs.p_adjusted, other.motifs.p_adjusted)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_any_small_study_gives_p_values(seed):
    rng, kind = np.random.default_rng(seed), KINDS[seed % 3]
    size, n = rng.integers(6, 40), 1 + seed // 3
    lengths = rng.integers(2, rng.choice([3, 20]), size)
    sequences = Sequences(rng.integers(n, size=(1 + seed % 2, lengths.sum())), lengths, n)
    levels = np.arange(size) % (2 if kind == "two" else 3)
    known = rng.choice(["", "a", "b"], (2, size))
    tests = compare_sequences(sequences, levels, *known, 19, rng, trend=kind == "trend")
    for evidence in (tests.transitions, tests.use, tests.order, tests.motifs):
        p = np.r_[evidence.overall, evidence.p, evidence.p_adjusted]
        assert np.all((p >= 0.05) & (p <= 1))


def test_evidence_is_pooled_over_cases_that_number_their_patterns_differently(rng):
    made = trial(World(odds=20.0, n_patterns=4), rng)
    sequences, cases = made.walk(rng), made.cases.astype(int)
    turned = replace(sequences, draws=(sequences.draws + np.repeat(cases, made.lengths)) % 4)
    pooled = compare_within_cases(turned, made.levels, made.cases, made.speakers, 99, rng)
    assert pooled.order.overall == 0.01
    top = pooled.cells.query("test == 'order'").nlargest(1, "z").iloc[0]
    assert (top["from"], top["to"]) == (int(top["case"]) % 4, (int(top["case"]) + 1) % 4)
    whole = compare_within_cases(turned, cases % 2, made.cases, made.speakers, 99, rng)
    assert whole.order.overall == whole.use.overall == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "untrue"),
    [
        (World(longer=2.0, length=20, follows="speaker"), slice(None)),
        (World("three", follows="speaker", noise=0.0), slice(None)),
        (World("trend", follows="talk", talk=0.3), slice(None)),
        (World(use=3.0), ["order", "motif"]),
        (World(odds=4.0), ["motif"]),
    ],
)
def test_false_findings_are_few(world, untrue, rng):
    assert found_in(world, 100, rng)[untrue].max() <= binom.ppf(0.999, 100, 0.05)
