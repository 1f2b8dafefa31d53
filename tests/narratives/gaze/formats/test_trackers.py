"""Small files in the manner of Tobii, SMI, Gazepoint and Pupil Labs, written for these tests."""

import numpy as np
import pandas as pd
import pytest

from narratives.errors import InputError
from tests.narratives.gaze.reading import read, rows, written

FIRST = np.arange(40) < 20  # Of 40 samples at 100 Hz, those of the first of two fixations.
TIME = np.arange(40) / 100
X = np.where(FIRST, 660, 1060)


def saved(folder, columns, name="P01.tsv", above="", **style):
    path, table = folder / name, pd.DataFrame(columns)
    path.parent.mkdir(parents=True, exist_ok=True)
    if name.endswith(".xlsx"):
        table.to_excel(path, index=False)
    else:
        style = {"sep": "," if name.endswith(".csv") else "\t"} | style
        path.write_text(above + table.to_csv(index=False, **style), encoding="utf-8")
    return path


def pro_lab(stamp="Recording timestamp", per_second=1e6, pixels=""):
    table = pd.DataFrame(
        {
            stamp: np.rint((TIME + 2) * per_second).astype(int),
            "Sensor": "Eye Tracker",
            "Participant name": "Ann",
            "Recording resolution height": 1080,
            "Recording resolution width": 1920,
            "Event": None,
            f"Gaze point X{pixels}": X,
            f"Gaze point Y{pixels}": 540,
            "Gaze point X (MCSnorm)": 0.5,
            "Pupil diameter left": 3.5,
            "Pupil diameter right": 4.0,
            "Presented Stimulus name": "rash",
            "Presented Media name": "rash.jpg",
            "Presented Media width": 800,
            "Presented Media height": 600,
            "Presented Media position X (DACSpx)": 560,
            "Presented Media position Y (DACSpx)": 240,
            "Original Media width": 1600,
            "Original Media height": 1200,
            "Eye movement type": np.where(np.isin(np.arange(40), [18, 19]), "Saccade", "Fixation"),
            "Gaze event duration": np.where(FIRST, 180, 700),
            "Eye movement type index": 2 - FIRST,
            f"Fixation point X{pixels}": X + 1,
            f"Fixation point Y{pixels}": 540,
        }
    )
    click = table.iloc[[5]][[stamp, "Participant name"]].assign(Event="MouseEvent")
    return pd.concat([table[:6], click, table[6:]])


@pytest.mark.parametrize(
    ("table", "name", "style"),
    [
        (pro_lab(), "export.tsv", {}),
        (pro_lab(per_second=1e3), "export.tsv", {"decimal": ","}),
        (pro_lab("Recording timestamp [\u03bcs]", pixels=" [DACS px]"), "export.xlsx", {}),
        (pro_lab("Recording timestamp [ms]", 1e3), "export.csv", {"sep": ";", "decimal": ","}),
    ],
)
def test_pro_lab_on_a_screen(tmp_path, table, name, style):
    gaze, _ = read(path := saved(tmp_path, table, name, **style))
    # The second fixation goes on after the image, and is cut where that ends.
    assert rows(gaze, "x y start end pupil") == [
        [202, 600, 2, 2.18, 3.75],
        [1002, 600, 2.2, 2.4, 3.75],
    ]
    assert (gaze.trials.index.tolist(), gaze.image_sizes) == (["Ann/rash"], {"rash": (1600, 1200)})
    assert rows(read(path, detect=True, clock="trial")[0], "x end") == [[200, 0.195], [1000, 0.39]]


def test_tobii_studio_counts_from_the_corner_of_the_media(tmp_path):
    columns = {
        "ParticipantName": "Ann",
        "MediaName": "rash.jpg",
        "MediaPosX (ADCSpx)": 560,
        "MediaPosY (ADCSpx)": 240,
        "MediaWidth": 800,
        "MediaHeight": 600,
        "RecordingTimestamp": np.arange(40) * 10,
        "FixationIndex": 2 - FIRST,
        "GazeEventType": "Fixation",
        "GazeEventDuration": 200,
        "FixationPointX (MCSpx)": X - 560,
        "FixationPointY (MCSpx)": 300,
        "GazePointX (ADCSpx)": X,
        "GazePointY (ADCSpx)": 540,
        "ValidityLeft": 0,
        "ValidityRight": 4,
    }
    path = saved(tmp_path, columns)
    assert rows(read(path)[0]) == [[100, 300, 0, 0.2], [500, 300, 0.2, 0.4]]
    assert rows(read(path, {"rash": (400, 300)}, detect=True)[0], "x y") == [[50, 150], [250, 150]]


def test_smi_events_go_to_the_image_that_the_last_message_named(tmp_path):
    text = """
        [IDF Event Detector]
        Subject:|Ann
        Table Header for Fixations:
        Event Type|Trial|Number|Start|End|Duration|Location X|Location Y|Avg. Pupil Size X
        Table Header for Saccades:
        Event Type|Trial|Number|Start|End|Duration|Start Loc.X
        UserEvent|1|1|1000000|# Message: a.jpg
        UserEvent|1|2|2000000|# Message: b.jpg
        Fixation L|1|1|1100000|1200000|100000|10,50|20,00|12,0
        Fixation R|1|1|1100000|1300000|200000|11,50|21,00|13,0
        Saccade R|1|1|1300000|1350000|50000|11,50
        Fixation R|1|2|2100000|2300000|200000|30,00|40,00|13,0
        Fixation R|1|3|2400000|2500000|100000|0,00|0,00|0,0
    """
    gaze, _ = read(written(tmp_path, text, "x Events.txt"), clock="trial")
    assert rows(gaze, "id x start end") == [["Ann/a", 11.5, 0.1, 0.3], ["Ann/b", 30, 0.1, 0.3]]


def test_smi_samples_bring_their_geometry(tmp_path):
    above = (
        "## Subject:\tAnn\n## Calibration Area:\t1680\t1050\n"
        "## Stimulus Dimension [mm]:\t474\t297\n## Head Distance [mm]:\t700\n" + "##\n" * 40
    )
    columns = {"Time": (TIME * 1e6).round().astype(int), "Type": "SMP", "Trial": 1}
    path = saved(tmp_path, columns | {"R POR X [px]": X, "R POR Y [px]": 540}, "s.txt", above)
    path.write_text(path.read_text().replace("0\tSMP", "0\tMSG\t1\t# Message: a.bmp\n0\tSMP", 1))
    gaze, _ = read(path)
    assert rows(gaze, "id x") == [["Ann/a", 660], ["Ann/a", 1060]]
    assert gaze.pixels_per_degree == pytest.approx(43.3, abs=0.05)


def test_begazes_raw_data_and_event_statistics(tmp_path):
    names = {"Trial": "Trial001", "Stimulus": "a.jpg", "Participant": "Ann"}
    raw = names | {
        "RecordingTime [ms]": TIME * 1000,
        "Category Group": "Eye",
        "Category Right": np.where(np.arange(40) == 19, "Saccade", "Fixation"),
        "Point of Regard Right X [px]": X,
        "Point of Regard Right Y [px]": 540,
    }
    events = names | {
        "Category": ["Fixation", "Saccade", "Fixation"],
        "Event Start Trial Time [ms]": [0, 190, 200],
        "Event End Trial Time [ms]": [190, 200, 400],
        "Fixation Position X [px]": [660, "-", 1060],
        "Fixation Position Y [px]": [540, "-", 540],
    }
    for columns in (raw, events):
        gaze, _ = read(saved(tmp_path, columns, "export.txt"))
        assert rows(gaze) == [[660, 540, 0, 0.19], [1060, 540, 0.2, 0.4]]


def test_gazepoints_screen_is_worked_out_or_asked_for(tmp_path):
    x, y = np.array([[0.1, 0.5, 0.6, 0.2, 0.3], [0.2, 0.3, 0.9, 0.5, 0.1]])
    columns = {
        "MEDIA_NAME": "a",
        "TIME(2024/01/02 03:04:05.678)": np.arange(5) + 0.5,
        **{"FPOGX": x, "FPOGY": y, "FPOGS": np.arange(5), "FPOGD": 0.5},
        **{"FPOGID": np.arange(5), "FPOGV": 1},
    }
    path = saved(tmp_path, columns, "Ann_fixations.csv")
    with pytest.raises(InputError, match="screen"):
        read(path)
    assert rows(read(path, screen="1000x500")[0])[1] == [500, 150, 1, 1.5]
    lengths = np.r_[0, np.hypot(np.diff(x) * 1920, np.diff(y) * 1080)]
    gaze, said = read(saved(tmp_path, columns | {"SACCADE_MAG": lengths}, "Ann_fixations.csv"))
    assert rows(gaze, "id x y")[1] == ["Ann/a", 960, 324]
    assert "1920x1080" in said


def test_neon_on_a_surface_needs_its_size_and_drops_what_missed_it(tmp_path):
    columns = {
        "recording id": "4f2a",
        "fixation id": [1, 2],
        "start timestamp [ns]": [1700000000_100000000, 1700000000_500000000],
        "end timestamp [ns]": [1700000000_300000000, 1700000000_700000000],
        "fixation detected on surface": [True, False],
        "fixation x [normalized]": [0.25, 1.5],
        "fixation y [normalized]": [0.1, 0.5],
    }
    path = saved(tmp_path, columns, "Ann/fixations.csv")
    with pytest.raises(InputError, match="image_size"):
        read(path)
    gaze, _ = read(path, image_size="800x600")
    assert rows(gaze, "observer x y duration") == [["Ann", 200, 60, 0.2]]


def test_pupil_core_counts_from_the_bottom_and_a_surface_wins_over_the_camera(tmp_path):
    home = "Ann/000/exports/000"
    places = {"norm_pos_x": 0.25, "norm_pos_y": 0.75, "duration": 200}
    camera = {"id": [0], "start_timestamp": 5.0, "confidence": 0.9, **places}
    raw = {"gaze_timestamp": TIME, "confidence": np.where(TIME < 0.3, 0.9, 0.1), **places}
    del raw["duration"]
    saved(tmp_path, camera, f"{home}/fixations.csv")
    saved(tmp_path, raw, f"{home}/gaze_positions.csv")
    gaze, said = read(tmp_path)
    assert rows(gaze, "observer x y start end") == [["Ann", 320, 180, 5, 5.2]]
    assert "1280x720" in said
    assert read(tmp_path, detect=True)[0].quality["lost"].item() == 0.25
    for name in "ab":
        surface = {"fixation_id": [0, 0], "start_timestamp": 5.0, "on_surf": True, **places}
        saved(tmp_path, surface, f"{home}/surfaces/fixations_on_surface_{name}.csv")
    gaze, _ = read(tmp_path, image_size="800x600")
    assert rows(gaze, "id x y") == [["Ann/a", 200, 150], ["Ann/b", 200, 150]]


def test_what_a_spreadsheet_did_to_an_export_is_undone_or_refused(tmp_path):
    text = "FixationIndex|Timestamp|FixationDuration|MappedFixationPointX|MappedFixationPointY"
    with pytest.raises(InputError, match="no gaze"):
        read(written(tmp_path, text))
    text += "\n1|900|200|550|450\n2|1253|200|550|350"
    assert rows(read(written(tmp_path, text + "\nTotal|2153|400||"))[0], "start") == [
        [0.9],
        [1.253],
    ]
    with pytest.raises(InputError, match="thousands"):
        read(written(tmp_path, text.replace("1253", "1,253")))


def test_lost_samples_do_not_split_a_fixation_of_studio_2(tmp_path):
    lost = np.isin(np.arange(40), [5, 6])
    columns = {
        "Timestamp": np.arange(40) * 10,
        "ValidityLeft": 4 * lost,
        "FixationIndex": np.where(lost, np.nan, 2 - FIRST),
        "MappedFixationPointX": np.where(lost, np.nan, X),
        "MappedFixationPointY": np.where(lost, np.nan, 540),
        "FixationDuration": np.where(lost, np.nan, 200),
    }
    path = saved(tmp_path, columns, above="Recording resolution:\t 1920 x 1080\n\n")
    gaze, said = read(path, image_size="1200x900")
    assert rows(gaze) == [[660, 540, 0, 0.2], [1060, 540, 0.2, 0.4]]
    assert "image's corner" in said


@pytest.mark.parametrize(
    "names",
    [
        ["timestamp_ns", "gaze_x_px", "gaze_y_px", "confidence"],
        ["timestamp", "x_norm", "y_norm", "confidence"],
        ["timestamp", "gaze_point_x", "gaze_point_y", "participant_name"],
    ],
)
def test_a_plain_table_with_names_like_a_makers_stays_a_plain_table(tmp_path, names):
    path = saved(tmp_path, dict(zip(names, [TIME * 1e9, X, 540, 1], strict=True)))
    gaze, _ = read(path)
    assert (gaze.quality["format"].item(), rows(gaze, "x")) == ("table", [[660], [1060]])
