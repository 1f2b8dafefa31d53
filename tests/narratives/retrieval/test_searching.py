import io
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.stats import norm

from narratives.cli import main
from narratives.errors import InputError, InputWarning
from narratives.retrieval.reasons import matching_regions, shared_terms
from narratives.study import index, search


def found(*arguments, **options):
    return search(*arguments, **options).results["case"].tolist()


def test_the_sift_score_is_the_published_one(folder):
    seen = {"a1": [(10, 20, 100), (40, 30, 300)], "a2": [(30, 10, 250)]}
    rows = [(case, "o1", *one) for case in seen for one in seen[case]]
    gaze = pd.DataFrame(rows, columns=["image", "observer", "x", "y", "duration_ms"])
    made = index(None, folder, gaze=gaze, pixels_per_degree=4)

    def weight(case, x, y):
        def density(x, y):
            return sum(d * norm.pdf(x, a, 8) * norm.pdf(y, b, 12) for a, b, d in seen[case])

        return density(56 * x, 56 * y) / density(*np.mgrid[0.5:56, 0.5:56]).mean()

    query, stored, expected = made.parts("a1"), made.parts("a2"), 0
    units = [codes / np.linalg.norm(codes) for codes in stored.codes.astype(float)]
    for codes, place in zip(query.codes.astype(float), query.layout, strict=True):
        distances = [np.linalg.norm(codes / np.linalg.norm(codes) - other) for other in units]
        match = stored.layout[np.argmin(distances)]
        expected += weight("a1", *place) * weight("a2", *match) / (min(distances) + 0.01)
    results = search(made, case="a1", only="looks").results.set_index("case")
    assert results.loc["a2", "score"] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("kind", "left"), [("a", 0), ("b", 56)])
def test_a_rectangle_or_fixations_choose_the_part_that_counts(built, photos, looked, kind, left):
    both = photos.parent / "both.png"
    gaze = pd.concat([looked("both", left + 28), looked("other", 84 - left)])
    for marked in ({"region": (left, 0, left + 56, 56)}, {"gaze": gaze}):
        result = search(built, image=both, top=3, **marked)
        assert {case[0] for case in result.results["case"]} == {kind}
        for in_query, _ in result.regions.values():
            assert left <= 56 * (in_query.left + in_query.right) <= left + 56


def test_the_matching_region_is_where_the_two_are_alike(photos, folder, tmp_path):
    (more := tmp_path / "more").mkdir()
    shutil.copy(photos.parent / "both.png", more)
    made = index(more, folder)
    row = search(made, image=photos / "b1.png").results.set_index("case").loc["both"]
    assert 49 <= row["left"] < row["right"] <= 112
    assert matching_regions(made, "both", "a1")[0].right < 0.6
    assert shared_terms(made, "b1", "b2") == ["basal cell carcinoma", "papule", "pearly"]


def test_words_respect_negation_and_are_widened_by_related_concepts(built):
    assert found(built, text="scaling") == ["a2", "a1"]  # a1 has a kind of it; b1 has none
    assert found(built, text="without any scale") == ["b1"]
    assert sorted(found(built, text="plaque psoriasis")) == ["a1", "a2"]
    assert sorted(found(built, text="psoriasis")) == ["a1", "a2", "a3"]
    assert "a3" not in found(built, text="Psoriasis. No guttate psoriasis.")
    assert search(built, text="pearly, on the nose").results["terms"][0] == "nose; pearly"
    assert found(built, text="melanoma") == []


def test_looks_and_words_are_combined(built, photos):
    both = photos.parent / "both.png"
    results = search(built, image=both, text="cheek").results
    assert (results["case"][0], results["terms"][0]) == ("b2", "cheek")
    scores = [np.log1p(results["looks"]), results["words"]]
    expected = sum(((one - one.mean()) / one.std(ddof=0)).fillna(0) for one in scores) / 2
    assert np.allclose(results["score"], expected, atol=1e-4)
    assert results.loc[results["words"].isna(), "case"].tolist() == ["b3"]
    with pytest.warns(InputWarning, match="Only the image"):
        assert found(built, image=both, text="qwerty") == found(built, image=both)


def test_labels_never_change_a_score(built, folder):
    shuffled = pd.DataFrame({"image": built.cases, "kind": list("ababab")})
    other = search(index(None, folder, labels=shuffled), all=True, target="kind", top=2)
    ours = search(built, all=True, target="kind", top=2)
    assert other.results.equals(ours.results)
    assert other.results.equals(search(built, all=True, top=2).results)
    assert (ours.scores["precision"].iloc[-1], other.scores["precision"].iloc[-1]) == (1, 1 / 3)


def test_chance_has_the_same_exclusions_as_the_results(folder):
    made = index(None, folder, labels=pd.DataFrame({"image": ["b3"], "kind": [""]}))
    result = search(made, all=True, target="Kind", exclude_same="patient", only="looks", top=2)
    pairs = set(result.results["query"] + result.results["case"])
    assert not {"a1a2", "a2a1", "a1a1"} & pairs
    assert not any("b3" in pair for pair in pairs)
    row = result.scores.set_index("k").loc[2]
    assert row["chance"] == pytest.approx(np.mean([1 / 3, 1 / 3, 2 / 4, 1 / 4, 1 / 4]))
    assert row["precision"] == pytest.approx(np.mean([1 / 2, 1 / 2, 1, 1 / 2, 1 / 2]))
    assert row["recall_chance"] == pytest.approx(np.mean([2 / 3, 2 / 3, 2 / 4, 2 / 4, 2 / 4]))
    assert row["recall"] == 1
    assert "a2" not in found(made, case="a1", exclude_same="patient", only="looks")


def test_ties_do_not_follow_the_names(tmp_path):
    for name in [f"{kind}{n}" for kind in "ab" for n in range(10)]:
        Image.new("L", (8, 8)).save(tmp_path / f"{name}.png")
    made = index(tmp_path, tmp_path / "index")
    assert {case[0] for case in found(made, all=True, top=8)} == {"a", "b"}
    with pytest.raises(InputError, match="no keypoint"):
        search(made, case="a1")
    with pytest.raises(InputError, match="this index has none"):
        search(made, text="papule")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what"),
        ({"text": "qwerty"}, "no term"),
        ({"text": "scale", "top": 0}, "whole number"),
        ({"text": "scale", "target": "kind"}, "needs `all`"),
        ({"text": "scale", "all": True}, "do not go together"),
        ({"case": "zz"}, "not in the index"),
        ({"case": "b3", "only": "words"}, "no narratives"),
        ({"case": "a1", "region": "60,0,90,20"}, "56 wide"),
        ({"case": "a1", "region": "1,2,3"}, "left,top,right,bottom"),
        ({"image": "missing.jpg"}, "does not exist"),
        ({"all": True, "target": "knd"}, "Did you mean 'kind'"),
        ({"all": True, "target": "kind", "exclude_same": "kind"}, "no two cases"),
    ],
)
def test_a_faulty_query_is_explained(built, options, message):
    with pytest.raises(InputError, match=message):
        search(built, **options)


def test_the_commands_print_one_table_and_say_the_rest_aside(photos, tmp_path, capsys):
    (tmp_path / "labels.csv").write_text("image,kind\na1,a\na2,a\nb1,b\nb2,b\n")
    given = ["--out", str(tmp_path / "index"), "--labels", str(tmp_path / "labels.csv")]
    assert main(["index", str(photos), *given]) == 0
    printed = capsys.readouterr()
    assert not printed.out
    assert "6/6 images" in printed.err
    assert "--features facebook/dinov2-small" in printed.err
    assert main(["search", str(tmp_path / "index"), "--all", "--target", "kind"]) == 0
    printed = capsys.readouterr()
    assert list(pd.read_csv(io.StringIO(printed.out))) == ["query", "rank", "case", "score"]
    assert "precision at 1: 1.000" in printed.err
    assert "chance 0.333" in printed.err
