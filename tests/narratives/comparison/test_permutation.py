from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

from narratives.comparison.battery import compare_sequences
from narratives.comparison.design import make_design
from narratives.comparison.permutation import permutation_tests
from narratives.comparison.scores import Tally
from narratives.comparison.sequences import Sequences
from narratives.patterns.counts import sparse_transition_counts
from narratives.simulation import simulate_study
from tests.narratives import studies
from tests.narratives.comparison import worlds
from tests.narratives.comparison.worlds import CASES, NOBODY, SPEAKERS, names, simulate_and_test

N_STUDIES = 100  # benchmarks/compare.py has more


def too_many(n):
    """A test whose error is 5% gives more false findings than this once in a thousand."""
    return binom.ppf(0.999, n, 0.05)


def false_findings(world, n, rng, **options):
    tests = (simulate_and_test(world, rng, n_permutations=99, **options) for _ in range(n))
    return sum(tested.p_adjusted.min() <= 0.05 for tested in tests)


def found_in_beginnings(study, labels, lengths, rng):
    """Whether anything is significant when each narrative stops at its entry in `lengths`."""
    kept = study.tokens["position"].to_numpy() < np.repeat(lengths, study.lengths)
    known = (study.corpus.narratives[name].to_numpy(str) for name in ("case", "speaker"))
    draws = study.model.matched_draws_[::4, kept]
    tested = worlds.compared(draws, labels, lengths, *known, len(study.names), 99, rng)
    return tested.p_adjusted.min() <= 0.05


def permutation_test(counts, design, n_permutations, rng):
    """Of transitions, from dense counts as (narrative, from * n + to)."""
    n, tallies = round(counts.shape[1] ** 0.5), []
    for cells in np.arange(n * n).reshape(n, n):
        totals = counts[:, cells].sum(axis=1)
        if len(rows := np.flatnonzero(totals)):
            tallies.append(Tally(rows, totals[rows], {"moves": (cells, counts[rows][:, cells])}))
    return permutation_tests(tallies, {"moves": n * n}, design, n_permutations, rng)["moves"]


def design(labels, cases, speakers):
    return make_design(labels, np.full(768, 40), names(cases), names(speakers))


@pytest.mark.parametrize(
    ("world", "unit", "within", "n_units"),
    [
        ("shuffled", "narrative", "cases", 768),
        ("no cases or speakers", "narrative", "", 768),
        ("accurate speakers, no cases", "narrative", "speakers", 768),
        ("whole cases", "case", "", 48),
        ("whole speakers", "speaker", "", 16),
        ("speakers nested in cases", "speaker", "cases", 96),
        ("repeated visits", "speaker on one case", "cases", 192),
    ],
)
def test_what_is_permuted_follows_from_how_the_label_lies(world, unit, within, n_units, rng):
    made = design(*worlds.WORLDS[world](rng))
    assert (made.unit, made.within, len(made.labels)) == (unit, within, n_units)


@pytest.mark.parametrize("labels", [SPEAKERS == 0, SPEAKERS > 0])
def test_one_speaker_against_the_rest_is_not_tested(labels):
    assert "own habits" in design(labels.astype(int), CASES, SPEAKERS).obstacle


def test_a_label_that_is_the_length_is_not_tested():
    labels = np.arange(768) % 2
    made = make_design(labels, 20 + 40 * labels, names(NOBODY), names(NOBODY))
    assert "length" in made.obstacle


@pytest.mark.parametrize("world", ["shuffled", "hard cases", "accurate speakers", "pairs"])
def test_a_planted_transition_is_the_strongest(world, rng):
    tested = simulate_and_test(world, rng, effect=3.0, n_states=8)
    assert tested.z.argmax() == 1
    assert tested.p_adjusted[1] <= 0.05
    assert tested.difference[1] > 0


@pytest.mark.parametrize("seed", range(5))
def test_adjusted_p_values_are_ordered_and_no_smaller_than_the_plain_ones(seed):
    rng = np.random.default_rng(seed)
    labels, lengths = worlds.coin(0.5, rng), np.full(768, 40)  # Length then changes no score.
    states = worlds.walk(labels, lengths, CASES, SPEAKERS, 6, rng, effect=1.3)
    counts = sparse_transition_counts(states[None], lengths, 6).toarray()
    tested = permutation_test(counts, design(labels, CASES, SPEAKERS), 199, rng)
    assert np.all((tested.p >= 1 / 200) & (tested.p <= tested.p_adjusted))
    assert np.all(np.diff(tested.p_adjusted.ravel()[np.argsort(-np.abs(tested.z), None)]) >= 0)


def test_allowing_for_length_makes_no_difference_of_its_own(rng):
    # Talkative people stay longer in a pattern, in both groups alike, but one group is cut short.
    labels, talk = worlds.coin(0.5, rng), rng.normal(size=768)
    lengths = np.round(30 * 3.0**labels * np.exp(0.5 * talk)).astype(int) + 2
    stays = rng.binomial(lengths - 1, expit(0.3 * talk))
    counts = np.c_[stays, lengths - 1 - stays, np.zeros((768, 2))]
    made = make_design(labels, lengths, names(NOBODY), names(NOBODY))
    tested = permutation_test(counts, made, 199, rng)
    assert abs(tested.z[0]) > 5
    assert tested.p_adjusted.min() > 0.05


def test_missing_endings_pass_for_a_finding_only_without_trimming(rng, monkeypatch):
    labels, whole = worlds.coin(0.5, rng), worlds.usual_lengths(rng) + 10
    lengths = np.where(labels, whole, whole // 2)
    states = worlds.walk(labels, lengths, NOBODY, NOBODY, 3, rng)
    states[np.cumsum(lengths)[labels == 1] - 1] = 3
    arguments = states[None], labels, lengths, names(NOBODY), names(NOBODY), 4, 199, rng
    assert worlds.compared(*arguments).p_adjusted[3::4].min() > 0.05
    monkeypatch.setattr(Sequences, "trimmed", lambda *_: None)
    assert worlds.compared(*arguments).p_adjusted[3::4].min() <= 0.05


def test_with_few_units_no_p_value_is_below_that_of_permuting_the_labels(rng):
    labels, lengths, nobody = np.arange(8) % 2, rng.integers(10, 60, 8), np.full(8, "")
    counts = rng.poisson(20.0, (8, 4)) * 1.0

    def run(each, n):
        return permutation_test(counts, make_design(each, lengths, nobody, nobody), n, rng)

    every = [np.isin(range(8), high).astype(int) for high in combinations(range(8), 4)]
    null = np.abs([run(each, 19).z for each in every])
    tested = run(labels, 9999)
    exact = np.mean(null >= np.abs(tested.z) - 1e-7, axis=0)
    assert np.all(tested.p >= exact - 0.02)  # four standard errors at most


def test_swapping_the_groups_turns_the_signs_and_keeps_the_p_values(rng):
    labels, counts = rng.integers(2, size=768), rng.poisson(2.0, (768, 9)) * 1.0
    one, other = (
        permutation_test(counts, design(each, CASES, SPEAKERS), 99, np.random.default_rng(1))
        for each in (labels, 1 - labels)
    )
    np.testing.assert_allclose(one.z, -other.z, atol=1e-6)
    np.testing.assert_array_equal(one.p_adjusted, other.p_adjusted)


@pytest.mark.parametrize("world", ["accurate speakers", "whole speakers"])
def test_speakers_habits_pass_for_a_finding_only_if_the_speakers_are_unknown(
    world, rng, monkeypatch
):
    assert false_findings(world, 20, rng, n_states=5) <= too_many(20)
    monkeypatch.setattr(worlds, "names", lambda codes: np.full(len(codes), ""))
    assert false_findings(world, 20, rng, n_states=5) > too_many(20)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "uneven"),
    [(world, False) for world in worlds.WORLDS]
    + [("shuffled", True), ("no cases or speakers", True), ("whole speakers", True)],
)
def test_the_family_wise_error_is_held_in_simulated_designs(world, uneven, rng):
    found = false_findings(world, N_STUDIES, rng, uneven=uneven)
    assert found <= too_many(N_STUDIES)


@pytest.mark.slow
@pytest.mark.parametrize(("effect", "uneven"), [(2.0, False), (4.0, True)])
def test_a_planted_difference_is_mostly_found(effect, uneven, rng):
    tests = (simulate_and_test("shuffled", rng, effect=effect, uneven=uneven) for _ in range(50))
    found = sum(tested.p_adjusted[1] <= 0.05 for tested in tests)
    assert found > 25


@pytest.fixture(scope="module")
def fitted():
    return studies.quietly_fitted(simulate_study(np.random.default_rng(1)))


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["chance", "length", "skill", "speaker"])
def test_the_family_wise_error_is_held_on_a_fit(fitted, cause, rng):
    speakers = fitted.corpus.narratives["speaker"].factorize()[0]
    logs = np.log(fitted.lengths)
    chances = {
        "chance": lambda: 0.5,
        "length": lambda: expit(3 * (logs - logs.mean()) / logs.std()),
        "skill": lambda: expit(rng.normal(0, 2, 16))[speakers],
        "speaker": lambda: (rng.permutation(16) % 2)[speakers],
    }[cause]
    sequences = Sequences(fitted.assignment.draws, fitted.lengths, len(fitted.names))
    known, found = [fitted.corpus.narratives[k].to_numpy(str) for k in ("case", "speaker")], 0
    for seed in range(N_STUDIES):
        labels, own = (rng.random(len(logs)) < chances()).astype(int), np.random.default_rng(seed)
        tests = compare_sequences(sequences, labels, *known, 99, own, brief=True)
        assert not tests.design.obstacle
        found += tests.transitions.p_adjusted.min() <= 0.05
    assert found <= too_many(N_STUDIES)


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.33, 0.67])
def test_the_family_wise_error_is_held_when_one_group_is_cut_off(fitted, share, rng):
    found, cut = 0, np.ceil(share * fitted.lengths).astype(int)
    for _ in range(N_STUDIES):
        labels = worlds.coin(0.5, rng)
        found += found_in_beginnings(fitted, labels, np.where(labels, fitted.lengths, cut), rng)
    assert found <= too_many(N_STUDIES)


@pytest.fixture(scope="module")
def real(shared_data):
    source = shared_data / "dermavqa" / "narratives.csv"
    return studies.quietly_fitted(source, **dict.fromkeys(studies.PRIORS))


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["chance", "length", "skill", "first third"])
def test_the_family_wise_error_is_held_on_real_text(real, cause, rng):
    speakers = real.corpus.narratives["speaker"].factorize()[0]
    whole, logs = real.lengths, np.log1p(real.lengths)
    chances = {
        "length": lambda: expit(3 * (logs - logs.mean()) / logs.std()),
        "skill": lambda: expit(rng.normal(0, 2, 3))[speakers],
    }.get(cause, lambda: 0.5)
    found = 0
    for _ in range(N_STUDIES):
        labels = (rng.random(len(whole)) < chances()).astype(int)
        lengths = np.where(labels, whole, -(-whole // 3)) if cause == "first third" else whole
        found += found_in_beginnings(real, labels, lengths, rng)
    assert found <= too_many(N_STUDIES)
