"""The page of other kinds of study, in headless Chromium."""

import io
from dataclasses import replace
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from narratives.data.corpus import Corpus
from tests.browsing import downloaded, opened, serious_faults
from tests.narratives import studies
from tests.narratives.report.pages import coded, quietly, written
from tests.narratives.studies import AWKWARD, AWKWARD_LABEL


def test_markup_in_transcripts_ids_labels_and_names_stays_text(chromium, tmp_path):
    study = studies.awkward().rename({0: AWKWARD[4], 1: AWKWARD[2], 2: f"</script>{AWKWARD[0]}"})
    assert len(study.compare(AWKWARD_LABEL, permutations=99).significant)
    first = study.corpus.narratives.index[0]
    sought = {"id": first, "q": AWKWARD[0], f"group.{AWKWARD_LABEL}": AWKWARD[0]}
    with opened(chromium, written(study, tmp_path), f"#transcripts?{urlencode(sought)}") as page:
        expect(page.locator("article h3")).to_have_text([first])
        assert AWKWARD[0] in page.locator("article mark").first.text_content()
        for text in AWKWARD[:3]:
            assert text in page.locator("article p").text_content()
        for text in (AWKWARD_LABEL, *AWKWARD[:2]):
            assert text in page.inner_text("#findings")
        page.locator("#patterns td a").first.click()
        expect(page.locator("#pattern h3")).to_contain_text(AWKWARD[4])
        assert (page.locator("script").count(), page.locator("img").count()) == (3, 0)

        drawing = ElementTree.fromstring(downloaded(page, page.locator("#graph button").first)[1])
        assert AWKWARD[4] in set(drawing.itertext())
        _, csv = downloaded(page, page.locator("#compare-1").get_by_text("Save CSV").first)
        assert pd.read_csv(io.BytesIO(csv)).columns[2].startswith("'=<b>")
        page.goto(page.url.split("#")[0] + "#transition?from=<img src=x>&to=99")
        expect(page.locator("#transition")).to_be_hidden()


def test_codes_without_text_are_shown_as_sequences_in_each_of_several_groups(chromium, tmp_path):
    study = coded("bare")
    study.compare("level", permutations=199)
    with opened(chromium, written(study, tmp_path), "#transcripts?id=n0") as page:
        assert "The input has no text" in page.inner_text("#transcripts")
        codes = study.tokens.loc[study.tokens["id"] == "n0", "code"].tolist()
        expect(page.locator("article .stretch")).to_have_text(codes)
        assert page.locator(".quoted").first.locator(".side strong").all_inner_texts() == [
            f"Where \u201clevel\u201d is {level}" for level in ("junior", "middle", "senior")
        ]
        page.locator("#patterns td a").first.click()
        expect(page.locator("#pattern blockquote")).to_have_count(5)


def test_inferred_rows_are_marked_with_how_sure_they_are(chromium, tmp_path):
    study = coded("inferred")
    with opened(chromium, written(study, tmp_path), "#transcripts?id=n0") as page:
        assert page.locator("article .stretch").count() > page.locator(".inferred").count() == 0
        page.locator("#coding li a").first.click()
        expect(page.locator("article h3")).to_have_text(
            [first := study.coding.next_to_code["id"][0]]
        )
        chances = study.tokens.loc[study.tokens["id"] == first, "probability"]
        expect(page.locator("article small")).to_have_text(
            [f"(inferred, {min(round(100 * chance), 99)}% sure)" for chance in chances]
        )
        page.evaluate("document.querySelectorAll('details').forEach(d => { d.open = true })")
        assert serious_faults(page) == []


def test_a_denial_is_coloured_whole_also_after_characters_that_take_two_places(chromium, tmp_path):
    text = "\U0001f600\U0001f600 A papule. There is no sign of scale or crust. Itch is absent here."
    study = studies.quietly_fitted(pd.DataFrame({"text": [text] * 2}), warmup=5, draws=2)
    study = replace(study, tokens=study.tokens.assign(pattern=0))
    with opened(chromium, written(study, tmp_path)) as page:
        assert page.locator("article p").first.text_content() == text
        for position, phrase in enumerate(
            ["papule", "no sign of scale", " or crust", "Itch is absent"]
        ):
            page.goto(
                page.url.split("#")[0] + f"#transcripts?id={study.tokens['id'][0]}&at={position}"
            )
            expect(page.locator("article .picked")).to_contain_text(phrase)
        page.fill("#search", '"no crust"')
        assert "".join(page.locator("article").first.locator("mark").all_text_contents()) == (
            "no sign of scale or crust"
        )


@pytest.mark.slow
def test_of_8000_narratives_all_are_searched_and_few_are_drawn(chromium, tmp_path):
    numbers = np.arange(16_000)
    rows = pd.DataFrame({"id": numbers // 2, "code": np.array(list("abc"))[numbers % 3]})
    study = quietly(rows.assign(text=[f"w{k}" for k in numbers]), states="code")
    segments = study.corpus.segments
    padded = segments.assign(text=segments["text"] + " and so on" * 40)
    study = replace(study, corpus=Corpus(study.corpus.narratives, padded))
    study.pasted_stretches, study.examples = coded().pasted_stretches, coded("bare").examples
    with opened(chromium, written(study, tmp_path)) as page:
        expect(page.locator("#count")).to_have_text("8,000 of 8,000 narratives")
        assert page.locator("*").count() < 2000
        page.get_by_text("Show more").press("Enter")
        expect(page.locator("article").nth(20)).to_be_focused()
        page.fill("#search", "w15999")
        expect(page.locator("article h3")).to_have_text(["7999"])
