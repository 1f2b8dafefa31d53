from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import Polygon

from narratives.errors import InputError
from narratives.patterns.sequences import position_shares, shown_length
from narratives.plots.style import pattern_colour
from narratives.study import fit
from tests.narratives.plots.test_gallery import layout_faults, texts


def coded(n_codes, n_narratives):
    """Each code leads on to the next few. In odd narratives, code 0 leads on further."""
    rng, rows = np.random.default_rng(0), []
    for k in range(n_narratives):
        code = rng.integers(n_codes)
        for _ in range(rng.integers(10, 30)):
            rows.append((k, f"code {code} " + "with a long name " * 4 * int(code % 3 == 0), k % 2))
            code = (code + (4 if k % 2 and code == 0 else rng.integers(4))) % n_codes
    return fit(pd.DataFrame(rows, columns=["id", "code", "odd"]), states="code")


@pytest.fixture(scope="module")
def study():
    return coded(6, 40)


def arrows(figure):
    return {shape.get_gid(): shape for shape in figure.findobj(Polygon) if shape.get_gid()}


def test_the_index_plot_has_each_narrative_once_sorted_from_the_start():
    table = pd.DataFrame({"id": [*"xxxyyzzz"], "code": [*"abbaaaab"]})
    (image,) = fit(table, states="code").plot.index().axes[0].images
    codes = {pattern_colour(0): "a", pattern_colour(1): "b", "#ffffff": ""}
    lines = ["".join(codes[to_hex(cell / 255)] for cell in row) for row in image.get_array()]
    assert lines == ["aa", "aab", "abb"]


def test_a_few_long_narratives_do_not_squeeze_the_others():
    assert shown_length(np.array([20] * 99 + [25])) == 25
    assert shown_length(np.array([20] * 99 + [900])) == 20


def test_shares_at_a_position_are_of_the_narratives_that_reach_it():
    tokens = pd.DataFrame({"position": [0, 1, 2, 0, 1, 0], "pattern": [0, 1, 1, 0, 0, 1]})
    np.testing.assert_allclose(position_shares(tokens, 2, 3, 1, 2)[0], [2 / 3, 1 / 2, np.nan])


def test_the_difference_network_has_the_significant_moves_hollow_if_they_are_rarer(study):
    comparison = study.compare("odd", permutations=199)
    found, drawn = comparison.significant, arrows(study.plot.difference(comparison))
    assert set(np.sign(found["difference"])) == {-1, 1}
    hollow = {gid: to_hex(shape.get_facecolor()) == "#ffffff" for gid, shape in drawn.items()}
    moves = found[["from", "to", "difference"]].itertuples(index=False)
    assert hollow == {f"edge-{i}-{j}": difference < 0 for i, j, difference in moves}
    # Where the plain difference points the other way, the arrow follows the test.
    turned = replace(comparison, table=comparison.table.assign(adjusted_difference=-0.37))
    assert list(texts(study.plot.difference(turned))).count("\u221237") == len(found)


def test_groups_are_named_with_their_sizes(study):
    assert {"odd: 0 (20)", "odd: 1 (20)"} <= set(texts(study.plot.distribution("odd")))
    with pytest.raises(InputError, match="No styles"):
        study.plot.styles()


@pytest.mark.slow
@pytest.mark.parametrize("n_codes", [1, 30])
def test_no_text_overlaps_with_one_pattern_or_thirty(n_codes, monkeypatch):
    study = coded(n_codes, 120)
    comparison, plot = study.compare("odd", permutations=99), study.plot
    study.styles()
    assert len(arrows(plot.flow())) <= 2 * n_codes
    for name in ("index", "distribution", "use", "difference"):
        assert layout_faults(getattr(plot, name)(comparison), monkeypatch) == [], name
    for name in ("flow", "centralities", "styles"):
        assert layout_faults(getattr(plot, name)(), monkeypatch) == [], name
