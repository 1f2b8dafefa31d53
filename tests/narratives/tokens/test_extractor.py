import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus
from narratives.tokens import ConceptExtractor, Tokenizer

EXAMPLES = Path(__file__).parents[3] / "examples" / "narratives.csv"


@pytest.fixture(scope="module")
def extractor():
    return ConceptExtractor().fit([])


@pytest.mark.parametrize("kind", ["concepts", "words"])
def test_tokens_are_those_of_the_tokenizer(kind):
    table = Tokenizer(kind).tokenize(read_corpus(EXAMPLES))
    expected = table.groupby("id", sort=False)["token"].agg(list).tolist()
    assert ConceptExtractor(kind).fit_transform(pd.read_csv(EXAMPLES)["text"]) == expected


@pytest.mark.parametrize(
    "collect", [list, iter, np.array, lambda texts: pd.Series(texts, index=[7, 7, 2, 0, 1])]
)
def test_each_text_keeps_its_place_and_no_match_crosses_two(extractor, collect):
    texts = collect(["no scale, uh, lichen", "planus", "", "a papule", "papule"])
    assert extractor.transform(texts) == [["no scale"], [], [], ["papule"], ["papule"]]


def test_no_texts_give_no_lists(extractor):
    assert extractor.transform([]) == []


def test_a_pipeline_is_cross_validated_on_concepts_and_not_wordings():
    # No word of a held-out text tells its class unless synonyms and negation are resolved.
    texts = ["BCC", "a rodent ulcer", "basalioma", "no BCC", "not a rodent ulcer", "no basalioma"]
    model = make_pipeline(ConceptExtractor(), TfidfVectorizer(analyzer=list), LogisticRegression())
    assert cross_val_score(model, texts, [1, 1, 1, 0, 0, 0], cv=3).tolist() == [1, 1, 1]


def test_a_clone_is_unfitted_and_its_lexicon_can_be_set(extractor, tmp_path):
    lexicon = tmp_path / "mine.csv"
    lexicon.write_text("concept\nfrog spawn\n")
    copy = clone(extractor).set_params(lexicon=[lexicon])
    with pytest.raises(NotFittedError):
        copy.transform(["frog spawn"])
    assert clone(copy).fit_transform(["frog spawn papule"]) == [["frog spawn"]]


def test_a_fitted_extractor_needs_no_lexicon_file_in_another_worker(tmp_path):
    lexicon = tmp_path / "mine.csv"
    lexicon.write_text("concept\nfrog spawn\n")
    sent = pickle.dumps(ConceptExtractor(lexicon=lexicon).fit([]))
    lexicon.unlink()
    assert pickle.loads(sent).transform(["frog spawn"]) == [["frog spawn"]]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("a papule", r"\[text\]"),
        (pd.DataFrame({"text": ["a papule"]}), "this DataFrame"),
        ({"a": "a papule"}, "this dict"),
        (None, "this NoneType"),
        (pd.Series(["a papule", None]), "Text 1 .* missing"),
        ([["a", "papule"]], "Text 0 .* one string"),
    ],
)
def test_what_is_not_a_collection_of_texts_is_refused(extractor, texts, message):
    with pytest.raises(InputError, match=message):
        extractor.transform(texts)


def test_low_coverage_is_reported(extractor):
    with pytest.warns(InputWarning, match="Tokenizer.unmatched"):
        extractor.transform(["a systolic murmur"])


def test_scikit_learn_is_imported_only_when_the_extractor_is_named():
    script = (
        "import sys, narratives.tokens as tokens; tokens.Tokenizer(); "
        "print('sklearn' in sys.modules); tokens.ConceptExtractor; print('sklearn' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["False", "True"]
