import csv

import pytest
from praatio import textgrid

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus

WORDS = [(0.5, 1, "red"), (1, 1.5, "plaque"), (2, 2.5, "psoriasis")]


@pytest.fixture(params=["long_textgrid", "short_textgrid"])
def grid(request, tmp_path):
    def grid(**tiers):
        result = textgrid.Textgrid()
        for name, entries in tiers.items():
            result.addTier(textgrid.IntervalTier(name, entries, 0, 3))
        result.save(str(tmp_path / "n1.TextGrid"), request.param, includeBlankSpaces=True)
        return tmp_path / "n1.TextGrid"

    return grid


def test_words_keep_their_times_and_take_units_from_their_tier(grid):
    segments = read_corpus(grid(mine=WORDS, Units=[(0.4, 1.6, "PRI")])).segments
    assert list(segments[["start", "end", "text"]].itertuples(index=False, name=None)) == WORDS
    assert segments["unit"].tolist() == ["PRI", "PRI", ""]
    assert not segments["ends_sentence"].any()


def test_utterances_end_sentences(grid):
    segments = read_corpus(grid(a=[(0, 1, 'a "red" plaque'), (1, 2, "no scale")])).segments
    assert segments["text"].tolist() == ['a "red" plaque', "no scale"]
    assert segments["ends_sentence"].all()


def test_an_utterance_over_several_units_is_reported(grid):
    with pytest.warns(InputWarning, match="span several thought units"):
        read_corpus(grid(a=[(0, 2, "a plaque of psoriasis")], unit=[(0, 1, "PRI"), (1, 2, "DX")]))


def test_the_tier_of_words_is_preferred_and_reported(grid):
    with pytest.warns(InputWarning, match="called 'words' was read"):
        assert len(read_corpus(grid(phones=[(0, 1, "r")], words=WORDS)).segments) == 3


def test_notes_are_not_read_in_place_of_an_empty_tier_of_words(grid):
    with pytest.warns(InputWarning):
        assert read_corpus(grid(notes=[(0, 1, "microphone off")], words=[])).segments.empty


def test_several_tiers_need_the_option(grid):
    path = grid(bob=WORDS, mary=WORDS[:1])
    for options in ({}, {"tier": "sarah"}):
        with pytest.raises(InputError, match="`tier` a name or number: 1 'bob', 2 'mary'"):
            read_corpus(path, **options)
    assert [len(read_corpus(path, tier=tier).segments) for tier in ("Bob", "2")] == [3, 1]


def test_a_file_cut_off_at_any_line_is_refused(grid):
    path = grid(a=WORDS, b=WORDS)
    lines = path.read_text().strip().splitlines()
    for length in range(len(lines)):
        path.write_text("\n".join(lines[:length]))
        with pytest.raises(InputError, match="cut short"):
            read_corpus(path, tier="a")


@pytest.mark.filterwarnings("ignore:Empty narratives")
def test_every_way_of_writing_a_textgrid_gives_the_expected_entries(shared_data):
    folder = shared_data / "textgrid_variants"
    expected = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    found = [len(read_corpus(folder / row["file"], tier=row["tier"]).segments) for row in expected]
    assert found == [int(row["entries"]) for row in expected]
    assert len({row["file"] for row in expected}) == 15


def test_all_primock_consultations_are_read(shared_data):
    corpus = read_corpus(
        shared_data / "primock57" / "transcripts", name_pattern="(?P<case>.+)_(?P<speaker>.+)"
    )
    assert len(corpus.segments) == 7108
    assert corpus.narratives["speaker"].value_counts().to_dict() == {"doctor": 57, "patient": 57}


def test_several_speakers_tiers_are_read_in_order_of_time(rows, grid):
    path = grid(bob=WORDS, mary=[(1.6, 1.9, "yes")])
    assert rows(path, "speaker", tier="bob+mary") == ["bob", "bob", "mary", "bob"]
    assert rows(path, "text", only_speaker="Mary") == ["yes"]


@pytest.mark.parametrize(("name", "breaks"), [("mary", True), ("phones", False), ("notes", False)])
def test_only_another_speaker_breaks_a_phrase(rows, grid, name, breaks):
    path = grid(bob=WORDS, **{name: [(1.6, 1.9, "yes")]})
    assert rows(path, "ends_sentence", tier="bob") == [False, breaks, False]


@pytest.mark.parametrize(
    "content",
    [
        '"ooTextFile short" "TextGrid" -1 2 <exists> 1 ! 1 tier, "a"\n'
        '"IntervalTier" "a" -1 2 1 -5e-1 2 "xmin = 3 ! ""x"""',
        '"Praat chronological TextGrid text file" -1 2 ! Time domain.\n1\n'
        '"IntervalTier" "a" -1 2\n1 -0.5 2\n"xmin = 3 ! ""x"""',
    ],
)
def test_all_that_praat_reads_as_text_is_read(rows, write, content):
    assert rows(write(content, "n1.TextGrid"), "start", "text") == [(-0.5, 'xmin = 3 ! "x"')]


def test_a_name_that_only_contains_word_or_unit_gives_a_tier_no_role(rows, grid):
    tags = [(start, end, "N") for start, end, _ in WORDS]
    path = grid(words=WORDS, word_class=tags, intonation_units=[(0, 3, "fall")])
    assert rows(path, "text", "unit") == [("red", ""), ("plaque", ""), ("psoriasis", "")]
    with pytest.raises(InputError, match="several tiers"):
        read_corpus(grid(word_form=WORDS, word_class=tags))
