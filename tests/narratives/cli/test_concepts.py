import io
import re

import pandas as pd
import pytest

from narratives.cli import main

HEADER = "id,position,text,concept,unit,negated,start,end,context\n"
TIMED = """id,start,end,token
007,25.23,25.60,basal
007,25.60,26.00,cell
007,26.00,26.40,um
007,26.40,27.20,carcinoma
NA,1.5,2.5,BCC
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(source, *options, status=0, name="in.csv"):
        if isinstance(source, str | bytes):
            (tmp_path / name).write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / name
        assert main(["concepts", str(source), *map(str, options)]) == status
        return capsys.readouterr()

    return run


def rows(out):
    return pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)


def test_timed_tokens_become_one_concept_with_their_times(run):
    out, err = run(TIMED)
    assert out.startswith(HEADER)
    assert rows(out)[["id", "concept", "unit", "start", "end"]].to_numpy().tolist() == [
        ["007", "basal cell carcinoma", "DX", "25.23", "27.2"],
        ["NA", "basal cell carcinoma", "DX", "1.5", "2.5"],
    ]
    assert err.startswith("Note: The lexicon (dermatology) covers ")
    assert err.count("\n") == 1


def test_a_european_spreadsheet_gives_the_same_output(run):
    saved = "Study 1;;;\n\n" + TIMED.replace(",", ";").replace(".", ",").replace("token", "Token")
    assert run(saved.replace("\n", "\r\n").encode("utf-16")).out == run(TIMED).out


def test_a_denial_is_flagged_a_repeat_counts_once_and_untimed_text_has_no_times(run):
    table = rows(run("A papule, uh, papule. No scale.", name="p1.txt").out)
    assert table[["id", "position", "concept", "negated", "start"]].to_numpy().tolist() == [
        ["p1", "0", "papule", "False", ""],
        ["p1", "1", "scale", "True", ""],
    ]


def test_words_that_only_hold_a_term_match_nothing_and_that_is_said(run):
    out, err = run("id,text\na,Scaleless armchair rashly\n")
    assert out == HEADER
    assert "No concepts were found in 1 of 1" in err
    assert "covers only 0%" in err


def test_the_output_is_read_back_with_its_corrections(run):
    out = run('id,text\n=a,"Red plaques, no scale. Café au lait spot."\n').out
    assert "\n'=a," in out
    assert run(out).out == out
    assert rows(run(out.replace(",plaque,", ",patch,")).out)["concept"][1] == "patch"


def test_unmatched_terms_can_be_added_in_a_lexicon_of_ones_own(run, tmp_path):
    text = "id,text\na,A zorbix papule\nb,Another zorbix nodule\n"
    assert rows(run(text, "--unmatched").out).loc[0, ["term", "count"]].tolist() == ["zorbix", "2"]
    (mine := tmp_path / "mine.csv").write_text("concept,unit\nzorbix,SEC\n")
    table = rows(run(text, "--lexicon", mine, "--lexicon", "dermatology").out)
    assert table["concept"].tolist() == ["zorbix", "papule", "zorbix", "nodule"]


def test_the_options_for_reading_reach_the_reader(run):
    text = "id,speaker,said\na,Patient,A rash\na,Doctor,A papule. My confidence: definitely\n"
    options = "--text-column", "said", "--only-speaker", "doctor", "--cut-at", "my confidence"
    assert rows(run(text, *options).out)["concept"].tolist() == ["papule"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "is empty"),
        ("id,a,b\n1,2,3\n", [], "--text-column"),
        (TIMED, ["--lexicon", "cardiology"], "no lexicon 'cardiology'"),
        (TIMED, ["--cut-at", "("], "not a regular expression"),
        (TIMED, ["--tokens", "letters"], "letters"),
    ],
)
def test_a_mistake_exits_2_with_one_message(run, content, options, message):
    out, err = run(content, *options, status=2)
    assert out == ""
    assert err.startswith("Error: ")
    assert err.count("\n") == 1
    assert message in err


def test_the_median_dermavqa_narrative_has_ten_concepts(run, shared_data):
    source = shared_data / "dermavqa" / "narratives.csv"
    counts = rows(run(source).out)["id"].value_counts()
    assert counts.reindex(pd.read_csv(source)["id"], fill_value=0).median() >= 10


def test_every_primock_file_is_read_with_no_tag_left(run, shared_data):
    table = rows(run(shared_data / "primock57", "--tokens", "words").out)
    assert table["id"].nunique() == 114
    assert not table["text"].str.contains(re.compile(r"[<>]|UNSURE|UNIN|INAUDIBLE_")).any()
