"""What speech-to-text programs write."""

import json

import pytest

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus

WORDS = [(" No", 0, 0.5), (" non", 0.5, 1), ("-itchy", 1, 1.5), (" melanoma.", 2, 3)]
TEXT = "".join(word for word, *_ in WORDS)
TIMED = [{"word": word, "start": start, "end": end} for word, start, end in WORDS]
SEGMENT = {"start": 0, "end": 3, "text": TEXT}
PIECES = [
    {"text": text, "offsets": {"from": int(1000 * start), "to": int(1000 * end)}}
    for text, start, end in [*WORDS[:3], (" mel", 2, 2.5), ("anoma", 2.5, 3), (".", 3, 3)]
]
CPP = {"text": TEXT, "offsets": {"from": 0, "to": 3000}}


@pytest.mark.parametrize(
    "record",
    [
        {"segments": [SEGMENT | {"tokens": [50364, 883], "words": TIMED}]},
        {"segments": [SEGMENT | {"words": [w | {"word": w["word"].strip()} for w in TIMED]}]},
        {"text": TEXT, "segments": [SEGMENT], "words": TIMED},
        {"transcription": [CPP | {"tokens": [CPP | {"text": "[_BEG_]"}, *PIECES]}]},
        {"transcription": [CPP | {"text": ""}, *PIECES]},
        {"chunks": [{"text": word, "timestamp": times} for word, *times in WORDS]},
    ],
)
def test_words_have_their_own_times(rows, write, record):
    assert rows(write(json.dumps(record), "n1.json"), "text", "start", "end", "ends_sentence") == [
        ("No", 0, 0.5, False),
        ("non-itchy", 0.5, 1.5, False),
        ("melanoma.", 2, 3, False),
    ]


def test_a_figure_without_times_lies_between_its_neighbours(rows, write):
    words = [
        {"word": "a", "start": 1, "end": 2},
        {"word": "5"},
        {"word": "mm", "start": 3, "end": 4},
    ]
    segment = {"start": 1, "end": 4, "text": "a 5 mm", "speaker": "SPEAKER_00", "words": words}
    found = rows(write(json.dumps({"segments": [segment]}), "n1.json"), "speaker", "start", "end")
    assert found == [("SPEAKER_00", 1, 2), ("SPEAKER_00", 2, 3), ("SPEAKER_00", 3, 4)]


def test_a_letter_split_over_whisper_cpps_tokens_garbles_nothing(rows, write):
    segment = CPP | {"text": " R\u00f6tung", "tokens": [CPP | {"text": " R@"}]}
    content = json.dumps({"systeminfo": "", "transcription": [segment]}, ensure_ascii=False)
    assert rows(write(content.encode().replace(b"@", b"\xc3"), "n1.json"), "text") == [
        "R\u00f6tung"
    ]


def test_a_corrected_text_wins_over_its_timed_words(read):
    record = {"segments": [SEGMENT | {"text": "No itchy melasma.", "words": TIMED}]}
    with pytest.warns(InputWarning, match="differs from their timed words"):
        assert read(json.dumps(record), "n1.json").segments["text"].tolist() == [
            "No itchy melasma."
        ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"segments": [SEGMENT]})[:-9], "cut short"),
        (json.dumps({"segments": [SEGMENT, {"start": "soon", "text": "a"}]}), "segment 2"),
        ('{"name": "study"}', "not the JSON of a speech-to-text"),
        ("[" * 5000, "not the JSON of a speech-to-text"),
    ],
)
def test_faulty_json_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "n1.json")


@pytest.mark.parametrize(
    "content",
    [
        'start\tend\ttext\n0\t4200\t"No" scale, a\n4200\t9000\tplaque.\n',
        'start,end,text\n0,4200," \\"No\\" scale, a"\n4200,9000," plaque."\n',
        'Start;End;Text\r\n0;4200;"""No"" scale, a"\r\n;;\r\n4200;9000;plaque.\r\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_whispers_tables_are_in_milliseconds_and_run_on(read, content, encoding):
    segments = read(content.encode(encoding), "n1.csv").segments
    assert segments[["text", "end", "ends_sentence"]].to_numpy().tolist() == [
        ['"No" scale, a', 4.2, False],
        ["plaque.", 9, False],
    ]


def test_a_sentence_still_runs_on_once_a_spreadsheet_has_added_a_column(rows, write):
    content = "text,start,end,checked\nI see no,0,2000,1\nscale,2000,3000,1\nA mole.,3000,4000,1\n"
    assert rows(write(content), "end", "ends_sentence") == [(2, False), (3, True), (4, True)]


def test_what_whisper_prints_in_a_terminal_is_read(rows, write):
    content = "Detected language: English\n[00:00.000 --> 00:03.000]  \x1b[38;5;34mno\x1b[0m scale"
    assert rows(write(content, "n1.txt"), "end", "text") == [(3, "no scale")]


def test_a_thousands_separator_does_not_part_cells(rows, write):
    content = 'start,end,text\n"1,000","4,200",A plaque.\n'
    assert rows(write(content), "start", "end", decimal="point") == [(1, 4.2)]


def test_a_table_in_whole_seconds_stays_in_seconds(rows, write):
    assert rows(write("start,end,text\n3600,3604,A plaque.\n3604,3609,No scale.\n"), "end") == [
        3604,
        3609,
    ]


def test_of_one_recordings_files_the_one_with_word_times_is_read(write, tmp_path):
    for name in ("a", "b"):
        write(TEXT, f"{name}.txt")
        write(f"start\tend\ttext\n0\t3000\t{TEXT}\n", f"{name}.tsv")
        write(f"1\n00:00:00,000 --> 00:00:03,000\n{TEXT}\n", f"{name}.srt")
    write(json.dumps({"segments": [SEGMENT | {"words": TIMED}]}), "a.json")
    write('{"model": "tiny"}', "settings.json")
    with pytest.warns(InputWarning) as caught:
        corpus = read_corpus(tmp_path)
    assert corpus.segments["id"].value_counts().to_dict() == {"a": 3, "b": 1}
    copies, others, _ = (str(warning.message) for warning in caught)
    assert "a.json" in copies
    assert "b.tsv" in copies
    assert "settings.json" in others


def test_a_broken_copy_is_passed_over_and_a_broken_original_is_not(write, tmp_path):
    write('{"segments": [', "a.json")
    with pytest.raises(InputError, match="cut short"):
        read_corpus(tmp_path)
    write(TEXT, "a.txt")
    with pytest.warns(InputWarning, match=r"another of the same name: a\.json"):
        assert len(read_corpus(tmp_path)) == 1


def test_different_narratives_with_one_name_are_refused(write, tmp_path):
    write("A plaque of psoriasis.", "a.txt")
    write(json.dumps({"segments": [SEGMENT]}), "a.json")
    with pytest.raises(InputError, match="both have a narrative 'a'"):
        read_corpus(tmp_path)
