import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.gaze import grids
from narratives.gaze.mixtures import fit_mixture
from narratives.gaze.regions import fit_model, regions_of
from narratives.gaze.visits import count_transitions, kinds_of_move, measure_visits


def test_both_densities_add_up_to_one_over_the_pixels(rng):
    trials = [rng.normal([[100, 100], [100, 100], [200, 150]] * 2, 8) for _ in range(6)]
    model = fit_model(trials, (300, 200), 16, rng)
    mixture = fit_mixture(np.concatenate(trials), 16, rng)
    places = np.mgrid[-150:450:12, -150:400:12].reshape(2, -1).T.astype(float)
    assert np.exp(mixture.log_density(places)).sum() * 144 == pytest.approx(1, abs=0.01)
    first = trials[0][:1]
    pairs = model.score_samples([np.vstack([first, place]) for place in places])
    given_first = np.exp(pairs - model.score_samples([first]))
    assert given_first.sum() * 144 == pytest.approx(1, abs=0.01)


def test_no_region_is_narrower_than_half_a_degree(rng):
    trials = [np.tile([[50.0, 50.0], [250.0, 150.0]], (10, 1))] * 5
    regions = regions_of(fit_model(trials, (300, 200), 20, rng), trials, 20)
    mixture = fit_mixture(np.concatenate(trials), 20, rng)
    for covariances in (regions.covariances, mixture.covariances):
        assert len(covariances) == 2
        assert np.linalg.eigvalsh(covariances) == pytest.approx(np.full((2, 2), 10**2))


def test_the_mixture_tells_long_looks_from_short_ones_at_one_place(rng):
    points = rng.normal([[100, 100, 0.15], [100, 100, 0.9]] * 40, [9, 9, 0.03])
    mixture = fit_mixture(points, 12, rng, most=4)
    assert sorted(mixture.means[:, 2]) == pytest.approx([0.15, 0.9], abs=0.02)
    assert mixture.criteria[:, 1].argmin() == 1


def test_the_grid_has_counts_then_mean_durations_then_mean_pupils():
    places = np.array([[0.06, 0.99], [0.07, 0.95], [1, 1]])
    durations, pupils = np.array([0.2, 0.4, 0.5]), np.array([3, np.nan, np.nan])
    grid = grids.published_grid(places, durations, pupils, np.array([0, 0, 1]), 3)
    names = [name for block in grids.BLOCKS for name in grids.cell_names(block, grids.GRID)]
    filled = [{n: v for n, v in zip(names, row, strict=True) if v} for row in grid.round(9)]
    assert filled == [
        {"count_r13c1": 2, "duration_r13c1": 0.3, "pupil_r13c1": 3},
        {"count_r13c20": 1, "duration_r13c20": 0.5},
        {},
    ]


def looks(regions, ids):
    columns = {"id": ids, "observer": ids, "case": "a", "region": pd.array(regions, "Int64")}
    rows = pd.DataFrame(columns).assign(start=np.nan, duration=0.25)
    return rows.assign(order=rows.groupby("id").cumcount() + 1)


def test_moves_and_visits_respect_the_ends_of_trials_and_of_the_image():
    rows = looks([0, 0, 1, None, 1, 0, 0], list("ppppppq"))
    assert " ".join(kinds_of_move(rows)) == "new stay new outside return return new"
    moves = count_transitions(rows)[["from", "to", "count", "share"]]
    assert moves.to_numpy().tolist() == [[0, 0, 1, 0.5], [0, 1, 1, 0.5], [1, 0, 1, 1]]
    visits = measure_visits(rows, pd.DataFrame({"case": "a", "region": [0, 1], "name": ""}))
    measures = visits[["fixations", "dwell", "first_arrival", "revisits"]].fillna(-1)
    expected = [[3, 0.75, 0, 1], [2, 0.5, 0.5, 1], [1, 0.25, 0, 0], [0, 0, -1, 0]]
    assert measures.to_numpy().tolist() == expected


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("pq"), st.integers(0, 2)), min_size=1, max_size=12))
def test_visits_account_for_every_fixation_and_every_return(pairs):
    ids, regions = zip(*sorted(pairs, key=lambda pair: pair[0]), strict=True)
    rows = looks(list(regions), list(ids))
    visits = measure_visits(rows, pd.DataFrame({"case": "a", "region": range(3), "name": ""}))
    assert visits["fixations"].sum() == len(rows)
    assert visits["revisits"].sum() == np.sum(kinds_of_move(rows) == "return")
