"""The headers of turns, in the layouts that programs and typists give them."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narratives.data.segments import Speech
from narratives.errors import InputWarning
from narratives.options import ReadOptions
from narratives.readers.formats.turns import read_turns
from narratives.tables.context import Context

TURNS = [
    ("Ana Brown", 2, "What do you see?"),
    ("Kim Poe", 9, "A plaque, since 10:30."),
    ("Ana Brown", 72, "Psoriasis"),
]
LAYOUTS = [
    "[{hms}] {name}: {text}",
    "{hms} {name}: {text}",
    "{ms} - {name}: {text}",
    "({ms}) {name}: {text}",
    "{hms} ({name}): {text}",
    "[{hms}] [{name}] {text}",
    "[{name}] [{hms}] {text}",
    "[{hms}.00] {name}: {text}",
    "[{dotted}] {name}: {text}",
    "[{ms} --> 9:00] {name}: {text}",
    "[{hms}.000 --> 00:09:00.000]  [{name}]: {text}",
    "[{seconds}.00s -> 99.00s] {name}: {text}",
    "{seconds}.000000\t99.000000\t{name}: {text}",
    "{hms}\t{name}\t{text}",
    "{name}\t{hms}\t{text}",
    "{hms} From  {name}  to  Everyone:\n\t{text}",
    "{name} ({ms}): {text}",
    "{name} ({hms}):\n{text}",
    "{name} [{hms}] {text}",
    "{name} [{hms}]\n{text}",
    "{name}: [{hms}] {text}",
    "{name}: ({ms})\n{text}",
    "{name}: {ms} {text}",
    "{name}: #{hms}-0# {text}",
    "**{name}** ({ms}): {text}",
    "[{hms}] **{name}:** {text}",
    "{name}  {ms}\n{text}",
    "{name} {ms}\n{text}",
    "{name} | {ms}\n{text}",
    "{name} - {hms}\n{text}",
    "{name}   {ms} {text}",
    "[{name}] {hms}\n{text}",
    "[{name}] 2026-01-05 {hms}\n{text}",
    "{hms} {name}\n{text}",
    "{hms}:12 - 00:09:00:00\n{name}\n{text}",
    "{hms}\n{name}: {text}",
    "{hms}.000 --> 00:09:00.000\n{name}\n{text}",
    "{number}\n{hms},000 --> 00:09:00,000\n{name}: {text}",
    "{hms}.000,0:09:00.000\n{name}: {text}",
    "{name}\n{ms}\n{text}",
    "{name}:\n{hms}\n{text}",
    "{initials}\n\n{name}\n{spelt}{ms}\n{name} {spelt}\n{text}",
]
TOP = (
    "Melanoma study\nMon, Jan 05, 2026 10:00AM \u2022 2:03\nDate: 2026-01-05\n"
    "Interviewer: Ana Brown\nSUMMARY KEYWORDS\nplaque, melanoma, eczema\nSPEAKERS\n"
    "Ana Brown, Kim Poe\nAI-generated content may be incorrect\n\n"
)
BOTTOM = (
    "\nAna Brown stopped transcription\nTranscription ended after 00:01:30\nThis editable "
    "transcript was computer generated and might contain errors.\nTranscribed by https://otter.ai"
)


def laid_out(layout, turns=TURNS):
    return "\n\n".join(
        layout.format(
            number=number,
            name=name,
            initials="".join(word[0] for word in name.split()),
            text=text,
            seconds=time,
            ms=f"{time // 60}:{time % 60:02}",
            hms=f"00:{time // 60:02}:{time % 60:02}",
            dotted=f"00.{time // 60:02}.{time % 60:02}",
            spelt=f"{time // 60} minutes {time % 60} seconds",
        )
        for number, (name, time, text) in enumerate(turns, start=1)
    )


def turns_of(text, **options):
    context = Context(ReadOptions(**options))
    lines = [Speech(line.strip()) for line in text.splitlines() if line.strip()]
    return read_turns(lines, "n1.txt", context), " ".join(context.notes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_turns_with_or_without_a_title_and_footer(layout):
    for text in (laid_out(layout), TOP + laid_out(layout) + BOTTOM):
        speech, notes = turns_of(text)
        assert [(part.speaker, part.start, part.text) for part in speech] == TURNS
        assert "not understood" not in notes


@pytest.mark.parametrize(
    "name",
    [
        *("Kim Poe (she/her)", "Kim Poe | Ward 4", "15550100", "+1 555 0100", "Kim's iPhone"),
        *("Poe, Kim (Dermatology)", "Dr. Kim Poe, MD", "kim poe", "kim.poe@example.org", "P07"),
        *("[External] Kim Poe", "Jos\u00e9 de la Cruz", "\u738b\u82b3", "So Young", "April Case"),
        *("Kim and Bo", "kim at home"),
        *("Kim Poe - Ward 4", "Kim Poe Jr.", "Ward 4", "Kim (Host: Ward 4)"),
    ],
)
def test_a_name_may_be_whatever_a_guest_typed(rows, write, name):
    turns = [TURNS[0], (name, 9, "It itches."), TURNS[2]]
    cues = "WEBVTT\n\n" + laid_out("{hms}.000 --> 00:09:00.000\n{name}: {text}", turns)
    assert rows(write(cues, "n1.vtt"), "speaker", "start", "text") == turns
    for layout in ("{name}   {ms}\n{text}", "[{name}] {hms}\n{text}"):
        speech, _ = turns_of(laid_out(layout, turns))
        assert [(part.speaker, part.start, part.text) for part in speech] == turns


@pytest.mark.parametrize(
    "text",
    [
        "Scale: no\nCrust: yes\nScale: yes\nCrust: no",
        "Oozing: (-)\nWeight Loss: denies\nOozing: +ve\nWeight Loss: No.",
        "Oozing: no, but it did last week\nCrust: yes, a little\nOozing: yes, at night\nCrust: no",
        "Elbow: red plaque\nKnee: clear\nElbow: less red\nKnee: clear",
        "Case 1: A mole.\nDiagnosis: It is a nevus.\nCase 2: A scar.\nDiagnosis: It is a keloid.",
        "S: It itches.\nO: A plaque.\nA: Eczema.\nP: Cream.\nS: It is better.\nO: It is flat.",
        "Patient: A man of 45 with a rash.\nFamily History: Psoriasis.\nPlan: Biopsy.",
        "Patient: Kim Poe\nPhysician: Ana Brown\nImpression: Psoriasis.",
        "My guess is: eczema.\nIt is red.\nMy guess is: psoriasis.",
        "10:30 is when it began.\nIt lies at 3:00 and at 9:00, and I use 1:100 of it.",
        "It began at 10:30\nIt ended at 11:30\nIt took 5 minutes",
        "[laughs] A plaque.\n[laughs] No scale.\n[Music]",
        "(a)" * 80,
        "Psoriasis - on the elbow.\nEczema - on the hand.",
    ],
)
def test_checklists_notes_and_spoken_times_are_speech(text):
    speech, notes = turns_of(text)
    assert [(part.speaker, part.text) for part in speech] == [("", t) for t in text.splitlines()]
    assert not notes


@pytest.mark.parametrize(
    "layout", ["{name}: {text}", "[{hms}] {name}: {text}", "{name}  {ms}\n{text}"]
)
def test_a_checklist_or_heading_inside_a_turn_stays_with_its_speaker(layout):
    inner = ["Let me see?", "Oozing: no", "Crust: Yes", "Final diagnosis: eczema", "That is all."]
    turns = [("Ann", 1, "Hello."), ("Bo", 2, "Hello."), ("Ann", 3, "\n".join(inner))]
    speech, _ = turns_of(laid_out(layout, turns))
    assert [part.text for part in speech if part.speaker == "Ann"] == ["Hello.", *inner]


@pytest.mark.parametrize(
    "text",
    [
        "Ann: Does it itch?\nBo: no\nAnn: Does it bleed?\nBo: yes",
        "Ann: A plaque.\nBo: Yes.\nAnn: It is old.\nBo: No.",
    ],
)
def test_somebody_who_only_answers_is_a_speaker(text):
    speech, _ = turns_of(text)
    assert [part.speaker for part in speech] == ["Ann", "Bo", "Ann", "Bo"]


@pytest.mark.parametrize(
    "layout",
    ["{name}\n{text}", "[{name}] {text}", "({name}) {text}", "{name}\t{text}", "{name} - {text}"],
)
def test_roles_need_neither_a_colon_nor_a_time(layout):
    turns = [("Speaker 1", 0, "A plaque."), ("Speaker 2", 0, "It itches.")]
    speech, _ = turns_of(laid_out(layout, turns))
    assert [(part.speaker, 0, part.text) for part in speech] == turns


@pytest.mark.parametrize(
    "text",
    [
        "00:01 There is no 00:04 scale. 01:10 Psoriasis.",
        "(00:01) There is no (00:04) scale. (01:10) Psoriasis.",
        "[0:00:01] There is no [0:00:04] scale. [0:01:10] Psoriasis.",
        "0:01\nThere is no\n0:04\nscale.\n1:10\nPsoriasis.",
        "#00:00:01-0#\nThere is no #00:00:04-0#\nscale. #00:01:10-0#\nPsoriasis.",
    ],
)
def test_times_inside_a_sentence_do_not_end_it(text):
    speech, _ = turns_of(text)
    assert [(part.start, part.text) for part in speech] == [
        (1, "There is no"),
        (4, "scale."),
        (70, "Psoriasis."),
    ]
    assert not speech[0].ends_sentence


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("I: What? #00:00:02-1#\nB: A plaque #00:00:09-9#\nEczema #00:00:11-9#", {}),
        ("1. I: What?\n2. B: A plaque\n3. B: Eczema", {}),
        ("I\nWhat?\nB\nA plaque\nB\nEczema", {"only_speaker": "I"}),
    ],
)
def test_short_turns_are_taken_for_neither_names_nor_titles(text, options):
    speech, _ = turns_of(text, **options)
    expected = [("I", "What?"), ("B", "A plaque"), ("B", "Eczema")]
    assert [(part.speaker, part.text) for part in speech] == expected


def test_a_meetings_title_may_read_like_speech():
    speech, _ = turns_of("is it melanoma?\n" + laid_out("{name}   {ms}\n{text}"))
    assert [(part.speaker, part.start, part.text) for part in speech] == TURNS


def test_speech_above_the_first_name_is_kept():
    speech, _ = turns_of("Visit 7\nIt is a plaque.\nDoctor: No scale.")
    assert [(part.speaker, part.text) for part in speech] == [
        ("", "It is a plaque."),
        ("Doctor", "No scale."),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.0 4.2 A plaque.\n4.2 6.0 No scale.\n6.0 9.0 Psoriasis.", "not understood.*'0.0 4.2"),
        (
            "Ana Brown\nA plaque.\nKim Poe\nIt itches.\nAna Brown\nPsoriasis.",
            "not understood.*'Ana Brown'",
        ),
        (
            "A\t00:00:00.500\tn/a\ta plaque\nA\t00:00:04.500\t4.5\tb\nA\t00:00:06.500\t6.5\tc",
            "not understood",
        ),
        ("A plaque 12:01:07 and no scale.", "not understood.*'12:01:07'"),
        ("Ana Brown: It is a plaque.\nKim Poe: It itches.", "kept as speech: 'Ana Brown', 'Kim"),
    ],
)
def test_what_may_be_a_layout_is_reported(read, text, message):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        with pytest.warns(InputWarning, match=message):
            read(text, "n1.txt")


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(LAYOUTS),
    st.lists(
        st.tuples(
            st.sampled_from(["Ana Brown", "Kim Poe", "Bo Roy"]),
            st.sampled_from(["No.", "Psoriasis.", "it is 5 mm", "Scale: no", "Lichen planus?"]),
        ),
        max_size=6,
    ),
)
def test_no_turn_changes_hands_whatever_is_said(layout, said):
    turns = TURNS + [(name, 80 + n, text) for n, (name, text) in enumerate(said)]
    speech, _ = turns_of(laid_out(layout, turns))
    assert [(part.speaker, part.start, part.text) for part in speech] == turns
