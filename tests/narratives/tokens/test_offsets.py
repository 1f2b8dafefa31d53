import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives import Corpus
from narratives.data.segments import segment_frame
from narratives.tokens import Tokenizer
from narratives.tokens.offsets import OFFSETS, with_offsets

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
CONCEPTS, WORDS = Tokenizer(), Tokenizer("words")


def corpus_of(*texts):
    narratives = pd.DataFrame({"case": "", "speaker": ""}, pd.Index(["a"], name="id"))
    return Corpus(narratives, segment_frame(len(texts), id="a", text=texts, ends_sentence=False))


def quoted(tokenizer, *texts):
    spans = tokenizer.tokenize(corpus_of(*texts))[OFFSETS].to_numpy()
    return [" ".join(texts)[start:stop] for start, stop in spans]


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (["[papule] a papule"], ["papule"]),
        (["a basal, um, cell carcinoma"], ["basal, um, cell carcinoma"]),
        (["a basal", "cell", "carcinoma; scale"], ["basal cell carcinoma", "scale"]),
        (["so\u00adme cafe\u0301 pap\u00adules, crust"], ["pap\u00adules", "crust"]),
        (["no scale or crust; non-itchy"], ["no scale", "crust", "non-itchy"]),
        (["a plaque, uh, a plaque"], ["plaque, uh, a plaque"]),
    ],
)
def test_offsets_quote_what_was_said(texts, wanted):
    assert quoted(CONCEPTS, *texts) == wanted


PIECES = ["papule", "Scale", "um", "[cough]", "basal cell", "carcinoma", ",", ".", "crust", "naïve"]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map(" ".join), min_size=1))
def test_a_words_offsets_hold_it_and_are_found_again_for_an_older_file(texts):
    tokens = WORDS.tokenize(corpus := corpus_of(*texts))
    assert quoted(WORDS, *texts) == tokens["text"].tolist()
    pd.testing.assert_frame_equal(with_offsets(tokens.drop(columns=OFFSETS), corpus), tokens)


def test_the_offsets_of_concepts_are_found_again_for_an_older_file():
    corpus = corpus_of("[scale] Well-defined papules; a basal, um,", "cell carcinoma with scale")
    tokens = CONCEPTS.tokenize(corpus)
    pd.testing.assert_frame_equal(with_offsets(tokens.drop(columns=OFFSETS), corpus), tokens)
