"""The pages of classify, topics and agreement: what they say, and how they behave in a browser."""

import re
from collections import defaultdict
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from narratives.classify.leaks import twins_across_folds
from narratives.report.classifying.answers import answers
from narratives.report.classifying.methods import methods
from narratives.report.classifying.trust import next_steps, remarks
from narratives.report.classifying.wording import Wording, pairs, plainly
from narratives.report.page import render
from narratives.study import agreement, classify, topics
from tests.browsing import NARROW, copied, downloaded, opened, overflows, serious_faults
from tests.narratives.classify.test_scores import table_of

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
EXAMPLES = Path(__file__).parents[3] / "examples"
STUDY = EXAMPLES / "narratives.csv"
JARGON = re.compile(r"\b(posterior|chains?|AUC|lasso|tf-?idf|ihmm|folds?|tokens?|NMF|AMI)\b", re.I)
QUICK = {"classifiers": "lasso", "folds": 2, "jobs": 1}
ONCE = "once, on all narratives"


@pytest.fixture(scope="module")
def classified():
    return classify(STUDY, "correct", features="tfidf,length", **QUICK)


@pytest.fixture(scope="module")
def grouped():
    return topics(STUDY, topics=4, clusters=4)


@pytest.fixture(scope="module")
def agreed():
    return agreement(STUDY, against="confidence")


def scored(result, leaks=(), **strengths):
    scores = table_of(np.random.default_rng(1), **strengths)
    return replace(result, scores=scores, task=replace(result.task, leaks=list(leaks)))


def method_of(result):
    return " ".join(methods(result, Wording(result)))


def advice(result):
    said = remarks(result, Wording(result))
    return " ".join([*(remark.text for remark in said), *next_steps(result, said)])


def first_screen(template, found, **values):
    drawn = defaultdict(lambda: Figure((1, 1)))
    page = render(template, found=found, drawn=drawn, **values, **found.settings)
    part = re.search('<section id="findings".*?</section>', page, re.DOTALL)[0]
    return " ".join(unescape(re.sub("<.*?>", " ", part)).split())


@pytest.mark.parametrize(
    ("run", "whether", "order"),
    [
        ({"tfidf": 0.5, "tfidf_ihmm": 1, "length": 0}, "Yes.", "Yes."),
        ({"tfidf": 1, "tfidf_ihmm": 1, "length": 0}, "Yes.", "There is no clear sign"),
        ({"tfidf": 2, "tfidf_ihmm": 1, "length": 0}, "Yes.", "No, the predictions got worse"),
        ({"tfidf": 1, "tfidf_ihmm": (1, 2)}, "Yes, better than by", "Perhaps, with only one"),
        ({"tfidf": -1, "tfidf_ihmm": 0}, "Not clearly.", "There is no clear sign"),
        ({"tfidf": 0, "tfidf_ihmm": 1, "length": 1}, "Yes, but not clearly", "Perhaps, but length"),
        ({"tfidf": 0, "speaker": 1}, "Clearly only from the speaker.", "This was not tested"),
        ({"length": 1}, "Yes, from the length alone.", "This was not tested"),
        ({"tfidf": 1, "tfidf_ihmm": 2, "leaks": ["!"]}, "It seems so", "Perhaps, but the scores"),
        ({"tfidf": 0, "leaks": ["!"]}, "Not clearly.", "This was not tested"),
        (
            {"tfidf": 1, "tfidf_ihmm": 2, "length": 0, "fitted": ONCE},
            "Yes. The score may be too high.",
            "Perhaps, but the scores",
        ),
    ],
)
def test_the_plain_answer_claims_no_more_than_the_scores_allow(classified, run, whether, order):
    result = scored(classified, **run)
    found = answers(result, Wording(result))
    assert found[0].verdict.startswith(whether)
    assert found[2].verdict.startswith(order)
    assert not JARGON.search(" ".join([*map(" ".join, found), advice(result)]))


def test_the_best_of_many_that_only_just_beats_guessing_is_no_yes(classified):
    result = replace(classified, scores=classified.scores.assign(auc_low=0.55, auc_floor=0.48))
    assert answers(result, Wording(result))[0].verdict == "Perhaps, but not clearly."


def test_unequal_groups_are_set_against_always_naming_the_larger(classified):
    result = replace(classified, scores=classified.scores.assign(accuracy=31 / 48))
    reason = answers(result, Wording(result))[1].reason
    assert "31 of the 48 narratives (65%)" in reason
    assert "no gain: always answering \u201c1\u201d would get 31." in reason
    assert (pairs(0.503), pairs(0.998), pairs(0.5)) == ("50.3%", "99.8%", "50%")


def test_the_advice_names_what_was_not_ruled_out_and_no_longer_warm_up(classified):
    result = replace(scored(classified, tfidf=1, tfidf_ihmm=1), converged=[True, False])
    assert "Length and speaker were not ruled out" in advice(result)
    assert "not shown to be repeatable" in advice(result)
    assert "warm" not in advice(result) + " ".join(each.text for each in result.findings)


def test_a_leak_is_told_without_folds_and_users_text_stays_text():
    twins = twins_across_folds(pd.Series(["the same words"] * 4), np.arange(4) % 2)
    assert JARGON.search(twins)
    assert not JARGON.search(plainly(twins))
    assert plainly("<b> `group`") == "&lt;b&gt; <code>group</code>"


@pytest.mark.parametrize(
    ("fitted", "earlier", "said", "unsaid"),
    [
        ("inside each fold", False, "Each fold fitted its own model, at medium", "optimistic"),
        ("inside each fold", True, "by any codebook. The folds did not", "optimistic"),
        (ONCE, False, "fitted once, to all narratives", "Each fold fitted"),
        (ONCE, True, "The folds, the ranking and the saved classifier all used", "warm-up"),
    ],
)
def test_the_methods_say_where_the_patterns_came_from(classified, fitted, earlier, said, unsaid):
    result = replace(
        scored(classified, fitted=fitted, ihmm=1), from_study=earlier, converged=[True]
    )
    assert said in method_of(result)
    assert unsaid not in method_of(result)


def test_the_methods_of_codes_name_no_model_and_no_words_that_were_not_there():
    rows = pd.read_csv(EXAMPLES / "coded.csv").drop(columns="text")
    result = classify(rows, "correct", states="code", features="tfidf,ihmm", **QUICK)
    assert "There was no text." in method_of(result)
    assert not re.search("Markov|chain|converge", method_of(result))
    assert "order of the codes" in answers(result, Wording(result))[2].question
    cells = classify(rows, "correct", token_column="code", features="tfidf", **QUICK)
    assert "a cell of 'code'" in method_of(cells)
    assert "Single codes (tfidf)" in method_of(cells)


def test_the_lowest_consensus_is_not_pinned_on_one_of_several_cases():
    said = ["a papule", "a papule", "a papule", "a crust", "a plaque", "an ulcer"]
    found = agreement(pd.DataFrame({"case": [*"aabbcc"], "text": said}))
    page = first_screen("agreement.html", found, matrices={}, asked=[])
    assert "and 1 other case (0.00)" in page


@pytest.mark.parametrize(("ami", "verdict"), [(0.9, "Largely."), (0.1, "Only weakly, if at all.")])
def test_clusters_are_said_to_match_the_cases_only_beyond_chance(grouped, ami, verdict):
    said = first_screen("topics.html", replace(grouped, scores=grouped.scores.assign(ami=ami)))
    assert verdict in said
    assert "With 4 clusters for 8 cases" in said


@pytest.mark.parametrize(
    ("p_values", "verdict"),
    [([0.03], "Yes: cases"), ([0.03, 0.5], "Not clearly."), ([np.nan], "could not be tested")],
)
def test_a_correlation_is_clear_only_allowing_for_the_scores_tried(agreed, p_values, verdict):
    tests = pd.concat([agreed.correlations] * len(p_values)).assign(spearman_p=p_values)
    found = replace(agreed, correlations=tests)
    assert verdict in first_screen("agreement.html", found, matrices={}, asked=[])


@pytest.mark.parametrize("made", ["classified", "grouped", "agreed"])
def test_a_page_can_be_read_kept_and_printed(made, request, chromium, tmp_path):
    request.getfixturevalue(made).save(tmp_path)
    with opened(chromium, tmp_path / "report.html", viewport=NARROW) as page:
        assert not JARGON.search(page.inner_text("header") + page.inner_text("#findings"))
        assert not overflows(page)
        for link in page.locator("a[href^='#']").evaluate_all("all => all.map(a => a.hash)"):
            assert page.locator(link).count() == 1
        assert downloaded(page, page.get_by_text("Save CSV").first)[0] != "table.csv"
        assert b"<svg" in downloaded(page, page.get_by_text("Save SVG").first)[1]
        text, references = copied(page, page.get_by_text("Copy the methods and")).split(
            "References"
        )
        cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| & \w+)?, (\d{4})[;)]", text))
        assert cited
        for author, year in cited:
            assert re.search(rf"{author}, .*\({year}\)", references)
        assert "[Computer software]" in references
        assert page.locator("#menu").bounding_box()["y"] == 0
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert serious_faults(page) == []
        page.set_viewport_size({"width": 680, "height": 800})
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.emulate_media(media="print")
        assert not overflows(page)
