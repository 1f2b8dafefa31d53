import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.readers import read_corpus
from narratives.tokens import Tokenizer

WORDS = Tokenizer("words")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Papules are well-defined.", "papules well-defined"),
        ("um, uh, erm red hmm mm-hmm uh-huh SIL sp plaque", "red plaque"),
        ("a pap- papule", "papule"),
        ("<UNSURE>red</UNSURE> <UNIN/> <INAUDIBLE_SPEECH/> plaque", "red plaque"),
        ("red [laughs] {cough} ((unclear)) (long pause) (.) &-um xxx plaque", "red plaque"),
        ("red (scaly) plaque", "red scaly plaque"),
        ("<5 cm or >2.5 mm", "5 cm or 2.5 mm"),
        ("mm, five mm", "five mm"),
        ("er, sent to the ER", "sent er"),
        ("ER IT IS RED", "red"),
        ("It doesn\u2019t itch", "doesn't itch"),
        ("no not maybe probably might could however", "no not maybe probably might could however"),
        ("Cafe\u0301 Кожа नमस्ते 皮疹。", "café кожа नमस्ते 皮疹"),
        ("red, uh, red plaque", "red red plaque"),
        ("red and red. Red", "red red red"),
    ],
)
def test_words_are_what_was_said_less_the_noise(tokens_of, text, expected):
    assert tokens_of(text, using=WORDS) == expected.split()


def test_words_keep_their_times_and_annotations(table_of, timed):
    table = table_of(*timed("the Red um red plaque", unit="PRI"), using=WORDS)
    assert table[["text", "start", "end", "segment"]].to_numpy().tolist() == [
        ["Red", 1, 2, 1],
        ["red", 3, 4, 3],
        ["plaque", 4, 5, 4],
    ]
    assert set(table["concept"]) == {""}
    assert set(table["unit_source"]) == {"annotation"}


def test_a_word_echoed_by_another_speaker_is_no_stutter(tokens_of, timed):
    segments = [*timed("red", speaker="A"), *timed("red", speaker="B")]
    assert tokens_of(*segments, using=WORDS) == ["red", "red"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60))
def test_any_text_gives_tokens_without_spaces_and_in_lower_case(tokens_of, text):
    assert all(t.split() == [t] and t == t.lower() for t in tokens_of(text, using=WORDS))


def test_words_load_no_lexicon_or_dictionary():
    script = (
        "import sys; from narratives.tokens import Tokenizer; Tokenizer('words');"
        "print({'simplemma', 'fastobo', 'narratives.tokens.lexicons'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
def test_no_transcribers_tag_is_left_in_primock57(shared_data, dermatology):
    corpus = read_corpus(shared_data / "primock57" / "transcripts")
    for tokenizer in (WORDS, dermatology):
        table = tokenizer.tokenize(corpus)
        assert len(table) > 1000
        assert not table["text"].str.contains("[<>]|UNSURE|UNIN|INAUDIBLE|SPEECH").any()
    assert WORDS.tokenize(corpus)["id"].nunique() == 114
