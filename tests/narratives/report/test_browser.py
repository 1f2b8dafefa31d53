"""The report of a fit, driven in headless Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.narratives import studies
from tests.narratives.studies import AWKWARD, AWKWARD_LABEL


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        installed = shutil.which("chromium") or shutil.which("chromium-browser")
        try:
            browser = playwright.chromium.launch(executable_path=installed)
        except Error:
            if installed or os.environ.get("CI"):
                raise
            pytest.skip("install chromium, or run `playwright install chromium`")
        yield browser
        browser.close()


@contextmanager
def opened(chromium, study, folder):
    """The page, which must raise no error, open no dialog and ask for nothing but itself."""
    study.save(folder)
    address, page, faults = (folder / "report.html").as_uri(), chromium.new_page(offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
    page.goto(address)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    yield page
    page.close()
    assert faults == []


def shown(page):
    return set(page.locator("article:not([hidden]) h3").all_text_contents())


def test_the_filters_pick_the_narratives_that_the_tables_do(chromium, tmp_path):
    study = studies.small()
    study.compare("confidence", low=50, high=85, permutations=99)
    narratives, tokens = study.corpus.narratives, study.tokens
    origin, target = studies.planted(study)
    following = tokens.groupby("id")["pattern"].shift(-1)
    moving = set(tokens.loc[(tokens["pattern"] == origin) & (following == target), "id"])
    sure = set(narratives.index[narratives["confidence"] >= 85])
    segments = study.corpus.segments
    with opened(chromium, study, tmp_path) as page:
        assert shown(page) == set(narratives.index)
        assert page.locator("article p").all_text_contents() == segments["text"].tolist()

        page.select_option("#pattern", str(origin))
        assert shown(page) == set(tokens.loc[tokens["pattern"] == origin, "id"])
        page.select_option("#next", str(target))
        assert shown(page) == moving < set(narratives.index)
        page.locator("label", has_text="confidence").locator("select").select_option("at least 85")
        assert shown(page) == moving & sure != set()
        expect(page.locator("#count")).to_have_text(f"{len(moving & sure)} of 192 narratives")

        page.click("button[type=reset]")
        expect(page.locator("#count")).to_have_text("192 of 192 narratives")
        page.fill("#search", "SCALP")
        page.press("#search", "Enter")
        assert shown(page) == set(segments.loc[segments["text"].str.contains("scalp"), "id"])

        for link in page.locator("nav a").all():
            assert page.locator(link.get_attribute("href")).count() == 1


def test_markup_in_transcripts_ids_labels_and_names_stays_text(chromium, tmp_path):
    study = studies.awkward().rename({0: AWKWARD[4]})
    assert len(study.compare(AWKWARD_LABEL, permutations=99).examples)
    with opened(chromium, study, tmp_path) as page:
        assert page.locator("script").count() == 2
        assert page.locator("img:not([src^='data:'])").count() == 0
        assert shown(page) == set(study.corpus.narratives.index)
        for text in AWKWARD[:3]:
            assert text in page.locator("article p").first.text_content()
        for text in (AWKWARD_LABEL, *AWKWARD[:2]):
            assert text in page.inner_text("#findings")
        assert AWKWARD[4] in page.inner_text("#patterns")
