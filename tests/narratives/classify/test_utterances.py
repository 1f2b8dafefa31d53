"""Classifying by patterns of utterances, on a simulated study where only their order tells."""

import json
import shutil
import warnings
from dataclasses import replace
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from ihmm import InfiniteHMM
from narratives.classify import Classifier, feature_set, narrative_table
from narratives.classify.sets import SETS
from narratives.classify.utterances import UtteranceFeatures
from narratives.cli import main
from narratives.errors import DamagedFileError, InputError, InputWarning
from narratives.options import FoldOptions
from narratives.readers import read_corpus
from narratives.study import classify, fit, predict
from narratives.tokens import Tokenizer
from narratives.tokens.utterances import design, kind

ACTS = (
    ("I can see a {} patch on it.", "I can see some {} spots on it.", "I see a {} rim on it."),
    ("This might be {} or not.", "This could be {} or not.", "Perhaps this might be {}."),
    ("You should try {} every day.", "You should use {} each day.", "Please try {} every day."),
)
SUBJECTS = ("amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heath", "ivory", "jade")
EFFORT = {"chains": 1, "warmup": 60, "draws": 8, "jobs": 1}
FOLDS = EFFORT | {"folds": 2, "classifiers": "lasso"}
OPTIONS = FOLDS | {"tokens": "utterances"}


@pytest.fixture(scope="module", autouse=True)
def no_trials():
    """The trial fits would take most of the time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(design, "_evidence_for", lambda detail, variety_at: 2.0)
        yield


@pytest.fixture(scope="module")
def spoken():
    """`correct` is 1 where describing comes before guessing."""
    rng, rows = np.random.default_rng(0), []
    for subject in SUBJECTS:
        for speaker in range(6):
            order = rng.permutation(3).tolist()
            said = [
                form.format(f"{subject} {subject}{'xyz'[act]}{'abcdef'[speaker]}")
                for act in order
                for form in rng.choice(ACTS[act], 2, replace=False)
            ]
            first = int(order.index(0) < order.index(1))
            rows.append((f"{subject}{speaker}", subject, f"P{speaker}", " ".join(said), first))
    return pd.DataFrame(rows, columns=["id", "case", "speaker", "text", "correct"])


@pytest.fixture(scope="module")
def saved(spoken, tmp_path_factory):
    folder = tmp_path_factory.mktemp("utterances")
    return classify(spoken, "correct", folder, features="tfidf,ihmm,length", **OPTIONS), folder


@pytest.fixture(scope="module")
def earlier(spoken):
    return fit(spoken, tokens="utterances", **EFFORT)


def table_of(frame, embed=None, **settings):
    corpus = read_corpus(frame)
    tokens = Tokenizer("utterances", **settings).tokenize(corpus)
    return narrative_table(corpus, tokens, embed=embed).assign(group=corpus.narratives["case"])


def new_block():
    return UtteranceFeatures("utterances", FoldOptions(**EFFORT), 0)


@pytest.fixture
def embedded(monkeypatch):
    """Made-up embeddings, which sum a vector for each word. Gives the size of each call."""
    calls = []

    def embed(model, texts):
        calls.append(len(texts))
        draw = lambda word: np.random.default_rng(crc32(word.encode())).normal(size=len(model))  # noqa: E731
        return np.array([sum(map(draw, text.split())) for text in texts])

    monkeypatch.setattr(kind, "embed", embed)
    monkeypatch.setattr(kind, "load_model", lambda name: None)
    return calls


def test_every_set_works_and_only_patterns_see_the_order_of_sentences(spoken):
    measures = spoken[["id"]].assign(noise=np.random.default_rng(0).normal(size=len(spoken)))
    found = classify(spoken, "correct", with_=measures, **OPTIONS)
    aucs = found.scores.set_index("features")["auc"]
    assert set(SETS) < set(aucs.index)
    assert aucs[["ihmm", "tfidf+ihmm", "tfidf+lda+ihmm", "tfidf+ihmm+measures"]].min() > 0.9
    assert aucs[["tfidf", "lda", "length", "speaker", "measures"]].max() < 0.7
    assert found.ranking["kind"][0] in ("order", "transition")


def test_the_words_include_function_words_and_the_length_counts_utterances(spoken):
    table = table_of(spoken)
    terms = feature_set("tfidf", tokens="utterances").fit(table).get_feature_names_out()
    assert {"tfidf__i", "tfidf__this", "tfidf__or"} < set(terms)
    [(_, length)] = feature_set("length").fit(table).transformer_list
    assert length.means_[1] == pytest.approx(np.log1p(6))


def test_a_fold_learns_only_from_its_training_text_and_never_from_labels(spoken, monkeypatch):
    designed, fitted, design_for, sample = [], [], kind.design_for, InfiniteHMM.fit
    monkeypatch.setattr(kind, "design_for", lambda s, d: designed.append(s) or design_for(s, d))
    monkeypatch.setattr(InfiniteHMM, "fit", lambda m, s: fitted.append(s) or sample(m, s))
    shuffled = spoken.assign(correct=np.random.default_rng(0).permutation(spoken["correct"]))
    runs = [classify(table, "correct", features="ihmm", **OPTIONS) for table in (spoken, shuffled)]
    folds = runs[0].task.narratives["fold"]
    seen = [{run[0].narrative for run in sequences} for sequences in designed]
    assert seen[:3] == [set(folds.index[folds != fold]) for fold in (0, 1, -1)]
    assert (len(fitted), fitted[2]) == (6, fitted[5])
    assert [run.findings[0].clear for run in runs] == [True, False]


def test_a_training_narrative_is_decoded_without_the_words_of_its_own_group(spoken):
    """One group alone has a word, in its advice and as its last sentence."""
    odd = np.arange(len(spoken)) % 7 == 0
    text = spoken["text"].str.replace("every day", "quux every day") + " Quux."
    table = table_of(spoken.assign(text=text.where(odd, spoken["text"])))
    table.loc[odd, "group"] = "one"
    block = new_block()
    training = block.fit_transform(table).toarray()
    assert "quux" in block.vocabulary_
    assert abs(training - block.transform(table).toarray())[odd].max() > 0.3
    for term in [term for term in block.encoder_.weights if "quux" in term]:
        del block.encoder_.weights[term]
    assert training[odd] == pytest.approx(block.transform(table).toarray()[odd], abs=0.05)


@pytest.mark.parametrize("embed", [None, "six..."])
def test_an_earlier_fit_decodes_as_its_own_model_does(spoken, embed, embedded):
    study = fit(spoken, tokens="utterances", embed=embed, **EFFORT)
    block, table = UtteranceFeatures.of_study(study), table_of(spoken, embed)
    model = study.model
    steps = [block.encoder_.steps(run) for [run] in table["utterances"]]
    shares = block.transform(table).toarray()[:, : model.n_states_]
    assert shares == pytest.approx(model.transform(steps), abs=0.011)


def test_patterns_are_named_as_a_fit_names_them(spoken, earlier):
    block = new_block().set_params(random_state=earlier.model.random_state).fit(table_of(spoken))
    assert block.names_ == earlier.names


def test_a_saved_classifier_gives_the_same_probabilities(saved, spoken):
    found, folder = saved
    assert json.loads((folder / "classifier.json").read_text())["format"] == 3
    assert found.classifier.features == "ihmm"
    expected = predict(found.classifier, spoken)
    pd.testing.assert_frame_equal(predict(folder, spoken), expected)
    assert (expected["level"] == spoken["correct"].astype(str)).mean() > 0.9
    alone = predict(folder, spoken[7:8])["probability_high"].item()
    assert alone == pytest.approx(expected["probability_high"][7])


def test_tables_that_do_not_fit_together_are_damage(saved, tmp_path):
    shutil.copytree(saved[1], folder := tmp_path / "copy")
    record = json.loads((folder / "classifier.json").read_text())
    record["blocks"]["ihmm"]["means_"] = [[0.0]]
    (folder / "classifier.json").write_text(json.dumps(record))
    with pytest.raises(DamagedFileError):
        Classifier.load(folder)


def test_a_narrative_with_no_known_word_gets_no_prediction(saved, spoken):
    texts = {"known": spoken["text"][0], "foreign": "Zorp blick. Quux!", "noise": "..."}
    new = pd.DataFrame({"id": list(texts), "text": list(texts.values())})
    with pytest.warns(InputWarning, match="no words that the classifier knows: foreign, noise"):
        assert predict(saved[1], new)["level"].isna().tolist() == [False, True, True]
    with pytest.warns(InputWarning, match="1 of 1 narratives get no prediction"):
        assert predict(saved[1], new[1:2])["level"].isna().all()


def test_a_copy_gets_no_prediction_where_pasted_text_counts_once(saved, spoken):
    classifier = replace(saved[0].classifier, tokenizer=Tokenizer("utterances", pasted="once"))
    new = pd.DataFrame({"id": ["first", "copy"], "text": spoken["text"][0]})
    with pytest.warns(InputWarning, match="apart from any text of an earlier narrative: copy"):
        assert predict(classifier, new)["level"].isna().tolist() == [False, True]


def test_narratives_that_are_cut_another_way_are_warned_of(saved, spoken):
    words = " ".join(spoken["text"][:4]).replace(".", "").split()
    timed = pd.DataFrame({"id": "a", "text": words, "start": np.arange(len(words)) * 0.3})
    with warnings.catch_warnings(record=True, action="always") as caught:
        predict(saved[1], timed)
    assert any("by pauses, and the classifier's by sentences" in str(w.message) for w in caught)


def test_the_report_says_what_was_done(saved):
    page = " ".join((saved[1] / "report.html").read_text(encoding="utf-8").split())
    assert "Narratives were read as utterances (sentences)." in page
    assert "single words (tfidf) had every word of the utterances, function words" in page
    assert "as a whole were learnt from the training narratives of each fold" in page
    assert "embedding" not in page


def test_no_move_leads_over_pasted_text_that_was_left_out(spoken):
    stock = "Please come back in two weeks and bring all of your creams with you."
    texts = [f"{ACTS[0][0].format(s)} {stock} {s} {ACTS[1][0].format(s)}" for s in SUBJECTS[:2]]
    new = table_of(pd.DataFrame({"id": ["a", "b"], "text": texts}), pasted="once")
    assert [[len(run) for run in runs] for runs in new["utterances"]] == [[3], [1, 1]]
    block = new_block().fit(table_of(spoken))
    kinds = np.array([kind for kind, _ in block.describe()])
    features = abs(block.transform(new).toarray())
    assert features[:, kinds == "transition"].any(axis=1).tolist() == [True, False]
    assert features[1, kinds == "order"].max() > 0.5


@pytest.mark.slow
def test_an_earlier_fit_gives_its_names_and_may_serve_every_fold(spoken, earlier, tmp_path):
    earlier.save(tmp_path / "fit")
    spoken.to_csv(source := tmp_path / "in.csv", index=False)
    options = "--target correct --features ihmm --classifiers lasso --fit-once --split sentences"
    folders = ["--patterns", str(tmp_path / "fit"), "--out", str(tmp_path / "out")]
    assert main(["classify", str(source), *options.split(), *folders]) == 0
    assert Classifier.load(tmp_path / "out").blocks["ihmm"].names_ == earlier.names
    assert pd.read_csv(tmp_path / "out" / "scores.csv")["auc"].item() > 0.9
    assert "learnt once, with the patterns" in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize("once", [False, True])
def test_the_folds_of_an_earlier_fit_are_those_of_a_run_without_it(spoken, earlier, saved, once):
    given = {"tokens": "utterances", "fit_once": True} if once else {"patterns": earlier}
    found = classify(spoken, "correct", features="ihmm", **FOLDS | given)
    same = (found.chances("ihmm", "lasso") == saved[0].chances("ihmm", "lasso")).all()
    assert (same, found.scores["auc"].item() > 0.9) == (not once, True)


@pytest.mark.parametrize(
    "clash",
    [
        {"split": "segments"},
        {"embed": "some/model"},
        {"pasted": "once"},
        {"language": "de"},
        {"stop_words": ["patch"]},
    ],
    ids=lambda clash: next(iter(clash)),
)
def test_an_option_that_the_earlier_fit_did_not_have_is_refused(spoken, earlier, clash):
    with pytest.raises(InputError, match=f"Leave out `{next(iter(clash))}"):
        classify(spoken, "correct", patterns=earlier, **clash)


def test_an_earlier_fit_of_words_needs_no_tokens_beside_other_options(spoken):
    study = fit(spoken, tokens="words", chains=1, warmup=10, draws=4, jobs=1)
    given = {"lexicon": "dermatology", "semantic_type": ["T047"], "language": "English"}
    options = FOLDS | given | {"patterns": study, "fit_once": True, "features": "ihmm"}
    assert classify(spoken, "correct", **options).classifier.tokenizer.tokens == "words"


def test_a_cluster_gives_the_local_results(saved, spoken):
    distributed = pytest.importorskip("distributed")
    here = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **here) as c:
        found = classify(
            spoken, "correct", features="ihmm", scheduler=c.scheduler_address, **OPTIONS
        )
        assert c.workers[0].state.executed_count >= 6
    assert (found.chances("ihmm", "lasso") == saved[0].chances("ihmm", "lasso")).all()


def test_a_feature_set_takes_the_table_and_refuses_the_wrong_input(spoken):
    table, options = table_of(spoken), FoldOptions(**EFFORT)
    union = clone(feature_set("tfidf+ihmm", tokens="utterances", options=options, random_state=0))
    assert union.fit(table[:48]).transform(table[48:]).shape == (
        12,
        len(union.get_feature_names_out()),
    )
    with pytest.raises(InputError, match="need narrative_table"):
        union.fit(list(table["tokens"]))
    with pytest.raises(InputError, match="the table is of utterances"):
        feature_set("ihmm").fit(table)


def check_embedded(spoken, model, folder):
    found = classify(spoken, "correct", folder, features="ihmm", embed=model, **OPTIONS)
    assert found.scores["auc"].item() > 0.9
    assert found.classifier.blocks["ihmm"].means_.shape[1] > 1
    pd.testing.assert_frame_equal(predict(folder, spoken), predict(found.classifier, spoken))
    assert f"its embedding by {model}" in (folder / "report.html").read_text(encoding="utf-8")
    return found.classifier


def test_embeddings_are_made_once_a_run_and_must_be_those_of_training(spoken, embedded, tmp_path):
    block = check_embedded(spoken, "six...", tmp_path).blocks["ihmm"]
    assert embedded == [6 * len(spoken)] * 3  # one run, and two predictions
    for other in (None, "four"):
        with pytest.raises(InputError, match="embeddings of 6 numbers"):
            block.transform(table_of(spoken, other))
    with pytest.raises(InputError, match="`embed` is about the ihmm features"):
        classify(spoken, "correct", features="tfidf", embed="six...", **OPTIONS)


@pytest.mark.slow
@pytest.mark.models
def test_a_real_model_classifies_and_predicts(spoken, tmp_path):
    pytest.importorskip("sentence_transformers")
    check_embedded(spoken, "sentence-transformers/all-MiniLM-L6-v2", tmp_path)
