"""`gaze` from Python, on made-up fixations whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from narratives.errors import InputError, InputWarning, Notice
from narratives.simulation import simulate_multimodal
from narratives.study import gaze
from narratives.viewing import fitting

SIZES = {"image_size": "400x300", "pixels_per_degree": 12}
CORNERS = np.array([[80, 70], [320, 70], [200, 240]])


def circling(rng, observers=12, cases=4, length=9):
    """Every other observer goes round three places the other way. No kind of move shows it."""
    rows = []
    for observer, case in np.ndindex(observers, cases):
        path = (rng.integers(3) + np.arange(length) * (-1) ** observer) % 3
        for x, y in rng.normal(CORNERS[path], 7):
            rows.append((f"o{observer}", f"i{case}", x, y, 200, observer % 2))
    return pd.DataFrame(rows, columns=["observer", "case", "x", "y", "duration_ms", "expert"])


def squares(names, cases=("",)):
    rows = [(c, n, *xy - 40, 80, 80) for c in cases for n, xy in zip(names, CORNERS, strict=True)]
    return pd.DataFrame(rows, columns=["case", "area", "left", "top", "width", "height"])


def numbered(rows):
    cases = rows["case"].unique()
    with pytest.warns(Notice, match="numbered image by image"):
        return gaze(rows, areas=squares(["AOI 1", "AOI 2", "AOI 3"], cases), **SIZES)


@pytest.mark.slow
def test_the_demos_regions_styles_and_difference_are_recovered():
    made = simulate_multimodal(np.random.default_rng(3), observers=12, cases=8)
    found = gaze(made.fixations, image_size="480x360", pixels_per_degree=made.pixels_per_degree)
    for case, rows in found.fixations.groupby("case"):
        assert adjusted_rand_score(rows["region"], made.parts[rows.index]) > 0.95, case
    assert found.regions.groupby("case").size().tolist() == [4] * 8
    assert adjusted_rand_score(found.styles["style"], made.styles) == 1
    assert found.compare("correct", permutations=999).differs


def test_an_order_that_no_kind_of_move_shows_is_found_within_the_images(rng):
    found = numbered(circling(rng))
    assert found.basis == "moves"
    order, use = found.compare("expert", permutations=999).overall.to_dict("records")
    assert order["p_shared"] > 0.5 > 0.05 > order["p_adjusted"]
    assert use["p_adjusted"] > 0.05
    assert adjusted_rand_score(found.styles["style"], np.arange(12) % 2) == 1


def test_how_each_image_numbers_its_regions_changes_nothing(rng):
    found = numbered(circling(rng))
    before = found.compare("expert", permutations=199).overall
    swapped = found.fixations["case"].isin(["i0", "i2"]) & (found.fixations["region"] < 2)
    found.fixations.loc[swapped, "region"] = 1 - found.fixations["region"]
    pd.testing.assert_frame_equal(found.compare("expert", permutations=199).overall, before)


def test_named_areas_are_shared_by_the_images(rng):
    found = gaze(circling(rng), areas=squares(["left", "right", "low"]), **SIZES)
    assert (found.basis, set(found.sequences["code"])) == ("areas", {"left", "right", "low"})
    comparison = found.compare("expert", permutations=999)
    shares = comparison.significant.set_index(["from_name", "to_name"])
    assert shares.loc[("left", "right"), ["low", "high"]].tolist() == [1, 0]
    assert comparison.within.empty


def test_a_label_of_whole_images_is_tested_on_the_kinds_of_move_alone(rng):
    rows = circling(rng, 3, 10)
    found = numbered(rows.assign(hard=rows["case"] < "i5"))
    assert list(found.compare("hard", permutations=99).overall) == ["test", "p", "p_adjusted"]


def test_observers_who_look_alike_are_one_group(rng):
    rows = circling(rng, 20)
    found = numbered(rows[rows["expert"] == 0])
    assert set(found.styles["style"]) == {1}
    assert "one group" in found.style_summary[0]


def test_an_images_regions_and_numbers_do_not_depend_on_the_other_images(rng):
    rows = circling(rng, 4, 2)
    both, alone = gaze(rows, **SIZES), gaze(rows[rows["case"] == "i1"], **SIZES)
    own = both.regions[both.regions["case"] == "i1"].reset_index(drop=True)
    pd.testing.assert_frame_equal(own, alone.regions)
    assert alone.study.names == alone.regions["name"].tolist()


@pytest.mark.slow
def test_the_number_of_jobs_changes_nothing(rng, monkeypatch):
    monkeypatch.setattr(fitting, "_WORTH_PROCESSES", 2)
    rows = circling(rng, 4, 2)
    one, two = (gaze(rows, jobs=jobs, **SIZES) for jobs in (1, 2))
    pd.testing.assert_frame_equal(one.regions, two.regions, check_exact=True)
    pd.testing.assert_frame_equal(one.components, two.components, check_exact=True)


def test_maps_know_nothing_of_which_image_a_trial_saw(rng):
    rows = circling(rng, 4, 3)
    hidden = rows.assign(observer=rows["observer"] + rows["case"], case="one")
    maps = [gaze(each, areas=squares("abc"), **SIZES).maps.iloc[:, 3:] for each in (rows, hidden)]
    pd.testing.assert_frame_equal(*maps)


def test_stray_fixations_and_bare_images_are_handled_and_said(rng, tmp_path):
    odd = [("few", 10, 10), ("few", 30, 10), ("one", 5, 5), ("missed", -9, 5), ("missed", 9, 999)]
    extra = pd.DataFrame(odd, columns=["case", "x", "y"]).assign(observer="o0", duration_ms=200)
    rows = pd.concat([extra, circling(rng, 3, 1)]).drop(columns="expert")
    with pytest.warns(InputWarning) as said:
        found = gaze(rows, tmp_path, **SIZES)
    text = " ".join(str(warning.message) for warning in said)
    assert "outside their image (2 of 32)" in text
    assert "few has 2, one has 1, missed has 0" in text
    assert found.fixations["region"].isna().tolist()[:6] == [False] * 3 + [True] * 2 + [False]
    assert found.features.filter(like="count").sum(axis=1).tolist()[:4] == [2, 1, 0, 9]
    assert found.maps.notna().all(axis=None)
    assert "missed has 0" in (tmp_path / "report.html").read_text("utf-8")


def test_an_unknown_size_and_degree_are_said(rng):
    with pytest.warns(InputWarning) as said:
        found = gaze(circling(rng, 3, 1))
    assert ["size of the images" in w or "A degree" in w for w in found.warnings] == [True, True]
    assert len(said) == 2
    assert found.fixations["region"].notna().all()


@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_gaze_that_misses_every_image_is_refused(rng):
    with pytest.raises(InputError, match="Every fixation lies outside"):
        gaze(circling(rng, 2, 1), image_size="20x20")


def test_scores_are_of_other_observers_and_say_when_they_are_not(rng):
    rows = circling(rng, 10, 1).query("expert == 0")
    scores = gaze(rows, score=circling(rng, 1, 1), **SIZES).scores.set_index("model")
    gaussian, mixture, ihmm = scores["log_density"][["gaussian", "mixture", "ihmm"]]
    # Knowing which of three places comes next is worth log 3 for all but the first fixation.
    assert gaussian + 1 < mixture < ihmm - 0.6
    with pytest.warns(InputWarning, match="flatter"):
        gaze(rows, score=rows, **SIZES)
    with pytest.raises(InputError, match="No image in `score`"):
        gaze(rows, score=rows.assign(case="other"), **SIZES)


@pytest.mark.slow
def test_on_photographs_the_model_beats_the_mixture_and_the_maps_tell_images_apart(shared_data):
    from benchmarks.gaze import WHOLE, accuracy, osie

    rows = osie(1171, 8)
    held = rows["observer"] > "o10"
    scores = gaze(rows[~held], score=rows[held], **SIZES).scores.set_index("model")["log_density"]
    assert scores["ihmm"] - scores["mixture"] > 0.3
    assert accuracy(gaze(osie(1025, 48), areas=WHOLE, **SIZES).maps, seed=0) > 0.8


@pytest.mark.parametrize("name", ["text", "word", "turn", "unit", "code"])
def test_a_label_may_have_a_name_that_means_something_in_transcripts(rng, name):
    rows = circling(rng, 12, 1)
    labels = rows.groupby("observer", as_index=False)["expert"].first()
    labels[name] = labels.pop("expert").map({0: "easy one", 1: "hard one"})
    found = gaze(rows, labels=labels, areas=squares("abc"), **SIZES)
    assert not found.study.has_text
    assert found.compare(name, permutations=19).groups.names == ("easy one", "hard one")


def test_how_long_observers_stay_is_no_part_of_the_order_within_images(rng):
    rows = circling(rng, 8, 2)
    slow = rows.loc[rows.index.repeat(rng.integers(1, 4, len(rows)))]
    within = numbered(slow).compare("expert", permutations=99).within.query("test == 'order'")
    assert len(within) == 2 * 6
    assert (within["from"] != within["to"]).all()
