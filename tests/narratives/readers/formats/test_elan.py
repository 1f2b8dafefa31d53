import gzip

import pytest
from pympi import Eaf

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus

DOCTOR = [(500, 3000, "a scaly plaque"), (6000, 8000, "psoriasis, I think")]
PATIENT = [(3500, 5000, "it is itchy")]
CODES = [(0, 5500, "PRI"), (5500, 8000, "DX")]
DIALOGUE = [
    ("DOC", 0.5, 3, "a scaly plaque", "PRI"),
    ("PAT", 3.5, 5, "it is itchy", "PRI"),
    ("DOC", 6, 8, "psoriasis, I think", "DX"),
]
COLUMNS = ("speaker", "start", "end", "text", "unit")


def document(*tiers):
    result = Eaf()
    result.add_linguistic_type("part", "Symbolic_Subdivision", timealignable=False)
    result.add_linguistic_type("tag", "Symbolic_Association", timealignable=False)
    for name, participant, entries in tiers:
        result.add_tier(name, part=participant)
        for entry in entries:
            result.add_annotation(name, *entry)
    return result


@pytest.fixture
def save(tmp_path):
    def save(content):
        content.to_file(str(tmp_path / "n1.eaf"))
        return tmp_path / "n1.eaf"

    return save


@pytest.mark.parametrize("names", [("A", "B"), ("tx@DOC", "tx@PAT"), ("Doctor", "Patient")])
def test_speakers_tiers_are_merged_in_time_and_take_the_codes(rows, save, names):
    tiers = [(names[0], "DOC", DOCTOR), (names[1], "PAT", PATIENT), ("Codes", None, CODES)]
    path = save(document(*tiers, ("comments", "DOC", [(0, 900, "points")])))
    assert rows(path, *COLUMNS) == DIALOGUE
    for speaker in ("PAT", names[1]):
        assert rows(path, "text", only_speaker=speaker) == ["it is itchy"]


def test_tiers_in_doubt_are_asked_for(rows, save):
    path = save(document(("x", None, DOCTOR), ("y", None, PATIENT), ("z", None, CODES)))
    with pytest.raises(InputError, match="2 'x', 3 'y', 4 'z'") as caught:
        read_corpus(path)
    assert caught.value.parameter == "tier"
    found = rows(path, "speaker", "unit", tier="x+y", code_tier="z")
    assert found == [("x", "PRI"), ("y", "PRI"), ("x", "DX")]


def test_codes_that_depend_on_a_tier_are_that_speakers_alone(rows, save):
    content = document(("A", "DOC", DOCTOR), ("B", "PAT", [(1000, 2000, "it is itchy")]))
    content.add_controlled_vocabulary("steps")
    content.linguistic_types["tag"]["CONTROLLED_VOCABULARY_REF"] = "steps"
    content.add_tier("step", "tag", parent="A")
    content.add_ref_annotation("step", "A", 1000, "PRI")
    assert rows(save(content), "speaker", "unit") == [("DOC", "PRI"), ("PAT", ""), ("DOC", "")]


def test_two_coders_tiers_are_not_mixed(save):
    tiers = [("speech", None, DOCTOR), ("codes Ann", None, CODES), ("codes Bo", None, CODES)]
    with pytest.warns(InputWarning) as caught:
        assert not read_corpus(save(document(*tiers))).segments["unit"].any()
    assert "Several tiers hold codes" in str(caught[0].message)


def test_the_parts_of_an_annotation_share_its_time_in_their_own_order(rows, save):
    content = document(("A", None, [(0, 2000, "no scale")]))
    content.add_tier("parts", "part", parent="A")
    (parent,) = content.tiers["A"][0]
    content.tiers["parts"][1].update(
        a9=(parent, "scale", "a8", None), a8=(parent, "no", None, None)
    )
    assert rows(save(content), "start", "text", tier="parts") == [(0, "no"), (1, "scale")]


def test_time_slots_without_times_are_spread_evenly(rows, save):
    content = document(("words", None, [(0, 1, "no"), (2, 4000, "scale")]))
    first, second = content.tiers["words"][0].items()
    content.tiers["words"][0][second[0]] = (first[1][1], *second[1][1:])
    content.timeslots[first[1][1]] = None
    assert rows(save(content), "start", "end") == [(0, 2), (2, 4)]


def test_a_gzipped_file_is_read_and_a_broken_one_refused(rows, save, write):
    data = save(document(("A", None, PATIENT))).read_bytes()
    assert rows(write(gzip.compress(data), "n2.eaf.gz"), "text") == ["it is itchy"]
    for broken in (data[:-40], data.replace(b'TIME_SLOT_ID="ts2"', b'TIME_SLOT_ID="ts9"'), b"<a/>"):
        with pytest.raises(InputError, match="not an ELAN file"):
            read_corpus(write(broken, "n3.eaf"))


def clock(ms):
    return f"00:00:{ms / 1000:06.3f}"


@pytest.mark.parametrize(
    "times",
    [
        lambda a, b: [clock(a), clock(b)],
        lambda a, b: [a, b, b - a],
        lambda a, b: [a / 1000, (b - a) / 1000],
        lambda a, b: [f(t) for t in (a, b, b - a) for f in (clock, lambda t: t / 1000, int)],
    ],
)
def test_the_export_is_read_with_any_choice_of_times(rows, write, times):
    tiers = [("A", "DOC", DOCTOR), ("B", "PAT", PATIENT), ("code", "", CODES)]
    lines = ['"#file:///n1.wav -- offset: 0, duration: 00:00:09.000"', "", "Visit 1"] + [
        "\t".join(map(str, [name, who, *times(start, end), text]))
        for name, who, entries in tiers
        for start, end, text in entries
    ]
    assert rows(write("\n".join(lines), "n1.txt"), *COLUMNS) == DIALOGUE


def test_the_export_may_have_a_column_for_each_tier(rows, write):
    content = (
        "Begin Time - ss.msec\tEnd Time - ss.msec\tDoctor\tPatient\tcode\n"
        "0.5\t3.0\ta plaque\t\tPRI\n3.5\t5.0\t\tit itches\n"
    )
    found = rows(write(content, "n1.txt"), "speaker", "text", "unit")
    assert found == [("Doctor", "a plaque", "PRI"), ("Patient", "it itches", "")]


def test_an_export_of_several_files_is_not_one_narrative(read):
    with pytest.raises(InputError, match="2 ELAN files"):
        read("A\t0.5\t3.0\ta plaque\tn1.eaf\nA\t0.5\t3.0\ta mole\tn2.eaf\n", "all.txt")


def test_a_file_with_too_many_tiers_is_refused(read):
    with pytest.raises(InputError, match="301 tiers, and the limit is 300"):
        read("".join(f"n{n}\t0.5\t3.0\ta plaque\n" for n in range(301)), "all.txt")
