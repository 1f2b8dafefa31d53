import pytest

from narratives.errors import InputWarning


def srt(*cues, step=2):
    return "\n".join(
        f"{n + 1}\n00:00:{n * step:02},000 --> 00:00:{n * step + 2:02},000\n{cue}\n"
        for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["a b", "a b\nc d", "a b\nc d\ne", "c d\ne\nf"], "a b c d e f"),
        (
            ["no", "no scale", "no scale here", "a plaque", "a plaque too"],
            "no scale here a plaque too",
        ),
        (["a b c d", "b c d e", "c d e f"], "a b c d e f"),
        (["\na b", "a b\nc", "c\nc", "c\nd"], "a b c c d"),
        (["<u>no</u> b", "no b", "no <u>b</u>", "<u>no</u> b", "no <u>b</u>"], "no b no b"),
        (['<font color="#0f0">a</font> 5\nc', 'a 5\n<font color="#0f0">c</font>'], "a 5 c"),
    ],
)
def test_what_the_screen_repeats_is_read_once(read, cues, said):
    with pytest.warns(InputWarning, match="was read once"):
        assert " ".join(read(srt(*cues), "n1.srt").segments["text"]) == said


@pytest.mark.parametrize(
    ("cues", "step"),
    [
        (["no scale", "no scale", "no scale"], 2),
        (["<b>no scale</b>", "<b>no scale</b>"], 2),
        (["a plaque", "no scale", "no scale\nand no crust", "psoriasis"], 2),
        (["no scale", "no scale\nand no crust"], 9),
    ],
)
def test_what_the_speaker_repeats_is_kept(read, cues, step):
    said = "\n".join(read(srt(*cues, step=step), "n1.srt").segments["text"])
    assert said == "\n".join(cues).replace("<b>", "").replace("</b>", "")


def test_words_keep_their_times_and_syllables_stay_together(rows, write):
    cue = "00:01.000 --> 00:04.000\n<v Ann>no <00:02.000>mela<00:02.500>noma <00:03.000>here"
    assert rows(write(f"WEBVTT\n\n{cue}", "n1.vtt"), "speaker", "start", "end", "text") == [
        ("Ann", 1, 2, "no"),
        ("Ann", 2, 3, "melanoma"),
        ("Ann", 3, 4, "here"),
    ]


@pytest.mark.parametrize("name", ["n1.vtt", "n1.txt"])
def test_webex_names_the_speaker_above_the_times(rows, write, name):
    content = 'WEBVTT\n\n1 "Ann Lee" (1234)\n00:00:01.000 --> 00:00:02.000\nA plaque.\n'
    assert rows(write(content, name), "speaker", "text") == [("Ann Lee", "A plaque.")]


def test_a_heading_or_a_sentence_with_a_colon_is_not_a_speaker(rows, write):
    cues = [
        "Ann Lee: A plaque.",
        "Diagnosis: eczema.",
        "Bo Roy: No.",
        "Bo Roy: Why?",
        "So it is: a",
    ]
    assert rows(write(srt(*cues), "n1.srt"), "speaker") == ["Ann Lee"] * 2 + ["Bo Roy"] * 3


def test_giving_unnamed_speech_to_the_only_voice_is_reported(read):
    with pytest.warns(InputWarning, match="given to the only speaker"):
        assert set(read(srt("<v Ann>a plaque", "it itches"), "n1.srt").segments["speaker"]) == {
            "Ann"
        }


def test_a_caption_that_alone_has_no_name_is_reported(read):
    cues = ["Ann: A plaque.", "Bo: Oh.", "It itches.", "Ann: Where?", "Bo: Here."]
    with pytest.warns(InputWarning) as caught:
        read(srt(*cues), "n1.srt")
    assert "the speaker before: 4 s in" in str(caught[0].message)
