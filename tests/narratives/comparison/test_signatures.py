from dataclasses import replace

import numpy as np
import pytest

from narratives.errors import InputError, InputWarning
from narratives.study import match
from narratives.tokens import Tokenizer
from tests.narratives import studies


def test_two_simulated_studies_share_their_kinds_of_remark():
    first, second = studies.small(0), studies.small(1)
    shared = match(first, second).query("shared")
    pairs = set(zip(shared["pattern_1"], shared["pattern_2"], strict=True))
    assert set(zip(studies.planted(first), studies.planted(second), strict=True)) <= pairs
    assert shared["pattern_1"].is_unique
    assert shared["pattern_2"].is_unique


def test_patterns_are_matched_by_content_and_not_by_number(rng):
    study = studies.small()
    order = rng.permutation(len(study.names))
    renumbered = replace(study, tokens=study.tokens.assign(pattern=order[study.tokens["pattern"]]))
    table = match(study, renumbered)
    assert table["shared"].all()
    np.testing.assert_array_equal(order[table["pattern_1"]], table["pattern_2"])
    np.testing.assert_allclose(table["similarity"], 1)


def test_the_same_vocabulary_without_the_same_patterns_shares_none(rng):
    study = studies.small()
    tokens = study.tokens.assign(pattern=rng.permutation(study.tokens["pattern"].to_numpy()))
    assert not match(study, replace(study, tokens=tokens))["shared"].any()


def test_studies_without_a_common_token_share_none():
    with pytest.warns(InputWarning, match="no token in common"):
        assert not match(studies.small(), studies.awkward())["shared"].any()


def test_words_cannot_be_matched_with_concepts():
    study = studies.small()
    with pytest.raises(InputError, match="same `tokens`"):
        match(study, replace(study, tokenizer=Tokenizer("words")))
