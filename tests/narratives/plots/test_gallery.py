import io
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

from narratives.errors import InputError
from narratives.plots.style import FORMATS, pattern_colour, save_figure
from narratives.report.figures import draw_all
from tests.narratives import studies


@pytest.fixture(scope="module")
def study():
    return studies.small()


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def layout_faults(figure, monkeypatch):
    """Texts that overlap or leave the figure, among those that are really drawn."""
    boxes, draw = {}, Text.draw

    def noting(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer).padded(-1)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        save_figure(figure, io.BytesIO(), "png", dpi=figure.dpi)
    assert boxes
    outside = [t for t, box in boxes.items() if figure.bbox.count_contains(box.corners()) < 4]
    extents = [(text, box.extents.tolist()) for text, box in boxes.items()]
    return outside + [
        (one, other)
        for (one, a), (other, b) in combinations(extents, 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]


def assert_laid_out(study, monkeypatch):
    for name, (figure, _) in draw_all(study, study.comparisons.values()).items():
        assert layout_faults(figure, monkeypatch) == [], name


def test_no_text_overlaps_or_is_cut_off_even_with_long_names(monkeypatch):
    study = studies.small()
    study.rename({0: "W" * 200, 1: "two\nlines"}).compare("correct", permutations=99)
    assert_laid_out(study, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("tokens", ["words", "concepts"])
def test_no_text_overlaps_on_real_text(tokens, shared_data, monkeypatch):
    study = studies.quietly_fitted(
        shared_data / "dermavqa" / "narratives.csv", tokens=tokens, kappa="1000", alpha="100"
    )
    study.compare("speaker", low="annotator1", high="annotator2", permutations=99)
    assert_laid_out(study, monkeypatch)


def test_the_check_of_layout_sees_an_overlap(study, monkeypatch):
    figure = study.plot.pattern(0)
    figure.text(0.5, 0.55, "in the way", size=30, ha="center")
    assert layout_faults(figure, monkeypatch)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("transitions", ()),
        ("flow", ()),
        ("pattern", (1,)),
        ("units", ()),
        ("positions", ()),
        ("label", ("confidence",)),
        ("label_by_transition", ("confidence", 0, 1)),
        ("timeline", ("P01_I01",)),
    ],
)
def test_one_panel_draws_into_the_users_axes_and_leaves_their_settings(study, name, arguments):
    figure, before = Figure(), dict(mpl.rcParams.copy())
    left, right = figure.subplots(1, 2)
    empty = len(right.get_children())
    assert getattr(study.plot, name)(*arguments, ax=right) is figure
    assert figure.axes == [left, right]
    assert len(right.get_children()) > empty == len(left.get_children())
    assert dict(mpl.rcParams.copy()) == before


def test_a_matrix_writes_the_observed_shares_in_their_cells(study):
    figure = study.plot.transitions(patterns=[2, 0])
    cells = [t for t in figure.findobj(Text) if t.get_text().isdigit() and t.get_fontsize() == 8]
    shares = study.transitions.set_index(["from", "to"])["share"]
    expected = [shares[i, j] for i in (2, 0) for j in (2, 0) if shares[i, j] > 0.005]
    cells.sort(key=lambda text: text.get_position()[::-1])
    assert [text.get_text() for text in cells] == [f"{100 * share:.0f}" for share in expected]


def test_a_difference_that_rests_on_few_moves_is_drawn_only_if_it_is_significant(study):
    comparison = study.compare("correct", permutations=19)

    def drawn(moves, p):
        stays = comparison.table["to"] == 0
        leaves = comparison.table["to"] == 1
        counts = {"count_low": moves * leaves, "count_high": 77 * stays + 23 * leaves}
        table = comparison.table.assign(p_adjusted=p, **counts)
        return texts(study.plot.comparison(replace(comparison, table=table), patterns=[0]))

    assert "+77" in drawn(100, 1.0)
    assert "+77" not in drawn(5, 1.0)
    assert "+77" in drawn(5, 0.01)


def test_a_cloud_has_the_twenty_commonest_tokens_sized_by_frequency(study):
    counts = study.tokens.query("pattern == 0")["token"].value_counts()
    drawn = [t for t in study.plot.pattern(0).findobj(Text) if t.get_text() in counts.index]
    shown = counts[[text.get_text() for text in drawn]]
    assert shown.tolist() == counts.head(20).tolist()
    sizes = np.array([text.get_fontsize() for text in drawn])
    assert np.all(np.diff(sizes) <= 0)
    assert sizes[0] > sizes[-1]


def test_a_pattern_keeps_its_colour_when_others_are_left_out(study):
    for figure in (study.plot.pattern(2), study.plot.positions(patterns=[2])):
        used = {to_hex(c) for each in figure.findobj(PolyCollection) for c in each.get_facecolor()}
        assert used & {pattern_colour(k) for k in range(5)} == {pattern_colour(2)}
    assert len({pattern_colour(k) for k in range(48)}) == 48


def test_times_and_annotations_are_shown_where_there_are_any(study):
    timed = studies.awkward()
    figure = timed.plot.timeline(timed.tokens["id"].iloc[0])
    assert figure.axes[0].get_xlabel() == "Seconds"
    assert figure.axes[0].get_xlim() == pytest.approx((10, 45.5), abs=0.5)
    assert "Tokens" in texts(study.plot.timeline("P01_I01"))
    assert "Units from annotations; 17% have none" in texts(timed.plot.units())
    assert "purity" in " ".join(texts(timed.plot.units()))
    assert "purity" not in " ".join(texts(study.plot.units()))


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_figure_gives_the_same_file(study, format):
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        save_figure(study.plot.pattern(0), file, format)
    assert files[0].getvalue() == files[1].getvalue() != b""


@pytest.mark.parametrize(
    ("name", "argument"), [("pattern", 99), ("pattern", "none"), ("narrative", "x"), ("label", "x")]
)
def test_an_unknown_argument_is_explained(study, name, argument):
    with pytest.raises(InputError, match="There is no"):
        getattr(study.plot, name)(argument)
