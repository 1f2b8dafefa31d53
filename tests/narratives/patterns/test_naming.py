from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from narratives.patterns.naming import automatic_names
from narratives.patterns.typical import shared_phrases
from narratives.study import fit


def name_of(words, units, ids):
    """The name of a pattern that has all these concepts."""
    shares = pd.Series(words).value_counts(normalize=True)
    results = SimpleNamespace(
        tokens=pd.DataFrame({"id": ids, "token": words, "unit": units, "pattern": 0}),
        tokenizer=SimpleNamespace(kind=SimpleNamespace(quotable=False)),
        assignment=SimpleNamespace(
            emissions=shares.to_numpy()[None], vocabulary=list(shares.index), shares=np.ones(1)
        ),
    )
    return automatic_names(results)[0]


@pytest.mark.parametrize(
    ("units", "name"),
    [("RRRRRLLLLL", "a, b, c"), ("RRR       ", "a, b, c"), ("LLLRRRRRRR", "R: b, c, d")],
)
def test_a_unit_names_a_pattern_only_if_most_tokens_and_the_named_words_have_it(units, name):
    assert name_of([*"aaabbccdef"], [unit.strip() for unit in units], 0) == name


def test_words_that_most_narratives_lack_are_called_examples():
    assert name_of([*"aabbcdefghij"], "", range(12)) == "e.g. a, b, c"


def test_a_phrase_that_few_utterances_have_names_nothing():
    said = ["the rare tropical virus"] * 3 + [f"w{'a' * k} maybe" for k in range(9)]
    said += [f"x{'b' * k}" for k in range(68)]
    tokens = pd.DataFrame({"token": said, "pattern": np.arange(80) // 40})
    assert shared_phrases(tokens, pd.Series(range(80)), 2)[0] == ["maybe"]


def test_grammar_leads_neither_the_words_nor_the_cloud_of_utterances():
    texts = ["Go to the lab and to the ward", "It itches"] * 6
    table = pd.DataFrame({"id": np.arange(12) // 2, "text": texts, "code": ["send", "ask"] * 6})
    study = fit(table, states="code")
    assert study.patterns["words"][0] == "go, lab, ward"
    drawn = {text.get_text() for text in study.plot.pattern(0).findobj(Text)}
    assert drawn & {"lab", "the", "to", "and"} == {"lab"}
