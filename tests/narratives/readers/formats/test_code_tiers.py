import pytest
from praatio import textgrid
from pympi import Eaf

from narratives import InputError, InputWarning
from narratives.data.codes import CodeColumn
from narratives.options import ReadOptions
from narratives.readers.pipeline import read
from narratives.study import coders, fit

pytestmark = pytest.mark.filterwarnings("ignore::narratives.InputWarning")

WORDS = [
    (0, 1, "red"),
    (1, 2, "plaque"),
    (2, 3, "sp"),
    (3, 4, "eczema"),
    (5, 6, "um"),
    (6, 7, "so"),
]
STEPS = [(0, 2, "see"), (3, 4, "guess"), (8, 9, "point")]


@pytest.fixture(params=["TextGrid", "eaf"])
def tiered(request, tmp_path):
    def tiered(name="n1", **tiers):
        path, grid, document = tmp_path / f"{name}.{request.param}", textgrid.Textgrid(), Eaf()
        document.remove_tier("default")
        for tier, entries in tiers.items():
            grid.addTier(textgrid.IntervalTier(tier, entries, 0, 10))
            document.add_tier(tier)
            for start, end, text in entries:
                document.add_annotation(tier, start * 1000, end * 1000, text)
        if request.param == "eaf":
            document.to_file(str(path))
        else:
            grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
        return path

    return tiered


def steps(path, states="steps", columns=("text", "unit")):
    segments = read(path, ReadOptions(), CodeColumn(states)).segments
    return list(segments[list(columns)].itertuples(index=False, name=None))


def test_each_interval_of_the_tier_is_one_row_with_its_words(tiered):
    found = steps(tiered(words=WORDS, Steps=STEPS))
    assert found == [("red plaque", "see"), ("eczema", "guess"), ("um so", ""), ("", "point")]


def test_a_tier_of_codes_needs_no_speech(tiered, tmp_path):
    for name in ("n1", "n2"):
        tiered(name, steps=STEPS, notes=[(0, 9, "a noisy room")])
    study = fit(tmp_path, states="steps")
    assert not study.has_text
    assert study.counts().tolist() == [[0, 2, 0], [0, 0, 2], [0, 0, 0]]


def test_a_file_without_the_tier_is_uncoded_in_a_folder_and_refused_alone(tiered, tmp_path):
    tiered("n1", words=WORDS, steps=STEPS)
    with pytest.raises(InputError, match="no tiers called 'steps'"):
        steps(tiered("n2", words=WORDS))
    with pytest.warns(InputWarning, match="read as not coded"):
        assert steps(tmp_path)[4:] == [("red plaque", ""), ("eczema", ""), ("um so", "")]


def test_a_speaker_whom_nobody_coded_is_left_out(tiered):
    doctor, patient = [(0, 2, "where is it"), (4, 6, "since when")], [(2, 4, "on my arm")]
    path = tiered(Doctor=doctor, Patient=patient, steps=[(0, 2, "place"), (4, 6, "time")])
    with pytest.warns(InputWarning, match="left out: 'Patient'"):
        found = steps(path, columns=("speaker", "unit"))
    assert found == [("Doctor", "place"), ("Doctor", "time")]


def test_overlapping_codes_are_joined_or_ordered_and_reported(tiered):
    path = tiered(a=[(0, 2, "see"), (3, 9, "guess")], b=[(0, 2, "ask"), (4, 5, "doubt")])
    with pytest.warns(InputWarning, match="Codes overlap at 0 s"):
        assert [code for _, code in steps(path, "a+b")] == ["ask + see", "guess", "doubt"]


def test_two_coders_tiers_are_compared_by_their_times(tiered):
    path = tiered(words=WORDS, ann=STEPS, ben=[*STEPS[:2], (8, 9, "see")], cy=[(0, 9, "see")])
    assert coders(path, "ann,ben").loc[0, ["n_rows", "n_agreed"]].tolist() == [3, 2]
    with pytest.raises(InputError, match="same stretches"):
        coders(path, "ann,cy")
