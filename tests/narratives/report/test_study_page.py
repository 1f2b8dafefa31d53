"""What the page of a fit says."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.patterns.convergence import Convergence
from narratives.patterns.results import Results
from narratives.report import patterns
from narratives.report.figures import Drawn, file_stem
from narratives.report.fit.transcripts import packed
from narratives.report.fit.wording import p_value, percent, stability
from tests.narratives import studies
from tests.narratives.report.pages import coded, page_of, words

JARGON = r"posterior|chain|sticky|family-wise|token|r-hat|converge|prior|permut|transition|lexicon"


def test_the_summary_gives_the_strongest_difference_in_plain_words():
    study = studies.small()
    row = study.compare("correct", permutations=199).table.iloc[0]
    text = words(study, "findings")
    move = f"{row['from']} {row['from_name']} is followed by {row['to']} {row['to_name']}"
    assert "The order differs by \u201ccorrect\u201d" in text
    assert f"is 1, {move} {'more' if row['high'] > row['low'] else 'less'} often" in text
    assert f"{percent(row['high'])} of the times that anything follows" in text
    assert "SEC is secondary morphology" in text
    assert not re.search(JARGON, text, re.IGNORECASE)
    assert "This study is simulated" in page_of(study)
    assert "is simulated" not in page_of(studies.awkward())


def test_the_commonest_change_connects_its_count_and_both_shares():
    study = coded()
    counts = pd.DataFrame(study.counts(), study.names, study.names)
    origin, target = counts.where(counts.index.to_numpy()[:, None] != study.names).stack().idxmax()
    n, total = counts.loc[origin, target], counts.loc[origin].sum()
    changes = total - counts.loc[origin, origin]
    assert (
        f"{target}: {n:.0f} times. That is {n / total:.0%} of the {total:.0f} times that anything "
        f"follows code {study.number(origin)}, and {n / changes:.0%} of the {changes:.0f} times"
    ) in words(study, "findings")


def test_a_comparison_that_finds_nothing_claims_nothing(rng):
    study = studies.with_labels(coded(), coin=rng.integers(2, size=60))
    found = study.compare("coin", permutations=99)
    tables = {
        name: getattr(found, name).assign(p_adjusted=0.051) for name in ("table", "use", "motifs")
    }
    study.comparisons["coin"] = replace(found, **tables, overall=found.overall.assign(p=0.051))
    text = words(study, "findings")
    assert (
        "No difference by \u201ccoin\u201d was found. That does not show that there is none" in text
    )
    assert "Where" not in text
    assert re.search("The study (had an 80% chance|is too small)", words(study, "compare-1"))


def test_several_groups_and_a_trend_are_told_as_such():
    study = coded()
    row = study.compare("level", permutations=199).table.iloc[0]
    study.compare("years", trend=True, permutations=199)
    text = words(study, "findings")
    assert f"differs by \u201clevel\u201d. Where \u201clevel\u201d is {row['high_group']}," in text
    assert f"where \u201clevel\u201d is {row['low_group']}." in text
    assert "The order changes with \u201cyears\u201d" in text
    assert "Each of the 2 comparisons is another chance" in text
    assert "junior and senior; middle and senior" in words(study, "compare-1")
    assert "The test uses the numbers as they are" in words(study, "compare-2")


@pytest.mark.parametrize(
    ("status", "cause", "verdict", "remedy"),
    [
        ("converged", None, "2 separate searches agreed on the patterns.", "Read some passages"),
        ("disagree", "several groupings", "one reading among several", "Read some passages"),
        ("disagree", "unfinished search", "Do not rely on this yet", "warmup=1000"),
        ("too few draws", None, "too short to be checked", "draws=200"),
    ],
)
def test_the_verdict_comes_with_what_to_do(monkeypatch, status, cause, verdict, remedy):
    judged = Convergence(status, "", "", pd.Series({"log_joint": 1.0}), cause)
    monkeypatch.setattr(Results, "convergence", judged)
    trust, steps = words(studies.awkward(), "findings").split("What to do next")
    assert verdict in trust
    assert remedy in steps
    assert not re.search(JARGON, trust, re.IGNORECASE)


def test_searches_that_agree_do_not_vouch_for_patterns_that_are_mostly_unstable(monkeypatch):
    monkeypatch.setattr(Results, "convergence", Convergence("converged", "", "", pd.Series([1.0])))
    study = studies.awkward()
    study = replace(
        study, assignment=replace(study.assignment, stability=np.array([0.9, 0.5, 0.5]))
    )
    text = words(study, "findings")
    assert "Rely on part of this only" in text
    assert "This search found 3 kinds of remark" in text
    assert "Only 1 of the 3 would likely be found again: 0" in text


def test_given_codes_have_no_word_of_a_model_and_inferred_ones_their_kappa():
    text = " ".join(words(coded(), section) for section in ("findings", "patterns", "methods"))
    assert "The codes are your own" in text
    assert not re.search("stability|searches|markov|r-hat", text, re.IGNORECASE)
    study = coded("inferred")
    n = (study.tokens["source"] == "inferred").sum()
    text = words(study, "findings")
    assert f"The software coded {n} of the {len(study.tokens)} rows" in text
    assert f"a kappa of {study.coding.kappa:.2f}" in text
    assert study.coding.next_to_code["id"][0] in words(study, "coding")


def test_a_corpus_too_large_for_the_page_is_sampled_evenly():
    ids = packed(studies.small(), [], 40_000)["ids"]
    assert 16 < len(ids) < 48
    assert {each[:3] for each in ids} == {f"P0{k}" for k in range(1, 9)}


def test_figures_past_the_pages_room_are_left_out_and_counted(monkeypatch):
    study = coded()
    monkeypatch.setattr(patterns, "_FIGURES_ROOM", 100)
    page = page_of(study, {"positions": Drawn(study.plot.positions(), "Where.")})
    assert "<img" not in page
    assert "leaves out 1 figure." in page


def test_rounding_hides_neither_a_small_share_nor_a_p_value_just_past_the_line():
    shares = [0, 0.004, 0.094, 0.43, 0.997, 1]
    assert [*map(percent, shares)] == ["0%", "0.4%", "9.4%", "43%", "99.7%", "100%"]
    assert [*map(p_value, [0.0001, 0.05, 0.0502, 1])] == ["0.0001", "0.050", "0.0502", "1.000"]
    assert [*map(stability, [0.684, 0.698, 0.7, 0.996])] == ["0.68", "0.69", "0.70", "1.00"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA/\\.:_ \n\U0001f600", min_size=1, max_size=70), unique=True))
def test_columns_get_file_names_of_their_own(columns):
    stems = [file_stem(column, columns) for column in columns]
    assert len({stem.casefold() for stem in stems}) == len(columns)
    assert all(len(stem.encode()) < 220 and not set(stem) & set("/\\:\n") for stem in stems)


@pytest.mark.parametrize("column", ["correct", "Years in practice", "gr\u00f6\u00dfe"])
def test_an_ordinary_column_names_its_file(column):
    assert file_stem(column, [column, "other"]) == column
