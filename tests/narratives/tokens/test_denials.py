import pandas as pd
import pytest

from narratives import read_corpus
from narratives.tokens import Tokenizer
from narratives.tokens.denials import denied_phrases


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("A papule with no scale.", ["no scale"]),
        (
            "There is no sign of any scale or crust.",
            ["no sign of any scale", "no sign of any scale or crust"],
        ),
        ("I don't see any pustules here.", ["don't see any pustules"]),
        ("Scale is absent on the arm.", ["Scale is absent"]),
        ("Crust was not seen on the arm.", ["Crust was not seen"]),
        ("Melanoma has been ruled out by biopsy.", ["Melanoma has been ruled out"]),
        ("A nonblanching papule.", ["nonblanching"]),
        ("A papule.", []),
    ],
)
def test_a_phrase_reaches_from_the_concept_to_its_cue(tokenizer, text, phrases):
    corpus = read_corpus(pd.DataFrame({"text": ["A plaque on the arm.", text]}))
    tokens = tokenizer.tokenize(corpus)
    found = denied_phrases(tokens, corpus, None)
    assert [text[start:end] for start, end in found.to_numpy()] == phrases
    assert found.index.tolist() == tokens.index[tokens["negated"]].tolist()
