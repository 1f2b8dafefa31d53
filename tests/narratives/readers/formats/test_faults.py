"""Small files that were misread, each made after a product's layout or a format's own rules."""

import io

import pandas as pd
import pytest

from narratives.cli import main
from narratives.errors import InputWarning
from narratives.readers import read_corpus

pytestmark = pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")

ROLLED = "a scaly plaque on the elbow with some crust and a pustule so I think psoriasis or eczema"
TURNS = {
    "zoom-captions.txt": [
        ("Ana Hand", 36062, "I see a scaly plaque."),
        ("Kim Poe", 36069, "It is itchy."),
        ("Ana Hand", 36072, "So psoriasis."),
    ],
    "opentranscribe.txt": [
        ("Speaker_01", 1, "A scaly plaque."),
        ("Speaker_02", 4, "It is itchy."),
        ("Speaker_01", 8, "Psoriasis."),
    ],
    "qualcoder.txt": [
        ("Interviewer", 1, "Is it eczema?"),
        ("Doctor", 4, "Psoriasis."),
        ("Interviewer", 6, "Not melanoma?"),
        ("Doctor", 8, "A plaque."),
    ],
    "transcribee.txt": [
        ("Speaker 1", 0.68, "A scaly plaque."),
        ("Speaker 2", 5, "It is itchy."),
        ("Speaker 1", 8, "Psoriasis."),
    ],
    "teams-copied.txt": [("Ana Brown", 3, "I see a scaly plaque."), ("Kim Poe", 9, "It is itchy.")],
    "teams_dialogue.docx": [
        ("Bo Roy", 2, "What do you see?"),
        ("Bo Roy", 2, "Could it be melanoma?"),
        ("Ann Lee", 4, "A scaly plaque."),
        ("Ann Lee", 4, "On the elbow."),
        ("Bo Roy", 12, "Anything else?"),
        ("Ann Lee", 14, "No crust."),
        ("Ann Lee", 14, "Probably eczema."),
    ],
    "teams_classic.docx": [
        ("Bo Roy", 0, "Could it be melanoma?"),
        ("Ann Lee", 2.5, "A scaly plaque, so psoriasis."),
        ("Bo Roy", 7, "Thanks."),
    ],
    "word_transcribe.docx": [
        ("Speaker 1", 1, "Could it be melanoma?"),
        ("Speaker 2", 4, "A scaly plaque, so psoriasis."),
        ("Speaker 1", 9, "Thanks."),
    ],
    "otter.txt": [
        ("Ana Roe", 2, "I see a scaly plaque."),
        ("Unknown Speaker", 9, "It is itchy."),
        ("Ana Roe", 12, "So psoriasis."),
    ],
    "elan-export.txt": [
        ("DOC", 0.5, "A scaly plaque"),
        ("PAT", 3.5, "it is itchy"),
        ("DOC", 6, "psoriasis"),
    ],
    "whisper.tsv": [("", 0, "A scaly plaque."), ("", 4.2, "I think psoriasis.")],
    "whispercpp.csv": [("", 0, "A red, scaly plaque."), ("", 4.2, "Psoriasis.")],
    "whisper-quote.tsv": [
        ("", 0, '"It is itchy, she said,'),
        ("", 4.2, 'and painful." A plaque.'),
        ("", 6, "Psoriasis."),
    ],
    "whisper-timed.txt": [
        ("", 0, "I see no"),
        ("", 3, "scale. It is basal cell"),
        ("", 6, "carcinoma."),
    ],
    "exponent.TextGrid": [("", 6.25e-05, "a scaly plaque")],
    "item_bracket.TextGrid": [("", 0, "next item [pause] a plaque"), ("", 1, "with scale")],
    "point_quotes.TextGrid": [("", 1, 'a "target" lesion')],
    "table_vmerge.docx": [
        ("Doctor", None, "A plaque."),
        ("Doctor", None, "Psoriasis."),
        ("Patient", None, "It itches."),
    ],
}


@pytest.mark.parametrize("name", TURNS)
def test_speakers_times_and_speech_are_told_apart(rows, faults, name):
    assert rows(faults / name, "speaker", "start", "text") == TURNS[name]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("zoom.vtt", ["--only-speaker", "Ana Roe"], "plaque, psoriasis"),
        ("f4.txt", ["--only-speaker", "B"], "no scale, plaque, psoriasis"),
        ("two-speakers.TextGrid", ["--tier", "Doctor - words"], "scale, plaque, psoriasis"),
        ("whisper-timed.txt", [], "no scale, basal cell carcinoma"),
        ("whisper.json", [], "scale, plaque"),
        ("chat-prosody.cha", [], "no scale, melanoma, eczema, no scale"),
        ("deleted_paragraph_mark.docx", [], "no scale, basal cell carcinoma"),
    ],
)
def test_the_concepts_are_those_that_were_spoken(faults, capsys, name, options, expected):
    assert main(["concepts", str(faults / name), *options]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert ", ".join(table["negated"].map({True: "no ", False: ""}) + table["concept"]) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rollup.srt", ROLLED),
        ("youtube-auto.vtt", ROLLED),
        ("whisperx-highlight.srt", "A scaly plaque on the elbow."),
    ],
)
def test_captions_give_each_word_once(rows, faults, name, expected):
    assert " ".join(rows(faults / name, "text")) == expected


def test_a_checklist_has_no_speakers(rows, faults):
    lines = ["Itching: No", "Scale: Yes", "Crust: No", "Ulceration: Yes"]
    assert rows(faults / "checklist.txt", "speaker", "text") == [("", line) for line in lines]


def test_a_recording_in_five_formats_is_one_narrative_and_loses_no_speech(faults):
    with pytest.warns(InputWarning, match=r"whose words differ.*dr1\.tsv"):
        corpus = read_corpus(faults / "whisper-all")
    assert corpus.narratives.index.tolist() == ["dr1"]
    assert corpus.segments["start"].tolist() == [0, 4.2]


def test_an_utterance_runs_from_its_first_bullet_to_its_last(rows, faults):
    assert rows(faults / "inner_bullets.cha", "start", "end", "text") == [
        (0, 4, "a plaque with scale on the elbow ."),
        (None, None, "no crust ."),
        (None, None, "it is a BCC or BCC okay ."),
    ]


def test_hidden_and_struck_text_is_left_out_with_a_warning(faults):
    with pytest.warns(InputWarning, match="hidden or struck.*Truth is melanoma.*Eczema"):
        (text,) = read_corpus(faults / "hidden_struck.docx").segments["text"]
    assert text.split() == ["A", "plaque.", "Psoriasis."]


def test_no_row_of_a_word_table_is_lost_and_no_cell_shifts(rows, faults):
    assert rows(faults / "table_sdt_row.docx", "id") == ["n1", "n2", "n3"]
    corpus = read_corpus(faults / "table_gridspan.docx")
    assert corpus.segments["text"].tolist() == ["A plaque.", "A papule."]
    assert corpus.narratives.loc["n2", ["case", "correct"]].tolist() == ["c2", 0]
