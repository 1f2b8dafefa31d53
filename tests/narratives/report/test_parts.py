"""The parts that all pages share."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from narratives.plots.style import new_figure
from narratives.report import page as parts
from narratives.report.joining import joined
from narratives.storage.spreadsheets import csv_text
from tests.browsing import NARROW, copied, downloaded, opened, overflows, serious_faults

TEXTS = ["=1+1", "'@a", '</script><b>"x", y', "-", "gr\u00f6\u00dfe"]
FRAME = pd.DataFrame({"=text": TEXTS, "share": [-0.123456, 0.5, np.nan, 1e-9, 2.5], "n": range(5)})
TEMPLATE = """{% extends "base.html" %}
{% block title %}Parts{% endblock %}
{% block navigation %}<a href="#first">First</a> <a href="#last">Last</a>{% endblock %}
{% block content %}
<h2 id="first">First</h2><p>{{ explained("kappa") }} <a href="#inner?x=1">inner</a></p>
{{ figure(drawn, "A line.", name="line") }}
{{ table(frame, {"share": "{:.1%}"}, name="shares") }}
{{ table(wide, name="wide") }}
{% call copyable("the text") %}<p>One
two.</p><p>{{ frame.iloc[2, 0] }}</p>{% endcall %}
{% call folded("More") %}<p id="inner">Inside</p>{% endcall %}
<h2 id="last" style="margin-block: 200vh">Last</h2>
{{ data("texts", frame["=text"].to_numpy()) }}
{% endblock %}"""


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    drawn, path = new_figure(7, 2, None), tmp_path_factory.mktemp("parts") / "page.html"
    drawn.add_subplot().plot([0, 1], color="red")
    wide = pd.DataFrame([range(24)], columns=[f"column{k}" for k in range(24)])
    template = parts._environment("narratives.report").from_string(TEMPLATE)
    path.write_text(template.render(drawn=drawn, frame=FRAME, wide=wide), encoding="utf-8")
    with opened(chromium, path, viewport=NARROW) as page:
        yield page


def test_a_figure_is_saved_as_svg_and_as_png_for_print(page):
    name, svg = downloaded(page, page.get_by_text("Save SVG"))
    assert (name, ElementTree.fromstring(svg).get("width")) == ("line.svg", "504pt")
    name, png = downloaded(page, page.get_by_text("Save PNG"))
    image = Image.open(io.BytesIO(png)).convert("RGB")
    assert (name, image.size) == ("line.png", (7 * 288, 2 * 288))
    assert (np.asarray(image) == (255, 0, 0)).all(axis=2).any()


def test_a_table_is_saved_as_python_would_write_it_and_copied_as_it_reads(page):
    name, csv = downloaded(page, page.get_by_text("Save CSV").first)
    assert name == "shares.csv"
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(csv)), pd.read_csv(io.StringIO(csv_text(FRAME)))
    )
    lines = copied(page, page.get_by_text("Copy table").first).splitlines()
    assert lines[:2] == ["'=text\tshare\tn", "'=1+1\t\u221212.3%\t0"]


def test_text_is_copied_and_data_is_read_as_it_was(page):
    assert copied(page, page.get_by_text("Copy the text")) == f"One two.\n\n{TEXTS[2]}"
    assert page.evaluate("JSON.parse(document.getElementById('texts').textContent)") == TEXTS


def test_a_term_explains_itself_on_focus_until_escape(page):
    page.locator("dfn").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("beyond what chance gives")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()


def test_a_link_unfolds_its_target_and_the_menu_stays_in_view(page):
    page.get_by_role("link", name="inner").press("Enter")
    expect(page.locator("#inner")).to_be_focused()
    page.get_by_role("link", name="Last").press("Enter")
    expect(page.locator("#menu [aria-current]")).to_have_text("Last")
    expect(page.locator("#menu")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#inner")).to_be_in_viewport()


def test_what_is_too_wide_scrolls_on_a_screen_and_shrinks_on_paper(page):
    assert not overflows(page)
    assert page.locator("img").bounding_box()["width"] >= 0.8 * 7 * 105
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    widths = [table.bounding_box()["width"] for table in page.locator("table").all()]
    meanings = page.inner_text("#meanings")
    page.emulate_media(media="screen")
    assert 500 < max(widths) <= 680
    assert "Kappa." in meanings


def test_axe_finds_nothing_serious(page):
    assert serious_faults(page) == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('import { a } from "./a.js";\n', "imports itself"),
        ("export default 1;\n", "export default"),
        ('const end = "</script>";\n', "</script"),
    ],
)
def test_a_module_that_cannot_be_joined_is_refused(tmp_path, source, message):
    (tmp_path / "a.js").write_text(source)
    with pytest.raises(ValueError, match=message):
        joined(tmp_path / "a.js")
