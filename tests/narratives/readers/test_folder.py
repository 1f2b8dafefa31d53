import pytest

from narratives.errors import InputError, InputWarning
from narratives.readers import read_corpus


def test_file_names_give_ids_speakers_and_cases(write, tmp_path):
    for name in ("all/dr2_07.txt", "all/dr1_07.TXT", "all/.hidden.txt", "all/~$lock.docx"):
        write("a plaque", name)
    labels = write("speaker,case,right\ndr1,07,1\ndr2,07,0\n", "labels.csv")
    corpus = read_corpus(tmp_path, name_pattern="(?P<speaker>.+)_(?P<case>.+)", labels=labels)
    assert corpus.narratives.reset_index().to_numpy().tolist() == [
        ["dr1_07", "07", "dr1", 1],
        ["dr2_07", "07", "dr2", 0],
    ]
    assert corpus.segments["speaker"].tolist() == ["dr1", "dr2"]


def test_subfolders_are_part_of_the_id_and_can_name_the_speaker(write, tmp_path):
    write("a", "dr1/img.txt")
    write("b", "dr2/img.txt")
    corpus = read_corpus(tmp_path, name_pattern="(?P<speaker>.+)/(?P<case>.+)")
    assert corpus.narratives["speaker"].to_dict() == {"dr1/img": "dr1", "dr2/img": "dr2"}


def test_each_kind_of_omission_is_one_warning(write, tmp_path):
    for name in ("a.txt", "b.txt"):
        write("", name)
    for name in ("c.txt", "c.wav", "README.txt"):
        write("words", name)
    write("id,score\na,1\n", "scores.csv")
    with pytest.warns(InputWarning) as caught:
        assert read_corpus(tmp_path).narratives.index.tolist() == ["a", "b", "c"]
    tables, others, empty = (str(warning.message) for warning in caught)
    assert "scores.csv" in tables
    assert "README.txt, c.wav" in others
    assert empty == "Empty narratives (2 of 3): a, b."
    assert caught[0].filename == __file__


def test_tables_with_different_columns_are_stacked(write, tmp_path):
    write("id,text,x,site\na,a b,1,arm\n", "1.csv")
    write("id,text,x\nb,c d,2.5\n", "2.csv")
    narratives = read_corpus(tmp_path).narratives
    assert narratives["x"].tolist() == [1, 2.5]
    assert narratives["site"].dropna().to_dict() == {"a": "arm"}


def test_a_label_that_is_text_in_one_file_is_text_in_all(write, tmp_path):
    write("id,text,x\na,a b,1\n", "1.csv")
    write("id,text,x\nb,c d,high\n", "2.csv")
    with pytest.warns(InputWarning, match="numbers in some files"):
        assert read_corpus(tmp_path).narratives["x"].tolist() == ["1", "high"]


def test_a_table_without_ids_is_one_narrative_named_after_its_file(write, tmp_path):
    write("text\na b\nc d\n", "n1.csv")
    with pytest.warns(InputWarning, match="read as one narrative"):
        assert read_corpus(tmp_path).segments["id"].tolist() == ["n1", "n1"]


def test_an_id_in_two_files_is_refused(write, tmp_path):
    write("id,text\n1,a\n", "dr1.csv")
    write("id,text\n1,b\n", "dr2.csv")
    with pytest.raises(InputError, match=r"dr1\.csv and .*dr2\.csv both have a narrative '1'"):
        read_corpus(tmp_path)


def test_a_missing_or_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no transcripts"):
        read_corpus(tmp_path)
    with pytest.raises(InputError, match="no file or folder"):
        read_corpus(tmp_path / "gone")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name_pattern": r"(?P<case>\d)"}, "does not match 'img12'"),
        ({"name_pattern": "(.+)"}, "needs a group"),
        ({"name_pattern": "(?P<image>.+)"}, "only groups called"),
        ({"cut_at": "("}, "`cut_at` .* not a regular expression"),
        ({"cut_at": "sure|"}, "matches empty text"),
        ({"encoding": "klingon"}, "`encoding` klingon is unknown"),
        ({"decimal": ","}, "point or comma"),
        ({"only_speaker": "Doctor"}, "names no speakers"),
    ],
)
def test_a_mistaken_option_is_named(read, options, message):
    with pytest.raises(InputError, match=message):
        read("a plaque", "img12.txt", **options)
