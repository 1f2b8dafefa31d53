import re
from dataclasses import replace
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.data.corpus import Corpus
from narratives.report import patterns
from narratives.report.figures import Drawn, file_stem
from narratives.report.patterns import study_page
from narratives.report.transcripts import browser
from tests.narratives import studies


def words(study, section):
    page = study_page(study, study.comparisons.values(), {})
    part = re.search(f'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(unescape(re.sub("<.*?>", "", part)).split())


def test_the_findings_give_the_verdict_and_the_significant_moves():
    study = studies.small()
    row = study.compare("correct", permutations=999).table.iloc[0]
    text = words(study, "findings")
    assert "This study is simulated" in text
    assert study.convergence.headline in text
    move = f"{row['from']} {row['from_name']} leads to {row['to']} {row['to_name']}"
    assert f"Where correct is 1, {move} {'more' if row['high'] > row['low'] else 'less'}" in text
    assert f"({row['count_high']:,.0f} of {row['total_high']:,.0f}), against" in text
    assert "simulated" not in words(studies.awkward(), "findings")


def test_a_comparison_that_finds_nothing_claims_nothing(rng):
    study = studies.with_labels(studies.small(), coin=rng.integers(2, size=192))
    comparison = study.compare("coin", permutations=99)
    study.comparisons["coin"] = replace(comparison, table=comparison.table.assign(p_adjusted=0.051))
    text = words(study, "findings")
    assert "By coin: None of" in text
    assert "Where coin is" not in text


def test_the_methods_give_the_settings_seed_and_versions():
    text = words(studies.small(1), "methods")
    for fact in ("kappa = 20", "eta = 0.15", "2 chains", "150 warm-up", "seed 1", "numba 0."):
        assert fact in text


def test_a_corpus_too_large_for_the_page_is_sampled_evenly():
    study = studies.small()
    segments = study.corpus.segments
    padded = segments.assign(text=segments["text"] + " <&>" * 7000)
    study = replace(study, corpus=Corpus(study.corpus.narratives, padded))
    assert len(study_page(study, [], {}).encode()) < 4_500_000
    assert "an even spread" in words(study, "transcripts")
    assert {each.id[:3] for each in browser(study, [], 2_000_000).shown} == {
        f"P0{k}" for k in range(1, 9)
    }


def test_figures_past_the_pages_room_are_left_out_and_counted(monkeypatch):
    study = studies.small()
    drawn = {f"pattern-{k}": Drawn(study.plot.pattern(k), "") for k in range(2)}
    monkeypatch.setattr(patterns, "_FIGURES_ROOM", 100)
    page = study_page(study, [], drawn)
    assert "<img" not in page
    assert "leaves out 2 figures" in page


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA/\\.:_ \n\U0001f600", min_size=1, max_size=70), unique=True))
def test_columns_get_file_names_of_their_own(columns):
    stems = [file_stem(column, columns) for column in columns]
    assert len({stem.casefold() for stem in stems}) == len(columns)
    assert all(len(stem.encode()) < 220 and not set(stem) & set("/\\:\n") for stem in stems)


@pytest.mark.parametrize("column", ["correct", "Years in practice", "gr\u00f6\u00dfe"])
def test_an_ordinary_column_names_its_file(column):
    assert file_stem(column, [column, "other"]) == column
