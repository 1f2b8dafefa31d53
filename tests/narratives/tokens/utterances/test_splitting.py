import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives import Corpus, InputWarning, read_corpus
from narratives.data.segments import segment_frame
from narratives.errors import Notice, OptionError
from narratives.tokens import Tokenizer
from narratives.tokens.utterances.bags import words_of
from narratives.tokens.utterances.splitting import LONGEST


def corpus_of(*texts, **columns):
    narratives = pd.DataFrame({"case": "", "speaker": ""}, pd.Index(["a"], name="id"))
    return Corpus(narratives, segment_frame(len(texts), id="a", text=texts, **columns))


def cut(corpus, **options):
    return Tokenizer("utterances", **options).tokenize(corpus)


def timed(words, pauses):
    starts = np.cumsum([0.3 + pauses.get(place, 0.05) for place in range(len(words))])
    return corpus_of(*words, start=starts, end=starts + 0.3, ends_sentence=False)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It itches.", "Does it hurt?", "No!"],
        ["Dr. Smith gave 2.5 mg, e.g. at night.", "it helped."],
        ['She said "it burns."', "Then it stopped"],
        ["Ms. Lee has MS.", "She walks."],
        ["Okay.", "Mm-hmm.", "Um, so it is red."],
        ["It is... well, pink.", "See www.example.org/a.B for more."],
        ["The plan follows.", "1. Rest.", "2. Ice. [coughs]"],
        ["\u092f\u0939 \u0932\u093e\u0932 \u0939\u0948\u0964", "\u0926\u0930\u094d\u0926?"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert cut(corpus_of(" ".join(sentences)))["text"].tolist() == sentences


def test_a_languages_abbreviations_end_no_sentence():
    sentences = ["Das ist z. B. ein Ekzem.", "Es juckt."]
    assert cut(corpus_of(" ".join(sentences)), language="de")["text"].tolist() == sentences


def test_a_sentence_runs_over_timed_words_but_not_over_a_change_of_speaker():
    words, who = ["Is", "it", "red?", "It", "is", "yes", "good."], list("AAABBBA")
    times = np.arange(7.0)
    tokens = cut(corpus_of(*words, speaker=who, start=times, end=times + 1, ends_sentence=False))
    assert tokens["text"].tolist() == ["Is it red?", "It is yes", "good."]
    assert tokens[["start", "end"]].to_numpy().tolist() == [[0, 3], [3, 6], [6, 7]]


def test_segments_are_taken_as_they_stand_even_without_a_word():
    rows = ["One. Two.", "[laughs]", "..."]
    assert cut(corpus_of(*rows), split="segments")["text"].tolist() == rows


def test_timed_speech_without_punctuation_is_cut_at_its_pauses_with_a_note():
    corpus = timed(["it", "is", "red", "could", "be", "eczema"], {3: 0.8})
    with pytest.warns(Notice, match="cut at pauses"):
        assert cut(corpus)["text"].tolist() == ["it is red", "could be eczema"]
    assert len(cut(corpus, split="sentences")) == 1


def test_long_speech_is_cut_at_its_longest_short_pause():
    tokens = cut(timed(["word"] * (LONGEST + 10), {22: 0.3}), split="pauses")
    assert tokens["segment"].tolist() == [0, 22]


def test_text_that_cannot_be_cut_is_said_to_be():
    corpus = corpus_of("word " * 200 + "end")
    with pytest.warns(InputWarning, match="neither punctuation nor times"):
        assert len(cut(corpus)) == 1
    with pytest.raises(OptionError, match="needs a start time"):
        cut(corpus, split="pauses")


@pytest.mark.parametrize("name", ["split", "embed"])
def test_the_options_of_utterances_are_refused_for_words(name):
    with pytest.raises(OptionError, match="utterances"):
        Tokenizer("words", **{name: "segments"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don\u2019t use 2.5% <UNIN/> cream\u2014ok?", "don't use # cream ok ?"),
        ("\u00bd tablet", "# tablet"),
        ("Mm-hmm, \u00bfqu\u00e9 tal?", "mm-hmm qu\u00e9 tal ?"),
        ("\u092f\u0939 \u0939\u0948\u0964", "\u092f\u0939 \u0939\u0948"),
    ],
)
def test_words_keep_their_marks_and_questions(text, words):
    assert words_of(text) == tuple(words.split())


def test_a_saved_tokenizer_cuts_the_same_way(tmp_path):
    Tokenizer("utterances", split="segments").save(tmp_path / "t.json")
    corpus = read_corpus(pd.DataFrame({"text": ["One. Two."]}))
    assert len(Tokenizer.load(tmp_path / "t.json").tokenize(corpus)) == 1


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text("aB1 .?\n[]\u2026'").map(str.strip).filter(bool), min_size=1), st.booleans()
)
def test_sentences_hold_every_character_once_and_their_offsets_quote_them(texts, ends):
    tokens, whole = cut(corpus_of(*texts, ends_sentence=ends)), " ".join(texts)
    assert "".join("".join(tokens["text"]).split()) == "".join(whole.split())
    quoted = [whole[a:b] for a, b in tokens[["char_start", "char_end"]].to_numpy()]
    assert quoted == tokens["text"].tolist()
