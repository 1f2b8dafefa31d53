"""What is learned from a few actions, and what is left alone."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import check_grad
from sklearn.metrics import adjusted_rand_score

from narratives.grouping import layout
from narratives.grouping.actions import Action
from narratives.grouping.bonds import settle
from narratives.grouping.sources import Collection, all_scores, make_source, nearest
from narratives.grouping.state import advance, first_state
from narratives.grouping.steps import Step
from narratives.options import GroupOptions
from narratives.study import group, index
from tests.checks.two_ways import draw, next_action, precision

N = 90
ALL = np.ones(N, dtype=bool)
STRONG, WEAK = np.arange(N) % 3, np.arange(N) // 3 % 3


def collection_of(first, *others):
    sources = [make_source(str(n), str(n), table, ALL) for n, table in enumerate((first, *others))]
    return Collection(
        list(map(str, range(N))), all_scores(sources[0].vectors, ALL), sources, None, []
    )


def noisy(classes, rng, noise=0.15):
    return np.eye(3)[classes] + rng.normal(0, noise, (N, 3))


def taught(collection, classes, expert, rng):
    """The last state, and the precision among untouched images before and after 20 actions."""
    state, distances = first_state(collection, GroupOptions())
    at_first, untouched = nearest(distances, N), ALL.copy()
    for turn in range(20):
        kind, members = next_action(expert, turn, classes, nearest(distances, N), rng)
        untouched[members] = False
        step = Step(Action(kind), np.array(members))
        state, distances = advance(collection, GroupOptions(), state, distances, step)
    scored = np.flatnonzero(untouched), np.outer(ALL, untouched)
    return state, *(precision(classes, one, *scored) for one in (at_first, nearest(distances, N)))


def test_the_source_that_the_expert_goes_by_takes_over_the_groups(rng):
    collection = collection_of(noisy(STRONG, rng), rng.normal(size=(N, 3)), noisy(WEAK, rng))
    state, before, after = taught(collection, WEAK, "pairs", rng)
    assert before < 0.5 < 0.9 < after
    assert state.shares.sum(axis=1).argmax() == 2
    assert adjusted_rand_score(WEAK, state.groups) > 0.9
    assert adjusted_rand_score(WEAK, state.topics.codes.argmax(axis=1)) > 0.2


def test_weak_directions_within_one_source_are_learned(rng):
    table = np.hstack([noisy(STRONG, rng, 0.3), 0.15 * noisy(WEAK, rng)])
    _, before, after = taught(collection_of(table), WEAK, "sets", rng)
    assert after > before + 0.25


def test_an_expert_who_only_corrects_mistakes_does_not_spoil_a_good_likeness(rng):
    collection = collection_of(noisy(STRONG, rng, 0.4), noisy(WEAK, rng), rng.normal(size=(N, 3)))
    state, before, after = taught(collection, STRONG, "mistakes", rng)
    assert state.shares[1:].sum() < 0.2
    assert after > before - 0.02


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.booleans(), st.sets(st.integers(0, 5), min_size=2)), max_size=7))
def test_all_but_the_overruled_demands_hold_and_each_conflict_is_a_real_one(demands):
    steps = [
        Step(Action("together" if joins else "apart"), np.array(sorted(members)))
        for joins, members in demands
    ]
    bonds = settle(steps, 6)
    for number, step in enumerate(steps):
        if later := bonds.conflicts.get(number):
            assert min(later) > number
            assert settle([steps[one] for one in (number, *later)], 6).conflicts
        else:
            signs = {bonds.signs()[pair] for pair in combinations(step.members, 2)}
            assert signs == {1 if step.kind == "together" else -1}


def test_the_map_keeps_still_but_for_the_image_that_changed(rng):
    table = noisy(STRONG, rng)
    before = layout.lay_out(all_scores(table, ALL))
    table[0] = table[1] + 0.01
    after = layout.lay_out(all_scores(table, ALL), before)
    assert len(np.unique(after.cells, axis=0)) == N
    assert np.mean((after.cells == before.cells).all(axis=1)) > 0.7
    beside = nearest(np.linalg.norm(after.cells[:, None] - after.cells, axis=2), 3)
    assert np.mean(STRONG[beside[0]] == STRONG[1]) > 0.5


def test_the_gradient_of_the_map_is_that_of_its_cost(rng):
    points = rng.normal(size=(12, 2))
    rest = layout._affinities(all_scores(rng.normal(size=(12, 4)), ALL[:12])), 2, points / 2, 0.1
    cost, slope = (lambda flat, part=part: layout._cost(flat, *rest)[part] for part in (0, 1))
    assert check_grad(cost, slope, points.ravel(), epsilon=1e-3) < 0.02


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "features"),
    [
        ("scattered", "sift"),
        pytest.param("lesions", "facebook/dinov2-small", marks=pytest.mark.models),
    ],
)
def test_twenty_actions_teach_colour_through_a_real_index(kind, features, tmp_path, rng):
    if features != "sift":
        pytest.importorskip("transformers")
    truth = draw(kind, tmp_path / "images", rng, each=4)
    made = index(tmp_path / "images", tmp_path / "index", features=features)
    classes, actions, untouched = truth["colour"], [], set(truth.index)
    for turn in range(20):
        action, members = next_action("pairs", turn, classes.to_numpy(), None, rng)
        actions.append({"action": action, "cases": list(truth.index[members])})
        untouched -= set(truth.index[members])

    def score(table):
        top = table[table["case"].isin(untouched) & (table["rank"] <= 5)]
        return np.mean(classes[top["case"]].to_numpy() == classes[top["neighbour"]].to_numpy())

    assert score(group(made, actions).neighbours) > score(group(made, []).neighbours) + 0.25
