import warnings
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives import InputError, InputWarning, read_corpus
from narratives.cli import main
from narratives.errors import Notice
from narratives.study import Study, classify, fit, match, predict

pytestmark = pytest.mark.usefixtures("no_figures")

WORDS = {"look": "pink plaque edge", "weigh": "could maybe versus", "advise": "biopsy cream refer"}
SAID = [f"this is what was said in row {n}" for n in range(5)]


def rows(*sequences, **columns):
    listed = [(f"n{n}", code) for n, codes in enumerate(sequences) for code in codes]
    return pd.DataFrame(listed, columns=["id", "code"]).assign(**columns)


def moves(study):
    table = study.transitions.query("count > 0")
    return dict(zip(table["from_name"] + table["to_name"], table["count"], strict=True))


def spoken(rng, n=40):
    """Simulated. Every second narrative goes round the three codes the other way."""
    listed, codes = [], list(WORDS)
    for narrative in range(n):
        state = rng.integers(3)
        for _ in range(12):
            text = " ".join(rng.choice([*WORDS[codes[state]].split(), "the"], 4))
            listed.append((f"n{narrative}", codes[state], text, narrative % 2))
            state = (state + (rng.random() < 0.8) * (1 + narrative % 2)) % 3
    return pd.DataFrame(listed, columns=["id", "code", "text", "correct"])


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text("abc ", min_size=1, max_size=8), min_size=1, max_size=5))
def test_moves_are_plain_counts_that_cross_no_narrative_and_no_gap(sequences):
    sequences = ["a", *sequences]
    study = fit(rows(*sequences), states="code", uncoded="skip")
    pairs = (a + b for codes in sequences for a, b in pairwise(codes))
    assert moves(study) == Counter(pair for pair in pairs if " " not in pair)
    assert dict(zip(study.names, study.patterns["tokens"], strict=True)) == Counter(
        "".join(sequences).replace(" ", "")
    )


def test_the_transitions_of_public_sequences_are_plain_counts(shared_data):
    path = shared_data / "tna_regulation" / "sequences.csv"
    sequences = [row.dropna().tolist() for _, row in pd.read_csv(path).iterrows()]
    study = fit(path, wide=True, states="code")
    assert moves(study) == Counter(a + b for codes in sequences for a, b in pairwise(codes))
    assert study.transitions["probability"].equals(study.transitions["share"])


def test_the_command_saves_a_row_for_each_row_and_loads_again(tmp_path, capsys):
    rows("aab", "b ab", group=[1] * 3 + [2] * 4).to_csv(tmp_path / "codes.csv", index=False)
    out = tmp_path / "out"
    assert main(["fit", str(tmp_path / "codes.csv"), "--states", "Code", "--out", str(out)]) == 0
    assert "no text to infer one from" in capsys.readouterr().err
    tokens = pd.read_csv(out / "tokens.csv")
    assert tokens["source"].tolist() == ["given"] * 4 + ["left out"] + ["given"] * 2
    assert tokens["code"].fillna(" ").tolist() == list("aabb ab")
    assert not (out / "model.nc").exists()
    assert not (out / "coding.csv").exists()
    loaded = Study.load(out)
    assert moves(loaded) == {"aa": 1, "ab": 2}
    assert loaded.narratives["group"].tolist() == [1, 2]


def test_empty_rows_are_inferred_and_given_ones_never_change(tmp_path, rng):
    truth = spoken(rng)
    coded = truth.assign(code=truth["code"].where(truth.index < 120))
    coded.loc[5, "code"] = next(code for code in WORDS if code != truth["code"][5])
    study = fit(coded, tmp_path, states="code")
    tokens = pd.read_csv(tmp_path / "tokens.csv")
    assert tokens["code"][:120].equals(coded["code"][:120])
    assert tokens["source"].tolist() == ["given"] * 120 + ["inferred"] * 360
    assert (tokens["code"] == truth["code"])[120:].mean() > 0.95
    assert pd.read_csv(tmp_path / "coding.csv").set_index("code")["kappa"]["all"] > 0.9
    pd.testing.assert_frame_equal(Study.load(tmp_path).transitions, study.transitions)
    assert study.compare("correct", permutations=199).overall["p"][0] <= 0.05


def test_spellings_of_one_code_are_joined_and_reported():
    with pytest.warns(InputWarning, match="'plan' as 'Plan'"):
        study = fit(rows(["Plan", "plan", " Plan ", "Ask  more", "ask more"]), states="code")
    assert study.names == ["Plan", "Ask  more"]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (rows(["a", "b", "a; b"]), "several codes"),
        (rows("ab", text="a pink plaque"), "repeat the passage above"),
    ],
)
def test_overlapping_codes_are_reported(table, said):
    with pytest.warns(InputWarning, match=said):
        fit(table, states="code")


def test_options_of_a_model_are_said_to_change_nothing():
    with pytest.warns(Notice, match="change nothing: `chains`"):
        fit(rows("ab"), states="code", chains=2, seed=3)


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (rows("ab"), {"states": "theme"}, "no column 'theme'.*id, code"),
        (rows("  ", text="x"), {"states": "code"}, "No row has a code"),
        (rows(map(str, range(201))), {"states": "code"}, "the limit is 200"),
        (rows("ab"), {"states": "code", "token_column": "code"}, "one of the two"),
        (rows("ab"), {"states": "theme", "wide": True}, "calls the table's cells code"),
        (rows("ab", text="x"), {"uncoded": "skip"}, "needs `states`"),
        (rows("ab ", text=list("xyz")), {"states": "code"}, "uncoded='skip'"),
        (rows("ab")[["code"]], {"states": "code"}, "no id column"),
    ],
)
def test_mistakes_are_named(table, options, said):
    with pytest.raises(InputError, match=said):
        fit(table, **options)


def test_phases_are_found_above_the_codes(rng):
    phases = np.tile(np.repeat([0, 1], 12), 30)
    codes = np.array([list("abc"), list("cde")])[phases, rng.integers(3, size=len(phases))]
    table = rows(*codes.reshape(30, -1))
    study = fit(table, token_column="code", chains=2, warmup=200, draws=20, jobs=1)
    assert study.tokens["token"].tolist() == codes.tolist()
    assert len(study.names) == 2
    assert abs(np.mean(study.tokens["pattern"] == phases) - 0.5) > 0.45


@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
def test_the_order_of_codes_predicts_what_their_words_do_not(tmp_path, rng):
    table = spoken(rng)
    study = fit(table, states="code").rename({"look": "Looking"})
    options = {"features": "tfidf,ihmm", "classifiers": "lasso", "folds": 3, "jobs": 1}
    found = classify(table, "correct", tmp_path, patterns=study, **options)
    words, order = found.scores["auc"]
    assert order > 0.95 > 0.75 > words
    assert found.ranking["feature"].str.contains("Looking").any()
    new = spoken(rng, 10).drop(columns="text")
    assert predict(tmp_path, new)["level"].tolist() == ["0", "1"] * 5
    alone = classify(table.drop(columns="text"), "correct", states="code", **options)
    assert alone.scores["auc"][1] == order


@pytest.mark.parametrize("name", ["text", "word", "concept", "negated", "start", "unit"])
def test_the_column_of_codes_may_have_any_name(name):
    table = rows("aba", "ab", transcript=SAID).rename(columns={"code": name})
    assert moves(fit(table, states=name)) == {"ab": 2, "ba": 1}
    assert moves(fit(table.drop(columns="transcript"), states=name)) == {"ab": 2, "ba": 1}


@pytest.mark.parametrize("name", ["text", "phase"])
def test_the_codes_of_a_corpus_that_is_read_already_are_found_by_name(name):
    table = rows("aba", "ab", text=SAID).assign(**{name: lambda t: t["code"]})
    with warnings.catch_warnings(action="ignore"):
        corpus = read_corpus(table.drop(columns="code"))
    assert moves(fit(corpus, states=name)) == {"ab": 2, "ba": 1}


def test_the_kappas_of_inferred_codes_follow_a_codebook(tmp_path, rng):
    truth = spoken(rng, 8)
    study = fit(truth.assign(code=truth["code"].where(truth.index < 72)), states="code")
    first, book = study.coding.kappas.set_index("code"), study.codebook
    renamed = study.with_codebook(book.replace({"name": {"look": "see"}})).coding
    assert renamed.kappas.set_index("code").equals(first.rename({"look": "see"}))
    assert renamed.cautions == study.coding.cautions
    book["keep"] = np.where(book["name"] == "look", "no", "yes")
    study.with_codebook(book.assign(name="think")).save(tmp_path)
    saved = pd.read_csv(tmp_path / "coding.csv")["code"]
    assert set(saved) == {"all", "think (weigh)", "think (advise)"}
    again = Study.load(tmp_path)
    assert "fit again" in again.coding.cautions[-1]
    assert again.with_codebook(None).coding.kappas.set_index("code").equals(first)


def test_codes_without_text_are_matched_by_name():
    table = match(fit(rows("aabc"), states="code"), fit(rows("BBAd"), states="code"))
    shared = table[table["shared"]]
    assert set(shared["name_1"] + shared["name_2"]) == {"aA", "bB"}
