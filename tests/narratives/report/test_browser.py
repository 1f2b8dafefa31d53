"""Exploring the report of a fit in headless Chromium: on simulated studies, and on DermaVQA."""

import io
import re
import subprocess
from shutil import which
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from narratives.report.figures import draw_all
from narratives.report.fit.methods import methods
from narratives.report.fit.wording import percent
from narratives.simulation import simulate_study
from tests.browsing import NARROW, WIDE, copied, downloaded, opened, overflows, serious_faults
from tests.narratives import studies
from tests.narratives.report.pages import having, shown, view, with_move, written

LARGE = [pytest.param(name, marks=pytest.mark.slow) for name in ("demo", "dermavqa")]


@pytest.fixture(scope="module", params=["small", *LARGE])
def report(request, chromium, tmp_path_factory):
    """A compared study with its open page, and the transition that differs most."""
    if request.param == "dermavqa":
        source = request.getfixturevalue("shared_data") / "dermavqa" / "narratives.csv"
        study = studies.quietly_fitted(source, **dict.fromkeys(studies.PRIORS))
        by = {"by": "speaker", "low": "annotator1", "high": "annotator2"}
    else:
        is_small, rng = request.param == "small", np.random.default_rng(0)
        study = studies.small() if is_small else studies.quietly_fitted(simulate_study(rng))
        by = {"by": "correct"}
    numbers = np.arange(len(study.corpus))
    study = studies.with_labels(
        study, seconds=numbers / 2, file=[f"f{k // 3 + k}" for k in numbers]
    )
    comparison = study.compare(**by, permutations=199)
    drawn = draw_all(study, [comparison], False) if request.param != "small" else None
    with opened(chromium, path := written(study, tmp_path_factory.mktemp("page"), drawn)) as page:
        row = comparison.headlines.iloc[0]
        move = int(row["from"]), int(row["to"])
        yield SimpleNamespace(study=study, page=page, path=path, comparison=comparison, move=move)


@pytest.fixture
def page(report):
    report.page.locator("#menu a").first.click()
    expect(report.page.locator("#findings")).to_be_focused()
    return report.page


@pytest.mark.parametrize("figure", ["#matrix", "#graph"])
def test_a_cell_or_an_arrow_gives_its_figures_and_leads_to_its_passages(report, page, figure):
    link = page.locator(f"{figure} a[href^='#transition']").nth(1)
    origin, target = map(int, re.findall(r"\d+", link.get_attribute("href")))
    rows = report.study.transitions.set_index(["from", "to"]).loc[origin]
    row, changes = rows.loc[target], rows["count"].drop(origin).sum()
    page.locator(f"{figure} a[href^='#transition']").first.focus()
    page.keyboard.press("ArrowRight")
    expect(link).to_be_focused()
    tip = page.get_by_role("tooltip").inner_text()
    assert f"{row['count']:,.0f} times" in tip
    assert f"{percent(row['share'])} of all {rows['count'].sum():,.0f} moves out of" in tip
    assert f"interval {percent(row['share_low'])} to {percent(row['share_high'])}" in tip
    assert f"{percent(row['count'] / changes)} of the {changes:,.0f} that go to another" in tip

    page.keyboard.press("Enter")
    expect(page.locator("#transition")).to_be_in_viewport()
    quotes = page.locator("#transition blockquote")
    assert set(quotes.locator("a").all_text_contents()) <= with_move(report.study, origin, target)
    picked = quotes.first.locator(".picked").all()
    assert [each.get_attribute("class").split()[1] for each in picked] == [
        f"p{origin}",
        f"p{target}",
    ]
    page.go_back()
    expect(link).to_be_focused()


def test_pointing_does_what_the_keyboard_does(report, page):
    cell = page.locator("#matrix a[href='#transition?from=0&to=0']")
    cell.scroll_into_view_if_needed()
    cell.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("95% interval")
    cell.click()
    expect(page.locator("#transition blockquote").first).to_be_visible()

    arrow = page.locator("#graph .edge").last  # It is drawn over the others.
    arrow.scroll_into_view_if_needed()
    point = arrow.locator(".halo").evaluate(
        """path => {
            const {x, y} = path.getPointAtLength(path.getTotalLength() / 2);
            const point = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
            return new Promise(done => requestAnimationFrame(() => done([point.x, point.y])));
        }"""
    )
    page.mouse.move(*point)
    expect(page.get_by_role("tooltip")).to_have_text(arrow.get_attribute("data-tip"))
    page.mouse.click(*point)
    expect(page).to_have_url(report.path.as_uri() + arrow.get_attribute("href"))


def test_a_difference_is_read_in_both_groups_side_by_side(report, page):
    sides, levels = (
        page.locator(".quoted").first.locator(".sides > div"),
        report.comparison.groups.levels,
    )
    assert len({side.bounding_box()["y"] for side in sides.all()}) == 1
    makers = levels[levels.index.isin(with_move(report.study, *report.move))]
    for level, side in enumerate(sides.all()):
        ids, own = side.locator(".source").all_text_contents(), set(makers.index[makers == level])
        assert set(ids) <= own
        assert len(ids) == min(len(own), 2)
        # A group may differ by never making the move.
        said = f"See the {len(own)} narrative" if own else "No narrative of this group has it"
        expect(side).to_contain_text(said)
    first = sides.locator("blockquote").first
    quoted, source = first.locator(".picked").all_text_contents(), first.locator(".source")
    source.press("Enter")
    expect(page.locator("article h3")).to_have_text([source.text_content()])
    assert page.locator("article .picked").all_text_contents() == quoted


def test_links_lead_from_a_pattern_to_its_passages_and_the_address_restores_each(report, page):
    page.locator("#patterns td a").first.press("Enter")
    expect(page.locator("#pattern h3")).to_contain_text(report.study.names[0])
    page.locator("#pattern td a").first.press("Enter")
    target = int(report.study.counts()[0].argmax())
    expect(page.locator("#transition h3")).to_contain_text(report.study.names[target])
    page.locator("#transition").get_by_text("narratives with it").first.press("Enter")
    expect(page.get_by_label("Followed by")).to_have_value(str(target))
    expect(page.locator("#menu")).to_be_in_viewport()
    page.fill("#search", "the")
    listed = shown(page)
    page.get_by_role("link", name="Methods", exact=True).click()
    page.go_back()
    page.reload()
    assert shown(page) == listed != []
    page.go_back()
    expect(page.locator("#transition")).to_be_in_viewport()
    page.locator("#transition h3 a").first.press("Enter")
    expect(page.locator("#pattern")).to_be_in_viewport()


def test_a_concept_is_found_by_its_name_and_marked_as_it_was_said(report, page):
    tokens = report.study.tokens[~report.study.tokens["negated"]]
    other = tokens[[c not in t.lower() for c, t in tokens[["concept", "text"]].to_numpy()]]
    other = other[other["concept"].str.fullmatch(r"[a-z]+ [a-z]+")]
    name = "dark skin" if "dark skin" in set(other["concept"]) else other["concept"].iloc[0]
    first = other[other["concept"] == name].iloc[0]
    view(page, "#transcripts")
    page.fill("#search", f'"{name.upper()}"')
    assert set(shown(page)) == having(report.study, rf"\b{name}\b")
    page.fill("#search", f"{name} {first['id']}")
    assert first["text"] in page.locator("article mark").all_text_contents()


def test_two_words_are_found_anywhere_in_a_narrative(report, page):
    view(page, "#transcripts")
    page.fill("#search", "scalp biopsy")
    both = having(report.study, r"\bscalp\b") & having(report.study, r"\bbiopsy\b")
    assert set(shown(page)) == both != set()
    assert page.locator("article").first.locator("mark").count() >= 2


def test_whole_words_come_first(report, page):
    word = "ring" if "annotator1" in report.comparison.groups.names else "male"
    whole, anywhere = having(report.study, rf"\b{word}\b"), having(report.study, word)
    view(page, "#transcripts")
    page.fill("#search", word)
    assert set(shown(page)) == whole
    page.get_by_text("in which it is part of a word").press("Enter")
    ids = shown(page)
    assert (set(ids[: len(whole)]), set(ids)) == (whole, anywhere)


def test_the_filters_pick_the_narratives_that_the_tables_do(report, page):
    study, labels = report.study, report.study.corpus.narratives
    view(page, "#transcripts")
    assert page.locator("article").count() == 20
    page.get_by_label("Has pattern").select_option("1")
    page.get_by_label("Followed by").select_option("1")
    assert set(shown(page)) == with_move(study, 1, 1) != set()
    groups = report.comparison.groups
    page.select_option(f"[name='group.{groups.column}']", groups.names[1])
    assert set(shown(page)) == with_move(study, 1, 1) & set(groups.levels.index[groups.levels == 1])

    page.get_by_text("Clear the filters").click()
    page.evaluate("document.querySelectorAll('#filters details').forEach(d => { d.open = true })")
    page.get_by_label("seconds from").fill("10.5")
    page.get_by_label("seconds to").fill("12")
    assert shown(page) == labels.index[labels["seconds"].between(10.5, 12)].tolist()
    page.get_by_text("Clear the filters").click()
    page.fill("[name='is.file']", "F12")
    assert shown(page) == labels.index[labels["file"] == "f12"].tolist() != []


def test_a_negated_concept_is_highlighted_with_its_denial(report, page):
    tokens = report.study.tokens
    for row in tokens[tokens["negated"]].iloc[:40:8].itertuples():
        view(page, f"#transcripts?id={row.id}&q=%22{row.token}%22")
        expect(page.locator("article h3")).to_have_text([row.id])
        marked = "".join(page.locator("article mark").all_text_contents())
        assert re.search(
            r"\b(no|not|non|without|un|never|neither|free|less|lack)|n.t", marked, re.I
        )
        assert row.text.split()[-1] in marked
        view(page, "#findings")


def test_names_and_merges_are_saved_as_a_codebook_that_applies(report, page, tmp_path):
    page.get_by_role("link", name="Patterns", exact=True).click()
    view(page, "#rename")
    page.get_by_label("Name of pattern 0", exact=True).fill('=Größe, "so"')
    page.get_by_label("Merge pattern 2 with").focus()
    page.get_by_label("Merge pattern 2 with").select_option("0")
    page.get_by_label("Keep pattern 1", exact=True).press("Space")
    n = len(report.study.names)
    expect(page.locator("#codebook output")).to_have_text(f"{n} would become {n - 2}.")
    name, content = downloaded(page, page.get_by_text("Save the codebook", exact=True))
    (tmp_path / name).write_bytes(content)
    assert content.decode("utf-8-sig").startswith("pattern,name,keep,original_name\n0,\"'=Größe")
    edited = studies.with_labels(report.study).with_codebook(tmp_path / name)
    assert edited.shown_as[:3].tolist() == [0, -1, 0]
    assert edited.names == ['=Größe, "so"', *report.study.names[3:]]


def test_figures_tables_and_the_methods_are_kept_from_a_button(report, page):
    for figure, stem in (("#graph", "flow"), ("#matrix", "transitions")):
        name, svg = downloaded(page, page.locator(figure).get_by_text("Save SVG"))
        drawing = ElementTree.fromstring(svg)
        assert name == f"{stem}.svg"
        assert report.study.names[0][:12] in "".join(drawing.itertext())
        assert b"href" not in svg
    png = Image.open(io.BytesIO(downloaded(page, page.locator(figure).get_by_text("Save PNG"))[1]))
    assert png.width == 3 * int(drawing.get("width"))
    assert len(png.getcolors(10**6)) > 50
    _, csv = downloaded(page, page.locator("#patterns").get_by_text("Save CSV").first)
    saved = pd.read_csv(io.BytesIO(csv))
    assert np.allclose(saved["% of all terms"], 100 * report.study.patterns["share"])
    text = copied(page, page.get_by_text("Copy the methods and references"))
    assert text.startswith("\n\n".join(methods(report.study, [report.comparison])))
    assert "Westfall, P. H." in text


@pytest.mark.slow
def test_the_print_is_short_and_cuts_no_column(report, page, tmp_path):
    if not which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    page.reload()
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    assert 4 <= text.count("\f") <= 16
    assert "Transcripts" not in text
    page.set_viewport_size({"width": 680, "height": 800})
    page.emulate_media(media="print")
    wide = page.locator("table, svg, img")
    rights = wide.evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    page.emulate_media(media="screen")
    page.set_viewport_size(WIDE)
    assert 600 < max(rights) <= 681


def test_the_first_screen_has_the_summary(page):
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#findings")).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_on_a_phone_the_figures_keep_their_type_and_axe_finds_nothing(report, chromium):
    origin, target = report.move
    with opened(chromium, report.path, f"#transition?from={origin}&to={target}", NARROW) as page:
        page.evaluate("document.querySelectorAll('details').forEach(d => { d.open = true })")
        page.evaluate(
            "document.querySelectorAll('article:nth-child(n+3)').forEach(a => a.remove())"
        )
        assert not overflows(page)
        assert page.locator("#graph svg").bounding_box()["width"] <= 400
        scales = page.evaluate("[...document.querySelectorAll('svg')].map(s => s.getScreenCTM().a)")
        assert min(scales) > 0.99
        assert serious_faults(page) == []
