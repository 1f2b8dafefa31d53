"""Patterns that rest on one speaker, few cases or pasted text."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from narratives import InputWarning, read_corpus
from narratives.data.speakers import speakers_of
from narratives.patterns.artefacts import spread_table
from narratives.patterns.findings import doubts, findings
from narratives.patterns.tables import opens_run
from narratives.patterns.typical import typical_utterances
from narratives.tokens import Tokenizer
from narratives.tokens.pasted import find_pasted
from narratives.tokens.table import warn_of_tokenless
from tests.narratives import studies

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
STOCK = "keep the area clean and dry and come back if it gets any worse"


def origins(rng, n, n_speakers=4):
    cases, speakers = rng.integers(60, size=n), rng.integers(n_speakers, size=n)
    return pd.DataFrame(
        {"case": cases.astype(str), "speaker": speakers.astype(str), "pasted": False}
    )


@pytest.mark.parametrize("n_speakers", [2, 3, 16])
def test_each_kind_of_artefact_is_marked_for_what_it_is(n_speakers, rng):
    table, kinds = origins(rng, 3000, n_speakers), np.repeat(range(5), [2400, 150, 150, 150, 150])
    table.loc[kinds == 1, "speaker"] = "0"
    table.loc[kinds == 2, "case"] = "0"
    table.loc[kinds == 3, "case"] = ["1", "2", "3"] * 50
    table.loc[kinds == 4, "pasted"] = True
    found = spread_table(kinds, table, 5)
    assert found["rests_on"].tolist() == [
        "",
        "one speaker",
        "one case",
        "a few cases",
        "pasted text",
    ]
    assert found.loc[0, ["case_spread", "speaker_spread"]].min() > 0.9
    assert found.loc[1, "speaker_spread"] == pytest.approx(1 / n_speakers, abs=0.02)


@pytest.mark.parametrize("n_speakers", [2, 16])
def test_chance_alone_marks_next_to_nothing_however_small_the_patterns(n_speakers, rng):
    found = spread_table(rng.integers(500, size=4000), origins(rng, 4000, n_speakers), 500)
    assert (found["rests_on"] != "").mean() <= 0.01
    assert found["speaker_spread"].median() > 0.9


def test_without_speakers_there_is_no_spread_over_them(rng):
    found = spread_table(np.zeros(50, int), origins(rng, 50).assign(speaker=""), 1)
    assert found["speaker_spread"].isna().all()


def test_a_role_in_dialogues_is_not_one_persons_habit():
    rows = [(str(n), who, "Well then.") for n in range(4) for who in ("Doctor", f"patient {n}")]
    corpus = read_corpus(pd.DataFrame(rows, columns=["id", "speaker", "text"]), id_column="id")
    speakers = speakers_of(Tokenizer("utterances").tokenize(corpus), corpus)
    assert speakers.tolist()[:4] == ["", "patient 0", "", "patient 1"]


def test_a_move_that_one_speaker_makes_is_never_the_headline():
    study = studies.small()
    origin, target = findings(study).changes[["from", "to"]].iloc[0]
    patterns = study.tokens["pattern"]
    own = (patterns == target) & (patterns.shift() == origin)
    marked = replace(study)
    marked.origins = study.origins.assign(speaker=study.origins["speaker"].mask(own, "P01"))
    moves = marked.transitions.set_index(["from", "to"])
    assert moves.loc[(origin, target), "rests_on"] == "one speaker"
    assert [origin, target] not in findings(marked).changes[["from", "to"]].to_numpy().tolist()


def test_a_difference_that_rests_on_a_speaker_is_no_headline_and_gets_a_caution():
    study = studies.small()
    assert len(study.compare("correct", permutations=199).headlines)
    study.move_spreads = study.move_spreads.assign(rests_on="one speaker")
    comparison = study.compare("correct", permutations=199)
    assert len(comparison.significant)
    assert comparison.headlines.empty
    assert "on one speaker" in comparison.cautions[-1]


def test_a_pasted_passage_is_found_whatever_its_case_and_punctuation():
    texts = [
        f"Pink. {STOCK}. Bye",
        f"Red, so {STOCK.upper()}!",
        f"{STOCK.replace(' and', ', and')}",
    ]
    found = find_pasted(read_corpus(pd.DataFrame({"text": [*texts, "keep the area clean"]})))
    assert found.passages.to_numpy().tolist() == [[STOCK, 14, 3]]
    assert found.share == 42 / 50


def test_a_passage_repeated_inside_one_narrative_is_not_pasted():
    assert find_pasted(read_corpus(pd.DataFrame({"text": [f"{STOCK}. {STOCK}"]}))).share == 0


def test_pasted_text_is_reported_and_can_count_once_without_joining_its_neighbours(tmp_path):
    texts = [f"pink{n} papule{n % 3}. {STOCK}. likely{n % 2} eczema{n}" for n in range(12)]
    table = pd.DataFrame({"text": texts})
    kept = studies.quietly_fitted(table, tokens="words", warmup=20)
    assert "`pasted='once'`" in doubts(kept)[0]
    once = studies.quietly_fitted(table, tokens="words", pasted="once", warmup=20)
    assert (once.tokens["token"] == "worse").sum() == 1
    assert not doubts(once)
    assert once.follows.sum() == len(once.tokens) - 12 - 11
    assert once.counts(once.corpus.narratives.index[1]).sum() <= 2
    once.save(tmp_path)
    assert pd.read_csv(tmp_path / "pasted.csv")["narratives"].tolist() == [12]
    np.testing.assert_array_equal(type(once).load(tmp_path).counts(), once.counts())


def test_one_interruption_does_not_make_a_speaker_a_role():
    rows = [(f"{who}{n}", who, "Well then.") for who in "ABC" for n in range(3)]
    rows.insert(1, ("A0", "Interviewer", "Go on."))
    corpus = read_corpus(pd.DataFrame(rows, columns=["id", "speaker", "text"]), id_column="id")
    speakers = speakers_of(Tokenizer("utterances").tokenize(corpus), corpus)
    assert speakers.tolist() == ["A", "", *"AABBBCCC"]


def test_vowel_marks_do_not_make_a_short_phrase_a_pasted_passage():
    hindi = "रोगी को पिछले तीन दिनों से बुखार है"
    assert find_pasted(read_corpus(pd.DataFrame({"text": [hindi, hindi]}))).share == 0
    twice = find_pasted(read_corpus(pd.DataFrame({"text": [f"{hindi} {hindi}"] * 2})))
    assert twice.passages.to_numpy().tolist() == [[f"{hindi} {hindi}", 16, 2]]


def test_a_study_of_one_case_still_has_several_examples_of_a_pattern():
    texts = [f"it looks like {what}" for what in ("eczema", "acne", "tinea")]
    tokens = pd.DataFrame({"id": [*"abc"], "token": texts, "position": 0, "pattern": 0})
    one_case = pd.DataFrame({"case": "rash", "speaker": [*"xyz"], "pasted": False})
    assert typical_utterances(tokens.assign(support=1.0), one_case, 5)["text"].tolist() == texts


def test_a_run_ends_at_a_copy_and_a_narrative_that_is_all_copy_is_reported_as_such():
    texts = [f"{STOCK}.", f"It is red. {STOCK.capitalize()}. It itches.", f"{STOCK}."]
    corpus = read_corpus(pd.DataFrame({"text": texts}))
    tokens = Tokenizer("utterances", pasted="once").tokenize(corpus)
    assert opens_run(tokens.assign(pattern=0)).tolist() == [True] * 3
    with pytest.warns(InputWarning, match=r"\(3\), apart from any text of an earlier narrative"):
        warn_of_tokenless(corpus, tokens, "utterances")
