import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from narratives.classify import feature_set, narrative_table
from narratives.classify.finite import FiniteFeatures
from narratives.classify.infinite import PatternFeatures
from narratives.classify.sets import SETS, side_by_side
from narratives.classify.words import TermFeatures, TopicFeatures
from narratives.errors import InputError
from narratives.options import FitOptions
from narratives.readers import read_corpus
from narratives.tokens import Tokenizer
from tests.checks.ordered import QUICK

OPTIONS = FitOptions(**{k: v for k, v in QUICK.items() if k not in ("tokens", "folds")})


@pytest.fixture
def table(study):
    corpus = read_corpus(study)
    return narrative_table(corpus, Tokenizer("words").tokenize(corpus))


def described(sequence):
    """The features by name, under a model in which each letter is sure to be its own pattern."""
    record = {"transitions_": np.full((4, 3), 1 / 3), "emissions_": np.eye(3)}
    block = PatternFeatures.from_record(record | {"vocabulary_": "abc", "names_": "ABC"})
    values = block.transform([sequence]).toarray()[0]
    return dict(zip(block.get_feature_names_out(), values, strict=True))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=12))
def test_each_feature_of_a_known_path_is_what_its_name_says(path):
    names = {letter: f"pattern {k} ({letter.upper()})" for k, letter in enumerate("abc")}
    moves, expected = list(zip(path, path[1:], strict=False)), {}  # noqa: RUF007
    for a, name in names.items():
        expected[f"share of {name}"] = path.count(a) / len(path)
        expected[f"opens with {name}"] = float(path[0] == a)
        expected[f"ends with {name}"] = float(path[-1] == a)
        for b, other in names.items():
            move = f"stays in {name}" if a == b else f"{name} \u2192 {other}"
            expected[move] = np.sqrt(moves.count((a, b)) / len(path))
            if a < b:
                both = a in path and b in path
                first = np.sign(path.index(b) - path.index(a)) if both else 0
                expected[f"{name} before {other}"] = first
    assert described(path) == pytest.approx(expected)


def test_an_empty_narrative_gives_zeros_and_an_unseen_token_tells_nothing():
    assert not any(described([]).values())
    assert described(["new"])["share of pattern 2 (C)"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("name", SETS)
def test_each_set_is_a_transformer_with_a_name_for_each_column(name, table):
    features = clone(feature_set(name, tokens="words", options=OPTIONS, random_state=0))
    names = features.fit(table[:40]).get_feature_names_out()
    values = side_by_side([features.transform(table[40:])]).toarray()
    assert values.shape == (len(table) - 40, len(set(names)))
    assert np.isfinite(values).all()
    alone = side_by_side([features.transform(table[41:42])]).toarray()
    np.testing.assert_allclose(alone[0], values[1])


def test_patterns_see_order_in_a_pipeline_of_the_users_own(table, study):
    features = feature_set("ihmm", tokens="words", options=OPTIONS, random_state=0)
    model, folds = make_pipeline(features, LogisticRegression()), GroupKFold(2)
    scores = cross_val_score(model, table, study["correct"], groups=study["case"], cv=folds)
    assert scores.min() > 0.9


def test_terms_and_topics_are_those_of_scikit_learn(table):
    tokens = list(table["tokens"] + table["tokens"].str[:3])
    peer = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(tokens)
    np.testing.assert_allclose(TermFeatures().fit_transform(tokens).toarray(), peer.toarray())

    counts = CountVectorizer(analyzer=list).fit_transform(tokens)
    peer = LatentDirichletAllocation(3, max_iter=5, mean_change_tol=0.01, random_state=0)
    expected = peer.fit(counts).set_params(mean_change_tol=0, max_doc_update_iter=60)
    ours = TopicFeatures(3, max_iter=5, random_state=0).fit(tokens).transform(tokens)
    np.testing.assert_allclose(ours, expected.transform(counts), atol=1e-5)


def test_a_term_of_one_case_is_no_feature():
    table = pd.DataFrame({"tokens": [["a", "b"], ["a", "b"], ["b", "c"]], "group": [7, 7, 8]})
    assert list(TermFeatures().fit(table).get_feature_names_out()) == ["b"]


def test_training_narratives_are_decoded_as_if_their_case_were_new(table):
    private = pd.DataFrame({"tokens": [["odd", "rare"] * 5] * 2, "group": -1})
    table = pd.concat([private, table.assign(group=range(len(table)))])
    block = FiniteFeatures((3,), random_state=0)
    trained = block.fit_transform(table)[0].toarray()
    np.testing.assert_allclose(trained, block.transform([["unseen"] * 10]).toarray())
    assert not np.allclose(trained, block.transform(private)[0].toarray(), atol=0.05)


def test_the_number_of_states_follows_the_data(table, rng):
    shuffled = [list(rng.permutation(tokens)) for tokens in table["tokens"]]
    chosen = [len(FiniteFeatures((1, 3), random_state=0).fit(x).names_) for x in (shuffled, table)]
    assert chosen == [1, 3]


def test_texts_in_place_of_tokens_are_explained():
    with pytest.raises(InputError, match="lists of tokens"):
        feature_set("tfidf").fit(["red papules", "a plaque"])
