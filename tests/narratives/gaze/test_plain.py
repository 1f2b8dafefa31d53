import numpy as np
import pandas as pd
import pytest

from narratives.cli import main
from narratives.errors import InputError, OptionError
from narratives.gaze.formats import export
from narratives.gaze.reading import read_gaze
from tests.narratives.gaze.reading import read, rows, written

TABLE = """
    participant,stimulus,x,y,start_ms,duration_ms,correct,note
    007,pics/A.JPG,10.5,20,100,200,1,a
    007,pics/A.JPG,30,40,350,150,1,b
    8,pics/A.JPG,50,60,0,300,0,c
"""
EXPECTED = [[10.5, 20, 0.1, 0.3], [30, 40, 0.35, 0.5], [50, 60, 0, 0.3]]


def samples(rate=100, **columns):
    """Two fixations of half a second."""
    x = np.repeat([100.0, 400.0], rate // 2)
    return pd.DataFrame({"time": np.arange(len(x)) / rate, "x": x, "y": 300.0}).assign(**columns)


def test_names_units_and_labels_are_taken_from_the_header(tmp_path):
    gaze, said = read(written(tmp_path, TABLE))
    assert rows(gaze) == EXPECTED
    assert gaze.trials.to_dict("index") == {
        "007/A": {"observer": "007", "case": "A", "correct": 1},
        "8/A": {"observer": "8", "case": "A", "correct": 0},
    }
    assert not said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_european_spreadsheet_with_a_title_gives_the_same(tmp_path, encoding):
    text = "Étude 1\n\n" + TABLE.strip().replace(",", ";").replace("10.5", "10,5")
    assert rows(read(written(tmp_path, text, encoding=encoding))[0]) == EXPECTED


@pytest.mark.parametrize("drop", [[], ["start_ms"], ["start_ms", "duration_ms"], ["stimulus"]])
def test_the_output_reads_back_as_the_same_gaze(tmp_path, capsys, drop):
    table = pd.read_csv(written(tmp_path, TABLE), dtype=str).drop(columns=drop)
    table.to_csv(source := tmp_path / "given.csv", index=False)
    assert main(["fixations", str(source)]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("observer,case,order,x,y,start,end,pupil,")
    before, after = read(source)[0], read(written(tmp_path, printed, "out.csv"))[0]
    pd.testing.assert_frame_equal(before.fixations, after.fixations)
    pd.testing.assert_frame_equal(before.trials, after.trials)
    assert (after.has_times, after.has_durations) == ("start_ms" not in drop, len(drop) < 2)


@pytest.mark.parametrize(
    ("columns", "ids"),
    [
        ({"case": list("aaaa"), "order": [1, 2, 1, 2]}, ["o/a/1", "o/a/2"]),
        ({"case": list("aaaa"), "trial": [7, 7, 9, 9]}, ["o/a/7", "o/a/9"]),
        ({"case": list("aaaa"), "start": [0, 1, 0.1, 1]}, ["o/a/1", "o/a/2"]),
        ({"case": list("aaabbbaaa"), "start": range(9)}, ["o/a/1", "o/b/1", "o/a/2"]),
        ({"case": list("ababab"), "start": range(6)}, ["o/a", "o/b"]),
        ({"case": list("aaaa"), "order": [3, 1, 4, 2]}, ["o/a"]),
    ],
)
def test_viewings_of_one_image_are_told_apart_and_sorted_rows_are_not(columns, ids):
    gaze, _ = read(pd.DataFrame(columns).assign(observer="o", x=5, y=6))
    assert gaze.trials.index.tolist() == ids


@pytest.mark.parametrize(
    ("place", "options", "expected"),
    [
        ((0.25, 0.1), {"image_size": "800x600"}, [200, 60]),
        ((100, 50), {"image_size": "800x600", "origin": "bottom-left"}, [100, 550]),
        ((-100, 50), {"image_size": "800x600", "origin": "centre"}, [300, 250]),
        (
            (2, -1),
            {"screen": "800x600", "origin": "centre", "units": "degrees", "pixels_per_degree": 30},
            [460, 330],
        ),
        ((960, 540), {"screen": "1920x1080", "image_size": "800x600"}, [400, 300]),
        ((240, 0), {"screen": "1920x1080", "image_size": "800x600", "image_at": "fit"}, [0, 0]),
        ((480, 270), {"screen": "1920x1080", "image_size": "80x60", "image_at": "fill"}, [20, 15]),
        ((150, 70), {"image_size": "800x600", "image_at": "100,50,400,300"}, [100, 40]),
    ],
)
def test_places_come_out_in_the_images_pixels(place, options, expected):
    gaze, _ = read(pd.DataFrame([place], columns=["x", "y"]), **options)
    assert rows(gaze, "x y") == [expected]


def test_a_degree_is_given_in_the_images_pixels_and_an_assumed_place_is_said():
    table = pd.DataFrame({"case": ["a"], "x": [5], "y": [5]})
    gaze, said = read(table, {"A": (2000, 1000)}, screen="1000x800", pixels_per_degree=30)
    assert (gaze.pixels_per_degree, gaze.image_sizes) == (60, {"A": (2000, 1000)})
    assert "shrunk to fit" in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n0.5,0.25", "fractions"),
        ("a,b\n1,2", "x_column"),
        ("x,y\n1,2\n2,3\nlost,4", "row 4: 'lost'"),
        ("x,y,start,end\n5,6,2,1", "row 2: this fixation ends before"),
        ("observer,x,y\na,5,6\n,7,8", "row 3: 'observer' is empty"),
        ("x,y,order\n5,6,1\n5,6,2\n5,6,2", "same number"),
        ("x,y", "no gaze"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_gaze(written(tmp_path, text))


@pytest.mark.parametrize(
    "options",
    [{"screen": "big"}, {"image_at": "1,2,3"}, {"pixels_per_degree": 0}, {"eye": "both"}],
)
def test_a_faulty_option_is_named(options):
    with pytest.raises(OptionError) as error:
        read(samples(), **options)
    assert error.value.parameter in options


@pytest.mark.parametrize("per_second", [1, 1e3, 1e6, 1e9])
@pytest.mark.parametrize("rate", [30, 250, 2000])
def test_the_unit_of_unnamed_times_follows_from_the_rate(per_second, rate):
    table = samples(rate)
    gaze, said = read(table.assign(time=table["time"] * per_second), pixels_per_degree=35)
    assert gaze.quality["rate"].item() == pytest.approx(rate)
    assert gaze.fixations["start"].tolist() == pytest.approx([0, 0.5], abs=0.02)
    assert ("time_unit" in said) == (per_second > 1)


def test_losing_one_of_two_eyes_makes_no_saccade():
    table = samples().drop(columns=["x", "y"])
    table = table.assign(left_x=100.0, left_y=50.0, right_x=160.0, right_y=50.0)
    table.loc[30:60, ["left_x", "left_y"]] = 0
    assert rows(read(table)[0], "x y") == [[130, 50]]
    assert rows(read(table, eye="left")[0], "x") == [[100], [100]]


def test_quality_counts_flagged_and_unwritten_samples_as_lost():
    table = samples(valid=1).drop(range(10, 20))
    table.loc[70:79, "valid"] = 0
    table["y"] += np.resize([-1, 1], len(table))
    quality = read(table, pixels_per_degree=40)[0].quality.iloc[0]
    assert quality[["seconds", "rate", "lost", "precision"]].tolist() == [1, 100, 0.2, 0.05]


def test_a_long_table_read_in_pieces_gives_the_same(tmp_path, monkeypatch):
    table = pd.concat([samples(2000, observer=f"0{n}", expert=n % 2) for n in range(20)])
    table.to_csv(path := tmp_path / "long.csv", index=False)
    whole, _ = read(path)
    monkeypatch.setattr(export, "PIECE", 250_000)
    monkeypatch.setattr("narratives.gaze.formats.plain.read_typed", None)
    pieces, _ = read(path)
    pd.testing.assert_frame_equal(whole.table, pieces.table)
    assert len(whole.table) == 40
    monkeypatch.setattr("narratives.gaze.formats.long._LONG", 1000)
    pd.testing.assert_frame_equal(whole.table, read(table)[0].table)


@pytest.mark.parametrize("name", ["data.csv", "fixations.csv"])
def test_files_of_one_name_take_their_observers_from_their_folders(tmp_path, name):
    for folder in ("001", "002"):
        written(tmp_path, "x,y\n5,6", f"{folder}/{name}")
    assert read(tmp_path)[0].trials["observer"].tolist() == ["001", "002"]


def test_a_name_spelt_in_two_ways_is_reported():
    table = pd.DataFrame({"case": ["face", "FACE"], "x": 5, "y": 6})
    assert "face and FACE" in read(table)[1]


def test_a_folder_takes_names_from_files_and_labels_from_a_table(tmp_path):
    for name in ("dr1_img7", "dr2_img7"):
        written(tmp_path, "x,y,start,end\n5,6,10,10.25", f"gaze/{name}.csv")
    written(tmp_path, "Some notes.", "gaze/README.txt")
    labels = written(tmp_path, "speaker,image,correct\nDR1,img07.png,1\ndr2,img7,0")
    pattern = "(?P<observer>.+)_(?P<case>.+)"
    gaze, said = read(tmp_path / "gaze", labels=labels, name_pattern=pattern, clock="trial")
    assert gaze.trials["correct"].to_dict() == {"dr1/img7": 1, "dr2/img7": 0}
    assert rows(gaze, "start end") == [[0, 0.25]] * 2
    assert "README.txt" in said


def test_quality_is_written_but_never_over_another_file(tmp_path, capsys):
    samples().to_csv(source := tmp_path / "P01.csv", index=False)
    for _ in range(2):
        assert main(["fixations", str(source), "--quality", str(tmp_path / "q.csv")]) == 0
    assert pd.read_csv(tmp_path / "q.csv")["rate"].tolist() == [100]
    assert "P01: 1.0 s at 100 Hz, 0.0% lost" in capsys.readouterr().err
    assert main(["fixations", str(source), "--quality", str(source)]) == 2
    assert len(pd.read_csv(source)) == 100
