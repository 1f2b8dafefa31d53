"""Real exports, against figures worked out here from their raw lines."""

import csv

import numpy as np
import pytest

from tests.narratives.gaze.reading import read


@pytest.fixture
def exports(shared_data):
    return shared_data / "tracker_exports"


def agrees(gaze, expected, within=1e-5):
    found = gaze.fixations[["x", "y", "start", "end"]].to_numpy()
    assert len(found)
    np.testing.assert_allclose(found, np.array(expected, dtype=float), rtol=0, atol=within)


def records(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_each_asc_file_gives_each_eyes_efix_lines(exports):
    paths = sorted(exports.glob("*/*.asc"))
    assert paths
    for path in paths:
        lines = [
            line.split() for line in path.read_text("utf-8").splitlines() if line[:4] == "EFIX"
        ]
        for eye in {line[1] for line in lines}:
            gaze, _ = read(path, eye={"L": "left", "R": "right"}[eye])
            own = [line for line in lines if line[1] == eye]
            agrees(gaze, [(w[5], w[6], float(w[2]) / 1e3, float(w[3]) / 1e3) for w in own])


def test_detection_finds_eyelinks_own_fixations(exports):
    path = exports / "eyelinker" / "mono250.asc"
    theirs, ours = read(path)[0].fixations, read(path, detect=True)[0].fixations
    for one in theirs[theirs["duration"] > 0.1].itertuples():
        shared = np.minimum(ours["end"], one.end) - np.maximum(ours["start"], one.start)
        assert shared.clip(0).sum() > 0.85 * one.duration
        assert (ours.loc[shared > 0.02, "x"] - one.x).abs().max() < 15


def test_data_viewer_without_onsets(exports):
    gaze, _ = read(path := exports / "pymovements" / "18sat_fixfinal.csv")
    raw = [[float(r[f"CURRENT_FIX_{n}"]) for n in ("X", "Y", "DURATION")] for r in records(path)]
    np.testing.assert_allclose(gaze.fixations[["x", "y", "duration"]] * [1, 1, 1000], raw)
    assert not gaze.has_times


def test_tobii_studio(exports):
    gaze, _ = read(path := exports / "emdat" / "P62-Fixation-Data.tsv")
    raw = [line.split() for line in path.read_text().splitlines() if line[:1].isdigit()]
    agrees(gaze, [(x, y, int(t) / 1e3, (int(t) + int(d)) / 1e3) for _, t, d, x, y in raw])
    lost = read(exports / "emdat" / "P63-All-Data.tsv")[0].quality.iloc[0]
    assert (lost["observer"], lost["fixations"], lost["lost"], round(lost["rate"])) == (
        "P106",
        0,
        1,
        60,
    )


def test_pro_labs_glasses_give_the_mapped_fixation(exports):
    gaze, _ = read(path := exports / "tobii-pro-lab" / "glasses_excerpt.tsv")
    raw = [line.split("\t") for line in path.read_text().splitlines()]
    own = [row for row in raw if row[7:8] == ["Fixation"]]
    agrees(gaze, [(*own[0][9:11], int(own[0][0]) / 1e6, int(own[-1][0]) / 1e6)], within=0.02)


def test_smi(exports):
    gaze, _ = read(path := exports / "emdat" / "SMI_Sample_67_Events.txt", eye="right")
    raw = [line.split(",") for line in path.read_text().splitlines() if "Fixation R" in line]
    agrees(gaze, [(w[6], w[7], int(w[3]) / 1e6, int(w[4]) / 1e6) for w in raw])
    short = read(exports / "pymovements" / "didec_example.txt")[0].quality.iloc[0]
    assert (short["case"], round(short["rate"]), short["lost"]) == ("test", 250, 0)


@pytest.mark.parametrize("name", ["User 1_fixations.csv", "User 1_all_gaze.csv", ""])
def test_gazepoints_two_files_and_their_folder_give_the_same(exports, name):
    raw = records(exports / "gazepoint" / "User 1_fixations.csv")
    numbers = [[float(row[f"FPOG{part}"]) for part in "XYSD"] for row in raw]
    expected = [(x * 1280, y * 1024, start, start + lasts) for x, y, start, lasts in numbers]
    agrees(read(exports / "gazepoint" / name)[0], expected)


def test_pupil_invisible(exports):
    raw = [list(row.values()) for row in records(exports / "pupil-invisible" / "fixations.csv")]
    expected = [(w[6], w[7], int(w[3]) / 1e9, int(w[4]) / 1e9) for w in raw]
    agrees(read(exports / "pupil-invisible")[0], expected)
    from_gaze = read(exports / "pupil-invisible" / "gaze.csv")[0].fixations[:-1]  # It is cut short.
    theirs = np.array(expected, dtype=float)[: len(from_gaze)]
    np.testing.assert_allclose(from_gaze[["x", "y"]], theirs[:, :2], atol=1)
    np.testing.assert_allclose(from_gaze[["start", "end"]], theirs[:, 2:], rtol=0, atol=0.01)
