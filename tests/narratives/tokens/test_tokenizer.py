import json
import warnings

import pandas as pd
import pytest

from narratives.cli import main
from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus
from narratives.storage.spreadsheets import write_csv
from narratives.tokens import Tokenizer

COLUMNS = "id position token text concept unit unit_source negated start end segment"
COLUMNS += " context char_start char_end"


def test_both_kinds_give_the_same_columns_even_for_nothing(table_of):
    tables = [
        table_of(*segments, using=Tokenizer(kind))
        for kind in ("concepts", "words")
        for segments in ([], ["um"], ["a papule"])
    ]
    assert [len(table) for table in tables] == [0, 0, 1] * 2
    for table in tables:
        assert list(table) == COLUMNS.split()
        assert table.dtypes.equals(tables[-1].dtypes)


def test_positions_restart_in_each_narrative_and_times_are_the_utterances(table_of):
    table = table_of(
        {"id": "b", "text": "um"},
        {"id": "b", "text": "a red papule", "start": 2.0, "end": 5.0},
        {"id": "a", "text": "scale", "start": 0.0, "end": 1.0},
    )
    assert table[["id", "position", "start", "end", "segment"]].to_numpy().tolist() == [
        ["b", 0, 2, 5, 1],
        ["b", 1, 2, 5, 1],
        ["a", 0, 0, 1, 2],
    ]


def test_an_annotation_overrides_the_lexicons_unit(table_of, timed):
    table = table_of(
        "psoriasis", {"text": "eczema", "unit": "DIF"}, *timed("nail"), *timed("bed", unit="DIS")
    )
    assert table["unit"].tolist() == ["DX", "DIF", "DIS"]
    assert table["unit_source"].tolist() == ["lexicon", "annotation", "annotation"]


def test_extracted_concepts_are_used_as_they_are_and_in_their_place(table_of):
    table = table_of(
        "crust",
        {"concept": "papule", "text": "no scale"},
        {"concept": "papule"},
        {"concept": "C0036572", "negated": True},
        "crust",
    )
    assert table["token"].tolist() == ["crust", "papule", "papule", "no C0036572", "crust"]
    assert table["unit"].tolist() == ["SEC", "PRI", "PRI", "", "SEC"]


def test_our_own_table_read_back_gives_the_same_tokens(table_of, timed, dermatology, tmp_path):
    table = table_of(*timed("a papule and a papule, no scale or crust, maybe a bcc"))
    kept = ["id", "position", "text", "concept", "unit", "negated", "start", "end"]
    write_csv(table[kept], tmp_path / "concepts.csv")
    again = dermatology.tokenize(read_corpus(tmp_path / "concepts.csv"))
    pd.testing.assert_frame_equal(again[[*kept, "token"]], table[[*kept, "token"]])


def test_unmatched_terms_are_counted_and_shown_in_context(corpus_of, dermatology):
    corpus = corpus_of(
        {"id": "a", "text": "A papule with a frog spawn look. Wibble, wibble and zork."},
        {"id": "b", "text": "Frog um spawn and wibble on the papule"},
    )
    table = dermatology.unmatched(corpus)
    assert table[["term", "count", "narratives", "id"]].to_numpy().tolist() == [
        ["wibble", 3, 2, "a"],
        ["frog spawn", 2, 2, "a"],
    ]
    assert "papule with a frog spawn look" in table["context"][1]
    assert "zork" in dermatology.unmatched(corpus, min_count=1)["term"].tolist()


def test_words_have_no_unmatched_terms(corpus_of):
    with pytest.raises(InputError, match="`tokens='concepts'`"):
        Tokenizer("words").unmatched(corpus_of("a papule"))


def test_low_coverage_gives_one_warning_that_says_what_to_do(corpus_of, dermatology):
    with pytest.warns(
        InputWarning, match="`tokens='utterances'`.*`unmatched=True`.*`tokens='words'`"
    ) as caught:
        dermatology.tokenize(corpus_of(*({"id": i, "text": "systolic murmur"} for i in "abc")))
    assert len(caught) == 1


def test_a_quarter_is_low_coverage_once_the_text_is_long_enough_to_tell(corpus_of, dermatology):
    with warnings.catch_warnings(action="error"):
        dermatology.tokenize(corpus_of("papule systolic murmur gallop"))
    with pytest.warns(InputWarning, match="only 25% of the 120 content words"):
        dermatology.tokenize(corpus_of("papule systolic murmur gallop. " * 30))


def test_a_command_prints_the_share_that_is_covered(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("A red papule and a murmur on the arm.")
    assert main(["concepts", str(tmp_path / "a.txt")]) == 0
    note = "Note: The lexicon (dermatology) covers 75% of the 4 content words.\n"
    assert capsys.readouterr().err == note


def test_good_coverage_and_extracted_concepts_give_no_warning(corpus_of, dermatology):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dermatology.tokenize(corpus_of("a red papule on the arm"))
        dermatology.tokenize(corpus_of({"concept": "murmur", "text": "systolic murmur"}))
    assert caught == []


@pytest.mark.parametrize("method", [Tokenizer.tokenize, Tokenizer.unmatched])
def test_bare_texts_are_refused_with_the_way_to_read_them(dermatology, method):
    with pytest.raises(InputError, match=r"read_corpus.*ConceptExtractor"):
        method(dermatology, ["a papule"])


def test_an_unknown_kind_of_token_is_refused():
    with pytest.raises(InputError, match="'concepts' or 'words'"):
        Tokenizer("word")


def test_a_saved_tokenizer_needs_no_lexicon_file(table_of, tmp_path):
    lexicon = tmp_path / "mine.csv"
    lexicon.write_text("concept,unit,abbreviations\nfrog spawn,PRI,FROG\n")
    original = Tokenizer(lexicon=[lexicon, "dermatology"])
    original.save(tmp_path / "tokenizer.json")
    lexicon.unlink()
    loaded = Tokenizer.load(tmp_path / "tokenizer.json")
    text = "a frog with FROG and no scale"
    assert table_of(text, using=loaded)["token"].tolist() == ["frog spawn", "no scale"]
    pd.testing.assert_frame_equal(table_of(text, using=loaded), table_of(text, using=original))
    assert loaded.lexicon == ("mine.csv", "dermatology")


def test_a_saved_tokenizer_uses_its_own_stop_list(tokens_of, tmp_path):
    path = tmp_path / "tokenizer.json"
    Tokenizer("words").save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"stop_words": ["red"]}))
    assert tokens_of("the red papule", using=Tokenizer.load(path)) == ["the", "papule"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:100], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: text.replace('"entries": []', '"entries": [1]'), "damaged"),
        (lambda text: text.replace("stop_words", "stop"), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "newer release"),
        (lambda text: "[]", "not a saved tokenizer"),
    ],
)
def test_a_faulty_saved_file_is_named_with_its_fault(tmp_path, damage, message):
    path = tmp_path / "tokenizer.json"
    Tokenizer("words").save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=f"tokenizer.json.*{message}"):
        Tokenizer.load(path)


def test_a_path_that_is_not_there_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        Tokenizer.load(tmp_path / "gone.json")
    with pytest.raises(InputError, match="cannot be written"):
        Tokenizer("words").save(tmp_path / "gone" / "tokenizer.json")
