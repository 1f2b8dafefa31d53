from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.patterns.convergence import judge, split_r_hat
from narratives.patterns.distributions import label_counts, token_spans
from narratives.patterns.findings import findings
from narratives.patterns.passages import transcripts
from narratives.patterns.tables import position_table
from narratives.patterns.units import source_table, sources_in_words, unit_agreement, unit_table
from tests.narratives import studies

SEEDED = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@pytest.fixture
def made_up_traces(monkeypatch):
    monkeypatch.setattr("narratives.patterns.convergence.traces_of", lambda model: model.traces)


def model(draws, converged, cause="unfinished search", shared=(), moves="all"):
    return SimpleNamespace(
        traces={"log_joint": draws},
        disagreement_=None if converged else cause,
        agreement_=0.9,
        shared_states_=list(shared),
        n_states_=9,
        n_warmup=500,
        moves=moves,
    )


def test_the_verdict_has_four_levels(rng, made_up_traces):
    mixed = rng.normal(size=(4, 200))
    apart, stuck = mixed + 3 * np.arange(4)[:, None], np.arange(4.0)[:, None] + 0 * mixed
    assert judge(model(mixed, True)).status == "converged"
    assert judge(model(apart, True)).status == "patterns agree"
    assert judge(model(stuck, True)).status == "patterns agree"
    assert judge(model(mixed, False)).status == "disagree"
    assert judge(model(mixed[:, :10], True)).status == "too few draws"
    assert "One chain cannot show" in judge(model(mixed[:1], True)).explanation
    assert "only an upper limit" in judge(model(mixed[:1], True)).headline


def test_several_groupings_get_the_shared_patterns_and_no_advice_to_warm_up(rng, made_up_traces):
    draws, shared = rng.normal(size=(4, 200)), (0, 1, 2, 4, 5, 7, 8)
    verdict = judge(model(draws, False, "several groupings", shared))
    assert (verdict.status, verdict.cause) == ("disagree", "several groupings")
    assert verdict.shared == shared
    assert "Every chain has patterns 0, 1, 2, 4, 5, 7, 8." in verdict.explanation
    nothing = judge(model(draws, False, "several groupings"))
    assert "No pattern is in every chain" in nothing.explanation
    assert "warm" not in verdict.explanation + nothing.explanation


def test_an_unfinished_search_gets_the_option_that_would_finish_it(rng, made_up_traces):
    draws = rng.normal(size=(4, 200))
    assert "`warmup=2000`" in judge(model(draws, False)).explanation
    assert "`moves='all'`" in judge(model(draws, False, moves="beam")).explanation


@pytest.mark.slow  # ArviZ takes long to import.
@pytest.mark.filterwarnings("ignore")
def test_r_hat_is_arvizs(rng):
    import arviz as az

    for draws in (rng.normal(size=(4, 101)).cumsum(axis=1), rng.poisson(3, (2, 40)) * 1.0):
        expected = az.rhat(xr.Dataset({"x": (("chain", "draw"), draws)}))["x"]
        assert split_r_hat(draws) == pytest.approx(float(expected))


def test_units_are_told_by_source_and_only_annotations_are_scored():
    tokens = pd.DataFrame(
        {
            "pattern": [0, 0, 0, 0, 1, 1],
            "unit": ["PRI", "PRI", "DX", "", "DX", "LOC"],
            "unit_source": ["annotation"] * 3 + ["", "annotation", "lexicon"],
        }
    )
    assert unit_table(tokens, 2).loc[0].tolist() == [0, 0.5, 0.25, 0.25]
    assert sources_in_words(source_table(tokens, 2).loc[0]) == (
        "Units from annotations; 25% have none"
    )
    assert unit_agreement(tokens)[["tokens", "purity", "baseline"]].tolist() == [4, 0.75, 0.5]
    assert unit_agreement(tokens.assign(unit_source="lexicon")) is None


@SEEDED
@given(st.lists(st.integers(1, 30), min_size=1, max_size=8))
def test_a_pattern_that_is_everywhere_falls_evenly(lengths):
    ids = np.repeat(np.arange(len(lengths)), lengths)
    positions = np.concatenate([np.arange(n) for n in lengths])
    tokens = pd.DataFrame({"id": ids, "position": positions, "pattern": 0})
    np.testing.assert_allclose(position_table(tokens, 1, 20), 1 / 20)


@SEEDED
@given(st.lists(st.integers(-(10**6), 10**6), min_size=1, max_size=60), st.sampled_from([1, 1e-3]))
def test_a_histogram_loses_no_narrative(numbers, scale):
    values = pd.Series(numbers) * scale
    table = label_counts(values, pd.Series("all", values.index, "category"))
    assert table.to_numpy().sum() == len(values)
    assert len(table) <= 25


def test_tokens_of_one_utterance_are_spread_over_it():
    tokens = pd.DataFrame({"position": range(3), "start": [2.0, 2, 7], "end": [6.0, 6, 8]})
    spans, timed = token_spans(tokens)
    assert timed
    assert spans[["start", "end"]].to_numpy().tolist() == [[2, 4], [4, 6], [7, 8]]
    assert not token_spans(tokens.assign(start=np.nan))[1]


def test_each_token_is_found_again_in_its_transcript():
    study = studies.small()
    found = transcripts(study.corpus, study.tokens, study.corpus.narratives.index)
    wordings = [each.text[start:stop] for each in found for start, stop in each.spans]
    denied = np.where(study.tokens["negated"], "no ", "")
    assert wordings == (denied + study.tokens["text"]).tolist()


def test_findings_single_out_only_stable_patterns(monkeypatch):
    study = studies.small()
    before = findings(study)
    assert study.units.loc[before.closing.index[0], "REC"] > 0.5
    shaky = int(before.changes["from"].iloc[0])
    stability = np.where(np.arange(len(study.names)) == shaky, 0.3, 1.0)
    monkeypatch.setattr(study, "assignment", replace(study.assignment, stability=stability))
    after = findings(study)
    assert after.unstable == [shaky]
    assert shaky not in {*after.largest.index, *after.changes["from"], *after.changes["to"]}
