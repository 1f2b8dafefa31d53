"""The formats that hold one narrative a file: plain text, Word, subtitles and CHAT."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus

pytestmark = pytest.mark.filterwarnings("ignore:Names that open a line")

VTT = (
    "WEBVTT\n\nNOTE checked\n\ncue-1\n00:01.250 --> 00:02.000\n{}\n\n00:02.000 --> 00:03.000\n{}\n"
)
SRT = "1\n00:00:01,250 --> 00:00:02,000\n{}\n\n2\n00:00:02,000 --> 00:00:03,000\n{}\n"


def texts(corpus):
    return corpus.segments["text"].tolist()


def test_a_wrapped_line_runs_on_and_others_end_sentences(read):
    corpus = read("A basal cell\ncarcinoma, no\n\nscale\nBiopsy it", "n1.txt")
    assert corpus.narratives.index.tolist() == ["n1"]
    assert corpus.segments["ends_sentence"].tolist() == [False, True, True, True]


@pytest.mark.parametrize(
    "content",
    [
        "Dr Lee: A plaque.\nPatient: It itches.\nDR LEE: No scale.\nPsoriasis.",
        "[00:01] Dr Lee: A plaque.\n[00:04] P:\tIt itches.\nDr Lee (0:09): No scale.\nPsoriasis.",
        "Dr Lee  0:01\nA plaque.\n\nP  0:04\nIt itches.\n\nDr Lee  0:09\nNo scale.\nPsoriasis.",
    ],
)
@pytest.mark.filterwarnings("ignore:Values that differ")
def test_one_side_of_a_typed_dialogue_can_be_kept(read, content):
    corpus = read(content, "n1.txt", only_speaker="dr lee")
    assert texts(corpus) == ["A plaque.", "No scale.", "Psoriasis."]


def test_names_and_times_move_out_of_the_text_and_are_reported(read):
    with pytest.warns(InputWarning, match="read as speakers, not as speech: JS"):
        segments = read("[1:02] JS: A plaque.\n[1:10] JS: No scale.", "n1.txt").segments
    assert segments[["speaker", "start"]].to_numpy().tolist() == [["JS", 62], ["JS", 70]]


@pytest.mark.parametrize(
    "lines",
    [
        ["Findings: a plaque.", "Diagnosis: psoriasis."],
        ["Case\t7", "Well, text, I think, at 10:30"],
    ],
)
def test_headings_in_a_monologue_stay_in_the_text(read, lines):
    assert texts(read("\n".join(lines), "n1.txt")) == lines


def test_a_document_is_read_with_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Melanoma study")
    paragraph = document.add_paragraph("There is ")._p
    for tag, inner in (("del", "<w:delText>some</w:delText>"), ("ins", "<w:t>no scale</w:t>")):
        paragraph.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r>{inner}</w:r></w:{tag}>"))
    document.save(tmp_path / "n1.docx")
    with pytest.warns(InputWarning, match="left out: 'Melanoma study'"):
        assert texts(read_corpus(tmp_path / "n1.docx")) == ["There is no scale"]


@pytest.mark.parametrize("header", [[], [["ID", "Speaker", "Text"]]])
def test_a_dialogue_laid_out_in_a_word_table_is_read(tmp_path, header):
    rows = [["Doctor", "A red plaque."], ["Patient", "It itches."]]
    rows = header + [["n1", *row] for row in rows] if header else rows
    document = docx.Document()
    for row, values in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    document.save(tmp_path / "n1.docx")
    assert texts(read_corpus(tmp_path / "n1.docx", only_speaker="Doctor")) == ["A red plaque."]


@pytest.mark.parametrize(("name", "layout"), [("n1.vtt", VTT), ("n1.srt", SRT)])
def test_cues_keep_their_milliseconds_and_lose_only_markup(read, name, layout):
    content = layout.format("<i>basal</i> cell &amp; <UNIN/>", "<5 mm or >6")
    segments = read(content.replace("\n", "\r\n").encode("utf-16"), name).segments
    assert segments[["text", "start", "end", "ends_sentence"]].to_numpy().tolist() == [
        ["basal cell & <UNIN/>", 1.25, 2, False],
        ["<5 mm or >6", 2, 3, False],
    ]


@pytest.mark.parametrize(
    "cues", [("<v Ann>no\n<v.loud Bo>yes</v>", "<v Ann>scale"), ("Ann: no\nBo: yes", "Ann: scale")]
)
def test_a_phrase_does_not_run_across_a_dropped_voice(read, cues):
    segments = read(VTT.format(*cues), "n1.vtt", only_speaker="Ann").segments
    assert segments[["text", "ends_sentence"]].to_numpy().tolist() == [
        ["no", True],
        ["scale", False],
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "n.vtt",
            VTT.format("a", "b").replace("02.000 -->", "02.000 ->"),
            "line 10: 'b' is not in",
        ),
        ("n.vtt", VTT.format("a\n\nlost words", "b"), "line 9: 'lost words' is not in"),
        ("n.srt", SRT.format("a", "b").replace("02,000 -->", "02 -->"), "line 7: 'b' is not in"),
        ("n.vtt", SRT.format("a", "b"), "opens with the line WEBVTT"),
        ("n.cha", "@Begin\n*DOC:\ta .\nlost words\n", "line 3: not a line of CHAT"),
    ],
)
def test_speech_that_a_library_would_skip_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_chat_gives_words_speakers_and_times_whatever_its_other_tiers_say(read):
    content = (
        "@UTF8\n@Begin\n@Participants:\tDOC Doctor, PAT Patient\n"
        "*DOC:\t&-um <a mole> [//] a basal_cell\n\tcarcinoma . \x151000_2500\x15\n%mor:\tn|a .\n"
        "*PAT:\toh .\n*DOC: no scale .\n@End\n"
    )
    corpus = read(content, "n1.cha", only_speaker="DOC")
    assert texts(corpus) == ["a basal cell carcinoma .", "no scale ."]
    assert corpus.segments.loc[0, ["start", "end"]].tolist() == [1, 2.5]


def test_chats_marks_of_delivery_leave_the_words_whole(read):
    said = "\u2191no \u02c8sca::le \u00b0at\u00b0 10:30 \u21abp-p\u21abplaque$n \u2206here\u2206 ."
    corpus = read(f"@Begin\n*DOC:\t{said} \u20220_900\u2022\n@End\n", "n1.cha")
    assert texts(corpus) == ["no scale at 10:30 plaque here ."]
    assert corpus.segments["end"].tolist() == [0.9]
