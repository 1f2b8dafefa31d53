from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from narratives.data.groups import two_groups
from narratives.errors import InputError
from tests.narratives import studies


@pytest.fixture(scope="module")
def study():
    return studies.small()


@pytest.fixture(scope="module")
def comparison(study):
    return study.compare("correct", permutations=999)


def test_the_planted_transition_is_found(study, comparison):
    top = comparison.significant.head(3).set_index(["from", "to"])
    row = top.loc[studies.planted(study)]
    assert row["high"] > row["low"]
    assert row["odds_ratio"] > 1


def test_every_transition_has_a_row_and_the_strongest_come_first(study, comparison):
    table = comparison.table
    assert list(table.columns[:5]) == ["from", "to", "low", "high", "p_adjusted"]
    assert len(table.drop_duplicates(["from", "to"])) == len(study.names) ** 2
    assert table["p_adjusted"].is_monotonic_increasing


def test_counts_and_shares_are_those_of_the_draws(study, comparison):
    n, tokens, draws = len(study.names), study.tokens, study.model.matched_draws_
    high = tokens["id"].map(study.corpus.narratives["correct"]).to_numpy() == 1
    counts = np.zeros((n + 1, n + 1))  # The last row and column take what is left over.
    for t in np.flatnonzero(high & (tokens["position"] > 0)):
        np.add.at(counts, (draws[:, t - 1], draws[:, t]), 1 / len(draws))
    counts = counts[:n, :n]
    np.testing.assert_allclose(comparison.matrix("count_high"), counts, atol=1e-9)
    np.testing.assert_allclose(comparison.matrix("high"), counts / counts.sum(1, keepdims=True))


def test_passages_show_the_move_in_both_groups_and_first_where_it_is_made_more(study, comparison):
    tokens, examples = study.tokens.set_index(["id", "position"]), comparison.examples
    for origin, target, group, narrative, position, passage, name in examples.to_numpy():
        first, second = (tokens.loc[narrative, position + step] for step in (0, 1))
        assert (first["pattern"], second["pattern"]) == (origin, target)
        before, after = passage.split("\u2192")
        assert first["text"] in before
        assert second["text"] in after
        assert study.corpus.narratives.loc[narrative, "correct"] == (group == "high") == int(name)
    quoted = examples.groupby(["from", "to"])["group"].agg(list)
    assert quoted[studies.planted(study)] == ["high"] * 3 + ["low"] * 3


def test_the_same_seed_gives_the_same_table(study):
    one, again, other = (study.compare("confidence", permutations=99, seed=s) for s in (1, 1, 2))
    pd.testing.assert_frame_equal(one.table, again.table)
    assert not one.table["p"].equals(other.table["p"])


def test_an_untestable_label_is_explained_and_finds_nothing(study):
    one = (study.corpus.narratives["speaker"] == "P01").astype(int)
    comparison = studies.with_labels(study, one=one).compare("one")
    assert comparison.outcome.startswith("Nothing was tested")
    assert comparison.significant.empty


def test_a_finding_is_qualified_where_speakers_are_unknown(study, comparison):
    blind = studies.with_labels(study, speaker="").compare("correct", permutations=99)
    assert "fit again with `speaker_column`." in " ".join(blind.summary)
    assert "-column" not in " ".join(comparison.summary)


def test_a_finding_is_qualified_where_the_fit_is_in_doubt(study, comparison):
    def cautions(comparison=comparison, **facts):
        method = replace(comparison.method, **{"converged": True, "unstable": []} | facts)
        return " ".join(replace(comparison, method=method).cautions)

    assert "converged" in cautions(converged=False)
    assert "unstable" in cautions(unstable=[studies.planted(study)[1]])
    assert "converged" not in cautions()
    assert "unstable" not in cautions()
    tables = ("table", "overall", "use", "motifs")
    nothing = {name: getattr(comparison, name).assign(p=1.0, p_adjusted=1.0) for name in tables}
    assert cautions(replace(comparison, **nothing), converged=False) == ""


def test_cuts_are_inclusive_and_the_rest_are_counted():
    labels = pd.DataFrame({"sure": [10, 50, 51, 84, 85, 100, np.nan]})
    groups = two_groups(labels, "sure", "50", 85)
    assert groups.levels.to_dict() == {0: 0, 1: 0, 4: 1, 5: 1}
    assert (groups.n_between, groups.n_missing) == (2, 1)
    assert two_groups(pd.DataFrame({"x": range(9)}), "x").cuts == (2, 6)


def test_numbers_with_a_stray_word_are_not_cut_as_text():
    labels = pd.DataFrame({"sure": ["10", "50", "85", "100", "fairly"]})
    with pytest.raises(InputError, match="text among its numbers: 'fairly'"):
        two_groups(labels, "sure", "50", "85")
    assert two_groups(labels, "sure", "10", "100").sizes == (1, 1)
    assert two_groups(labels, "sure", "50", "fairly").sizes == (1, 1)


@pytest.mark.parametrize(
    ("by", "options", "message"),
    [
        ("corect", {}, "Did you mean 'correct'"),
        ("source", {}, "only one value"),
        ("speaker", {"low": "P01"}, "Name the two"),
        ("case", {}, "at most 20 groups"),
        ("speaker", {"trend": True}, "needs numbers"),
        ("confidence", {"trend": True, "low": 50}, "Leave out"),
        ("confidence", {"trend": True, "as_groups": True}, "exclude each other"),
        ("confidence", {"low": 80, "high": 50}, "overlap"),
        ("confidence", {"low": 50, "high": 101}, "No narrative"),
        ("confidence", {"low": "few"}, "Give a number"),
        ("correct", {"permutations": 5}, "`permutations`"),
        ("correct", {"seed": -1}, "`seed`"),
    ],
)
def test_mistakes_are_explained(study, by, options, message):
    with pytest.raises(InputError, match=message):
        study.compare(by, **options)
