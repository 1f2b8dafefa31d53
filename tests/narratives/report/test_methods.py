"""The methods section is true of the run that made it."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from narratives.report.fit.methods import methods
from narratives.report.fit.references import REFERENCES, references_for, software_citation
from tests.narratives import studies
from tests.narratives.report.pages import coded, coded_rows, page_of, quietly

SHORT = {"chains": 1, "warmup": 10, "draws": 20, "jobs": 1}


def text_of(study):
    return " ".join(methods(study, study.comparisons.values()))


def test_a_fit_gives_its_settings_convergence_and_versions():
    study = studies.small(1)
    text = text_of(study)
    for fact in ("kappa = 20", "eta = 0.15", "2 chains", "150 warm-up", "seed 1", "numba 0."):
        assert fact in text
    assert f"2021) was {study.convergence.r_hat.max():.2f}" in text
    assert f"grouping was {study.model.agreement_:.2f}" in text
    assert f"(8 speakers and 24 cases) gave {len(study.tokens):,} concepts" in text
    assert not re.search("permut|merged|left out", text)
    assert "splits and merges" in text
    assert "splits" not in text_of(replace(study, software="ihmm-narratives 0.1.0, Python 3.11.7"))


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {"tokens": "words", "language": "de", "kappa": "0", "moves": "beam", "detail": "fine"},
            ["German stop words", "kappa = 0 ", "2008) alone", "was fine", "an upper limit"],
            ["sticky", "Gibbs", "splits", "lexicon", "chains' agreement"],
        ),
        (
            {"tokens": "utterances", "split": "segments", "pasted": "once", "init_states": 7},
            [
                "rows, turns or cues",
                "bag of its words",
                "word for word",
                "from 7 initial",
                "\u221aW",
            ],
            ["distinct", "lexicon"],
        ),
        (
            {"token_column": "code", "alpha": "Gamma(2, 0.5)", "draws": 3},
            ["cells (3 distinct)", "alpha ~ Gamma(shape 2, rate 0.5)", "too few draws"],
            ["R-hat", "lexicon"],
        ),
    ],
)
def test_other_tokens_and_options_are_described_and_get_a_page(options, said, unsaid):
    study = quietly(coded_rows(12), **SHORT | options)
    text = text_of(study)
    assert [fact for fact in said if fact not in text] == []
    assert [word for word in unsaid if word in text] == []
    assert 'id="transcripts"' in page_of(study)


def test_an_embedding_is_named():
    study = quietly(coded_rows(6), tokens="utterances", **SHORT)
    assert "embedding" not in text_of(study)
    study.tokenizer.kind = replace(study.tokenizer.kind, embed="all-MiniLM-L6-v2")
    assert "its embedding by all-MiniLM-L6-v2" in text_of(study)


def test_codes_are_given_or_inferred_or_left_out():
    assert "3 codes were the patterns, taken as given, and no model" in text_of(coded())
    study = coded("inferred")
    assert f"(Cohen, 1960) was {study.coding.kappa:.2f}" in text_of(study)
    assert study.coding.method in text_of(study)
    rows = coded_rows(6).drop(columns="text")
    rows.loc[[3, 9], "code"] = ""
    assert "without a code (2) were left out" in text_of(quietly(rows, states="code"))


def test_a_codebook_is_told_beside_the_fit_that_it_changed():
    study = studies.small()
    n, book = len(study.names), study.codebook
    book.loc[[0, 1, 2], "name"], book.loc[3, "keep"] = "Findings", "no"
    edited = study.with_codebook(book)
    text = text_of(edited)
    assert f"gave {len(study.tokens):,} concepts" in text
    assert f"those that recurred ({n})" in text
    share = study.patterns["share"][3]
    assert (
        f"merged 3 into 1 and left out 1 ({share:.1%} of the concepts), which left {n - 3}" in text
    )
    assert f"A codebook made these {n - 3} of the original {n}" in page_of(edited)


def test_each_comparison_has_its_groups_its_test_and_the_adjustment():
    study = coded()
    study.compare("level", permutations=99, seed=4)
    study.compare("years", trend=True, permutations=199)
    text = text_of(study)
    assert "junior (n = 20), middle (n = 20) and senior (n = 20)" in text
    for fact in ("99 times (seed 4)", "199 times", "linear trend", "maxT", "Bonferroni", "motifs"):
        assert fact in text
    assert "No adjustment was made across the 2 comparisons" in text
    older = replace(study.comparisons["years"], overall=pd.DataFrame(columns=["test", "p"]))
    assert "motifs" not in " ".join(methods(study, [older]))


def test_every_work_that_is_cited_is_listed_and_no_other():
    study = studies.small()
    study.compare("correct", permutations=99)
    texts = [text_of(study), text_of(coded("inferred"))]
    for text in texts:
        cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| & \w+)?, (\d{4})\b", text))
        listed = {
            re.match(r"(?:Van )?(\w+).*?\((\d{4})\)", r).groups() for r in references_for(text)
        }
        assert cited == listed
    assert references_for(" ".join(texts)) == sorted(REFERENCES.values())
    assert software_citation("ihmm-narratives 0.1.0, Python 3.11") == (
        "ihmm-narratives (Version 0.1.0) [Computer software]."
    )
